//! The part of `show` about energy.

use sampler_core::Summary;
use sampler_core::analysis::energy::{Device, Emissions, Energy, Method, Scope, Window};
use sampler_core::present::text::{count, duration, number, percent, quantity};

use super::Detail;
use crate::output::{Cell, Column, Csv, Page, Table, Tone};

/// How many nodes or windows are shown without `--all`.
const BRIEF_ROWS: usize = 12;
/// Coverage above this would print as 100%.
const FULL_COVERAGE: f64 = 0.9995;

fn joules(joules: f64) -> String {
    quantity(joules, "J")
}

fn watts(joules: Option<f64>, seconds: Option<f64>) -> Cell {
    joules
        .zip(seconds.filter(|&seconds| seconds > 0.0))
        .map(|(joules, seconds)| quantity(joules / seconds, "W"))
        .into()
}

fn partial(coverage: Option<f64>) -> Option<String> {
    coverage
        .filter(|&coverage| coverage < FULL_COVERAGE)
        .map(percent)
}

fn how(method: Method, scope: Option<Scope>) -> String {
    let how = match method {
        Method::Counter => "measured",
        Method::Integrated => "measured power",
        Method::Model => "modelled",
        Method::Mixed => "mixed",
        _ => "unknown",
    };
    if scope == Some(Scope::Node) {
        format!("{how}, node-wide")
    } else {
        how.to_owned()
    }
}

/// How much of the total was measured.
fn standing(energy: &Energy) -> String {
    let methods = energy
        .components
        .labelled()
        .map(|(_, component)| component.method);
    match energy
        .modelled_joules
        .filter(|&modelled| modelled > 0.0 || methods.contains(&Method::Model))
    {
        Some(_)
            if methods
                .iter()
                .all(|method| matches!(method, Method::Model | Method::Missing)) =>
        {
            "modelled, not measured".into()
        }
        Some(modelled) => format!("of which {} is modelled", joules(modelled)),
        None => "measured".into(),
    }
}

/// A line or two, for the end of `record`.
pub fn add_in_short(page: &mut Page, summary: &Summary) {
    let Some(energy) = &summary.energy else {
        return;
    };
    let known = energy
        .components
        .labelled()
        .into_iter()
        .filter_map(|(name, component)| {
            let covered = partial(component.coverage)
                .map_or(String::new(), |share| format!(" over {share} of the run"));
            Some(format!("{name} {}{covered}", joules(component.joules?)))
        });
    let known = known.collect::<Vec<_>>().join(", ");
    page.fact(
        "Energy",
        energy.joules.map_or("unknown".into(), |total| {
            format!("{}, {}: {known}", joules(total), standing(energy))
        }),
    );
    let (cpu, gpu) = (&energy.components.cpu, &energy.components.gpu);
    for (name, reason) in [
        ("CPU", cpu.reason.as_ref()),
        ("GPU", gpu.reason.as_ref().filter(|_| gpu.joules.is_some())),
    ] {
        reason
            .into_iter()
            .for_each(|reason| page.fact(name, reason));
    }
    add_beside(page, energy);
}

pub fn add(page: &mut Page, summary: &Summary, detail: Detail) {
    let Some(energy) = &summary.energy else {
        return;
    };
    page.heading("Energy");
    let mut table = Table::new([
        Column::text("Component"),
        Column::figure("Energy"),
        Column::figure("Share"),
        Column::figure("").optional(),
        Column::figure("Mean power").optional(),
        Column::figure("Active").optional(),
        Column::figure("Covered"),
        Column::text("How"),
    ]);
    for (name, component) in energy.components.labelled() {
        let share = component
            .joules
            .zip(energy.joules.filter(|&total| total > 0.0))
            .map(|(own, total)| own / total);
        let tone = match component.method {
            Method::Counter | Method::Integrated => Tone::Plain,
            Method::Missing => Tone::Faint,
            _ => Tone::Caution,
        };
        let covered_seconds = summary
            .run
            .seconds
            .filter(|_| partial(component.coverage).is_none());
        table.row([
            name.into(),
            component.joules.map(joules).into(),
            share.map(percent).into(),
            Cell::bar(share),
            watts(component.joules, covered_seconds),
            component.active_joules.map(joules).into(),
            Cell::from(partial(component.coverage)).tone(Tone::Caution),
            Cell::from(how(component.method, component.scope)).tone(tone),
        ]);
    }
    if let Some(total) = energy.joules {
        let (blank, strong) = (Cell::default, |text: String| {
            Cell::from(text).tone(Tone::Strong)
        });
        let power = watts(Some(total), summary.run.seconds);
        table.row([
            strong("Total".into()),
            strong(joules(total)),
            blank(),
            blank(),
            power,
            blank(),
            blank(),
            standing(energy).into(),
        ]);
    }
    page.table(table);
    for (name, component) in energy.components.labelled() {
        component
            .reason
            .iter()
            .for_each(|reason| page.note(format!("{name}: {reason}.")));
    }
    add_beside(page, energy);
    add_hosts(page, energy, detail);
    add_devices(page, energy, detail);
    add_windows(page, &energy.windows, detail);
}

