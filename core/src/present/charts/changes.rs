//! Before and after, as pairs of bars: for the whole run, and for the regions that changed most.

use super::mark::WHISKER;
use super::{Bar, BarGroup, Bars, Chart, Colour, Mark, Panel, Style};
use crate::analysis::compare::{Change, EnergyChange, Verdict};
use crate::prelude::*;
use crate::present::Comparison;
use crate::present::text::{number, quantity, signed_percent};

const MAX_REGIONS: usize = 12;
const BASELINE: Mark = Style::Solid.of(Colour::Neutral);
const CANDIDATE: Mark = Style::Solid.of(Colour::Main);
const FAILING: Mark = Style::Solid.of(Colour::Bad);

/// The run's time, and its energy by component.
pub(super) fn run_change(comparison: &Comparison) -> Option<Chart> {
    let mut chart = Chart::new("run", "The run, before and after", comparison.subtitle());
    if comparison.seconds.new.is_some() {
        let time = pair("Time", &comparison.seconds, |seconds| {
            format!("{} s", number(seconds))
        });
        let quantity = per_day("Time", comparison);
        chart.panels.push(Bars::panel(vec![time], &quantity, "s"));
    }
    let energy = comparison
        .energy
        .as_ref()
        .map(energy_pairs)
        .unwrap_or_default();
    if !energy.is_empty() {
        let quantity = per_day("Energy", comparison);
        chart.panels.push(Bars::panel(energy, &quantity, "J"));
    }
    if chart.panels.is_empty() {
        return None;
    }
    add_legend(&mut chart);
    Some(chart)
}

/// The regions that are named or fail the gate, then those that changed most. None if nothing changed.
pub fn region_changes(comparison: &Comparison) -> Option<Chart> {
    let notable = comparison.notable_regions(MAX_REGIONS, |_| true);
    let mut shown: Vec<_> = notable
        .into_iter()
        .map(|index| &comparison.regions[index])
        .collect();
    let unit = shown.first()?.unit;
    shown.retain(|region| region.unit == unit);
    // The sort is stable, so within each class the greatest change stays first.
    shown.sort_by_key(|region| {
        let repeats_another = region.wrapper || region.with_parent;
        let passes = !region.figures.verdict.stops_gate();
        (!region.named, repeats_another, passes)
    });
    shown.truncate(MAX_REGIONS);

    let mut groups = Vec::new();
    for region in shown {
        let remark = if region.waiting { " (waiting)" } else { "" };
        groups.push(pair(
            &format!("{}{remark}", region.label),
            &region.figures,
            number,
        ));
    }
    let (quantity, unit) = match unit {
        "s" => ("The slowest rank's time", "s"),
        _ => ("Samples", ""),
    };
    let mut chart = Chart::new(
        "changes",
        "The regions that changed most",
        comparison.subtitle(),
    );
    chart
        .panels
        .push(Bars::panel(groups, &per_day(quantity, comparison), unit));
    add_legend(&mut chart);
    Some(chart)
}

fn per_day(quantity: &str, comparison: &Comparison) -> String {
    if comparison.per_simulated_day {
        format!("{quantity} per simulated day")
    } else {
        quantity.into()
    }
}

/// The baseline's bar and the candidate's.
fn pair(name: &str, figures: &Change, word: fn(f64) -> String) -> BarGroup {
    let text = |value: Option<f64>, verdict_if_absent: Verdict| match value {
        Some(value) => word(value),
        None if figures.verdict == verdict_if_absent => "absent".into(),
        None => "no figure".into(),
    };
    let base = Bar::new(
        figures.base,
        BASELINE,
        text(figures.base, Verdict::Appeared),
    )
    .with_range(figures.base_min.zip(figures.base_max));
    let mark = if figures.verdict == Verdict::Regression {
        FAILING
    } else {
        CANDIDATE
    };
    let mut new = Bar::new(figures.new, mark, text(figures.new, Verdict::Vanished))
        .with_range(figures.new_min.zip(figures.new_max));
    if let Some(change) = figures.change {
        new.text += &format!(", {}", signed_percent(change));
    }
    BarGroup {
        name: name.into(),
        bars: vec![base, new],
    }
}

fn energy_pairs(energy: &EnergyChange) -> Vec<BarGroup> {
    let in_joules =
        |name: &str, figures: &Change| pair(name, figures, |joules| quantity(joules, "J"));
    let parts = &energy.components;
    let mut groups = Vec::new();
    for part in parts {
        let mut group = in_joules(part.name, &part.figures);
        hatch(
            &mut group,
            [part.base_modelled, part.new_modelled],
            " (modelled)",
        );
        groups.push(group);
    }
    let is_all_gated = parts.iter().all(|part| part.gated);
    if !is_all_gated && energy.gated.verdict.stops_gate() {
        groups.push(in_joules("Gated", &energy.gated));
    }
    if energy.comparable {
        let mut total = in_joules(
            "Total",
            if is_all_gated {
                &energy.gated
            } else {
                &energy.joules
            },
        );
        let modelled = [
            parts.iter().any(|part| part.base_modelled),
            parts.iter().any(|part| part.new_modelled),
        ];
        hatch(&mut total, modelled, " (includes modelled energy)");
        groups.push(total);
    }
    groups
}

/// Marks the baseline's bar, the candidate's or both as modelled.
fn hatch(pair: &mut BarGroup, modelled: [bool; 2], remark: &str) {
    for (bar, is_modelled) in pair.bars.iter_mut().zip(modelled) {
        if is_modelled {
            bar.text += remark;
            for part in &mut bar.parts {
                part.mark.style = Style::Hatched;
            }
        }
    }
}

/// Explains the marks that the chart's bars use.
fn add_legend(chart: &mut Chart) {
    let mut marks = Vec::new();
    for panel in &chart.panels {
        let Panel::Bars(bars) = panel else { continue };
        for bar in bars.groups.iter().flat_map(|group| &group.bars) {
            marks.extend(bar.parts.iter().map(|part| part.mark));
            marks.extend(bar.range.map(|_| WHISKER));
        }
    }
    chart.explain(BASELINE, "Baseline");
    if marks.iter().any(|mark| mark.colour == CANDIDATE.colour) {
        chart.explain(CANDIDATE, "Candidate");
    }
    if marks.iter().any(|mark| mark.colour == FAILING.colour) {
        chart.explain(FAILING, "Candidate, failing the gate");
    }
    if marks.iter().any(|mark| mark.style == Style::Hatched) {
        chart.explain(Style::Hatched.of(Colour::Guide), "Modelled");
    }
    if marks.contains(&WHISKER) {
        chart.explain(WHISKER, "Range of repeats");
    }
}
