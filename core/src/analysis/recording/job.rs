//! What the recordings of one job say of it together.

use super::{Node, hostlist};
use crate::assemble::launches::launches;
use crate::model::recording::{Exit, Launch, Recording};
use crate::prelude::*;
use crate::present::text::counted;

/// How many nodes or ranks a warning names.
const MOST_NAMED: usize = 12;

/// What the recordings of one job say of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Job {
    /// The longest node's, since two nodes' clocks need not agree. Only they can line up several launches.
    pub seconds: Option<f64>,
    /// The scheduler's allocations together.
    pub cores: Option<u32>,
    /// How many ranks the launcher started; of several launches on several nodes, the most that ran at once.
    pub ranks: Option<u32>,
    pub hosts: Vec<String>,
    /// How many of its nodes left no recording; where the launcher lists none, the fewest that could hold the ranks.
    pub missing_nodes: usize,
    pub exit_status: Option<i32>,
    pub complete: bool,
    pub warnings: Vec<String>,
}

impl Job {
    pub(crate) fn of(recordings: &[&Recording]) -> Self {
        let nodes = Node::all(recordings);
        let most = |count: fn(&Launch) -> Option<u32>| {
            recordings
                .iter()
                .filter_map(|each| count(&each.start.launch))
                .max()
        };
        let exits = || recordings.iter().flat_map(|recording| recording.exits());
        let mut job = Self {
            seconds: nodes
                .iter()
                .map(Node::seconds)
                .reduce(f64::max)
                .filter(|&seconds| seconds > 0.0),
            ranks: most(|launch| launch.ranks),
            hosts: nodes.iter().map(|node| node.host.to_owned()).collect(),
            complete: exits().all(|exit| exit.signal.is_none()),
            ..Self::default()
        };
        job.note_unfinished(&nodes);
        let members =
            |launch: Vec<usize>| launch.into_iter().map(|index| recordings[index]).collect();
        let launches: Vec<Vec<_>> = launches(recordings).into_iter().map(members).collect();
        launches.iter().for_each(|launch| job.note_missing(launch));
        // The rank that failed by itself tells more than those that the launcher then ended.
        let failure = |exit: &&Exit| exit.status.is_some_and(|status| status != 0);
        let failed = exits().filter(failure).min_by_key(|exit| {
            (
                matches!(exit.signal, Some(1 | 2 | 15)),
                exit.elapsed_us,
                exit.rank,
            )
        });
        let all_ended = job.warnings.is_empty();
        job.exit_status = failed
            .and_then(|exit| exit.status)
            .or(all_ended.then_some(0));
        job.complete &= all_ended;
        job.add_allocations(recordings);
        if launches.len() > 1 && nodes.len() > 1 {
            job.line_up(&launches);
        }
        job.note_warnings(&nodes);
        job
    }

    fn add_allocations(&mut self, recordings: &[&Recording]) {
        let mut allocations = BTreeMap::new();
        for Launch { job, cores, .. } in recordings.iter().map(|recording| &recording.start.launch)
        {
            let most = allocations.entry(job).or_insert(*cores);
            *most = (*most).max(*cores);
        }
        self.cores = allocations
            .values()
            .flatten()
            .copied()
            .reduce(u32::saturating_add);
        let ids: Vec<_> = allocations.into_keys().flatten().collect();
        if ids.len() > 1 {
            let ids = named(ids.len(), ids.iter());
            self.warnings.push(format!(
                "jobs {ids} overlap in time, and are shown as one with the cores of all"
            ));
        }
    }

    /// Launches that overlap last from the first one's start to the last one's end.
    fn line_up(&mut self, launches: &[Vec<&Recording>]) {
        let span = |launch: &Vec<&Recording>| {
            let nodes = Node::all(launch);
            let start = nodes.iter().map(|node| node.span.start).min()?;
            Some((
                start,
                start
                    + nodes
                        .iter()
                        .map(|node| node.span.end - node.span.start)
                        .max()?,
            ))
        };
        let mut changes = Vec::new();
        // A rank that is recorded twice over is still one rank.
        let mut identities = BTreeSet::new();
        for launch in launches {
            let Some((first, (start, end))) = launch.first().zip(span(launch)) else {
                continue;
            };
            if first
                .start
                .launch
                .identity()
                .is_none_or(|identity| identities.insert(identity))
            {
                let ranks = i64::from(first.start.launch.ranks.unwrap_or(0));
                changes.extend([(start, ranks), (end, -ranks)]);
            }
        }
        changes.sort_unstable();
        let (_, most) = changes.iter().fold((0, 0), |(now, most), (_, change)| {
            (now + change, i64::max(most, now + change))
        });
        self.ranks = self
            .ranks
            .map(|ranks| ranks.max(u32::try_from(most).unwrap_or(u32::MAX)));

        let hull = launches
            .iter()
            .filter_map(span)
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let Some(((start, end), longest)) = hull.zip(self.seconds) else {
            return;
        };
        let seconds = (end - start) as f64 / 1e6;
        self.seconds = Some(seconds.max(longest));
        if seconds > longest + 1.0 {
            self.warnings.push(format!(
                "{} launches overlap, and are shown as one, from the first start to the last end by the nodes' clocks",
                launches.len()
            ));
        }
    }

