//! Joins a workflow's log with those that it rolled over into.

use crate::model::format::Segments;
use crate::model::warning::{AssemblingWarning, ReadingProblem, ReadingWarning};
use crate::model::{Beginning, Document, Profile, Warning};
use crate::prelude::*;

/// The first log of each start of a workflow then stands for the rest. One that lacks its first is cut short.
pub(super) fn join(mut documents: Vec<Document>) -> Vec<Document> {
    let mut logs = Vec::new();
    for (index, document) in documents.iter().enumerate() {
        if let Some(log) = log(document) {
            let identity = &log.facts.identity;
            logs.push((identity.case.clone(), span(log).0 as i64, index));
        }
    }
    logs.sort();
    let mut absorbed = BTreeSet::new();
    for of_workflow in logs.chunk_by(|a, b| a.0 == b.0) {
        let mut first: Option<usize> = None;
        for &(_, _, index) in of_workflow {
            match first {
                Some(first) if continues(&documents[index], &documents[first]) => {
                    let later = core::mem::take(&mut documents[index]);
                    extend(&mut documents[first], later);
                    absorbed.insert(index);
                }
                _ => first = Some(index),
            }
        }
    }
    let mut kept = Vec::new();
    for (index, mut document) in documents.into_iter().enumerate() {
        if log(&document).is_some_and(is_rollover) && !document.cut_short {
            let file = document.origin.source.clone();
            let warning = AssemblingWarning::LogLacksStart { file };
            document.warnings.push(Warning::Assembling(warning));
            document.cut_short = true;
        }
        if !absorbed.contains(&index) {
            kept.push(document);
        }
    }
    kept
}

fn log(document: &Document) -> Option<&Profile> {
    let only = document.content.profiles.first();
    only.filter(|table| table.format.spec().segments == Segments::SpansAll)
}

fn is_rollover(log: &Profile) -> bool {
    log.facts.identity.beginning == Some(Beginning::Rollover)
}

/// The times of its first and its last line.
fn span(log: &Profile) -> (f64, f64) {
    let start = log.facts.identity.started.unwrap_or(0.0);
    (start, start + log.facts.seconds.unwrap_or(0.0))
}

/// Whether a log goes on from an earlier one, or is a copy of all or a part of it.
fn continues(later: &Document, earlier: &Document) -> bool {
    let Some((later, earlier)) = log(later).zip(log(earlier)) else {
        return false;
    };
    let (start, end) = span(earlier);
    if is_rollover(later) {
        earlier.facts.cut_short || span(later).0 <= end
    } else {
        span(later).0 == start && (earlier.facts.cut_short || later.facts.cut_short)
    }
}

fn extend(document: &mut Document, later: Document) {
    let (Some(first), Some(next)) = (document.content.profiles.first_mut(), log(&later)) else {
        return;
    };
    let ((start, end), (_, new_end)) = (span(first), span(next));
    if new_end < end || !first.facts.cut_short {
        return;
    }
    let seconds = Some(new_end - start);
    first.facts.seconds = seconds;
    first.facts.cut_short = next.facts.cut_short;
    for row in &mut first.regions {
        (row.mean, row.min, row.max) = (seconds, seconds, seconds);
    }
    document.warnings.retain(|warning| !says_cut_short(warning));
    document.warnings.extend(later.warnings);
}

fn says_cut_short(warning: &Warning) -> bool {
    matches!(
        warning,
        Warning::Reading(ReadingWarning {
            problem: ReadingProblem::FileCutShort { .. },
            ..
        })
    )
}
