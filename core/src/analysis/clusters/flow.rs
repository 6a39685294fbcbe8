//! Puts one member's shares and counts on the nodes of a graph.

use super::frames::Samples;
use crate::model::hydro::{Edge, Graph, MemberLog, Node};
use crate::prelude::*;

/// The operators that give out one item for each that they take in; a `tee` does so on each branch.
const PRESERVING: [&str; 13] = [
    "_counter",
    "defer_tick",
    "defer_tick_lazy",
    "enumerate",
    "handoff",
    "identity",
    "inspect",
    "map",
    "resolve_futures",
    "resolve_futures_ordered",
    "sort",
    "sort_by_key",
    "tee",
];

/// A node, and what is known of it.
pub(crate) struct Step<'a> {
    pub node: &'a Node,
    /// The statement that it is part of, where a frame or a counter says.
    pub id: Option<String>,
    /// Of the member's samples, for this node alone.
    pub share: Option<f64>,
    /// How many items left it.
    pub count: Option<u64>,
    pub(super) inputs: Vec<usize>,
    pub(super) outputs: Vec<usize>,
}

pub(crate) struct Flow<'a> {
    pub steps: Vec<Step<'a>>,
    /// Each edge, with the positions of the steps that it joins.
    pub edges: Vec<(usize, usize, &'a Edge)>,
}

impl<'a> Flow<'a> {
    pub(super) fn of(
        graph: &'a Graph,
        samples: Option<&Samples<'_>>,
        log: Option<&MemberLog>,
    ) -> Self {
        let places: BTreeMap<_, _> = graph
            .nodes
            .iter()
            .enumerate()
            .map(|(at, node)| (node.key.as_str(), at))
            .collect();
        let step = |node| Step {
            node,
            id: None,
            share: None,
            count: None,
            inputs: Vec::new(),
            outputs: Vec::new(),
        };
        let ends =
            |edge: &'a Edge| Some((*places.get(&*edge.from)?, *places.get(&*edge.to)?, edge));
        let mut flow = Self {
            steps: graph.nodes.iter().map(step).collect(),
            edges: graph.edges.iter().filter_map(ends).collect(),
        };
        for &(from, to, _) in &flow.edges {
            flow.steps[from].outputs.push(to);
            flow.steps[to].inputs.push(from);
        }
        for (samples, (site, weight)) in samples
            .iter()
            .flat_map(|samples| samples.sites().map(move |site| (samples, site)))
        {
            if let Some(step) = places.get(site.key).map(|&at| &mut flow.steps[at]) {
                step.id = Some(site.id.to_owned());
                step.share = samples
                    .share(weight)
                    .map(|share| share + step.share.unwrap_or(0.0));
            }
        }
        flow.place_counts(log);
        flow.pass_counts();
        flow
    }

    /// A counter counts what leaves the operator before it, and its tag is that operator's statement.
    fn place_counts(&mut self, log: Option<&MemberLog>) {
        for at in 0..self.steps.len() {
            let Some(tag) = &self.steps[at].node.counter else {
                continue;
            };
            let count = log.and_then(|log| log.counts.get(tag)).copied();
            self.steps[at].count = count.or(self.steps[at].count);
            if let Some(counted) = self.source(at).map(|source| &mut self.steps[source]) {
                counted.count = counted.count.or(count);
                counted.id.get_or_insert_with(|| tag.clone());
            }
        }
    }

    /// The one operator that feeds a step, looking through a handoff, if the step gets all that it gives out.
    fn source(&self, at: usize) -> Option<usize> {
        let only_input = |at: usize| match self.steps[at].inputs[..] {
            [input]
                if self.steps[input].outputs.len() == 1 || self.steps[input].node.name == "tee" =>
            {
                Some(input)
            }
            _ => None,
        };
        only_input(at).and_then(|input| {
            if self.steps[input].node.name == "handoff" {
                only_input(input)
            } else {
                Some(input)
            }
        })
    }

    fn pass_counts(&mut self) {
        let mut counted: Vec<_> = (0..self.steps.len())
            .filter(|&at| self.steps[at].count.is_some())
            .collect();
        while let Some(from) = counted.pop() {
            for to in self.steps[from].outputs.clone() {
                let (count, step) = (self.steps[from].count, &mut self.steps[to]);
                if step.count.is_none()
                    && step.inputs.len() == 1
                    && PRESERVING.contains(&&*step.node.name)
                {
                    step.count = count;
                    counted.push(to);
                }
            }
        }
    }
}
