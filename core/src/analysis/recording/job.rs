//! What the recordings of one job say of it together.

use core::ops::Range;

use super::Node;
use super::missing::{self, Missing};
use crate::assemble::launches::launches;
use crate::model::Warning;
use crate::model::recording::{Exit, Launch, Recording, Watch};
use crate::model::warning::JobWarning;
use crate::prelude::*;

/// SIGHUP, SIGINT and SIGTERM, by which a launcher ends the other ranks when one has failed.
const CLEAN_UP_SIGNALS: [i32; 3] = [1, 2, 15];

/// What the recordings of one job say of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Job {
    /// The longest node's, since two nodes' clocks need not agree. Only they can line up several launches.
    pub seconds: Option<f64>,
    /// The scheduler's allocations together, and no fewer than the ranks.
    pub cores: Option<u32>,
    /// How many ranks the launcher started; of several launches on several nodes, the most that ran at once.
    pub ranks: Option<u32>,
    pub hosts: Vec<String>,
    /// How many of its nodes left no recording; where the launcher lists none, the fewest that could hold the ranks.
    pub missing_nodes: usize,
    pub exit_status: Option<i32>,
    pub complete: bool,
    /// It began and ended with its recordings.
    pub is_launched: bool,
    pub warnings: Vec<Warning>,
}

impl Job {
    pub(crate) fn of(recordings: &[&Recording]) -> Self {
        let nodes = Node::all(recordings);
        let launches: Vec<Vec<&Recording>> = launches(recordings)
            .iter()
            .map(|launch| launch.iter().map(|&index| recordings[index]).collect())
            .collect();
        let longest = nodes.iter().map(Node::seconds).reduce(f64::max);
        let mut job = Self {
            seconds: longest.filter(|&seconds| seconds > 0.0),
            ranks: launches
                .iter()
                .filter_map(|launch| missing::ranks(launch))
                .max(),
            hosts: nodes.iter().map(|node| node.host.to_owned()).collect(),
            is_launched: recordings
                .iter()
                .all(|each| each.start.watch == Watch::Launched),
            ..Self::default()
        };

        job.note_unfinished(&nodes);
        for launch in &launches {
            if let Some(Missing { nodes, warning }) = missing::of(launch) {
                job.missing_nodes += nodes;
                job.warn(warning);
            }
        }
        let all_ended = job.warnings.is_empty();
        let exits = || recordings.iter().flat_map(|recording| recording.exits());
        job.exit_status = first_failure(exits()).or((all_ended && job.is_launched).then_some(0));
        job.complete = all_ended && exits().all(|exit| exit.signal.is_none());

        job.add_allocations(recordings);
        if launches.len() > 1 && nodes.len() > 1 {
            job.line_up(&launches);
        }
        job.cores = job.cores.map(|cores| cores.max(job.ranks.unwrap_or(0)));
        job.add_stored_warnings(&nodes);
        job
    }

    fn warn(&mut self, warning: JobWarning) {
        self.warnings.push(Warning::Job(warning));
    }

