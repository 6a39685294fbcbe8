//! What `sampler record` says when its job has ended.

use super::{energy, usage};
use crate::analysis::energy::Energy;
use crate::prelude::*;
use crate::present::provenance::partial_coverage;
use crate::present::text::{counted, duration, percent, quantity};
use crate::present::{Document, Fact, Summary};

/// More logs than this are only counted.
const LISTED_LOGS: usize = 4;

/// A few lines on a run that has just been recorded.
pub fn after_recording(summary: &Summary) -> Document {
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
