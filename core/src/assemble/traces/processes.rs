//! Tells from a trace's process which rank and node it is of, or that it is another job's.

use crate::model::recording::Recording;
use crate::model::spans::short_host;
use crate::model::{Placed, Spans};
use crate::prelude::*;

/// A node's name, and the rank that started a process there.
type Owner = (String, Option<u32>);

/// Fills in what traces do not say themselves, where their job was recorded with `--trace`.
pub(in crate::assemble) fn match_with_processes(placed: &mut [Placed]) {
    let mut jobs: BTreeMap<_, Vec<&Recording>> = BTreeMap::new();
    for each in placed.iter().filter(|each| each.segment.is_some()) {
        if let Some(recording) = &each.document.content.recording {
            jobs.entry(each.segment).or_default().push(recording);
        }
    }
    jobs.retain(|_, job| job.iter().all(|each| !each.ranks_of_processes.is_empty()));
    let mut found = Vec::new();
    for (index, each) in placed.iter().enumerate() {
        if let Some(job) = jobs.get(&each.segment)
            && let Some(spans) = super::spans_of(&each.document)
            && let Some(process) = spans.process
        {
            found.push((index, owners(process, spans, job)));
        }
    }
    for (index, owners) in found {
        for table in &mut placed[index].document.content.profiles {
            for spans in &mut table.spans {
                spans.is_of_another_job = owners.is_empty();
                if let [(host, rank)] = &owners[..] {
                    spans.host.get_or_insert_with(|| host.clone());
                    spans.rank = spans.rank.or(*rank);
                    table.facts.rank = spans.rank;
                }
            }
        }
    }
}

/// Nodes give out the same ids, so there may be several.
fn owners(process: u32, spans: &Spans, job: &[&Recording]) -> Vec<Owner> {
    let is_its_node = |recording: &Recording| {
        let start = &recording.start;
        let mut names = start.hostname.iter().chain([&start.host]);
        let host = spans.host.as_deref().map(short_host);
        host.is_none_or(|host| names.any(|name| short_host(name) == host))
    };
    let mut owners = Vec::new();
    for recording in job.iter().filter(|recording| is_its_node(recording)) {
        if let Some(&rank) = recording.ranks_of_processes.get(&process) {
            owners.push((recording.start.host.clone(), rank));
        }
    }
    owners
}