    fn note_unfinished(&mut self, nodes: &[Node<'_>]) {
        let unfinished = nodes.iter().filter(|node| {
            node.recordings
                .iter()
                .any(|(_, recording)| !recording.finished)
        });
        let hosts: Vec<_> = unfinished.map(|node| node.host).collect();
        if !hosts.is_empty() {
            self.warnings.push(format!(
                "the recording of {} has no end: the job is still running, or its sampler was killed; the result is partial",
                named(hosts.len(), hosts.iter())
            ));
        }
        let finished = nodes
            .iter()
            .flat_map(|node| &node.recordings)
            .filter(|(_, recording)| recording.finished);
        let processes = finished.flat_map(|(_, each)| {
            each.processes
                .iter()
                .map(|process| (&each.start.host, process))
        });
        let lost = processes
            .filter(|(_, (_, exit))| exit.as_ref().is_none_or(|exit| exit.status.is_none()));
        let lost: Vec<_> = lost
            .map(|(host, (rank, _))| format!("rank {} on {host}", rank.unwrap_or(0)))
            .collect();
        if !lost.is_empty() {
            let ranks = named(lost.len(), lost.iter());
            self.warnings.push(format!(
                "the sampler of {ranks} was killed, so CPU time and I/O are partial"
            ));
        }
    }

    fn note_missing(&mut self, launch: &[&Recording]) {
        let Some(stated) = launch.first().map(|recording| &recording.start.launch) else {
            return;
        };
        let present: BTreeSet<_> = launch
            .iter()
            .map(|recording| &recording.start.host)
            .collect();
        let mut absent = stated
            .nodes
            .as_deref()
            .and_then(hostlist::expand)
            .unwrap_or_default();
        absent.retain(|host| !present.contains(host));
        let seen: BTreeSet<_> = launch
            .iter()
            .flat_map(|recording| recording.processes.keys().flatten().copied())
            .collect();
        let expected = stated.ranks.unwrap_or(0);
        let unseen = expected as usize - seen.range(..expected).count();
        // A node may be listed and yet be given no rank.
        if !absent.is_empty() && (unseen > 0 || stated.ranks.is_none()) {
            self.missing_nodes += absent.len();
            let hosts = named(absent.len(), absent.iter());
            self.warnings.push(format!(
                "the recording of {hosts} is missing; the result is partial"
            ));
        } else if unseen > 0 {
            if stated.nodes.is_none() {
                self.missing_nodes += nodes_unaccounted_for(launch, expected as usize);
            }
            let ranks = named(unseen, (0..expected).filter(|rank| !seen.contains(rank)));
            self.warnings.push(format!(
                "of {}, nothing was recorded of {}{ranks}; the result is partial",
                counted(expected.into(), "rank"),
                if unseen == 1 { "rank " } else { "ranks " },
            ));
        }
    }

    /// What many nodes say alike is said once.
    fn note_warnings(&mut self, nodes: &[Node<'_>]) {
        let mut hosts: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for node in nodes {
            let said: BTreeSet<_> = node
                .recordings
                .iter()
                .flat_map(|(_, recording)| &recording.warnings)
                .collect();
            said.into_iter()
                .for_each(|warning| hosts.entry(warning).or_default().push(node.host));
        }
        self.warnings
            .extend(hosts.into_iter().map(|(warning, hosts)| match nodes.len() {
                1 => warning.clone(),
                _ => format!("{}: {warning}", named(hosts.len(), hosts.iter())),
            }));
    }
}

/// How many more nodes, as full as the fullest, it takes to hold all the ranks.
fn nodes_unaccounted_for(launch: &[&Recording], ranks: usize) -> usize {
    let held = |node: &Node<'_>| {
        let recordings = || node.recordings.iter().map(|(_, recording)| recording);
        let stated = recordings()
            .filter_map(|each| each.start.launch.local_ranks)
            .max()
            .unwrap_or(0);
        recordings()
            .map(|each| each.processes.len())
            .sum::<usize>()
            .max(stated as usize)
    };
    let held: Vec<_> = Node::all(launch).iter().map(held).collect();
    let fullest = held.iter().copied().fold(1, usize::max);
    held.into_iter()
        .fold(ranks, usize::saturating_sub)
        .div_ceil(fullest)
}

/// The first few of `count` things.
pub(crate) fn named(count: usize, things: impl Iterator<Item = impl ToString>) -> String {
    let list = things
        .take(MOST_NAMED)
        .map(|thing| thing.to_string())
        .collect::<Vec<_>>()
        .join(", ");
    if count > MOST_NAMED {
        format!("{list} and {} more", count - MOST_NAMED)
    } else {
        list
    }
}
