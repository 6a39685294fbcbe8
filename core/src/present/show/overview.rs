//! The run as a whole, and its segments.

use super::{TableName, energy};
use crate::analysis::summary::{
    Figures, IdentitySummary, RunSummary, SegmentSummary, Source, Throughput,
};
use crate::model::FrontEnd;
use crate::prelude::*;
use crate::present::table::{Builder, Cell, Kind, Table, Tone, View};
use crate::present::text::{amount, count, counted, duration, number, quantity};
use crate::present::{Fact, hardware, sources};

const BRIEF_HOSTS: usize = 4;
const BRIEF_SEGMENTS: usize = 40;

/// What went wrong with the run, if anything did.
pub fn problem(run: &RunSummary) -> Option<String> {
    let partial = "these figures cover only a part of the run";
    match (run.complete, run.exit_status.filter(|&status| status != 0)) {
        (true, None) => None,
        (true, Some(status)) => Some(format!("The job failed with status {status}.")),
        (false, None) => Some(format!("Incomplete: {partial}.")),
        (false, Some(status)) => Some(format!(
            "Incomplete: the job ended with status {status}, and {partial}."
        )),
    }
}

/// The few figures that head a run, each with where it came from.
pub fn facts(figures: &Figures, front_end: FrontEnd) -> Vec<Fact> {
    let run = &figures.run;
    let mut facts = Vec::from_iter(wall_time(figures, front_end));
    if let Some((cores, source)) = run.cores.zip(run.cores_from) {
        let mut note = format!("from {}", sources::of_cores(source, front_end));
        if let Some(threads) = most_threads(figures).filter(|&threads| threads > cores.into()) {
            note += &format!("; the layout has {} threads", count(threads));
        }
        facts.push(Fact::new("Cores", count(cores.into())).noted(note));
    }
    if let Some(energy) = &figures.energy {
        facts.extend(energy::total_fact(energy));
        facts.extend(energy::emissions_fact(energy));
    }
    if let Some(throughput) = &figures.throughput {
        let caveat = figures.energy.as_ref().and_then(energy::total_caveat);
        facts.extend(throughput_facts(throughput, run.segments.len(), caveat));
    }
    facts
}

/// The threads of the largest component. They may have shared cores, so they give no count of those.
fn most_threads(figures: &Figures) -> Option<u64> {
    let components = figures.profiles.iter().flat_map(|table| &table.layout);
    components
        .map(|each| u64::from(each.tasks) * u64::from(each.threads))
        .max()
}

/// The start-up, the case, the machine and the date.
pub(super) fn lesser_facts(run: &RunSummary) -> Vec<Fact> {
    let identity = &run.identity;
    let stated = [
        ("Start-up", run.init_seconds.map(duration)),
        ("Case", identity.case.clone()),
        ("Machine", identity.machine.clone()),
        ("Started", date(identity)),
    ];
    let fact = |(label, value): (&str, Option<String>)| Some(Fact::new(label, value?));
    stated.into_iter().filter_map(fact).collect()
}

/// When it started, to the minute.
pub(super) fn date(identity: &IdentitySummary) -> Option<String> {
    identity
        .started
        .as_deref()
        .map(crate::present::text::minute_of)
}

fn wall_time(figures: &Figures, front_end: FrontEnd) -> Option<Fact> {
    const LABEL: &str = "Wall time";
    let run = &figures.run;
    let Some((seconds, source)) = run.seconds.zip(run.seconds_from) else {
        let has_timers = figures
            .profiles
            .iter()
            .any(|table| !table.format.counts_samples());
        let advice = match front_end {
            FrontEnd::CommandLine => "--region names the region that spans the run",
            FrontEnd::Page => "choose Edit to name the region that spans the run",
        };
        return has_timers.then(|| Fact::new(LABEL, "unknown").noted(advice));
    };
    let mut details = Vec::new();
    // A duration in minutes or hours is rounded.
    if seconds >= 120.0 {
        details.push(format!("{} s", number(seconds)));
    }
    if run.segments.len() > 1 {
        details.push(format!(
            "over {}",
            counted(run.segments.len() as u64, "segment")
        ));
    }
    details.push(format!("from {}", sources::of_time(source, front_end)));
    Some(Fact::new(LABEL, duration(seconds)).noted(details.join(", ")))
}

