//! Joins files into runs, by the rules in `docs/runs.md`.
//!
//! Files in a workflow's folders make [`experiments`]. The others are sorted into [`jobs`], and jobs that continue one
//! another into [`chains`]. Each experiment and each chain is a run.

mod align;
mod chains;
mod checkpoints;
mod duplicates;
mod evidence;
mod experiments;
mod job_records;
mod jobs;
pub(crate) mod launches;
mod node_names;
mod older_logs;
mod partition;
mod parts;
mod places;
mod ranks;
mod recorded;
mod retries;
mod rivals;
mod rollovers;
mod run_names;
mod segments;
mod select;
mod several_in_file;
mod traces;
#[cfg(feature = "std")]
mod unread_parts;

pub(crate) use align::{align, merge_trees};
pub(crate) use evidence::{SAME_RUN_RATIO, lengths_agree};
pub use parts::Division;
#[cfg(feature = "std")]
pub(crate) use unread_parts::{mark_failed_tasks, unread_parts};

use self::partition::Draft;
use self::places::{directory, upward};
use crate::formats;
use crate::model::{Document, Placed, Run, Segment, Warning};
use crate::prelude::*;

impl Run {
    /// Joins these files. The result is called `name`, unless they come from bundles that agree on another.
    ///
    /// If they are of several runs, it stands for them all, and [`split`](Self::split) gives each.
    pub fn assemble(name: &str, mut documents: Vec<Document>) -> Self {
        let name = run_names::stored(&documents).unwrap_or(name).to_owned();
        older_logs::leave_out(&mut documents);
        traces::leave_out_earlier_ranks(&mut documents);
        let mut documents = duplicates::drop_repeated_recordings(documents);
        node_names::make_distinct(&mut documents);
        let files = places::locate(rollovers::join(documents));
        let files = duplicates::drop_copies(several_in_file::separate(files));
        let mut files = checkpoints::leave_out(files);
        let (drafts, untied) = partition::into_runs(&mut files);

        let mut documents: Vec<_> = files.into_iter().map(|file| file.document).collect();
        let mut runs = Vec::new();
        for draft in drafts {
            runs.push(finish(&name, draft, &mut documents));
        }
        if runs.len() == 1 {
            return runs.remove(0);
        }
        run_names::name_and_sort(&mut runs);
        let take = |index: usize| Placed::new(core::mem::take(&mut documents[index]));
        let untied = share_lost_ends(untied.into_iter().map(take).collect(), &mut runs);
        Self {
            name,
            segments: Vec::new(),
            placed: untied,
            gaps: Vec::new(),
            warnings: Vec::new(),
            runs,
        }
    }
}

/// Any run in an archive that is cut short may have lost files, so each gets that warning. Returns the other warnings.
fn share_lost_ends(mut untied: Vec<Placed>, runs: &mut [Run]) -> Vec<Placed> {
    let as_folder = |placed: &Placed| placed.document.origin.place() + "/";
    let cut = untied.iter().filter(|placed| placed.document.cut_short);
    let cut: BTreeMap<_, _> = cut.map(|placed| (as_folder(placed), placed)).collect();
    let mut shared = BTreeSet::new();
    for run in runs {
        let mut own = BTreeMap::new();
        for document in run.documents() {
            let place = document.origin.place();
            own.extend(upward(directory(&place)).filter_map(|folder| cut.get_key_value(folder)));
        }
        for (archive, &lost_end) in own {
            shared.insert(archive.clone());
            run.placed.push(lost_end.clone());
        }
    }
    untied.retain(|placed| !shared.contains(&as_folder(placed)));
    untied
}

/// Takes a run's own documents, and adds what is worked out from them together.
fn finish(name: &str, mut draft: Draft, documents: &mut [Document]) -> Run {
    if draft.segments.is_empty() {
        draft.add_segment(None, 0, &[]);
    }
    let mut segments = Vec::new();
    for (own_name, number) in draft.segments {
        let name = own_name.unwrap_or_else(|| name.to_owned());
        segments.push(Segment { name, number });
    }
    let mut placed = Vec::new();
    for (index, position) in draft.files {
        placed.push(Placed {
            segment: position.segment,
            number: position.number,
            ..Placed::new(core::mem::take(&mut documents[index]))
        });
    }

    let mut warnings = draft.warnings;
    traces::match_with_recordings(&mut placed, &mut warnings);
    traces::match_with_processes(&mut placed);
    let mut derived = ranks::combine(&placed, &mut warnings);
    derived.extend(traces::combine(&placed, &mut warnings));
    let documents: Vec<_> = placed.iter().map(|placed| &placed.document).collect();
    for document in formats::across_files(&documents) {
        let segment = (segments.len() == 1).then_some(0);
        derived.push(Placed::derived(document, segment));
    }
    placed.extend(derived);
    Run {
        name: name.to_owned(),
        segments,
        placed,
        gaps: draft.gaps,
        warnings: warnings.into_iter().map(Warning::Assembling).collect(),
        runs: Vec::new(),
    }
}
