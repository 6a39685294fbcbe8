//! A run's energy: by component, by node and by device.

use super::TableName;
use crate::analysis::energy::{
    Component, Components, Device, Energy, Host, Method, Reason, Scope, SpanEnergy,
};
use crate::analysis::summary::{Figures, Source};
use crate::prelude::*;
use crate::present::Fact;
use crate::present::provenance::{Provenance, partial_coverage};
use crate::present::table::{Builder, Cell, Kind, Table, Tone, View};
use crate::present::text::{counted, first_few, join, percent, quantity};

/// How many nodes or devices are shown at first.
const BRIEF_ROWS: usize = 12;

fn joules(joules: f64) -> String {
    quantity(joules, "J")
}

pub(super) fn mean_power(joules: Option<f64>, seconds: f64) -> Option<f64> {
    joules
        .filter(|_| seconds > 0.0)
        .map(|joules| joules / seconds)
}

/// The total, with how much of it was measured.
pub(super) fn total_fact(energy: &Energy) -> Option<Fact> {
    Some(Fact::new("Energy", joules(energy.joules?)).noted(how_total_was_found(energy)))
}

fn how_total_was_found(energy: &Energy) -> String {
    match Provenance::of(energy) {
        _ if energy.is_from_scheduler => by_scheduler(energy),
        Provenance::Measured if is_of_gpus_alone(energy) => "measured, of the GPUs alone".into(),
        Provenance::Measured => "measured".into(),
        Provenance::Modelled => "modelled, not measured".into(),
        Provenance::PartlyModelled => format!(
            "of which {} is modelled",
            joules(energy.modelled_joules.unwrap_or(0.0))
        ),
    }
}

/// What to say beside a figure that is worked out from the total.
pub(super) fn total_caveat(energy: &Energy) -> Option<&'static str> {
    let partial = is_of_gpus_alone(energy).then_some("of the GPUs alone");
    Provenance::of(energy).caveat().or(partial)
}

fn is_of_gpus_alone(energy: &Energy) -> bool {
    let Components { cpu, dram, gpu, .. } = &energy.components;
    let is_within_gpu = |reason: &Reason| matches!(reason, Reason::WithinModule(_));
    gpu.joules.is_some()
        && cpu.joules.or(dram.joules).is_none()
        && !cpu.reasons.iter().any(is_within_gpu)
}

fn by_scheduler(energy: &Energy) -> String {
    let whose = match energy.shared_node {
        Some(true) => "other work ran on them too, and is included",
        _ => "it is the job's own only if those were exclusive",
    };
    format!("by the scheduler's accounting of whole nodes; {whose}")
}

pub(super) fn emissions_fact(energy: &Energy) -> Option<Fact> {
    let emissions = energy.emissions.as_ref()?;
    let mut note = String::from("CO2 equivalent");
    if let Some(rate) = emissions.carbon_intensity {
        note += &format!(", at {rate} g/kWh");
    }
    if let Some(caveat) = Provenance::of(energy).caveat() {
        note += &format!("; its energy is {caveat}");
    }
    let components = energy.components.labelled();
    if components
        .iter()
        .any(|(_, each)| partial_coverage(each.joules.and(each.coverage)).is_some())
    {
        note += "; a part of the run was not read";
    }
    if energy.shared_node == Some(true) {
        note += "; other work on the node is included";
    }
    Some(Fact::new("Emissions", quantity(emissions.grams?, "g")).noted(note))
}

