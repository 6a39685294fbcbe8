//! Before and after.

use std::collections::BTreeMap;

use sampler_core::analysis::compare::{Change, RegionChange, Verdict};
use sampler_core::present::Comparison;
use sampler_core::present::text::{number, quantity};
use sampler_core::{Options, Run, Summary};

use super::{Plot, flame};
use crate::compare::signed_percent;
use crate::report::draw::Mark;
use crate::report::draw::bars::{Bar, Row};
use crate::report::draw::palette::{BLUE, FAINT, GREY, PURPLE, SKY, VERMILION, tint};

const REGIONS: usize = 12;
const BASE: Mark = Mark::Solid(GREY);
const NEW: Mark = Mark::Solid(BLUE);
const FAILED: Mark = Mark::Solid(VERMILION);

pub fn of_comparison(comparison: &Comparison, candidate: &Run) -> Vec<Plot> {
    [
        run(comparison),
        regions(comparison),
        flame(comparison, candidate),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn subtitle(comparison: &Comparison) -> String {
    match &comparison.runs[..] {
        [base, new] => format!("{} against {}", new.name, base.name),
        [bases @ .., new] => format!(
            "{} against the median of {} baselines",
            new.name,
            bases.len()
        ),
        [] => String::new(),
    }
}

fn per_day(quantity: &str, comparison: &Comparison) -> String {
    format!(
        "{quantity}{}",
        if comparison.per_simulated_day {
            " per simulated day"
        } else {
            ""
        }
    )
}

fn row(name: &str, figures: &Change, text: impl Fn(f64) -> String) -> Row {
    let known = |value: Option<f64>, absent: Verdict| {
        value.map_or(
            if figures.verdict == absent {
                "absent"
            } else {
                "no figure"
            }
            .into(),
            &text,
        )
    };
    let change = figures
        .change
        .map(|change| format!(", {}", signed_percent(change)))
        .unwrap_or_default();
    let mut base = Bar::new(figures.base, BASE, known(figures.base, Verdict::Appeared));
    base.whisker = figures
        .base_min
        .zip(figures.base_max)
        .filter(|(least, most)| least < most);
    let mark = if figures.verdict == Verdict::Regression {
        FAILED
    } else {
        NEW
    };
    Row {
        name: name.into(),
        bars: vec![
            base,
            Bar::new(
                figures.new,
                mark,
                known(figures.new, Verdict::Vanished) + &change,
            ),
        ],
    }
}

fn keys<'a>(rows: impl Iterator<Item = &'a Row> + Clone) -> Vec<(Mark, String)> {
    let bars = rows.flat_map(|row| &row.bars);
    let has = |wanted: fn(Mark) -> bool| {
        bars.clone()
            .flat_map(|bar| &bar.parts)
            .any(|(_, mark)| wanted(*mark))
    };
    let keys = [
        (true, BASE, "Baseline"),
        (
            has(|mark| mark == NEW || mark == Mark::Hatched(BLUE)),
            NEW,
            "Candidate",
        ),
        (
            has(|mark| mark == FAILED),
            FAILED,
            "Candidate, failing the gate",
        ),
        (
            has(|mark| matches!(mark, Mark::Hatched(_))),
            Mark::Hatched(FAINT),
            "Modelled",
        ),
        (
            bars.clone().any(|bar| bar.whisker.is_some()),
            Mark::Whisker,
            "Baselines' range",
        ),
    ];
    keys.into_iter()
        .filter(|key| key.0)
        .map(|(_, mark, label)| (mark, label.into()))
        .collect()
}

fn run(comparison: &Comparison) -> Option<Plot> {
    let seconds = |seconds| format!("{} s", number(seconds));
    let time = comparison
        .seconds
        .new
        .map(|_| row("Time", &comparison.seconds, seconds));
    let mut energy = Vec::new();
    let mut add = |name: &str, figures: &Change, modelled: [bool; 2]| {
        let mut row = row(name, figures, |joules| quantity(joules, "J"));
        for ((bar, colour), _) in row
            .bars
            .iter_mut()
            .zip([FAINT, BLUE])
            .zip(modelled)
            .filter(|(_, modelled)| *modelled)
        {
            bar.parts
                .iter_mut()
                .for_each(|(_, mark)| *mark = Mark::Hatched(colour));
            bar.text += if name == "Total" {
                " (not all measured)"
            } else {
                " (modelled)"
            };
        }
        energy.push(row);
    };
    if let Some(all) = &comparison.energy {
        let parts = &all.components;
        parts.iter().for_each(|each| {
            add(
                each.name,
                &each.figures,
                [each.base_modelled, each.new_modelled],
            )
        });
        let gated = parts.iter().filter(|each| each.gated).count();
        if gated < parts.len() && all.gated.verdict == Verdict::Regression {
            add("Gated", &all.gated, [false; 2]);
        }
        let modelled = [
            parts.iter().any(|each| each.base_modelled),
            parts.iter().any(|each| each.new_modelled),
        ];
        if all.comparable {
            add(
                "Total",
                if gated == parts.len() {
                    &all.gated
                } else {
                    &all.joules
                },
                modelled,
            );
        }
    }
    let mut plot = Plot::new("run", "The run, before and after", &subtitle(comparison));
    time.as_ref().or(energy.first())?;
    plot.figure.legend(&keys(time.iter().chain(&energy)));
    if time.is_some() {
        plot.figure
            .bars(time.as_slice(), &per_day("Time", comparison), "s");
    }
    if !energy.is_empty() {
        plot.figure
            .bars(&energy, &per_day("Energy", comparison), "J");
    }
    Some(plot)
}

fn regions(comparison: &Comparison) -> Option<Plot> {
    let unit = comparison.regions.first()?.unit;
    let mut shown: Vec<_> = comparison
        .regions
        .iter()
        .filter(|region| region.unit == unit)
        .collect();
    // Sorts are stable, so within each class the greatest change stays first.
    let must_show =
        |region: &RegionChange| region.named || region.figures.verdict == Verdict::Regression;
    let repeats = |region: &RegionChange| region.wrapper || region.with_parent;
    if shown.iter().any(|region| !repeats(region)) {
        shown.retain(|region| region.named || !repeats(region));
    }
    shown.sort_by_key(|region| !must_show(region));
    let row = |region: &&RegionChange| {
        row(
            &format!(
                "{}{}",
                region.label,
                if region.waiting { " (waiting)" } else { "" }
            ),
            &region.figures,
            number,
        )
    };
    let rows: Vec<_> = shown.iter().take(REGIONS).map(row).collect();
    let mut plot = Plot::new(
        "changes",
        "The regions that changed most",
        &subtitle(comparison),
    );
    plot.figure.legend(&keys(rows.iter()));
    match unit {
        "s" => plot
            .figure
            .bars(&rows, &per_day("The slowest rank's time", comparison), "s"),
        _ => plot.figure.bars(&rows, &per_day("Samples", comparison), ""),
    }
    Some(plot)
}

/// The candidate's tree, coloured by what changed.
fn flame(comparison: &Comparison, candidate: &Run) -> Option<Plot> {
    let summary = Summary::of(candidate, &Options::default()).ok()?;
    let mut tables = summary.overall();
    tables.retain(|table| {
        flame::is_drawable(table)
            && comparison
                .regions
                .iter()
                .any(|each| each.profile == table.title())
    });
    let telling = comparison
        .causes
        .as_ref()
        .and_then(|causes| tables.iter().find(|table| table.title() == causes.profile));
    let table = telling.or(tables.first())?;
    let title = table.title();
    let regions = comparison
        .regions
        .iter()
        .filter(|region| region.profile == title);
    let verdicts: BTreeMap<_, _> = regions
        .filter_map(|region| Some((region.row?, region.figures.verdict)))
        .collect();
    let unchanged = tint(GREY, 0.35);
    let kinds = [
        (Verdict::Regression, tint(VERMILION, 0.75), "Fails the gate"),
        (Verdict::Slower, tint(VERMILION, 0.35), "Slower"),
        (Verdict::Faster, tint(SKY, 0.7), "Faster"),
        (Verdict::Appeared, tint(PURPLE, 0.7), "New"),
        (Verdict::Ok, unchanged, "Within the threshold"),
    ];
    let mut plot = Plot::new(
        "flame",
        "The candidate's flame graph, coloured by change",
        &subtitle(comparison),
    );
    let used = kinds
        .iter()
        .filter(|(verdict, ..)| verdicts.values().any(|each| each == verdict));
    plot.figure.legend(
        &used
            .map(|(_, colour, label)| (Mark::Solid(*colour), (*label).into()))
            .collect::<Vec<_>>(),
    );
    let colour = |row| {
        kinds
            .iter()
            .find(|kind| Some(&kind.0) == verdicts.get(&row))
            .map_or(unchanged, |kind| kind.1)
    };
    flame::draw(&mut plot.figure, table, colour);
    Some(plot)
}
