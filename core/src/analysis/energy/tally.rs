//! Adds up one component over nodes and segments.

use super::meters::Figure;
use super::reasons::{Explanation, Reason};
use super::{Component, Method, Scope, sum};
use crate::prelude::*;

/// More reasons than this for one component are not listed.
const MAX_REASONS: usize = 8;

/// One component, over the nodes seen so far.
#[derive(Default)]
pub(super) struct Tally {
    /// `covered` is added, not averaged.
    figure: Option<Figure>,
    /// The node-seconds that readings should have covered.
    pub due: f64,
    pub measured: Option<f64>,
    pub modelled: Option<f64>,
    /// A node that should have a figure has none.
    is_lacking: bool,
    is_node_wide: bool,
    /// Each with whether its node should have this component.
    reasons: Vec<(Reason, bool)>,
}

impl Tally {
    /// `due` is none for a node that need not have this component.
    pub(super) fn add(
        &mut self,
        figure: Option<Figure>,
        due: Option<f64>,
        explanation: &Explanation,
    ) {
        for reason in &explanation.reasons {
            let reason = (reason.clone(), due.is_some());
            if !self.reasons.contains(&reason) && self.reasons.len() < MAX_REASONS {
                self.reasons.push(reason);
            }
        }
        self.is_node_wide |= figure.is_some() && explanation.scope == Scope::Node;
        self.add_figure(figure, due);
    }

    /// The same, where no reasons are wanted.
    pub(super) fn add_figure(&mut self, figure: Option<Figure>, due: Option<f64>) {
        self.due += due.unwrap_or(0.0);
        let Some(new) = figure else {
            self.is_lacking |= due.is_some();
            return;
        };
        if new.method == Method::Model {
            self.modelled = sum(self.modelled, Some(new.joules));
        } else {
            self.measured = sum(self.measured, Some(new.joules));
        }

        self.figure = Some(self.figure.map_or(new, |old| old.plus(new)));
    }

    pub(super) fn component(&self) -> Component {
        let figure = self.figure;
        let reasons = self
            .reasons
            .iter()
            .filter(|(_, is_due)| *is_due || figure.is_none());
        Component {
            joules: figure.map(|figure| figure.joules),
            active_joules: figure.and_then(|figure| figure.active_joules),
            modelled_joules: self.modelled,
            job_joules: None,
            method: match figure {
                None => Method::Missing,
                Some(_) if self.is_lacking => Method::Mixed,
                Some(figure) => figure.method,
            },
            scope: figure.map(|_| {
                if self.is_node_wide {
                    Scope::Node
                } else {
                    Scope::Job
                }
            }),
            coverage: figure.and_then(|figure| coverage(figure.covered, self.due)),
            reason: None,
            reasons: reasons.map(|(reason, _)| reason.clone()).collect(),
        }
    }
}

/// Rounded, so that full coverage is 1 and not a hair less.
pub(super) fn coverage(covered: f64, due: f64) -> Option<f64> {
    (due > 0.0).then(|| (libm::round(covered / due * 1e9) / 1e9).min(1.0))
}