/// The figures that are never added to the total.
fn add_beside(page: &mut Page, energy: &Energy) {
    if let Some(own) = energy
        .components
        .cpu
        .job_joules
        .filter(|_| energy.shared_node == Some(true))
    {
        page.fact(
            "Shared",
            format!(
                "other work ran here too; by its share of busy CPU time, an estimated {} of the CPU's is the job's",
                joules(own)
            ),
        );
    }
    if let Some(node) = energy.node_joules {
        page.fact(
            "Node",
            format!(
                "{} by the whole-node meter, which includes the components",
                joules(node)
            ),
        );
    }
    if let Some(platform) = energy.platform_joules {
        page.fact(
            "Platform",
            format!(
                "{} by RAPL's psys, which overlaps the components",
                joules(platform)
            ),
        );
    }
    if let Some(Emissions {
        grams,
        facility_joules,
        carbon_intensity,
        pue,
        ..
    }) = &energy.emissions
    {
        pue.iter().for_each(|pue| {
            page.fact(
                "Facility",
                format!("{} at a PUE of {pue}", joules(*facility_joules)),
            )
        });
        let rate = carbon_intensity.map_or(String::new(), |rate| format!(" at {rate} g/kWh"));
        grams.iter().for_each(|grams| {
            page.fact(
                "Emissions",
                format!("{} of CO2 equivalent{rate}", quantity(*grams, "g")),
            )
        });
    }
}

fn shown(rows: usize, detail: Detail) -> usize {
    if detail == Detail::All {
        rows
    } else {
        rows.min(BRIEF_ROWS)
    }
}

fn note_rest(page: &mut Page, rows: usize, detail: Detail) {
    if rows > shown(rows, detail) {
        page.note(format!(
            "{} more; --all shows them.",
            count((rows - shown(rows, detail)) as u64)
        ));
    }
}

fn component_columns() -> [Column; 4] {
    ["CPU", "DRAM", "GPU", "Disk"].map(|name| Column::figure(name).optional())
}

fn add_hosts(page: &mut Page, energy: &Energy, detail: Detail) {
    if energy.hosts.len() < 2 {
        return;
    }
    let mut hosts: Vec<_> = energy.hosts.iter().collect();
    let is_cut = shown(hosts.len(), detail) < hosts.len();
    if is_cut {
        hosts.sort_by(|a, b| b.joules.unwrap_or(0.0).total_cmp(&a.joules.unwrap_or(0.0)));
    }
    page.heading(if is_cut {
        "The nodes that used most"
    } else {
        "Energy by node"
    });
    let columns = [
        Column::text("Node"),
        Column::figure("Time"),
        Column::figure("Energy"),
        Column::figure("Mean power"),
    ];
    let mut table = Table::new(
        columns
            .into_iter()
            .chain(component_columns())
            .chain([Column::figure("Node meter").optional()]),
    );
    for host in &hosts[..shown(hosts.len(), detail)] {
        let cells = [
            host.host.as_str().into(),
            duration(host.seconds).into(),
            host.joules.map(joules).into(),
            watts(host.joules, Some(host.seconds)),
        ];
        let parts = host
            .components
            .labelled()
            .map(|(_, part)| *part)
            .into_iter()
            .chain([host.node_joules]);
        table.row(
            cells
                .into_iter()
                .chain(parts.map(|part| part.map(joules).into())),
        );
    }
    page.table(table);
    note_rest(page, hosts.len(), detail);
}

