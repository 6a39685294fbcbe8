//! What `sampler record` says when its job has ended.

use super::{energy, usage};
use crate::analysis::attribution::parts;
use crate::analysis::energy::Energy;
use crate::analysis::statistics::{median, spread};
use crate::analysis::summary::{ListedRun, ProfileSummary};
use crate::prelude::*;
use crate::present::provenance::partial_coverage;
use crate::present::table::Kind;
use crate::present::text::{counted, duration, percent, quantity};
use crate::present::{Document, Fact, Summary, profiles};

/// More logs than this are only counted.
const LISTED_LOGS: usize = 4;
const LISTED_REGIONS: usize = 3;

/// A few lines on a run that has just been recorded.
pub fn after_recording(summary: &Summary) -> Document {
    if !summary.runs.is_empty() {
        return after_repeats(summary);
    }
    let run = &summary.run;
    let mut title = format!("sampler: {}", run.name);
    if let Some(seconds) = run.seconds {
        title += &format!(" ran for {}", duration(seconds));
    }
    if let Some(status) = run.exit_status.filter(|&status| status != 0) {
        title += &format!(" and ended with status {status}");
    }
    let mut document = Document::default();
    document.title(title);
    if let Some(energy) = &summary.energy {
        document.facts(energy_facts(energy));
    }
    document.facts(regions_fact(summary));
    document.facts(usage::facts(summary));
    let mut logs: Vec<_> = summary
        .profiles
        .iter()
        .map(|table| table.source.as_str())
        .collect();
    logs.dedup();
    if logs.len() > LISTED_LOGS {
        document.facts([Fact::new("Logs", counted(logs.len() as u64, "file"))]);
    } else if !logs.is_empty() {
        document.facts([Fact::new("Logs", logs.join(", "))]);
    }
    document
}

/// The resolved regions that used most energy.
fn regions_fact(summary: &Summary) -> Option<Fact> {
    let tables = profiles::ranked(summary)
        .into_iter()
        .map(|(_, table)| table);
    let joules =
        |table: &&ProfileSummary| table.attributed.as_ref().map_or(0.0, |whole| whole.joules);
    let rows = &tables
        .max_by(|a, b| joules(a).total_cmp(&joules(b)))?
        .regions;
    let whole = parts::of(rows).into_iter().filter(|part| part.is_whole);
    let named = whole.filter_map(|part| {
        Some(format!(
            "{} {}",
            rows[part.row?].name,
            quantity(part.joules, "J")
        ))
    });
    let named: Vec<_> = named.take(LISTED_REGIONS).collect();
    (!named.is_empty()).then(|| Fact::new("Most in", named.join(", ")))
}

/// The median and the range of the repeats that succeeded.
fn after_repeats(summary: &Summary) -> Document {
    let runs: Vec<_> = summary
        .runs
        .iter()
        .filter(|each| each.run.succeeded())
        .collect();
    let mut title = format!(
        "sampler: {} ran {}",
        summary.run.name,
        counted(summary.runs.len() as u64, "time")
    );
    if runs.len() < summary.runs.len() {
        title += "; the last failed or was cut short, and is left out here";
    }
    let fact = |label: &str, kind: Kind, figure: fn(&ListedRun) -> Option<f64>| {
        let values = runs.iter().map(|each| figure(each));
        let (least, most) = spread(values.clone())?;
        let middle = Fact::new(label, kind.format(median(values)?));
        Some(middle.noted(format!("the median; from {}", kind.range(least, most))))
    };
    let is_modelled = runs.iter().any(|each| each.modelled);
    let energy = if is_modelled {
        "Energy, with models"
    } else {
        "Energy"
    };
    let mut document = Document::default();
    document.title(title);
    document.facts(fact("Wall time", Kind::Duration, |each| each.run.seconds));
    document.facts(fact(energy, Kind::JOULES, |each| each.joules));
    document
}

fn energy_facts(energy: &Energy) -> Vec<Fact> {
    let mut parts = Vec::new();
    for (name, component) in energy.components.labelled() {
        let Some(joules) = component.joules else {
            continue;
        };
        let covered = match partial_coverage(component.coverage) {
            Some(share) => format!(" over {} of the run", percent(share)),
            None => String::new(),
        };
        parts.push(format!("{name} {}{covered}", quantity(joules, "J")));
    }
    let total = match energy::total_fact(energy) {
        Some(total) => format!("{}: {}", total.text(), parts.join(", ")),
        None => "unknown".into(),
    };
    let mut facts = vec![Fact::new("Energy", total)];
    let components = &energy.components;
    if let Some(reason) = &components.cpu.reason {
        facts.push(Fact::new("CPU", reason));
    }
    // Most hosts have no GPU, which is not worth a line.
    if let Some(reason) = &components.gpu.reason
        && components.gpu.joules.is_some()
    {
        facts.push(Fact::new("GPU", reason));
    }
    facts.extend(energy::facts_beside_total(energy));
    facts.extend(energy::emissions_fact(energy));
    facts
}
