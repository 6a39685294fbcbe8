//! Warnings about clusters, their members and their graphs.

use crate::prelude::*;

/// A doubt about a cluster. `cluster` is its name, and `member` an index in it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's comment names its fields")]
pub enum ClusterWarning {
    /// No member's CPU use is known, so one was chosen `by_samples`, or else for being the first.
    BusiestUnknown {
        cluster: String,
        member: u32,
        by_samples: bool,
    },
    /// The busiest member has no stacks.
    BusiestWithoutStacks { cluster: String, member: u32 },
    /// A member has a file of some kind that is `used`, and another that is `ignored`.
    SecondFile {
        cluster: String,
        member: u32,
        used: String,
        ignored: String,
    },
    /// A member's `file` does not give its CPU use.
    NoCpuLine {
        cluster: String,
        member: u32,
        file: String,
    },
    /// There are files of the members before and after this one, but none of its own.
    MemberMissing { cluster: String, member: u32 },
    /// The operator of a `key` has one name `in_graph`, which is in `file`, and another `in_profile`.
    GraphOfAnotherBuild {
        file: String,
        key: String,
        in_graph: String,
        in_profile: String,
    },
    /// The graph in `file` belongs to no one cluster.
    GraphWithoutCluster { file: String },
}