/// The figures that are never added to the total.
pub fn facts_beside_total(energy: &Energy) -> Vec<Fact> {
    let mut facts = Vec::new();
    if let Some(own) = energy.components.cpu.job_joules
        && energy.shared_node == Some(true)
    {
        let note =
            "other work ran on the node too; estimated from the job's share of busy CPU time";
        facts.push(
            Fact::new(
                "The job's own",
                format!("{} of the CPU's energy", joules(own)),
            )
            .noted(note),
        );
    }
    if let Some(node) = energy.node_joules {
        facts.push(
            Fact::new("Node", joules(node))
                .noted("by the whole-node meter, which includes the components"),
        );
    }
    if let Some(accounted) = energy
        .scheduler_joules
        .filter(|_| !energy.is_from_scheduler)
    {
        facts.push(Fact::new("Scheduler", joules(accounted)).noted(by_scheduler(energy)));
    }
    if let Some(platform) = energy.platform_joules {
        facts.push(
            Fact::new("Platform", joules(platform))
                .noted("by the platform counter, which overlaps the components"),
        );
    }
    if let Some(emissions) = &energy.emissions
        && let Some(pue) = emissions.pue
    {
        facts.push(
            Fact::new("Facility", joules(emissions.facility_joules))
                .noted(format!("at a PUE of {pue}")),
        );
    }
    facts
}

/// The energy of a span, with that of each component and whose it is. `device` is the name of the one that it is of.
pub fn span_fact(span: &SpanEnergy, energy: &Energy, device: Option<&str>) -> Fact {
    let Some(total) = span.joules else {
        let whose = device.map_or(String::new(), |name| format!(" of {name}"));
        return Fact::new("Energy", "unknown")
            .noted(format!("no energy{whose} was read in this span"));
    };
    let mut parts = Vec::new();
    for (name, component) in span.components.labelled() {
        let Some(own) = component.joules else {
            continue;
        };
        let provenance = Provenance::new(
            component.method != Method::Model,
            component.modelled_joules.is_some(),
        );
        let mut caveats = Vec::from_iter(provenance.caveat().map(String::from));
        caveats.extend(
            partial_coverage(component.coverage)
                .map(|share| format!("{} of the span read", percent(share))),
        );
        let mut part = format!("{} {}", device.unwrap_or(name), joules(own));
        if !caveats.is_empty() {
            part += &format!(" ({})", caveats.join(", "));
        }
        parts.push(part);
    }
    let place = match &span.hosts[..] {
        _ if energy.hosts.len() == 1 => String::new(),
        [_] | [_, _] | [_, _, _] => format!(", on {}", join(&span.hosts)),
        hosts => format!(", on {}", counted(hosts.len() as u64, "node")),
    };
    Fact::new("Energy", joules(total)).noted(parts.join(" · ") + &place)
}

/// Names the nodes with modelled CPU energy, where others have it measured.
pub(in crate::present) fn modelled_nodes(energy: &Energy) -> Option<String> {
    let cpu = &energy.components.cpu;
    if cpu.modelled_joules.is_none() || cpu.method == Method::Model || energy.hosts.len() < 2 {
        return None;
    }
    // The disk is always modelled, so any more is the CPU's.
    let is_modelled = |host: &&Host| {
        host.modelled_joules > Some(host.components.disk.unwrap_or(0.0) * (1.0 + 1e-9))
    };
    let hosts = energy.hosts.iter().filter(is_modelled);
    Some(format!(
        "CPU energy is modelled on {}.",
        first_few(hosts.map(|host| &host.host))
    ))
}

/// A component, or the total.
#[derive(Clone, Copy)]
struct Line<'a> {
    name: &'static str,
    joules: Option<f64>,
    component: Option<&'a Component>,
}

