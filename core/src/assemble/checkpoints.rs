//! Leaves out the tables that a job wrote on its way, where a later one holds all that they do.

use super::places::File;
use crate::model::format::TimeFrom;
use crate::model::warning::AssemblingWarning;
use crate::model::{Format, Profile, Warning};
use crate::prelude::*;

/// What a job's checkpoints share: their kind, their ranks, and their start-up to the last digit.
type Start = (Format, Option<u32>, u64);

pub(super) fn leave_out(mut files: Vec<File>) -> Vec<File> {
    let mut by_start: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (index, file) in files.iter().enumerate() {
        if let [table] = file.tables()
            && let Some((start, steps)) = progress(table)
        {
            let folder = file
                .folder
                .as_ref()
                .map(|folder| (file.experiment, folder.job.clone()));
            by_start
                .entry((start, folder))
                .or_default()
                .push((steps, index));
        }
    }
    let mut earlier = BTreeSet::new();
    for tables in by_start.into_values() {
        let Some(&(most, last)) = tables.iter().max() else {
            continue;
        };
        let before = earlier.len();
        earlier.extend(
            tables
                .iter()
                .filter(|(steps, _)| *steps < most)
                .map(|(_, index)| *index),
        );
        if earlier.len() > before {
            let document = &mut files[last].document;
            document
                .warnings
                .push(Warning::Assembling(AssemblingWarning::Checkpoints {
                    file: document.origin.source.clone(),
                    count: earlier.len() - before,
                }));
        }
    }
    let kept = files
        .into_iter()
        .enumerate()
        .filter(|(index, _)| !earlier.contains(index));
    kept.map(|(_, file)| file).collect()
}

/// How a table's job began, and how many times its run loop had gone round.
fn progress(table: &Profile) -> Option<(Start, u64)> {
    let TimeFrom::Row(names) = table.format.timer()?.from else {
        return None;
    };
    let steps = names.iter().find_map(|name| table.region(name))?.calls?;
    let start_up = table.start_up_seconds()?.to_bits();
    Some(((table.format, table.facts.ranks, start_up), steps))
}
