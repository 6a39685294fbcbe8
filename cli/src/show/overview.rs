//! The part of `show` about the run as a whole, and its segments.

use sampler_core::Summary;
use sampler_core::analysis::summary::{RunSummary, Source, Throughput};
use sampler_core::present::text::{count, counted, duration, number, quantity};

use super::Detail;
use crate::output::{Cell, Column, Csv, Page, Table, Tone};

const BRIEF_HOSTS: usize = 4;
const BRIEF_SEGMENTS: usize = 40;

pub fn add(page: &mut Page, summary: &Summary, detail: Detail) {
    let run = &summary.run;
    page.title(&run.name);
    if let Some(problem) = problem(run) {
        page.text(problem, Tone::Bad);
    }
    if let Some((seconds, source)) = run.seconds.zip(run.seconds_from) {
        let exact = if seconds >= 120.0 {
            format!(" ({} s)", number(seconds))
        } else {
            String::new()
        };
        let segments = run.segments.len() as u64;
        let over = if segments > 1 {
            format!(" over {}", counted(segments, "segment"))
        } else {
            String::new()
        };
        page.fact(
            "Time",
            format!(
                "{}{exact}{over}, from {}",
                duration(seconds),
                source.of_time()
            ),
        );
    }
    if let Some((cores, source)) = run.cores.zip(run.cores_from) {
        page.fact(
            "Cores",
            format!("{}, from {}", count(cores.into()), source.of_cores()),
        );
    }
    match &run.hosts[..] {
        [] => {}
        [host] => page.fact("Host", host),
        hosts if hosts.len() <= BRIEF_HOSTS || detail == Detail::All => {
            page.fact("Hosts", hosts.join(", "))
        }
        hosts => page.fact(
            "Hosts",
            format!(
                "{} and {} more",
                hosts[..BRIEF_HOSTS].join(", "),
                hosts.len() - BRIEF_HOSTS
            ),
        ),
    }
    if let Some(throughput) = &summary.throughput {
        add_throughput(page, throughput, summary);
    }
}

fn problem(run: &RunSummary) -> Option<String> {
    let status = run.exit_status.filter(|&status| status != 0);
    match (run.complete, status) {
        (true, None) => None,
        (true, Some(status)) => Some(format!("The job failed with status {status}.")),
        (false, None) => Some("Incomplete: these figures cover only a part of the run.".into()),
        (false, Some(status)) => Some(format!(
            "Incomplete: the job ended with status {status}, and these figures cover only a part of the run."
        )),
    }
}

fn add_throughput(page: &mut Page, throughput: &Throughput, summary: &Summary) {
    let days = throughput.simulated_days;
    let days = if days.fract() == 0.0 {
        counted(days as u64, "day")
    } else {
        format!("{} days", number(days))
    };
    let (sypd, sdpd) = (number(throughput.sypd), number(throughput.sdpd));
    page.fact(
        "Speed",
        format!("{sypd} simulated years a day (SYPD), or {sdpd} days; {days} simulated"),
    );
    let modelled = summary
        .energy
        .as_ref()
        .and_then(|energy| energy.modelled_joules)
        .is_some_and(|joules| joules > 0.0);
    let caveat = if modelled { ", not all measured" } else { "" };
    let costs = [
        throughput
            .chsy
            .map(|chsy| format!("{} core-hours (CHSY)", number(chsy))),
        throughput
            .jpsy
            .map(|jpsy| format!("{} (JPSY{caveat})", quantity(jpsy, "J"))),
    ];
    let costs: Vec<_> = costs.into_iter().flatten().collect();
    if !costs.is_empty() {
        page.fact(
            "Cost",
            format!("{} for a simulated year", costs.join(" and ")),
        );
    }
}

pub fn add_segments(page: &mut Page, summary: &Summary, detail: Detail) {
    let segments = &summary.run.segments;
    if segments.len() < 2 {
        return;
    }
    page.heading("Segments");
    let mut table = Table::new([
        Column::figure("#"),
        Column::text("Segment"),
        Column::figure("Time (s)"),
        Column::figure("Cores").optional(),
        Column::figure("Days").optional(),
        Column::figure("SYPD").optional(),
        Column::text("Time from").optional(),
        Column::text(""),
    ]);
    let shown = if detail == Detail::All {
        segments.len()
    } else {
        BRIEF_SEGMENTS
    };
    for segment in segments.iter().take(shown) {
        let failure = segment
            .exit_status
            .filter(|&status| status != 0)
            .map(|status| format!("status {status}"));
        let mixed = summary.run.seconds_from == Some(Source::Mixed);
        table.row([
            segment.number.to_string().into(),
            segment.name.as_str().into(),
            segment.seconds.map(number).into(),
            segment.cores.map(|cores| count(cores.into())).into(),
            segment.simulated_days.map(number).into(),
            segment.sypd.map(number).into(),
            segment
                .seconds_from
                .filter(|_| mixed)
                .map(|source| source.to_string())
                .into(),
            Cell::from(failure.or((!segment.complete).then(|| "incomplete".to_owned())))
                .tone(Tone::Bad),
        ]);
    }
    page.table(table);
    if segments.len() > shown {
        page.note(format!(
            "{} more; --all shows them.",
            segments.len() - shown
        ));
    }
}

pub fn segments_csv(summary: &Summary) -> Csv {
    let mut csv = Csv::new(&[
        "number",
        "name",
        "seconds",
        "seconds_from",
        "cores",
        "simulated_days",
        "sypd",
        "exit_status",
        "complete",
    ]);
    for each in &summary.run.segments {
        let source = each.seconds_from.map(|source| source.to_string());
        csv.row(&[
            &each.number,
            &each.name,
            &each.seconds,
            &source,
            &each.cores,
            &each.simulated_days,
            &each.sypd,
            &each.exit_status,
            &each.complete,
        ]);
    }
    csv
}