/// One row for each component, and one for their total.
pub fn components(figures: &Figures, view: View) -> Table {
    let energy = figures.energy.as_ref();
    let total = energy.and_then(|energy| energy.joules);
    let mut lines = Vec::new();
    for (name, component) in energy
        .iter()
        .filter(|energy| !energy.is_from_scheduler)
        .flat_map(|energy| energy.components.labelled())
    {
        lines.push(Line {
            name,
            joules: component.joules,
            component: Some(component),
        });
    }
    if total.is_some() {
        lines.push(Line {
            name: "Total",
            joules: total,
            component: None,
        });
    }
    let tone = |line: Line<'_>| {
        if line.component.is_some() {
            Tone::Plain
        } else {
            Tone::Strong
        }
    };
    let share =
        |line: Line<'_>| Some(line.component?.joules? / total.filter(|&total| total > 0.0)?);
    let partial = |line: Line<'_>| partial_coverage(line.component?.coverage);
    // The run's time may be that of a region or a model's timer, and the joules are of all that was recorded.
    let seconds = match figures.run.seconds_from {
        Some(Source::Recording) => figures.run.seconds,
        _ => energy
            .iter()
            .flat_map(|energy| &energy.hosts)
            .map(|host| host.seconds)
            .reduce(f64::max),
    };
    // The joules of a part of the run over the seconds of all of it would be too low.
    let watts =
        |line: Line<'_>| mean_power(line.joules, seconds?).filter(|_| partial(line).is_none());

    let mut table = Builder::new(TableName::Energy.as_str(), "Energy", lines.iter().copied());
    let name = |line: Line<'_>| {
        Cell::from(line.name.to_lowercase())
            .shown_as(line.name)
            .toned(tone(line))
    };
    table
        .show("Component", Kind::Words, name)
        .saved_as("component");
    table
        .show("Energy", Kind::JOULES, |line| {
            Cell::from(line.joules).toned(tone(line))
        })
        .saved_as("joules");
    // The page has a chart of the shares beside the table.
    if view != View::Page {
        table.show("Share", Kind::Percent, share);
        table
            .show("Size", Kind::Bar, |line| Cell::bar(share(line), 1.0))
            .optional();
    }
    table.show("Mean power", Kind::WATTS, watts).optional();
    table
        .show("Active", Kind::JOULES, |line| line.component?.active_joules)
        .saved_as("active_joules")
        .optional();
    table.show("Covered", Kind::Percent, |line| {
        Cell::from(partial(line)).toned(Tone::Caution)
    });
    table.show("How", Kind::Words, |line| match line.component {
        Some(component) => how_found(component),
        None if energy.is_some_and(|energy| energy.is_from_scheduler) => "by the scheduler".into(),
        None => energy.map(how_total_was_found).into(),
    });
    table.save("method", |line| Some(line.component?.method.name()));
    table.save("scope", |line| line.component?.scope.map(scope_name));
    table.save("coverage", |line| line.component?.coverage);
    table.save("reason", |line| line.component?.reason.as_ref());
    for line in lines {
        if let Some(reason) = line
            .component
            .and_then(|component| component.reason.as_ref())
        {
            table.paragraph(&format!("{}: {reason}.", line.name));
        }
    }
    if let Some(note) = energy.and_then(modelled_nodes) {
        table.paragraph(&note);
    }
    Table {
        has_total: total.is_some(),
        ..table.finish()
    }
}

fn scope_name(scope: Scope) -> &'static str {
    match scope {
        Scope::Job => "job",
        Scope::Node => "node",
    }
}

fn how_found(component: &Component) -> Cell {
    let (how, tone) = match component.method {
        Method::Counter => ("measured", Tone::Plain),
        Method::Integrated => ("measured as power", Tone::Plain),
        Method::Model => ("modelled", Tone::Caution),
        Method::Mixed => ("by mixed methods", Tone::Caution),
        Method::Missing => ("unknown", Tone::Faint),
    };
    let scope = if component.scope == Some(Scope::Node) {
        ", node-wide"
    } else {
        ""
    };
    Cell::from(format!("{how}{scope}")).toned(tone)
}

/// Adds an optional column of joules for each component.
pub(super) fn add_component_columns<'a, R: Copy>(
    table: &mut Builder<R>,
    parts: impl Fn(R) -> &'a Components<Option<f64>>,
) {
    let names = Components::<()>::default().labelled().map(|(name, _)| name);
    for (index, name) in names.into_iter().enumerate() {
        table
            .show(name, Kind::JOULES, |row| *parts(row).labelled()[index].1)
            .saved_as(format!("{}_joules", name.to_lowercase()))
            .optional();
    }
}

/// The table of nodes, unless it would only repeat the run's figures.
pub fn nodes_if_several(energy: &Energy, view: View) -> Option<Table> {
    (energy.hosts.len() > 1).then(|| nodes(&energy.hosts, view))
}

