//! Which of a run's warnings bear on which of its figures, so that they go wherever those are shown or saved.

use serde::Serialize;

use super::show::overview::problem;
use super::warnings::word_all;
use crate::analysis::summary::RunSummary;
use crate::model::{FrontEnd, Warning};
use crate::prelude::*;

/// What to beware of, for each kind of figure.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Caveats {
    /// In the run's time and its regions.
    pub time: Vec<String>,
    /// In its energy and its series.
    pub energy: Vec<String>,
    /// In its ranks, members and nodes side by side.
    pub ranks: Vec<String>,
}

impl Caveats {
    pub(super) fn of(run: &RunSummary, warnings: &[Warning], front_end: FrontEnd) -> Self {
        let without = |is_unrelated: fn(&Warning) -> bool| {
            let related = warnings.iter().filter(|warning| !is_unrelated(warning));
            let mut sentences = Vec::from_iter(problem(run));
            sentences.extend(word_all(related, front_end));
            sentences
        };
        Self {
            time: without(|warning| matches!(warning, Warning::Energy(_) | Warning::Cluster(_))),
            energy: without(|warning| {
                matches!(
                    warning,
                    Warning::Extent(_) | Warning::Totals(_) | Warning::Cluster(_)
                )
            }),
            ranks: without(|warning| matches!(warning, Warning::Extent(_) | Warning::Totals(_))),
        }
    }
}

/// The few that fit under a picture.
pub fn in_brief(caveats: &[String]) -> Vec<String> {
    const MOST: usize = 3;
    let first = caveats.iter().take(MOST);
    let mut lines: Vec<_> = first
        .map(|caveat| format!("Caveat: {}.", caveat.trim_end_matches('.')))
        // That one has a heading of its own.
        .map(|line| line.replacen("Caveat: Incomplete:", "Incomplete:", 1))
        .collect();
    if caveats.len() > MOST {
        lines.push(format!("There are {} more.", caveats.len() - MOST));
    }
    lines
}
