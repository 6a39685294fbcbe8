//! The balance between a coupled model's components, in words.

use core::ops::Deref;

use serde::Serialize;

use super::text::{counted, duration, join, whole_percent};
use crate::analysis::coupling::{Coupling, Finding, Idle, RankSet, Verdict};
use crate::prelude::*;

/// Beside a bottleneck that is named, ranks are pointed at only if they wait for more of the run than this.
const MOSTLY_IDLE: f64 = 0.5;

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
            "No bottleneck is named: the rank counts and the connectors' waits do not settle it."
                .into()
        }
        Verdict::AllWait { least_waiting } => format!(
            "No one component is the bottleneck: they wait for each other, and even the busiest ranks wait for {} of the run loop.",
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
            " {} has the largest time, yet it waits for {share} of the run loop.",
            longest.name
        );
    }
    if let Some(advice) = what_to_look_at(coupling) {
        lead += &format!(" {advice}");
    }
    lead
}

/// Where no one component sets the pace: the ranks that wait longest, or else the longest component.
fn what_to_look_at(coupling: &Coupling) -> Option<String> {
    let is_named = !coupling.bottleneck.is_empty();
    match &coupling.idlest {
        _ if coupling.verdict == Verdict::One => None,
        Some(idle) if !is_named || idle.seconds > coupling.seconds * MOSTLY_IDLE => {
            let Idle { set, seconds } = idle;
            let whose = if set.components.len() > 1 {
                "their"
            } else {
                "its"
            };
            let wait = if set.ranks == 1 { "waits" } else { "wait" };
            Some(format!(
                "Look {} at {}: {whose} {} {wait} for {} of the run loop.",
                if is_named { "also" } else { "first" },
                join(&set.components),
                counted(set.ranks.into(), "rank"),
                share(*seconds, coupling)
            ))
        }
        _ if is_named => None,
        _ => {
            let components = coupling.components.iter();
            let longest =
                components.max_by(|a, b| a.slowest_seconds.total_cmp(&b.slowest_seconds))?;
            Some(format!(
                "Look first at {}, whose slowest rank takes {} of the run loop.",
                longest.name,
                share(longest.slowest_seconds, coupling)
            ))
        }
    }
}

fn word(finding: &Finding, coupling: &Coupling) -> String {
    match finding {
        Finding::Layout => "The table's layout gives each component's ranks.".into(),
        Finding::RankSets(sets) => {
            let sets: Vec<_> = sets.iter().map(rank_set).collect();
            format!("By the rank counts, {}.", sets.join("; "))
        }
        Finding::Busy {
            components,
            seconds,
            waiting,
        } => {
            let names = join(components);
            let busy = share(*seconds, coupling);
            let (work, whose) = if components.len() > 1 {
                (
                    format!("{names} take {busy} of the run loop in turn"),
                    "their",
                )
            } else {
                (format!("{names} takes {busy} of the run loop"), "its")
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
        Finding::Misfit { connector, ranks } => format!(
            "{connector} runs on {}, so the components do not simply share their ranks or have their own.",
            counted((*ranks).into(), "rank")
        ),
        Finding::SecondTable(title) => {
            format!("The means and the time spent waiting are from {title}.")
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
