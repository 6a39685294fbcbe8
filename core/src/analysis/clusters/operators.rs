//! One member's statements, from its profile, its counters and its graph.

use super::Operator;
use super::flow::Flow;
use super::frames::Samples;
use crate::model::MemberLog;
use crate::prelude::*;

#[derive(Default)]
struct Statement<'a> {
    name: Option<&'a str>,
    /// The weight of its samples: all but those of receiving, and those.
    weights: [Option<f64>; 2],
    count: Option<u64>,
}

impl<'a> Statement<'a> {
    /// A statement of several nodes, such as a network's, has a `map` beside the operator that it is known by.
    fn includes(&mut self, name: &'a str) {
        if self.name.is_none_or(|known| known == "map") {
            self.name = Some(name);
        }
    }
}

/// In the order of their ids.
pub(super) fn list(
    samples: Option<&Samples<'_>>,
    log: Option<&MemberLog>,
    flow: Option<&Flow<'_>>,
) -> Vec<Operator> {
    let mut statements: BTreeMap<&str, Statement<'_>> = BTreeMap::new();
    for (site, weight) in samples.iter().flat_map(|samples| samples.sites()) {
        let statement = statements.entry(site.id).or_default();
        statement.includes(site.name);
        *statement.weights[usize::from(site.receives)].get_or_insert(0.0) += weight;
    }
    let steps = flow.map_or(&[][..], |flow| &flow.steps);
    for step in steps {
        let Some(id) = &step.id else { continue };
        let statement = statements.entry(id).or_default();
        statement.includes(&step.node.name);
        // A statement gives out what its last node does; a network, what reaches its sink.
        let goes_on = |&next: &usize| {
            steps[next].id == step.id && !steps[next].node.name.starts_with("dest_sink")
        };
        if !step.outputs.iter().any(goes_on) {
            statement.count = statement.count.or(step.count);
        }
    }
    for (tag, &count) in log.iter().flat_map(|log| &log.counts) {
        statements.entry(tag).or_default().count = Some(count);
    }
    let operator = |(
        id,
        Statement {
            name,
            weights,
            count,
        },
    ): (&str, Statement<'_>)| {
        let [share, recv_share] = weights.map(|weight| samples?.share(weight?));
        Operator {
            id: id.to_owned(),
            name: name.map(String::from),
            share,
            recv_share,
            count,
        }
    };
    let mut operators: Vec<_> = statements.into_iter().map(operator).collect();
    operators.sort_by_key(|operator| {
        operator
            .id
            .split('v')
            .next()
            .and_then(|id| id.parse().ok())
            .unwrap_or(u64::MAX)
    });
    operators
}
