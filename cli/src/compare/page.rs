//! A comparison as a page.

use sampler_core::analysis::compare::{Cause, Causes, Change, RegionChange, Verdict};
use sampler_core::present::Comparison;
use sampler_core::present::text::{count, counted, number, percent, quantity, signed_percent};

use crate::output::{Cell, Column, Page, Table, Tone};
use crate::show::Detail;

const BRIEF_REGIONS: usize = 12;
const BRIEF_CAUSES: usize = 5;
/// A brief table leaves out changes that are less than this part of its largest.
const SLIGHT: f64 = 0.01;

pub fn page(comparison: &Comparison, detail: Detail) -> Page {
    let mut page = Page::default();
    let Some((candidate, baselines)) = comparison.runs.split_last() else {
        return page;
    };
    page.title(match baselines {
        [only] => format!("{} against {}", candidate.name, only.name),
        _ => format!("{} against {} baselines", candidate.name, baselines.len()),
    });
    page.text(&comparison.lead, Tone::Plain);
    add_verdict(&mut page, comparison);
    add_run(&mut page, comparison);
    if let Some(causes) = &comparison.causes {
        add_causes(&mut page, causes, comparison);
    }
    add_regions(&mut page, comparison, detail);
    page
}

fn signed(value: f64) -> String {
    format!("{}{}", if value > 0.0 { "+" } else { "" }, number(value))
}

fn add_verdict(page: &mut Page, comparison: &Comparison) {
    let Some(threshold) = comparison.fail_over else {
        return;
    };
    let threshold = format!("{}%", (threshold * 1e8).round() / 1e6);
    let fails = |figures: &Change| figures.verdict == Verdict::Regression;
    let regions = comparison
        .regions
        .iter()
        .filter(|region| fails(&region.figures))
        .count() as u64;
    let failures = [
        fails(&comparison.seconds).then(|| "the run's time".to_owned()),
        comparison
            .energy
            .as_ref()
            .filter(|energy| fails(&energy.gated))
            .map(|_| "measured energy".to_owned()),
        (regions > 0).then(|| counted(regions, "region")),
    ];
    match failures
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(", ")
    {
        none if none.is_empty() => {
            page.text(format!("Passed the gate of {threshold}."), Tone::Good)
        }
        failures => page.text(
            format!("Failed the gate of {threshold}: {failures}."),
            Tone::Bad,
        ),
    }
}

fn columns(first: &str, unit: &str) -> Vec<Column> {
    vec![
        Column::text(first),
        Column::figure(format!("Base{unit}")),
        Column::figure(format!("New{unit}")),
        Column::figure("Change"),
        Column::figure("Baselines").optional(),
    ]
}

fn cells(name: Cell, figures: &Change, text: impl Fn(f64) -> String) -> Vec<Cell> {
    let range = figures
        .base_min
        .zip(figures.base_max)
        .filter(|(least, most)| least < most);
    vec![
        name,
        figures.base.map(&text).into(),
        figures.new.map(&text).into(),
        Cell::from(figures.change.map(signed_percent)).tone(tone(figures.verdict)),
        Cell::from(range.map(|(least, most)| format!("{} to {}", text(least), text(most))))
            .tone(Tone::Faint),
    ]
}

fn tone(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Regression => Tone::Bad,
        Verdict::Slower => Tone::Caution,
        Verdict::Faster => Tone::Good,
        _ => Tone::Plain,
    }
}

fn verdict(verdict: Verdict) -> Cell {
    Cell::from((verdict != Verdict::Ok).then(|| verdict.to_string())).tone(tone(verdict))
}

