//! What a cluster's busiest member was busy with.

use super::axis::SHARE;
use super::{Bar, BarGroup, Bars, Chart, Colour, Mark, Style};
use crate::analysis::clusters::{Cluster, Operator};
use crate::prelude::*;
use crate::present::text::{counted, percent};

const MAX_OPERATORS: usize = 15;
const RUNNING: Mark = Style::Solid.of(Colour::Main);
const RECEIVING: Mark = Style::Solid.of(Colour::Secondary);

pub(super) fn shares(cluster: &Cluster) -> Option<Chart> {
    let mut shown: Vec<_> = cluster
        .operators
        .iter()
        .filter(|each| total_share(each) > 0.0)
        .collect();
    if shown.is_empty() {
        return None;
    }
    shown.sort_by(|a, b| total_share(b).total_cmp(&total_share(a)));
    shown.truncate(MAX_OPERATORS);

    let mut subtitle = cluster.name.clone();
    if let Some(index) = cluster.busiest {
        subtitle += &format!(", member {index}");
    }
    let all = counted(cluster.operators.len() as u64, "operator");
    subtitle += &format!(": {} of {all}", shown.len());
    let mut chart = Chart::new("operators", "Operators of the busiest member", subtitle);
    if shown.iter().any(|each| each.recv_share > Some(0.0)) {
        chart.explain(RUNNING, "Running, or sending");
        chart.explain(RECEIVING, "Receiving");
    }

    let mut groups: Vec<_> = shown.into_iter().map(bar_group).collect();
    if let Some(share) = cluster.unattributed {
        let bar = Bar::new(
            Some(share),
            Style::Solid.of(Colour::Neutral),
            percent(share),
        );
        groups.push(BarGroup::single("In no operator", bar));
    }
    chart
        .panels
        .push(Bars::panel(groups, "Share of the samples", SHARE));
    Some(chart)
}

fn total_share(operator: &Operator) -> f64 {
    operator.share.unwrap_or(0.0) + operator.recv_share.unwrap_or(0.0)
}

fn bar_group(operator: &Operator) -> BarGroup {
    let name = operator.name.as_deref().unwrap_or("statement");
    let parts = [
        (operator.share.unwrap_or(0.0), RUNNING),
        (operator.recv_share.unwrap_or(0.0), RECEIVING),
    ];
    let bar = Bar::stacked(parts, percent(total_share(operator)));
    BarGroup::single(format!("{name} ({})", operator.id), bar)
}
