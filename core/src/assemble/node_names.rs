//! Gives a name of its own to each node that was recorded under another's.
//!
//! A launcher may hand every rank the name of the job's first node, and containers may all have one name. Within one
//! job, recordings with different boot ids are of different nodes. From one job to the next a node may have rebooted,
//! so there a name that is free is used again.

use super::launches::jobs;
use crate::model::Document;
use crate::model::recording::Recording;
use crate::prelude::*;

/// The second node called `n1` becomes `n1#2`. What is stored keeps the name that it had.
pub(super) fn make_distinct(documents: &mut [Document]) {
    let recordings: Vec<_> = documents
        .iter()
        .filter_map(|document| document.content.recording.as_ref())
        .collect();
    let numbers = numbers(&recordings);
    let recordings = documents
        .iter_mut()
        .filter_map(|document| document.content.recording.as_mut());
    for (recording, number) in recordings.zip(numbers) {
        if number > 1 {
            recording.start.host = format!("{}#{number}", recording.start.host);
        }
    }
}

/// For each recording, which of the nodes of its name it is of, from 1.
fn numbers(recordings: &[&Recording]) -> Vec<usize> {
    let node = |index: usize| {
        let start = &recordings[index].start;
        Some((start.host.as_str(), start.boot.as_deref()?))
    };
    let mut numbers = vec![1; recordings.len()];
    let mut earlier: BTreeMap<(&str, &str), usize> = BTreeMap::new();
    for mut job in jobs(recordings) {
        // Nodes that an earlier job had keep their numbers, so they choose first. The name is most likely rank 0's.
        job.sort_by_key(|&index| {
            let is_new = node(index).is_none_or(|node| !earlier.contains_key(&node));
            (is_new, recordings[index].start.launch.rank)
        });
        let mut chosen = BTreeMap::new();
        let mut taken: BTreeMap<&str, Taken> = BTreeMap::new();
        for index in job {
            if let Some(node @ (host, _)) = node(index) {
                let wanted = earlier.get(&node).copied();
                let take = || taken.entry(host).or_default().take(wanted);
                numbers[index] = *chosen.entry(node).or_insert_with(take);
            }
        }
        earlier.extend(chosen);
    }
    numbers
}

/// The numbers that one job's nodes of one name have.
#[derive(Default)]
struct Taken {
    numbers: BTreeSet<usize>,
    /// None up to this is free.
    full_until: usize,
}

impl Taken {
    /// `wanted` if it is free, else the lowest that is.
    fn take(&mut self, wanted: Option<usize>) -> usize {
        while self.numbers.contains(&(self.full_until + 1)) {
            self.full_until += 1;
        }
        let number = wanted
            .filter(|number| !self.numbers.contains(number))
            .unwrap_or(self.full_until + 1);
        self.numbers.insert(number);
        number
    }
}
