//! The balance between a coupled model's components, in words.

use core::ops::Deref;

use serde::Serialize;

use super::text::{counted, duration, join, whole_percent};
use crate::analysis::coupling::{Coupling, Finding, RankSet, Verdict};
use crate::prelude::*;

/// The balance between a coupled model's components.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct CouplingSummary {
    /// What the bottleneck is, or why that cannot be told.
    pub lead: String,
    /// The reasons for it, a sentence each.
    pub evidence: Vec<String>,
    /// The figures.
    #[serde(flatten)]
    pub figures: Coupling,
}

impl From<Coupling> for CouplingSummary {
    fn from(coupling: Coupling) -> Self {
        Self {
            lead: lead(&coupling),
            evidence: coupling
                .findings
                .iter()
                .map(|finding| word(finding, &coupling))
                .collect(),
            figures: coupling,
        }
    }
}

impl Deref for CouplingSummary {
    type Target = Coupling;

    fn deref(&self) -> &Coupling {
        &self.figures
    }
}

fn lead(coupling: &Coupling) -> String {
    let names = join(&coupling.bottleneck);
    let mut lead = match coupling.verdict {
        Verdict::NoLayout => {
            "No bottleneck is named: nothing shows which components share ranks.".into()
        }
        Verdict::Undecided => {
            "No bottleneck is named: the PET counts and the connectors' waits do not settle it."
                .into()
        }
        Verdict::AllWait { least_waiting } => format!(
            "No one component is the bottleneck: they wait for each other, and even the busiest ranks wait for {} of the run.",
            share(least_waiting, coupling)
        ),
        Verdict::One => format!("{names} is the bottleneck."),
        Verdict::InTurn => format!("{names} are the bottleneck: they run in turn on shared ranks."),
        Verdict::SideBySide => {
            format!("{names} are the bottleneck together: their ranks are about equally busy.")
        }
    };
    if let Some(longest) = coupling.components.first()
        && let Some(waiting) = longest.waiting_seconds
        && !longest.sets_pace
        && !coupling.bottleneck.is_empty()
    {
        let share = share(waiting, coupling);
        lead += &format!(
            " {} has the largest time, yet it waits for {share} of the run.",
            longest.name
        );
    }
    lead
}

fn word(finding: &Finding, coupling: &Coupling) -> String {
    match finding {
        Finding::Layout => "The table's layout gives each component's ranks.".into(),
        Finding::RankSets(sets) => {
            let sets: Vec<_> = sets.iter().map(rank_set).collect();
            format!("By the PET counts, {}.", sets.join("; "))
        }
        Finding::Busy {
            components,
            seconds,
            waiting,
        } => {
            let names = join(components);
            let busy = share(*seconds, coupling);
            let (work, whose) = if components.len() > 1 {
                (format!("{names} take {busy} of the run in turn"), "their")
            } else {
                (format!("{names} takes {busy} of the run"), "its")
            };
            match *waiting {
                Some(waiting) => format!(
                    "{work}, and {whose} ranks wait {} ({}) for others.",
                    duration(waiting),
                    share(waiting, coupling)
                ),
                None => format!("{work}."),
            }
        }
        Finding::LongestWait {
            connector,
            rank,
            most,
            least,
        } => format!(
            "In {connector}, rank {rank} waits longest ({}); the shortest wait is {}.",
            duration(*most),
            duration(*least)
        ),
    }
}

fn rank_set(set: &RankSet) -> String {
    let names = join(&set.components);
    let ranks = counted(set.ranks.into(), "rank");
    if set.components.len() > 1 {
        format!("{names} share {ranks}")
    } else {
        format!("{names} has {ranks} of its own")
    }
}

fn share(seconds: f64, coupling: &Coupling) -> String {
    whole_percent(seconds / coupling.seconds)
}