/// One row for each node. Of many, those that used most come first.
pub(super) fn nodes(hosts: &[Host], view: View) -> Table {
    let mut table = Builder::new(TableName::Nodes.as_str(), "Energy by node", hosts);
    if hosts.len() > BRIEF_ROWS {
        table.rank(view, |host| host.joules);
        table.note("Those that used most come first.");
    }
    let used = |host: &&Host| host.joules.unwrap_or(0.0);
    let most = hosts.iter().max_by(|a, b| used(a).total_cmp(&used(b)));
    if let Some(most) = most.filter(|most| hosts.iter().any(|other| used(&other) < used(most))) {
        table.note(&format!("Of these, {} used most.", most.host));
    }
    table.limit(view, BRIEF_ROWS, "node");
    table
        .show("Node", Kind::Name, |host| &host.host)
        .saved_as("host");
    table
        .show("Time", Kind::Duration, |host| host.seconds)
        .saved_as("seconds");
    table
        .show("Energy", Kind::JOULES, |host| {
            Cell::of_energy(host.joules, host.modelled_joules.is_some())
        })
        .saved_as("joules");
    table.show("Mean power", Kind::WATTS, |host| {
        mean_power(host.joules, host.seconds)
    });
    add_component_columns(&mut table, |host| &host.components);
    table
        .show("Node meter", Kind::JOULES, |host| host.node_joules)
        .saved_as("node_joules")
        .optional();
    table.save("modelled_joules", |host| host.modelled_joules);
    if hosts.iter().any(|host| host.modelled_joules.is_some()) {
        table.note("~ marks energy that is wholly or partly modelled.");
    }
    table.finish()
}

/// Whether the devices of a run on one node tell more than its components do.
pub(super) fn has_several_devices(energy: &Energy) -> bool {
    let counted = || energy.devices.iter().filter(|device| device.counted);
    let is_one_of_several = |device: &Device| {
        counted()
            .filter(|other| other.component == device.component)
            .count()
            > 1
    };
    energy.hosts.len() == 1 && counted().any(is_one_of_several)
}

/// One row for each socket, zone and GPU. A brief table has only those that are added to the total.
pub fn devices(devices: &[Device], view: View) -> Table {
    let rows = devices
        .iter()
        .filter(|device| device.counted || view != View::Brief);
    let mut table = Builder::new(TableName::Devices.as_str(), "Energy by device", rows);
    table.limit(view, BRIEF_ROWS, "device");
    table.save("host", |device| &device.host);
    if devices.iter().any(|device| device.host != devices[0].host) {
        table.show("Node", Kind::Name, |device| &device.host);
    }
    table.save("device", |device| &device.device);
    table
        .show("Device", Kind::Name, |device| {
            device.label.as_ref().unwrap_or(&device.device)
        })
        .saved_as("label");
    table.save("component", |device| json_name(&device.component));
    table
        .show("Energy", Kind::JOULES, |device| match device.joules {
            Some(joules) => Cell::from(joules),
            None => Cell::default().shown_as("unknown"),
        })
        .saved_as("joules");
    table
        .show("Active", Kind::JOULES, |device| device.active_joules)
        .saved_as("active_joules")
        .optional();
    table.show("Covered", Kind::Percent, |device| {
        Cell::from(partial_coverage(device.coverage)).toned(Tone::Caution)
    });
    table.save("coverage", |device| device.coverage);
    table
        .show("Source", Kind::Words, |device| json_name(&device.source))
        .saved_as("source")
        .optional();
    table.show("Remark", Kind::Remark, |device| {
        Cell::from((!device.counted).then_some("not added")).toned(Tone::Faint)
    });
    table.save("counted", |device| device.counted);
    if table.rows().iter().any(|device| !device.counted) {
        table.note("A device that is not added to the total measures a part of another, or several others together.");
    }
    table.finish()
}

/// The text that stands for a value in the JSON.
fn json_name(value: &impl serde::Serialize) -> Option<String> {
    Some(serde_json::to_value(value).ok()?.as_str()?.to_owned())
}
