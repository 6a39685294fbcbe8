//! Why runs cannot be summarised, compared or scaled. `present::Error` words it.

use crate::prelude::*;

/// What stands in the way of a result. Runs and regions are given by name, and `likely` are regions to suggest.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Error {
    /// The region that was to time the run is not in it.
    NoSuchRegion {
        run: String,
        region: String,
        likely: Vec<String>,
    },
    /// The runs' bundles name different regions to time them.
    UnlikeRegions(Vec<String>),
    /// There are fewer than two runs.
    TooFewRuns,
    /// There is no baseline, or no candidate.
    EmptySide,
    /// The list of core counts does not fit the runs.
    UnevenCores { given: usize, runs: usize },
    /// The list of simulated lengths does not fit the runs.
    UnevenLengths { given: usize, runs: usize },
    /// A run's job failed.
    Failed { run: String, status: i32 },
    /// A file that should be the candidate's has no table.
    NoTable { run: String },
    /// A run was cut short.
    Incomplete { run: String },
    /// Two runs share no region, and their times are not from recordings.
    NothingInCommon { baseline: String, candidate: String },
    /// This run's times leave out the timers within them, and another's do not.
    ExclusiveTimes { run: String },
    /// A gate is set on runs of unknown length with different numbers of segments. Each number has a run that has it.
    UnlikeSegments(Vec<(usize, String)>),
    /// A gate is set, but there is neither a time nor a region to gate.
    NothingToGate { likely: Vec<String> },
    /// A named region is in no table that both sides have.
    RegionNotShared { region: String },
    /// A gated region has a time on one side only.
    RegionOnOneSide { region: String },
    /// A run's time is 0.
    ZeroTime { run: String },
    /// A run's time is not known.
    UnknownTime { run: String, likely: Vec<String> },
    /// The runs have no source of time in common.
    NoSharedTime { likely: Vec<String> },
    /// A run's cores are not known.
    UnknownCores { run: String },
    /// A run's cores count only its ranks, each of which had this many threads.
    UncountedThreads { run: String, threads: u32 },
    /// A run's segments had different numbers of cores.
    MixedCores { run: String },
    /// The component that was to be scaled had the same cores in every run.
    FixedComponent { region: String },
    /// A scaling study has only one core count.
    OneCoreCount,
    /// The runs are of these configurations, and each has only one core count.
    LoneConfigurations(Vec<String>),
    /// The list of configurations does not fit the runs.
    UnevenConfigurations { given: usize, runs: usize },
    /// A region that was to be drawn is not in the study.
    NothingToPlot { region: String },
    /// A campaign is planned for runs of unknown simulated length.
    NoThroughput { run: String },
    /// No layout can be worked out.
    Layout(LayoutError),
}

/// What stands in the way of advice on a layout.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LayoutError {
    /// No run was given.
    NoRuns,
    /// A run has no table of two components or more.
    NotCoupled { run: String },
    /// A run's files do not show which components share ranks.
    NoArrangement { run: String },
    /// A component's ranks lie between another's.
    Strided { run: String, component: String },
    /// Two runs differ in more than their layout.
    Unlike {
        runs: [String; 2],
        difference: Difference,
    },
    /// The simulated lengths differ, and this run's is not known.
    UnknownLength { run: String },
    /// A component that was set is none of these.
    NoSuchComponent { name: String, known: Vec<String> },
    /// A count is 0, or more than this.
    ImpossibleCount { most: u32 },
    /// No layout near those that were run fits the budget.
    SmallBudget { budget: u32, least: u32 },
}

/// What two runs differ in.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Difference {
    Machine,
    Grid,
    Models,
    /// Only one has this component, or its model differs.
    Component(String),
    /// This component's time, by far more than its ranks explain.
    Work(String),
    /// This component's threads.
    Threads(String),
}

impl From<LayoutError> for Error {
    fn from(error: LayoutError) -> Self {
        Self::Layout(error)
    }
}