fn add_run(page: &mut Page, comparison: &Comparison) {
    let mut table = Table::new(columns("", "").into_iter().chain([Column::text("")]));
    let mut rows = 0;
    let mut row = |name: Cell, figures: &Change, text: fn(f64) -> String, remark: Cell| {
        if figures.base.or(figures.new).is_some() {
            table.row(cells(name, figures, text).into_iter().chain([remark]));
            rows += 1;
        }
    };
    let joules = |joules| quantity(joules, "J");
    let failure = |figures: &Change| {
        if figures.verdict == Verdict::Regression {
            verdict(figures.verdict)
        } else {
            Cell::default()
        }
    };
    row(
        "Time (s)".into(),
        &comparison.seconds,
        number,
        failure(&comparison.seconds),
    );
    if let Some(energy) = &comparison.energy {
        let all_gated = energy.components.iter().all(|component| component.gated);
        let remark = (!energy.comparable).then_some("not like for like").into();
        let (total, remark) = if all_gated {
            (&energy.gated, failure(&energy.gated))
        } else {
            (&energy.joules, remark)
        };
        row("Energy".into(), total, joules, remark);
        for component in &energy.components {
            let lead = if comparison.fail_over.is_some() {
                "not gated: "
            } else {
                ""
            };
            let reason = Cell::from(component.reason.map(|reason| format!("{lead}{reason}")))
                .tone(Tone::Faint);
            row(
                Cell::from(component.name).indent(1),
                &component.figures,
                joules,
                reason,
            );
        }
        if !all_gated && comparison.fail_over.is_some() {
            row(
                "Gated energy".into(),
                &energy.gated,
                joules,
                failure(&energy.gated),
            );
        }
    }
    if let Some(throughput) = &comparison.throughput {
        row(
            "Simulated years a day (SYPD)".into(),
            &throughput.sypd,
            number,
            Cell::default(),
        );
        row(
            "Core-hours a year (CHSY)".into(),
            &throughput.chsy,
            number,
            Cell::default(),
        );
        row(
            "Energy a year (JPSY)".into(),
            &throughput.jpsy,
            joules,
            Cell::default(),
        );
    }
    if rows == 0 {
        return;
    }
    page.heading(if comparison.per_simulated_day {
        "The run, per simulated day"
    } else {
        "The run"
    });
    page.table(table);
    let cores = comparison
        .throughput
        .as_ref()
        .and_then(|throughput| throughput.cores_from);
    let notes = [
        comparison.seconds_from.map(|source| {
            format!(
                "Time is from {}.",
                comparison.region.as_deref().unwrap_or(source.of_time())
            )
        }),
        cores.map(|source| format!("Cores are from {}.", source.of_cores())),
        (comparison.runs.len() > 2).then(|| "Base is the baselines' median.".to_owned()),
    ];
    page.note(notes.into_iter().flatten().collect::<Vec<_>>().join(" "));
}

fn unit(unit: &str, comparison: &Comparison) -> String {
    format!(
        " ({unit}{})",
        if comparison.per_simulated_day {
            "/day"
        } else {
            ""
        }
    )
}

fn add_causes(page: &mut Page, causes: &Causes, comparison: &Comparison) {
    let table = |first: &str, list: &[Cause]| {
        let time = format!(
            "{}{}",
            if causes.overlapping { "Mean" } else { "Own" },
            unit(causes.unit, comparison)
        );
        let columns = [time.as_str(), "Rank-seconds", "Share", ""].map(Column::figure);
        let [time, rank_seconds, share, bar] = columns;
        let mut table = Table::new([
            Column::text(first),
            time,
            rank_seconds.optional(),
            share,
            bar.optional(),
        ]);
        let largest = list
            .iter()
            .map(|cause| cause.rank_seconds.abs())
            .fold(0.0, f64::max);
        for cause in list
            .iter()
            .take(BRIEF_CAUSES)
            .filter(|cause| cause.rank_seconds.abs() >= largest * SLIGHT)
        {
            table.row([
                cause.label.as_str().into(),
                signed(cause.seconds).into(),
                (cause.rank_seconds != cause.seconds)
                    .then(|| signed(cause.rank_seconds))
                    .into(),
                cause.share.map(percent).into(),
                Cell::bar(cause.share),
            ]);
        }
        table
    };
    if !causes.unexplained {
        page.heading(if causes.slower {
            "Where time was added"
        } else {
            "Where time was saved"
        });
        page.table(table("Region", &causes.regions));
        page.note(match causes.overlapping {
            true => "These timers overlap, so their shares of the change do not add up.",
            false => "Ranked by the change in each region's own time over all its ranks, children left out.",
        });
    }
    if !causes.waiting.is_empty() {
        page.heading("Waiting");
        page.table(table("Connector", &causes.waiting));
        page.note("These wait for other components, so they are effects rather than causes.");
    }
}

