//! The wording of warnings about the nodes and ranks of a recorded job.

use crate::model::warning::JobWarning;
use crate::prelude::*;
use crate::present::text::{counted, named};

pub(super) fn word(warning: &JobWarning) -> String {
    match warning {
        JobWarning::Unfinished(hosts) => format!(
            "the recording of {} has no end: the job is still running, or its sampler was killed; the result is partial",
            list(hosts)
        ),
        JobWarning::KilledSamplers(ranks) => {
            let each = ranks
                .iter()
                .map(|(rank, host)| format!("rank {rank} on {host}"));
            let ranks = named(ranks.len(), each);
            format!("the sampler of {ranks} was killed, so CPU time and I/O are partial")
        }
        JobWarning::MissingNodes(hosts) => format!(
            "the recording of {} is missing; the result is partial",
            list(hosts)
        ),
        JobWarning::UnrecordedNodes(hosts) => format!(
            "the job also had {}, of which there is no recording; the result is taken to be partial",
            list(hosts)
        ),
        JobWarning::MissingRanks {
            first,
            count,
            ranks,
        } => {
            let missing = named(*count, first.iter());
            let (noun, verb) = if *count == 1 {
                ("rank", "was")
            } else {
                ("ranks", "were")
            };
            let of_all = match ranks {
                Some(ranks) => format!("of {}, ", counted((*ranks).into(), "rank")),
                None => String::new(),
            };
            format!("{of_all}{noun} {missing} {verb} not recorded; the result is partial")
        }
        JobWarning::OverlappingJobs(ids) => format!(
            "jobs {} overlap in time, and are shown as one with the cores of all",
            list(ids)
        ),
        JobWarning::OverlappingLaunches(count) => format!(
            "{count} launches overlap, and are shown as one, from the first start to the last end by the nodes' clocks"
        ),
        JobWarning::StoredOnNodes { hosts, text } => format!("{}: {text}", list(hosts)),
    }
}

fn list(names: &[String]) -> String {
    named(names.len(), names.iter())
}