fn add_devices(page: &mut Page, energy: &Energy, detail: Detail) {
    let is_one_of_several = |device: &Device| {
        device.counted
            && energy
                .devices
                .iter()
                .filter(|other| other.counted && other.component == device.component)
                .nth(1)
                .is_some()
    };
    let is_worth_showing = energy.hosts.len() == 1 && energy.devices.iter().any(is_one_of_several);
    let devices: Vec<_> = energy
        .devices
        .iter()
        .filter(|device| detail == Detail::All || is_worth_showing && device.counted)
        .collect();
    if devices.is_empty() {
        return;
    }
    page.heading("Energy by device");
    let mut table = Table::new([
        Column::text("Node"),
        Column::text("Device"),
        Column::figure("Energy"),
        Column::figure("Active").optional(),
        Column::figure("Covered"),
        Column::text("Source").optional(),
        Column::text(""),
    ]);
    for device in devices {
        table.row([
            (energy.hosts.len() > 1)
                .then_some(device.host.as_str())
                .into(),
            device.label.as_deref().unwrap_or(&device.device).into(),
            device.joules.map_or("unknown".into(), joules).into(),
            device.active_joules.map(joules).into(),
            Cell::from(partial(device.coverage)).tone(Tone::Caution),
            device.source.name().into(),
            Cell::from((!device.counted).then_some("not added")).tone(Tone::Faint),
        ]);
    }
    page.table(table);
}

fn add_windows(page: &mut Page, windows: &[Window], detail: Detail) {
    if windows.is_empty() {
        return;
    }
    page.heading("Windows");
    let columns = [
        Column::text("Window"),
        Column::figure("Calls"),
        Column::figure("Time (s)"),
        Column::figure("Energy"),
        Column::figure("Each").optional(),
    ];
    let mut table = Table::new(
        columns
            .into_iter()
            .chain(component_columns())
            .chain([Column::figure("Mean power").optional()]),
    );
    for window in &windows[..shown(windows.len(), detail)] {
        let each = window
            .joules
            .filter(|_| window.calls > 1)
            .map(|total| joules(total / window.calls as f64));
        let name = format!(
            "{}{}",
            window.name,
            if window.interpolated { " *" } else { "" }
        );
        let cells = [
            name.into(),
            count(window.calls).into(),
            number(window.seconds).into(),
            window.joules.map(joules).into(),
            each.into(),
        ];
        let parts = window
            .components
            .labelled()
            .map(|(_, part)| part.map(joules).into());
        table.row(
            cells
                .into_iter()
                .chain(parts)
                .chain([watts(window.joules, Some(window.seconds))]),
        );
    }
    page.table(table);
    note_rest(page, windows.len(), detail);
    if windows.iter().any(|window| window.interpolated) {
        page.note("* Estimated from the readings around it: some node took none at its marks.");
    }
    if windows.iter().any(|window| window.calls > 1) {
        page.note("--table windows lists each occurrence.");
    }
}

/// One row for each occurrence of each window.
pub fn windows_csv(summary: &Summary) -> Csv {
    let mut csv = Csv::new(&[
        "window",
        "occurrence",
        "start",
        "seconds",
        "joules",
        "cpu_joules",
        "dram_joules",
        "gpu_joules",
        "disk_joules",
    ]);
    for window in summary.energy.iter().flat_map(|energy| &energy.windows) {
        for (number, each) in (1u64..).zip(&window.occurrences) {
            let parts = &each.components;
            csv.row(&[
                &window.name,
                &number,
                &each.start,
                &each.seconds,
                &each.joules,
                &parts.cpu,
                &parts.dram,
                &parts.gpu,
                &parts.disk,
            ]);
        }
    }
    csv
}

/// One row for each component.
pub fn csv(summary: &Summary) -> Csv {
    let mut csv = Csv::new(&[
        "component",
        "joules",
        "active_joules",
        "method",
        "scope",
        "coverage",
        "reason",
    ]);
    for (name, each) in summary
        .energy
        .iter()
        .flat_map(|energy| energy.components.labelled())
    {
        let scope = each
            .scope
            .map(|scope| if scope == Scope::Node { "node" } else { "job" });
        csv.row(&[
            &name.to_lowercase(),
            &each.joules,
            &each.active_joules,
            &each.method.name(),
            &scope,
            &each.coverage,
            &each.reason,
        ]);
    }
    csv
}