    fn note_unfinished(&mut self, nodes: &[Node<'_>]) {
        let mut unfinished = Vec::new();
        let mut killed = Vec::new();
        for node in nodes {
            if node
                .recordings
                .iter()
                .any(|(_, recording)| !recording.finished)
            {
                unfinished.push(node.host.to_owned());
            }
            for (_, recording) in node
                .recordings
                .iter()
                .filter(|(_, each)| each.finished && self.is_launched)
            {
                for (rank, exit) in &recording.processes {
                    if exit.as_ref().is_none_or(|exit| exit.status.is_none()) {
                        killed.push((rank.unwrap_or(0), node.host.to_owned()));
                    }
                }
            }
        }
        if !unfinished.is_empty() {
            self.warn(JobWarning::Unfinished(unfinished));
        }
        if !killed.is_empty() {
            self.warn(JobWarning::KilledSamplers(killed));
        }
    }

    fn add_allocations(&mut self, recordings: &[&Recording]) {
        let mut allocations = BTreeMap::new();
        for recording in recordings {
            let Launch { job, cores, .. } = &recording.start.launch;
            let most = allocations.entry(job).or_insert(*cores);
            *most = Option::max(*most, *cores);
        }
        self.cores = allocations
            .values()
            .flatten()
            .copied()
            .reduce(u32::saturating_add);
        let ids: Vec<_> = allocations.into_keys().flatten().cloned().collect();
        if ids.len() > 1 {
            self.warn(JobWarning::OverlappingJobs(ids));
        }
    }

    /// Launches that overlap last from the first one's start to the last one's end.
    fn line_up(&mut self, launches: &[Vec<&Recording>]) {
        self.ranks = self
            .ranks
            .map(|ranks| ranks.max(most_ranks_at_once(launches)));
        let spans = launches.iter().filter_map(|launch| span(launch));
        let whole = spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        let (Some(whole), Some(longest)) = (whole, self.seconds) else {
            return;
        };
        let seconds = (whole.end - whole.start) as f64 / 1e6;
        self.seconds = Some(seconds.max(longest));
        if seconds > longest + 1.0 {
            self.warn(JobWarning::OverlappingLaunches(launches.len()));
        }
    }

    /// What many nodes say alike is said once.
    fn add_stored_warnings(&mut self, nodes: &[Node<'_>]) {
        let mut hosts_by_text: BTreeMap<&String, Vec<String>> = BTreeMap::new();
        for node in nodes {
            let recordings = node.recordings.iter().map(|(_, recording)| recording);
            let texts: BTreeSet<_> = recordings.flat_map(|each| &each.warnings).collect();
            for text in texts {
                hosts_by_text
                    .entry(text)
                    .or_default()
                    .push(node.host.to_owned());
            }
        }
        for (text, hosts) in hosts_by_text {
            let text = text.clone();
            if nodes.len() == 1 {
                self.warnings.push(Warning::Stored(text));
            } else {
                self.warn(JobWarning::StoredOnNodes { hosts, text });
            }
        }
    }
}

/// The status of the rank that failed by itself, which tells more than those that the launcher then ended.
fn first_failure<'a>(exits: impl Iterator<Item = &'a Exit>) -> Option<i32> {
    let failures = exits.filter(|exit| exit.status.is_some_and(|status| status != 0));
    let first = failures.min_by_key(|exit| {
        let was_cleaned_up = exit
            .signal
            .is_some_and(|signal| CLEAN_UP_SIGNALS.contains(&signal));
        (was_cleaned_up, exit.elapsed_us, exit.rank)
    });
    first?.status
}

/// From the start of a launch's first node, for as long as its longest node ran.
fn span(launch: &[&Recording]) -> Option<Range<i64>> {
    let nodes = Node::all(launch);
    let start = nodes.iter().map(|node| node.span.start).min()?;
    let longest = nodes
        .iter()
        .map(|node| node.span.end - node.span.start)
        .max()?;
    Some(start..start + longest)
}

fn most_ranks_at_once(launches: &[Vec<&Recording>]) -> u32 {
    let mut changes = Vec::new();
    let mut identities = BTreeSet::new();
    for launch in launches {
        let (Some(first), Some(span)) = (launch.first(), span(launch)) else {
            continue;
        };
        // A rank that is recorded twice over is still one rank.
        if let Some(identity) = first.start.launch.identity() {
            if identities.contains(&identity) {
                continue;
            }
            identities.insert(identity);
        }
        let ranks = i64::from(missing::ranks(launch).unwrap_or(0));
        changes.extend([(span.start, ranks), (span.end, -ranks)]);
    }
    changes.sort_unstable();
    let mut running = 0;
    let mut most = 0;
    for (_, change) in changes {
        running += change;
        most = i64::max(most, running);
    }
    u32::try_from(most).unwrap_or(u32::MAX)
}
