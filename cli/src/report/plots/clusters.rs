//! The members of a cluster, and what the busiest was busy with.

use sampler_core::analysis::clusters::{Cluster, Member};
use sampler_core::present::text::{counted, percent};

use super::Plot;
use crate::report::draw::Mark;
use crate::report::draw::axis::Axis;
use crate::report::draw::bars::{Bar, Row};
use crate::report::draw::lines::WHOLE;
use crate::report::draw::palette::{BLUE, GREY, SKY, VERMILION, tint};

/// Past this many, members are thin columns without names.
const NAMED_MEMBERS: usize = 16;
const OPERATORS: usize = 15;

pub fn members(cluster: &Cluster) -> Option<Plot> {
    let most = cluster
        .members
        .iter()
        .filter_map(|member| member.cpu)
        .reduce(f64::max)?;
    let subtitle = format!(
        "{}: {}; 100% is one core",
        cluster.name,
        counted(cluster.members.len() as u64, "member")
    );
    let mut plot = Plot::new("members", "CPU use by member", &subtitle);
    let figure = &mut plot.figure;
    let is_busiest = |member: &Member| cluster.busiest == Some(member.index);
    let mark = |member: &Member| {
        Mark::Solid(if is_busiest(member) {
            VERMILION
        } else {
            tint(BLUE, 0.6)
        })
    };
    let name = |member: &Member| match &member.host {
        Some(host) => format!("{} on {host}", member.index),
        None => format!("Member {}", member.index),
    };
    let busiest = cluster.members.iter().find(|member| is_busiest(member));
    figure.legend(
        busiest
            .map(|member| (mark(member), format!("Busiest: {}", name(member))))
            .as_slice(),
    );
    if cluster.members.len() <= NAMED_MEMBERS {
        let bar = |member: &Member| {
            Bar::new(
                member.cpu,
                mark(member),
                member.cpu.map_or("no figure".into(), percent),
            )
        };
        let rows: Vec<_> = cluster
            .members
            .iter()
            .map(|member| Row {
                name: name(member),
                bars: vec![bar(member)],
            })
            .collect();
        figure.bars(&rows, "CPU use", "share");
        return Some(plot);
    }
    let last = cluster
        .members
        .iter()
        .map(|member| f64::from(member.index))
        .fold(0.0, f64::max);
    let across = Axis::exact("Member", "", last)
        .in_whole_numbers()
        .widened(0.6 + last * 0.005);
    let panel = figure.panel(
        WHOLE,
        220.0,
        across,
        Axis::new("CPU use", "share", 0.0, most),
    );
    // The busiest goes last and is never too thin to see, since thousands of columns share pixels.
    for member in cluster
        .members
        .iter()
        .filter(|member| !is_busiest(member))
        .chain(busiest)
    {
        let (index, Some(cpu)) = (f64::from(member.index), member.cpu) else {
            continue;
        };
        let half = if last > 150.0 { 0.5 } else { 0.4 };
        let (from, to) = (
            panel.place((index - half, cpu)),
            panel.place((index + half, 0.0)),
        );
        figure.fill(
            from,
            (
                to.0.max(from.0 + if is_busiest(member) { 2.0 } else { 0.4 }),
                to.1,
            ),
            mark(member),
        );
    }
    figure.y = panel.end;
    Some(plot)
}

pub fn operators(cluster: &Cluster) -> Option<Plot> {
    let (work, receiving) = (Mark::Solid(BLUE), Mark::Solid(SKY));
    let row = |name: String, parts: Vec<(f64, Mark)>| {
        let share: f64 = parts.iter().map(|(share, _)| share).sum();
        (
            share,
            Row {
                name,
                bars: vec![Bar {
                    parts,
                    whisker: None,
                    text: percent(share),
                }],
            },
        )
    };
    let rows = cluster.operators.iter().map(|operator| {
        let name = format!(
            "{} ({})",
            operator.name.as_deref().unwrap_or("statement"),
            operator.id
        );
        row(
            name,
            vec![
                (operator.share.unwrap_or(0.0), work),
                (operator.recv_share.unwrap_or(0.0), receiving),
            ],
        )
    });
    let mut rows: Vec<_> = rows.filter(|(share, _)| *share > 0.0).collect();
    rows.first()?;
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (shown, all) = (
        rows.len().min(OPERATORS),
        counted(cluster.operators.len() as u64, "operator"),
    );
    rows.truncate(OPERATORS);
    rows.extend(
        cluster
            .unattributed
            .map(|share| row("In no operator".into(), vec![(share, Mark::Solid(GREY))])),
    );
    let member = cluster
        .busiest
        .map(|index| format!(", member {index}"))
        .unwrap_or_default();
    let subtitle = format!("{}{member}: {shown} of {all}", cluster.name);
    let mut plot = Plot::new("operators", "Operators of the busiest member", &subtitle);
    if cluster
        .operators
        .iter()
        .any(|operator| operator.recv_share.is_some_and(|share| share > 0.0))
    {
        plot.figure.legend(&[
            (work, "Running, or sending".into()),
            (receiving, "Receiving".into()),
        ]);
    }
    plot.figure.bars(
        &rows.into_iter().map(|(_, row)| row).collect::<Vec<_>>(),
        "Share of the samples",
        "share",
    );
    Some(plot)
}
