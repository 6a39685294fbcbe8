//! The wording of warnings about clusters, their members and their graphs.

use crate::model::warning::ClusterWarning;
use crate::prelude::*;

pub(super) fn word(warning: &ClusterWarning) -> String {
    match warning {
        ClusterWarning::BusiestUnknown {
            cluster,
            member,
            by_samples,
        } => {
            let reason = if *by_samples {
                "has the most samples"
            } else {
                "is the first"
            };
            format!(
                "{cluster}: no member's CPU use is known, so member {member}, which {reason}, is shown"
            )
        }
        ClusterWarning::BusiestWithoutStacks { cluster, member } => format!(
            "{cluster}: member {member} is the busiest but has no folded profile, so there are no shares"
        ),
        ClusterWarning::SecondFile {
            cluster,
            member,
            used,
            ignored,
        } => format!(
            "{cluster}: member {member} already has {used}, so {ignored} is not counted in it"
        ),
        ClusterWarning::NoCpuLine {
            cluster,
            member,
            file,
        } => format!(
            "{file}: member {member} of {cluster} has no CPU line; \
             Hydro prints it at exit, under the runtime_measure feature"
        ),
        ClusterWarning::MemberMissing { cluster, member } => format!(
            "{cluster}: member {member} has no CPU line, counter or profile, and is left out"
        ),
        ClusterWarning::GraphOfAnotherBuild {
            file,
            key,
            in_graph,
            in_profile,
        } => format!(
            "{file}: this graph has no shares or counts: {key} is {in_graph} in the graph and \
             {in_profile} in the profile; export it from the build that was profiled"
        ),
        ClusterWarning::GraphWithoutCluster { file } => format!(
            "{file}: this graph has no shares or counts: \
             put its members' files beside it, named like worker0.stdout for worker.dfir.txt"
        ),
    }
}
