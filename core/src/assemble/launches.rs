//! Which recordings are of one launch, and which launches are of one job.

use crate::model::recording::Recording;
use crate::prelude::*;

/// Sorts recordings into jobs that follow one another. Returns the indices of each job's recordings, earliest job first.
pub(crate) fn jobs(recordings: &[&Recording]) -> Vec<Vec<usize>> {
    let mut timed = Vec::new();
    for launch in launches(recordings) {
        let mut start = i64::MAX;
        let mut end = i64::MIN;
        for &index in &launch {
            let zero = recordings[index].start.unix_us as i64;
            let span = recordings[index].span();
            start = start.min(zero + span.start);
            end = end.max(zero + span.end);
        }
        timed.push((start, end, launch));
    }
    timed.sort();
    // Launches that overlap share their time, and on one node their counters.
    let mut jobs: Vec<(i64, Vec<usize>)> = Vec::new();
    for (start, end, launch) in timed {
        match jobs.last_mut() {
            Some((until, members)) if start < *until => {
                *until = end.max(*until);
                members.extend(launch);
            }
            _ => jobs.push((end, launch)),
        }
    }
    jobs.into_iter().map(|(_, members)| members).collect()
}

/// Groups recordings by their job and step. Ids come round again, so a rank that is seen twice begins a new group.
pub(crate) fn launches(recordings: &[&Recording]) -> Vec<Vec<usize>> {
    let mut order: Vec<_> = (0..recordings.len()).collect();
    order.sort_by_key(|&index| (recordings[index].start.unix_us, recordings[index].id()));
    let mut launches: Vec<Vec<usize>> = Vec::new();
    // For each identity, its latest group and the ranks in it.
    let mut latest: BTreeMap<_, (usize, BTreeSet<_>)> = BTreeMap::new();
    for index in order {
        let launch = &recordings[index].start.launch;
        let ranks: BTreeSet<_> = recordings[index].processes.keys().collect();
        // A launcher that gives no id still says how many ranks belong together.
        if launch.identity().is_some() || launch.ranks > Some(1) {
            let identity = (launch.identity(), launch.ranks);
            if let Some((group, seen)) = latest.get_mut(&identity)
                && ranks.iter().all(|rank| !seen.contains(rank))
            {
                seen.extend(ranks);
                launches[*group].push(index);
                continue;
            }
            latest.insert(identity, (launches.len(), ranks));
        }
        launches.push(vec![index]);
    }
    launches
}