fn add_regions(page: &mut Page, comparison: &Comparison, detail: Detail) {
    let limit = if detail == Detail::All {
        usize::MAX
    } else {
        BRIEF_REGIONS
    };
    let is = |region: &RegionChange, verdict| region.figures.verdict == verdict;
    let one_sided =
        |region: &RegionChange| is(region, Verdict::Appeared) || is(region, Verdict::Vanished);
    let in_both: Vec<_> = comparison
        .regions
        .iter()
        .filter(|region| !one_sided(region))
        .collect();
    let size = |region: &RegionChange| region.figures.difference().map_or(0.0, f64::abs);
    let slight = in_both
        .first()
        .map_or(0.0, |largest| size(largest) * SLIGHT);
    let mut room = limit;
    let mut wanted = |region: &RegionChange| {
        let tells = !region.wrapper
            && !region.with_parent
            && (size(region) > slight || !is(region, Verdict::Ok))
            || detail == Detail::All;
        let has_room = tells && room.checked_sub(1).map(|left| room = left).is_some();
        has_room || region.named || is(region, Verdict::Regression)
    };
    let shown: Vec<_> = in_both
        .iter()
        .copied()
        .filter(|region| wanted(region))
        .collect();
    let several = comparison
        .regions
        .iter()
        .any(|region| region.profile != comparison.regions[0].profile);
    let table = |regions: &[&RegionChange]| {
        let units = regions
            .first()
            .map(|first| first.unit)
            .filter(|&unit| regions.iter().all(|each| each.unit == unit));
        let mut columns = columns("Region", &unit(units.unwrap_or("s or samples"), comparison));
        columns.insert(3, Column::figure("Difference").optional());
        let mut table = Table::new(
            columns
                .into_iter()
                .chain([Column::text(""), Column::text("Table").optional()]),
        );
        for region in regions {
            let is_count = |value: f64| region.unit != "s" && value.fract() == 0.0;
            let text = |value: f64| {
                if is_count(value) {
                    count(value as u64)
                } else {
                    number(value)
                }
            };
            let mut cells = cells(region.label.as_str().into(), &region.figures, text);
            cells.insert(
                3,
                region
                    .figures
                    .difference()
                    .filter(|_| !one_sided(region))
                    .map(signed)
                    .into(),
            );
            let remark = Cell::from((!one_sided(region)).then(|| verdict(region.figures.verdict)));
            cells.extend([remark, several.then_some(region.profile.as_str()).into()]);
            table.row(cells);
        }
        table
    };
    if !shown.is_empty() {
        page.heading("What changed most");
        page.table(table(&shown));
        let more = if shown.len() < in_both.len() {
            "; --all shows every one"
        } else {
            ""
        };
        let (some, all) = (
            count(shown.len() as u64),
            counted(in_both.len() as u64, "region"),
        );
        page.note(format!(
            "{some} of {all}{more}. Times are the slowest rank's, children included."
        ));
    } else if !in_both.is_empty()
        && in_both
            .iter()
            .all(|region| region.figures.difference() == Some(0.0))
    {
        page.note(format!(
            "None of the {} on both sides changed.",
            counted(in_both.len() as u64, "region")
        ));
    }
    for (heading, verdict) in [
        ("Appeared", Verdict::Appeared),
        ("Vanished", Verdict::Vanished),
    ] {
        let all: Vec<_> = comparison
            .regions
            .iter()
            .filter(|region| is(region, verdict))
            .collect();
        let outermost = all
            .iter()
            .copied()
            .filter(|region| !region.with_parent || detail == Detail::All);
        let shown: Vec<_> = outermost.take(limit / 2).collect();
        if !shown.is_empty() {
            page.heading(heading);
            page.table(table(&shown));
        }
        if shown.len() < all.len() {
            page.note(format!(
                "{} more, counting those inside these; --all shows them.",
                all.len() - shown.len()
            ));
        }
    }
}
