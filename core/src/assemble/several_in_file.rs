//! Divides a log that several jobs appended to, so that each part is of one job.

use super::evidence::{covers, is_same_program, times_agree};
use super::places::File;
use crate::model::format::Covers;
use crate::model::{Document, Profile};
use crate::prelude::*;

/// A new table is compared with this many before it. A job prints a few.
const MOST_COMPARED: usize = 16;

/// A recording or an id already ties a file to one job, so those stay whole.
pub(super) fn separate(files: Vec<File>) -> Vec<File> {
    let mut separated = Vec::new();
    for mut file in files {
        let is_tied = file.recorded.is_some() || file.job_id.is_some();
        if is_tied || file.tables().len() < 2 {
            separated.push(file);
            continue;
        }
        for document in parts(core::mem::take(&mut file.document), file.folder.is_some()) {
            separated.push(File {
                document,
                place: file.place.clone(),
                folder: file.folder.clone(),
                job_id: None,
                ..file
            });
        }
    }
    separated
}

fn parts(mut whole: Document, is_in_segment: bool) -> Vec<Document> {
    let tables = core::mem::take(&mut whole.content.profiles);
    let warnings = core::mem::take(&mut whole.warnings);
    let origin = whole.origin.clone();
    let mut parts = Vec::new();
    let mut last_lines = Vec::new();
    let mut part = whole;
    for table in tables {
        let earlier = &part.content.profiles;
        let mut compared = earlier.iter().rev().take(MOST_COMPARED);
        if compared.any(|earlier| is_of_next_job(&table, earlier, is_in_segment)) {
            last_lines.push(earlier.last().and_then(Profile::last_line));
            parts.push(core::mem::take(&mut part));
            part.origin = origin.clone();
        }
        part.content.profiles.push(table);
    }
    parts.push(part);
    for warning in warnings {
        let index = last_lines.partition_point(|&last| last < warning.line());
        parts[index].warnings.push(warning);
    }
    parts
}

fn is_of_next_job(table: &Profile, earlier: &Profile, is_in_segment: bool) -> bool {
    let first_line = table.regions.first().and_then(|row| row.line);
    let earlier_end = earlier.regions.last().and_then(|row| row.line);
    let are_interleaved = first_line < earlier_end;
    if table.format != earlier.format || table.facts.rank != earlier.facts.rank || are_interleaved {
        return false;
    }
    match covers(table) {
        _ if table.facts.is_aside || earlier.facts.is_aside => false,
        Some(Covers::Job | Covers::Allocation) => true,
        Some(Covers::Component) if table.facts.rank.is_some() => true,
        Some(Covers::Component) => {
            // Components that keep few clocks have the same names, but seldom the same number of ranks.
            let are_components =
                table.facts.ranks != earlier.facts.ranks && times_agree(table, earlier);
            is_same_program(table, earlier) && !are_components
        }
        // A segment's tables are added to the others', so only one can count.
        Some(Covers::Part) => is_in_segment && is_same_program(table, earlier),
        Some(Covers::Workflow) | None => false,
    }
}
