//! DFIR graphs in Graphviz's DOT, each with the shares and counts of its cluster's busiest member.

use core::fmt::{self, Write};

use super::Error;
use crate::analysis::clusters::{self, Cluster, Flow};
use crate::analysis::summary::Options;
use crate::model::Run;
use crate::prelude::*;
use crate::present::text::{counted, percent, printable};

/// ColorBrewer's OrRd, which reads the same to the colour-blind and in grey.
const RAMP: [&str; 7] = [
    "#fef0d9", "#fdd49e", "#fdbb84", "#fc8d59", "#ef6548", "#d7301f", "#990000",
];
/// From this colour on, text is white.
const FIRST_DARK: usize = 5;

/// Writes the run's graphs side by side.
pub fn write(run: &Run, _options: &Options, out: &mut dyn Write) -> Result<(), Error> {
    let analysis = clusters::analyse(run, &mut Vec::new());
    if analysis.flows.is_empty() {
        let advice = "save `to_mermaid` or `surface_syntax_string` beside its members' files, as worker.dfir.txt";
        return Err(Error::Unsuitable(format!(
            "{} has no DFIR graph to draw; {advice}",
            run.name()
        )));
    }
    writeln!(out, "digraph {} {{", quoted([run.name()]))?;
    out.write_str(
        "  graph [fontname=Helvetica, fontsize=13, labelloc=t, color=\"#bbbbbb\", ranksep=0.3];\n",
    )?;
    out.write_str("  node [fontname=Helvetica, fontsize=11, shape=box, style=\"rounded,filled\", fillcolor=white];\n")?;
    out.write_str("  edge [fontname=Helvetica, fontsize=9, color=\"#666666\", arrowsize=0.7];\n")?;
    for (position, (file, cluster, flow)) in analysis.flows.iter().enumerate() {
        let cluster = cluster.map(|at| &analysis.clusters[at]);
        writeln!(out, "  subgraph cluster_{position} {{")?;
        writeln!(
            out,
            "    label={};",
            quoted(cluster.map_or_else(|| vec![file.origin.source.clone()], title))
        )?;
        // Keys begin again in each graph.
        let prefix = if analysis.flows.len() > 1 {
            format!("{position}/")
        } else {
            String::new()
        };
        write_flow(flow, cluster, &prefix, out)?;
        out.write_str("  }\n")?;
    }
    Ok(out.write_str("}\n")?)
}

fn title(cluster: &Cluster) -> Vec<String> {
    let mut lines = vec![
        match cluster.busiest.filter(|_| cluster.members.len() > 1) {
            Some(index) => format!(
                "{}: member {index}, the busiest of {}",
                cluster.name,
                cluster.members.len()
            ),
            None => cluster.name.clone(),
        },
    ];
    lines.extend(
        cluster
            .unattributed
            .map(|rest| format!("shares of its samples; {} in no operator", percent(rest))),
    );
    lines
}

fn write_flow(
    flow: &Flow<'_>,
    cluster: Option<&Cluster>,
    prefix: &str,
    out: &mut dyn Write,
) -> fmt::Result {
    let name = |at: usize| quoted([format!("{prefix}{}", flow.steps[at].node.key)]);
    let hottest = flow
        .steps
        .iter()
        .filter_map(|step| step.share)
        .fold(0.0, f64::max);
    let operators = cluster.iter().flat_map(|cluster| &cluster.operators);
    let wholes: BTreeMap<_, _> = operators
        .filter_map(|operator| Some((&operator.id, operator.whole_share()?)))
        .collect();
    for (at, step) in flow.steps.iter().enumerate() {
        let node = step.node;
        write!(out, "    {} [tooltip={}, ", name(at), quoted([&node.code]))?;
        if node.name == "handoff" {
            out.write_str("shape=point, width=0.1];\n")?;
            continue;
        }
        let mut lines = vec![format!("{} ({})", node.name, node.key)];
        let figures: Vec<_> = step
            .share
            .map(percent)
            .into_iter()
            .chain(step.count.map(|count| counted(count, "item")))
            .collect();
        if !figures.is_empty() {
            lines.push(figures.join(", "));
        }
        if let Some(id) = step.id.as_ref().filter(|&id| *id != node.key) {
            let whole = wholes
                .get(id)
                .map(|&whole| percent(whole))
                .filter(|whole| figures.first() != Some(whole));
            lines.push(whole.map_or_else(
                || format!("id {id}"),
                |whole| format!("id {id}: {whole} in all"),
            ));
        }
        write!(out, "label={}", quoted(lines))?;
        if let Some(share) = step.share.filter(|&share| share > 0.0) {
            let level = ((share / hottest * RAMP.len() as f64) as usize).min(RAMP.len() - 1);
            write!(
                out,
                ", fillcolor=\"{}\"{}",
                RAMP[level],
                if level < FIRST_DARK {
                    ""
                } else {
                    ", fontcolor=white"
                }
            )?;
        }
        out.write_str("];\n")?;
    }
    for &(from, to, edge) in &flow.edges {
        let label = edge
            .port
            .as_ref()
            .map(|port| format!(" [label={}]", quoted([format!(" {port}")])));
        writeln!(
            out,
            "    {} -> {}{};",
            name(from),
            name(to),
            label.unwrap_or_default()
        )?;
    }
    Ok(())
}

/// Lines of users' text as one DOT string. Graphviz reads entities in it, and refuses one that is very long.
fn quoted(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const LONGEST: usize = 200;
    let escape = |line: &str| {
        let line: String = printable(line).chars().take(LONGEST).collect();
        line.replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('&', "&amp;")
    };
    format!(
        "\"{}\"",
        lines
            .into_iter()
            .map(|line| escape(line.as_ref()))
            .collect::<Vec<_>>()
            .join("\\n")
    )
}
