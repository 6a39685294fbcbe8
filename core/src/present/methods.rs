//! A paragraph for a paper: what a run ran on, what it used, and how far that was measured.

use super::provenance::{Provenance, partial_coverage};
use super::text::{count, counted, duration, join, number, percent, quantity};
use super::{Summary, caveats, hardware};
use crate::analysis::energy::{Component, Energy, Method, Scope};
use crate::analysis::summary::RunSummary;
use crate::model::energy_settings::JOULES_IN_KWH;
use crate::model::recording::Role;
use crate::prelude::*;

/// What each component is called in a sentence, in the order of `Components::labelled`.
const NOUNS: [&str; 4] = ["CPU", "memory", "GPU", "disk"];

/// None unless it is one run, and has energy.
pub fn paragraph(summary: &Summary) -> Option<String> {
    let energy = summary.energy.as_ref()?;
    let mut sentences = vec![setting(&summary.run, energy)];
    if !summary.run.succeeded() {
        sentences.push(
            "It failed or was cut short, so these figures may be of only a part of it.".into(),
        );
    }
    match energy.joules {
        Some(joules) => sentences.push(total(energy, joules)),
        None => sentences.push("Its energy is unknown.".into()),
    }
    let components = energy.components.labelled().map(|(_, each)| each);
    let mut left_out = Vec::new();
    for (place, (noun, component)) in NOUNS.into_iter().zip(components).enumerate() {
        match component.joules {
            Some(joules) => {
                sentences.push(origin(noun, component, joules, &sensors(energy, place)))
            }
            None if component.is_within_another() => {}
            None => left_out.push(if noun == "GPU" { "any GPUs" } else { noun }),
        }
    }
    if energy.is_from_scheduler {
        sentences.push("That covers the whole of each node, as far as the site's meters do, and is the job's own only if it had them to itself.".into());
    } else if energy.joules.is_some() {
        sentences.extend(whole_nodes(energy));
        left_out.extend(["fans", "power supplies", "the network", "shared storage"]);
        sentences.push(format!("The total leaves out {}.", join(left_out)));
    }
    sentences.extend(emissions(energy));
    let caveats = caveats::in_brief(&summary.caveats.energy);
    if !caveats.is_empty() {
        sentences.push(format!("[Before this is published: {}]", caveats.join(" ")));
    }
    Some(sentences.join(" "))
}

fn in_kwh(joules: f64) -> String {
    format!("{} kWh", number(joules / JOULES_IN_KWH))
}

fn setting(run: &RunSummary, energy: &Energy) -> String {
    let mut text = format!("{} ran", run.name);
    if let Some(seconds) = run.seconds {
        text += &format!(" for {}", duration(seconds));
    }
    if run.segments.len() > 1 {
        text += &format!(" in {} jobs", count(run.segments.len() as u64));
    }
    if let Some(started) = &run.identity.started {
        let day = started.split('T').next().unwrap_or(started);
        text += &format!(", starting on {day},");
    }
    let cores = run.cores.map(|cores| counted(cores.into(), "core"));
    let nodes = (!energy.hosts.is_empty()).then(|| counted(energy.hosts.len() as u64, "node"));
    let size = Vec::from_iter(cores.into_iter().chain(nodes));
    if !size.is_empty() {
        text += &format!(" on {}", size.join(" of "));
    }
    let mut parts = Vec::from_iter(hardware::cpus(energy).map(|models| format!("CPU: {models}")));
    parts.extend(hardware::gpus(energy).map(|models| format!("GPUs: {models}")));
    if !parts.is_empty() {
        text += &format!(" ({})", parts.join("; "));
    }
    text.trim_end_matches(',').to_owned() + "."
}

fn total(energy: &Energy, joules: f64) -> String {
    let amount = format!("{} ({})", in_kwh(joules), quantity(joules, "J"));
    let tool = concat!("Sampler ", env!("CARGO_PKG_VERSION"));
    match Provenance::of(energy) {
        _ if energy.is_from_scheduler => format!("It used {amount} by the scheduler's accounting."),
        Provenance::Measured => format!("It used {amount}, as measured with {tool}."),
        Provenance::Modelled => {
            format!("Its energy was not measured; a model in {tool} puts it at {amount}.")
        }
        Provenance::PartlyModelled => format!(
            "It used about {amount} according to {tool}, of which {} is modelled and the rest measured.",
            quantity(energy.modelled_joules.unwrap_or(0.0), "J")
        ),
    }
}

/// The sensors that read the component at this place.
fn sensors(energy: &Energy, place: usize) -> String {
    let role = Role::COMPONENTS.get(place);
    let devices = energy.devices.iter();
    let read = devices.filter(|each| each.counted && Some(&each.component) == role);
    let name = |source: &str| match source {
        "rapl" | "nvml" => source.to_uppercase(),
        "cray" => "Cray's counters".to_owned(),
        "perf" => "RAPL, through perf".to_owned(),
        "amdgpu" => "AMD's driver".to_owned(),
        "grace" => "Grace's meters".to_owned(),
        other => other.to_owned(),
    };
    join(BTreeSet::from_iter(read.map(|each| name(&each.source))))
}

fn origin(noun: &str, component: &Component, joules: f64, sensors: &str) -> String {
    let mut how = match component.method {
        Method::Counter => format!("was read from {sensors}"),
        Method::Integrated => format!("was integrated from the power readings of {sensors}"),
        Method::Mixed if component.modelled_joules.is_some() => {
            format!("was read in part from {sensors}, and in part modelled")
        }
        Method::Mixed => format!("was read from the energy and power readings of {sensors}"),
        Method::Model | Method::Missing => String::new(),
    };
    if let Some(share) = partial_coverage(component.coverage) {
        how += &format!(" over only {} of the run", percent(share));
    }
    let notes = component.notes_on_figure();
    let text = match (component.method, how.trim_start()) {
        (Method::Model, "") => format!("was {}", notes.join("; ")),
        (Method::Model, part) => format!("was {}, {part}", notes.join("; ")),
        (_, how) if notes.is_empty() => how.to_owned(),
        (_, how) => format!("{how} ({})", notes.join("; ")),
    };
    format!("The {noun} energy, {}, {text}.", quantity(joules, "J"))
}

fn whole_nodes(energy: &Energy) -> Vec<String> {
    let mut sentences = Vec::new();
    let components = energy.components.labelled();
    if components
        .iter()
        .any(|(_, each)| each.scope == Some(Scope::Node))
    {
        sentences.push(match energy.shared_node {
            Some(true) => "The sensors cover whole devices, so the figures include idle power and the other work that ran on them.",
            _ => "The sensors cover whole devices, idle power included.",
        }.to_owned());
    }
    if let Some(joules) = energy.node_joules {
        sentences.push(format!(
            "Whole-node meters, which include the components, read {}.",
            in_kwh(joules)
        ));
    }
    sentences
}

fn emissions(energy: &Energy) -> Option<String> {
    let emissions = energy.emissions.as_ref()?;
    let grams = quantity(emissions.grams?, "g");
    let mut factors = vec![match emissions.carbon_intensity {
        Some(rate) => format!("{rate} g/kWh"),
        None => "each job's own carbon intensity".into(),
    }];
    factors.extend(emissions.pue.map(|pue| format!("a PUE of {pue}")));
    let caveat = Provenance::of(energy).caveat();
    let basis = caveat.map_or("that energy".into(), |caveat| {
        format!("that {caveat} energy")
    });
    Some(format!(
        "At {}, {basis} comes to {grams} of CO2 equivalent.",
        join(factors)
    ))
}