fn throughput_facts(
    throughput: &Throughput,
    segments: usize,
    energy_caveat: Option<&str>,
) -> Vec<Fact> {
    let days = throughput.simulated_days;
    let mut speed = format!(
        "simulated years a day, or {} simulated days a day; {} {} simulated",
        number(throughput.sdpd),
        amount(days),
        if days == 1.0 { "day" } else { "days" }
    );
    if throughput.segments.len() < segments {
        let all = counted(segments as u64, "segment");
        speed += &format!(" in {} of {all}", count(throughput.segments.len() as u64));
    }
    let mut facts =
        vec![Fact::new("Speed", format!("{} SYPD", number(throughput.sypd))).noted(speed)];
    if let Some(chsy) = throughput.chsy {
        facts.push(
            Fact::new("Cost", format!("{} CHSY", number(chsy)))
                .noted("core-hours for a simulated year"),
        );
    }
    if let Some(jpsy) = throughput.jpsy {
        let caveat = energy_caveat
            .map(|caveat| format!(", {caveat}"))
            .unwrap_or_default();
        facts.push(
            Fact::new("Energy cost", quantity(jpsy, "J"))
                .noted(format!("JPSY, for a simulated year{caveat}")),
        );
    }
    facts
}

/// The run's case, date, segments, start-up, formats and hosts, in a line.
pub fn about(figures: &Figures) -> String {
    let run = &figures.run;
    let identity = &run.identity;
    let case = identity.case.clone().filter(|case| *case != run.name);
    let mut parts: Vec<_> = [case, identity.machine.clone(), date(identity)]
        .into_iter()
        .flatten()
        .collect();
    if run.segments.len() > 1 {
        parts.push(counted(run.segments.len() as u64, "segment"));
    }
    parts.extend(
        run.init_seconds
            .map(|seconds| format!("start-up {}", duration(seconds))),
    );
    let formats: BTreeSet<_> = figures
        .profiles
        .iter()
        .map(|table| table.format.name())
        .collect();
    if !formats.is_empty() {
        parts.push(Vec::from_iter(formats).join(", "));
    }
    if !run.hosts.is_empty() {
        parts.push(format!("on {}", host_list(&run.hosts, View::Page)));
    }
    if let Some(energy) = &figures.energy {
        parts.extend(hardware::cpus(energy));
        parts.extend(hardware::gpus(energy));
    }
    parts.join(" · ")
}

/// The names of the hosts; of many, only the first few unless all are asked for.
fn host_list(hosts: &[String], view: View) -> String {
    if view == View::All || hosts.len() <= BRIEF_HOSTS {
        return hosts.join(", ");
    }
    format!(
        "{} and {} more",
        hosts[..BRIEF_HOSTS].join(", "),
        count((hosts.len() - BRIEF_HOSTS) as u64)
    )
}

pub(super) fn hosts_fact(hosts: &[String], view: View) -> Option<Fact> {
    match hosts {
        [] => None,
        [host] => Some(Fact::new("Host", host)),
        _ => Some(Fact::new("Hosts", host_list(hosts, view))),
    }
}

/// The table of segments, unless it would only repeat the run's figures.
pub fn segments_if_several(run: &RunSummary, view: View) -> Option<Table> {
    (run.segments.len() > 1).then(|| segments(run, view))
}

/// One row for each segment.
pub(super) fn segments(run: &RunSummary, view: View) -> Table {
    let mut table = Builder::new(TableName::Segments.as_str(), "Segments", &run.segments);
    table.limit(view, BRIEF_SEGMENTS, "segment");
    let source = |segment: &SegmentSummary| segment.seconds_from.map(|source| source.to_string());
    table
        .show("#", Kind::Plain, |segment| segment.number)
        .saved_as("number");
    table
        .show("Segment", Kind::Name, |segment| &segment.name)
        .saved_as("name");
    table
        .show("Wall time (s)", Kind::Number, |segment| segment.seconds)
        .saved_as("seconds");
    table.save("seconds_from", source);
    table
        .show("Cores", Kind::Count, |segment| segment.cores)
        .saved_as("cores")
        .optional();
    table
        .show("Days", Kind::Count, |segment| segment.simulated_days)
        .saved_as("simulated_days")
        .optional();
    table
        .show("SYPD", Kind::Number, |segment| segment.sypd)
        .saved_as("sypd");
    if run.seconds_from == Some(Source::Mixed) {
        table.show("Time from", Kind::Words, source).optional();
    }
    table.show("Fault", Kind::Remark, |segment| {
        Cell::from(fault(segment.exit_status, segment.complete)).toned(Tone::Bad)
    });
    table.save("exit_status", |segment| segment.exit_status);
    table.save("complete", |segment| segment.complete);
    table.save("started", |segment| segment.identity.started.as_ref());
    table.save("init_seconds", |segment| segment.init_seconds);
    table
        .show("Started", Kind::Words, |segment| date(&segment.identity))
        .optional();
    table.finish()
}

pub(super) fn fault(exit_status: Option<i32>, complete: bool) -> Option<String> {
    match exit_status {
        Some(status) if status != 0 => Some(format!("status {status}")),
        _ if complete => None,
        _ => Some("incomplete".into()),
    }
}
