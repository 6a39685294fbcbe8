//! The CPU use of each member of a cluster.

use super::axis::SHARE;
use super::{Axis, Bar, BarGroup, Bars, Block, Chart, Colour, Mark, Panel, Plot, Style};
use crate::analysis::clusters::{Cluster, Member};
use crate::prelude::*;
use crate::present::text::{counted, percent};

pub(super) const TITLE: &str = "CPU use by member";
/// Past this many, members are columns without names.
const MAX_NAMED: usize = 16;
/// Past this many, columns have no gaps between them.
const MAX_SPACED: f64 = 150.0;
/// The busiest member's column takes at least this part of the axis, since thousands of columns share pixels.
const BUSIEST_WIDTH: f64 = 0.003;

const MEMBER: Mark = Style::Pale.of(Colour::Main);
const BUSIEST: Mark = Style::Solid.of(Colour::Bad);

pub(super) fn cpu_use(cluster: &Cluster) -> Option<Chart> {
    if cluster.members.iter().all(|member| member.cpu.is_none()) {
        return None;
    }
    let members = counted(cluster.members.len() as u64, "member");
    let subtitle = format!("{}: {members}; 100% is one core", cluster.name);
    let mut chart = Chart::new("members", TITLE, subtitle);
    if let Some(busiest) = cluster
        .members
        .iter()
        .find(|member| is_busiest(cluster, member))
    {
        chart.explain(BUSIEST, format!("Busiest: {}", name(busiest)));
    }
    if cluster.members.len() <= MAX_NAMED {
        chart.panels.push(bars(cluster));
    } else {
        chart.panels.push(columns(cluster));
    }
    Some(chart)
}

pub(super) fn name(member: &Member) -> String {
    match &member.host {
        Some(host) => format!("Member {} on {host}", member.index),
        None => format!("Member {}", member.index),
    }
}

fn is_busiest(cluster: &Cluster, member: &Member) -> bool {
    cluster.busiest == Some(member.index)
}

fn bars(cluster: &Cluster) -> Panel {
    let mut groups = Vec::new();
    for member in &cluster.members {
        let mark = if is_busiest(cluster, member) {
            BUSIEST
        } else {
            MEMBER
        };
        let text = member.cpu.map_or("no figure".into(), percent);
        groups.push(BarGroup::single(
            name(member),
            Bar::new(member.cpu, mark, text),
        ));
    }
    Bars::panel(groups, "CPU use", SHARE)
}

fn columns(cluster: &Cluster) -> Panel {
    let indices = cluster.members.iter().map(|member| f64::from(member.index));
    let last = indices.fold(0.0, f64::max);
    let width: f64 = if last > MAX_SPACED { 1.0 } else { 0.8 };
    let mut blocks = Vec::new();
    for member in &cluster.members {
        let Some(cpu) = member.cpu else { continue };
        let (mark, width) = if is_busiest(cluster, member) {
            (BUSIEST, width.max(last * BUSIEST_WIDTH))
        } else {
            (MEMBER, width)
        };
        let middle = f64::from(member.index);
        blocks.push(Block {
            x: [middle - width / 2.0, middle + width / 2.0],
            y: [0.0, cpu],
            mark,
            label: None,
        });
    }
    // The busiest is drawn last, so that nothing covers it.
    blocks.sort_by_key(|block| block.mark == BUSIEST);

    let margin = 0.6 + last * 0.005;
    let x = Axis::whole_numbers("Member", -margin, last + margin);
    let y = Axis::holding("CPU use", SHARE, blocks.iter().map(|block| block.y[1]));
    let mut plot = Plot::new(x, y, Vec::new());
    plot.blocks = blocks;
    Panel::Plot(plot)
}
