//! Which recordings are of one launch, and which launches are of one job.

use crate::model::recording::Recording;
use crate::prelude::*;

/// Sorts recordings into jobs that follow one another. Returns the indices of each job's recordings, earliest job first.
pub(crate) fn jobs(recordings: &[&Recording]) -> Vec<Vec<usize>> {
    let span = |index: usize| {
        let (zero, span) = (
            recordings[index].start.unix_us as i64,
            recordings[index].span(),
        );
        (zero + span.start, zero + span.end)
    };
    let hull = |launch: &[usize]| {
        launch
            .iter()
            .map(|&index| span(index))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    };
    let mut launches: Vec<_> = launches(recordings)
        .into_iter()
        .filter_map(|launch| Some((hull(&launch)?, launch)))
        .collect();
    launches.sort();
    // Launches that overlap share their time, and on one node their counters.
    let mut jobs: Vec<(i64, Vec<usize>)> = Vec::new();
    for ((start, end), launch) in launches {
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
    let mut latest: BTreeMap<_, (usize, BTreeSet<_>)> = BTreeMap::new();
    for index in order {
        let Recording {
            start, processes, ..
        } = recordings[index];
        let launch = &start.launch;
        // A launcher that gives no id still says how many ranks belong together.
        let identity = (launch.identity().is_some() || launch.ranks > Some(1))
            .then_some((launch.identity(), launch.ranks));
        match identity.and_then(|identity| latest.get_mut(&identity)) {
            Some((launch, ranks)) if processes.keys().all(|rank| !ranks.contains(rank)) => {
                ranks.extend(processes.keys());
                launches[*launch].push(index);
            }
            _ => {
                latest.extend(
                    identity
                        .map(|identity| (identity, (launches.len(), processes.keys().collect()))),
                );
                launches.push(vec![index]);
            }
        }
    }
    launches
}
