//! A scaling study as a page.

use sampler_core::present::Scaling;
use sampler_core::present::text::{count, counted, number, percent, quantity};

use crate::output::{Cell, Column, Page, Table, Tone};
use crate::show::Detail;

const BRIEF_REGIONS: usize = 12;

pub fn page(scaling: &Scaling, detail: Detail) -> Page {
    let mut page = Page::default();
    page.title(if scaling.weak {
        "Weak scaling"
    } else {
        "Strong scaling"
    });
    page.text(&scaling.lead, Tone::Plain);
    scaling
        .findings
        .iter()
        .for_each(|finding| page.text(finding, Tone::Plain));
    add_runs(&mut page, scaling);
    add_regions(&mut page, scaling, detail);
    page
}

fn efficiency(efficiency: Option<f64>, scaling: &Scaling) -> Cell {
    let is_low = efficiency.is_some_and(|efficiency| efficiency < scaling.target_efficiency);
    Cell::from(efficiency.map(percent)).tone(if is_low { Tone::Caution } else { Tone::Plain })
}

fn seconds(scaling: &Scaling) -> &'static str {
    if scaling.per_simulated_day {
        "s/day"
    } else {
        "s"
    }
}

fn add_runs(page: &mut Page, scaling: &Scaling) {
    page.heading(if scaling.per_simulated_day {
        "Runs, per simulated day"
    } else {
        "Runs"
    });
    let mut table = Table::new([
        Column::figure("Cores"),
        Column::figure(format!("Time ({})", seconds(scaling))),
        Column::figure("Range").optional(),
        Column::figure("Speed-up"),
        Column::figure("Efficiency"),
        Column::figure("SYPD").optional(),
        Column::figure("SDPD").optional(),
        Column::figure("CHSY").optional(),
        Column::figure("Core-hours").optional(),
        Column::figure("Energy").optional(),
        Column::figure("JPSY").optional(),
        Column::text("Run").optional(),
    ]);
    for run in &scaling.runs {
        let joules = |joules| {
            format!(
                "{}{}",
                if run.modelled { "~" } else { "" },
                quantity(joules, "J")
            )
        };
        table.row([
            count(run.cores.into()).into(),
            number(run.time).into(),
            run.time_range
                .map(|[least, most]| format!("{} to {}", number(least), number(most)))
                .into(),
            (!scaling.weak).then(|| number(run.speedup)).into(),
            efficiency(Some(run.efficiency), scaling),
            run.sypd.map(number).into(),
            // Kilometre-scale models are quoted in days, since they manage only a fraction of a year.
            run.sdpd
                .filter(|_| {
                    scaling
                        .runs
                        .iter()
                        .any(|run| run.sypd.is_some_and(|sypd| sypd < 1.0))
                })
                .map(|days| format!("{days:.1}"))
                .into(),
            run.chsy.map(number).into(),
            run.chsy.is_none().then(|| number(run.core_hours)).into(),
            run.energy.map(joules).into(),
            run.jpsy.map(joules).into(),
            if run.names.len() > 1 {
                format!("median of {}", run.names.len())
            } else {
                run.name.clone()
            }
            .into(),
        ]);
    }
    page.table(table);
    let notes = [
        Some(format!(
            "Time is from {}.",
            scaling
                .region
                .as_deref()
                .unwrap_or(scaling.seconds_from.of_time())
        )),
        scaling
            .cores_from
            .map(|source| format!("Cores are from {}.", source.of_cores())),
        scaling
            .runs
            .iter()
            .any(|run| run.modelled)
            .then(|| "~ marks energy that is wholly or partly modelled.".into()),
    ];
    page.note(notes.into_iter().flatten().collect::<Vec<_>>().join(" "));
}

fn add_regions(page: &mut Page, scaling: &Scaling, detail: Detail) {
    let limiting = scaling.regions.iter().filter(|region| region.limits);
    let shown: Vec<_> = match detail {
        Detail::All => scaling.regions.iter().collect(),
        Detail::Brief => limiting.take(BRIEF_REGIONS).collect(),
    };
    if shown.is_empty() {
        return;
    }
    page.heading(if detail == Detail::All {
        "Each region's efficiency"
    } else {
        "Regions that stop scaling"
    });
    let last = scaling.runs.len() - 1;
    let counts = scaling.runs.iter().enumerate().skip(1).map(|(index, run)| {
        let column = Column::figure(format!("On {}", count(run.cores.into())));
        if index == last {
            column
        } else {
            column.optional()
        }
    });
    let unit = seconds(scaling);
    let columns = [
        Column::text("Region"),
        Column::figure(format!("Time ({unit})")),
        Column::figure(format!("Lost ({unit})")),
    ];
    let mut table = Table::new(columns.into_iter().chain(counts));
    for region in &shown {
        let cells = [
            region.label.as_str().into(),
            region.seconds[last].map(number).into(),
            region.lost_seconds.map(number).into(),
        ];
        table.row(
            cells.into_iter().chain(
                region.efficiency[1..]
                    .iter()
                    .map(|&each| efficiency(each, scaling)),
            ),
        );
    }
    page.table(table);
    let (all, most) = (
        counted(scaling.regions.len() as u64, "region"),
        count(scaling.runs[last].cores.into()),
    );
    let more = if detail == Detail::All {
        String::new()
    } else {
        format!("{} of {all}; --all shows every one. ", shown.len())
    };
    page.note(format!(
        "{more}Time is the slowest rank's on {most} cores, and Lost is the part that ideal scaling would remove."
    ));
}
