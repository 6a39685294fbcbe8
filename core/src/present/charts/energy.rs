//! Energy by component.

use super::{Bar, BarGroup, Bars, Chart, Colour, Style};
use crate::analysis::energy::{Component, Energy, Method, Scope};
use crate::prelude::*;
use crate::present::Summary;
use crate::present::provenance::{Provenance, partial_coverage};
use crate::present::show::energy::modelled_nodes;
use crate::present::text::{duration, percent, quantity};

/// A bar for each component, then the total, then the meters that are not added to it.
pub fn energy(summary: &Summary) -> Option<Chart> {
    let energy = summary.energy.as_ref()?;
    if energy.joules.is_none() && energy.node_joules.is_none() || energy.is_from_scheduler {
        return None;
    }
    let mut chart = Chart::new("energy", "Energy by component", subtitle(summary));
    let mut groups = Vec::new();
    let mut parts = Vec::new();
    let modelled = energy.modelled();
    for (index, (name, component)) in energy.components.labelled().into_iter().enumerate() {
        let of_model = component.modelled_joules;
        let of_sensors = component
            .joules
            .filter(|_| component.method != Method::Model);
        let of_sensors = of_sensors.map(|joules| joules - of_model.unwrap_or(0.0));
        let own: Vec<_> = [(of_sensors, Style::Solid), (of_model, Style::Hatched)]
            .into_iter()
            .filter_map(|(joules, style)| Some((joules?, style.of(Colour::Series(index)))))
            .collect();
        let text = component_text(energy, component, modelled[index]);
        groups.push(BarGroup::single(name, Bar::stacked(own.clone(), text)));
        parts.extend(own);
    }
    let modelled_joules = energy.modelled_joules.filter(|&joules| joules > 0.0);
    if let Some(joules) = energy.joules {
        let mut text = quantity(joules, "J");
        if let Some(part) = modelled_joules {
            text += &format!(", {} modelled", percent(part / joules));
        }
        groups.push(BarGroup::single("Total", Bar::stacked(parts, text)));
    }
    for (name, joules) in [
        ("Node meter", energy.node_joules),
        ("Scheduler", energy.scheduler_joules),
        ("Platform (psys)", energy.platform_joules),
    ] {
        let Some(joules) = joules else { continue };
        let text = format!("{}, not in the total", quantity(joules, "J"));
        let bar = Bar::new(Some(joules), Style::Solid.of(Colour::Neutral), text);
        groups.push(BarGroup::single(name, bar));
    }
    chart.panels.push(Bars::panel(groups, "Energy", "J"));

    if let Some(measured) = energy.measured_joules.filter(|&joules| joules > 0.0) {
        let label = format!("Measured, {}", quantity(measured, "J"));
        chart.explain(Style::Solid.of(Colour::Guide), label);
    }
    if let Some(modelled) = modelled_joules {
        let label = format!("Modelled, {}", quantity(modelled, "J"));
        chart.explain(Style::Hatched.of(Colour::Guide), label);
    }
    chart.notes.extend(modelled_nodes(energy));
    chart.notes.extend(whole_node_note(energy));
    Some(chart)
}

fn subtitle(summary: &Summary) -> String {
    let mut text = summary.run.name.clone();
    if let Some(seconds) = summary.run.seconds {
        text += &format!(", {}", duration(seconds));
    }
    if !summary.run.complete {
        text += "; incomplete, so only a part of the run";
    }
    text
}

fn component_text(energy: &Energy, component: &Component, is_modelled: bool) -> String {
    let Some(joules) = component.joules else {
        return "not measured".into();
    };
    let mut phrases = vec![quantity(joules, "J")];
    if let Some(total) = energy.joules.filter(|&total| total > 0.0) {
        phrases.push(percent(joules / total));
    }
    let provenance = Provenance::new(component.method != Method::Model, is_modelled);
    phrases.extend(provenance.caveat().map(String::from));
    if let Some(coverage) = partial_coverage(component.coverage) {
        phrases.push(format!("{} of the run read", percent(coverage)));
    }
    phrases.join(", ")
}

fn whole_node_note(energy: &Energy) -> Option<String> {
    let mut names = Vec::new();
    for (name, component) in energy.components.labelled() {
        if component.scope == Some(Scope::Node) && component.joules.is_some() {
            names.push(name);
        }
    }
    if names.is_empty() {
        return None;
    }
    let others = match energy.shared_node {
        Some(true) => "where other jobs ran too",
        _ => "whatever else ran there",
    };
    Some(format!(
        "{} energy is the whole node's, {others}.",
        names.join(" and ")
    ))
}
