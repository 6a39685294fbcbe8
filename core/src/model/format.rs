//! How a kind of table describes itself. The descriptions are in `formats`, each beside its parser.

use core::cmp::Ordering;
use core::fmt;

use serde::{Serialize, Serializer};

use super::Profile;

/// The kind of table that a [`Profile`] was read from. It is shown and stored as its name, such as `esmf-summary`.
#[derive(Clone, Copy)]
pub struct Format(pub(crate) &'static TableSpec);

/// Everything that is known about a kind of table. No field has a default, so a new format must decide each.
pub(crate) struct TableSpec {
    /// Its name in JSON and in bundles, which must never change.
    pub name: &'static str,
    /// What messages call one such table.
    pub noun: &'static str,
    /// The files that `record` looks for, from the job's folder. One `*` in a file's name stands for any text.
    pub log_names: &'static [&'static str],
    pub subject: Subject,
    pub unit: Unit,
    pub nesting: Nesting,
    pub total: Total,
    pub run_time: RunTime,
    pub cores: Cores,
    /// `compare` looks for the cause of a change in the table with the greatest priority first.
    pub cause_priority: u8,
    /// Whether the row of this name is time spent waiting for other ranks.
    pub is_waiting: fn(name: &str) -> bool,
    pub components: Components,
    pub per_rank: PerRank,
    pub segments: Segments,
    /// How a job is made to write it, if it is a trace.
    pub tracing: Option<Tracing>,
}

/// How a trace is asked for and found. Each piece of advice is a clause by itself.
pub(crate) struct Tracing {
    /// The variable of the environment that turns it on, and its value.
    pub variable: Option<(&'static str, &'static str)>,
    pub files: TraceFiles,
    /// What to do about a trace that has only totals.
    pub for_spans: &'static str,
    /// What to do about one that lacks some ranks.
    pub for_all_ranks: &'static str,
    /// What to do about one whose clock is of no use.
    pub for_a_clock: &'static str,
}

/// Where `record --trace` looks for a trace, from the job's folder.
pub(crate) enum TraceFiles {
    /// Each rank's file is this, and then its number.
    ByRank(&'static str),
    /// Any file in that folder whose name has one of these endings.
    Endings(&'static [&'static str]),
}

/// What the rows time.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Subject {
    /// Parts of the program.
    Program,
    /// Steps of the workflow around the program.
    Workflow,
}

/// What the rows' figures count.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unit {
    Seconds,
    Samples,
}

/// How the rows relate to one another.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Nesting {
    /// A row includes the deeper rows that follow it.
    Tree,
    /// No row but the total includes another.
    Disjoint,
    /// Rows may include one another in unknown ways, so they must not be added up.
    Unknown,
}

/// The whole that the rows are parts of.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Total {
    /// The sum of the rows at the top of the tree.
    TopLevelRows,
    /// The row of this name.
    Row(&'static str),
    /// [`Facts::seconds`](super::Facts::seconds).
    Stated,
    /// The run's time, which some other source must give.
    RunTime,
    /// There is none, so the rows have no shares.
    Unknown,
}

/// What the table says of the run's time.
pub(crate) enum RunTime {
    Timer(Timer),
    /// Some row spans the run, but only the user can say which.
    NeedsRegion,
    /// It is not expected to say anything.
    None,
}

/// How a table times a run.
pub(crate) struct Timer {
    /// Of a run's tables, the one with the greatest priority gives its time.
    pub priority: u8,
    pub from: TimeFrom,
    /// Words that can follow "from".
    pub description: &'static str,
    pub includes_start_up: bool,
    /// The time that the program took to start up.
    pub start_up: fn(&Profile) -> Option<f64>,
    pub covers: Covers,
}

/// How much of a job a table times, which decides what other tables can be of the same job.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Covers {
    /// All its ranks, from start to end. A job has one such table of a kind.
    Job,
    /// One component or one rank, from start to end.
    Component,
    /// Only the time in one component, which may be far less than the job's. A log may repeat the table as it goes.
    Part,
    /// The job and the waits around it, which may be far more.
    Workflow,
    /// A scheduler's job, in which the program may have run once, often or never.
    Allocation,
}

/// Where a [`Timer`] takes the run's time from.
#[derive(Clone, Copy)]
pub(crate) enum TimeFrom {
    /// The slowest rank's time in the table's [`Total`].
    Total,
    /// [`Facts::seconds`](super::Facts::seconds).
    Stated,
    /// The slowest rank's time in the first of these rows that it has. Without any, the user must name one.
    Row(&'static [&'static str]),
}

/// What the table says of the run's cores. Its ranks are always the last resort.
#[derive(Clone, Copy)]
pub(crate) enum Cores {
    /// [`Facts::cores`](super::Facts::cores) is what the scheduler allocated.
    Allocated,
    /// The program counted them.
    Counted {
        /// Of a run's tables, the one with the greatest priority gives its cores.
        priority: u8,
        count: fn(&Profile) -> Option<u32>,
        /// Words that can follow "from".
        description: &'static str,
    },
    /// Nothing but its ranks.
    RanksOnly,
}

/// How the table shows the components of a coupled model.
#[derive(Clone, Copy)]
pub(crate) enum Components {
    None,
    /// Each row but the total and those that wait is a component's slowest rank, and
    /// [`Facts::layout`](super::Facts::layout) gives its ranks.
    Layout {
        /// The component that joins the others.
        coupler: &'static str,
    },
    /// Rows are phases of components, or of the connectors between them.
    Phases(PhaseNames),
}

/// Reads the names of rows that are phases.
#[derive(Clone, Copy)]
pub(crate) struct PhaseNames {
    /// In a table that is no tree, the names that the run loop's row may have. A tree shows its own.
    pub run_loop: &'static [&'static str],
    /// The component that joins the others.
    pub coupler: &'static str,
    /// The driver is NUOPC's, whose layout need not be CIME's to set.
    pub is_of_nuopc: bool,
    /// The component or connector that a row is a phase of.
    pub owner: fn(name: &str) -> Option<&str>,
    /// The component that has exactly a row's ranks, where its own phases may count others' too.
    pub counts_ranks_of: fn(name: &str) -> Option<&str>,
    /// Whether a row is a phase of the run loop, and not of start-up or shutdown.
    pub is_run_phase: fn(name: &str) -> bool,
    /// The two components that a row joins, if it is a connector's.
    pub connector_ends: fn(name: &str) -> Option<(&str, &str)>,
}

/// What becomes of tables that are each about one rank.
#[derive(Clone, Copy)]
pub(crate) enum PerRank {
    /// Each is shown by itself, or the format has no such tables.
    Separate,
    /// Those of one run are combined into a table across ranks.
    Combined {
        /// The format's word for a rank.
        rank_noun: &'static str,
        /// The format in which the program itself may have written the same combination.
        summary: Option<Format>,
    },
}

/// How a file with such a table takes part in the segments of a restarted run.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Segments {
    /// It belongs to the segment of its folder or its recording.
    Follows,
    /// It is a segment, together with the other files of its [job](super::Identity::job).
    OnePerFile,
    /// It reports one attempt at its folder's segment. Only the last that succeeded counts.
    Attempt,
    /// It covers all the segments.
    SpansAll,
}

impl Format {
    /// Its name in JSON and in bundles.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// Whether regions nest. In the other formats they must not be added up.
    pub fn is_tree(self) -> bool {
        self.0.nesting == Nesting::Tree
    }

    /// The unit of the regions' figures: `s` or `samples`.
    pub fn unit(self) -> &'static str {
        match self.0.unit {
            Unit::Seconds => "s",
            Unit::Samples => "samples",
        }
    }

    /// Whether its figures are counts of stack samples.
    pub fn counts_samples(self) -> bool {
        self.0.unit == Unit::Samples
    }

    /// Whether it times the workflow around a program, and not the program's own parts.
    pub fn is_of_workflow(self) -> bool {
        self.0.subject == Subject::Workflow
    }

    /// Whether its rows are times of a program's own parts.
    pub(crate) fn times_a_program(self) -> bool {
        !self.counts_samples() && !self.is_of_workflow()
    }

    /// Whether its time for a component is the slowest rank's, and not the average rank's.
    pub fn times_components_by_slowest_rank(self) -> bool {
        matches!(self.0.components, Components::Layout { .. })
    }

    /// Whether its tables are a scheduler's records of jobs.
    pub(crate) fn is_of_allocation(self) -> bool {
        self.timer()
            .is_some_and(|timer| timer.covers == Covers::Allocation)
    }

    /// Whether its components are those of a NUOPC driver.
    pub(crate) fn is_of_nuopc(self) -> bool {
        matches!(self.0.components, Components::Phases(names) if names.is_of_nuopc)
    }

    /// What it calls the component that joins the others.
    pub(crate) fn coupler(self) -> Option<&'static str> {
        match self.0.components {
            Components::None => None,
            Components::Layout { coupler } => Some(coupler),
            Components::Phases(names) => Some(names.coupler),
        }
    }

    /// The format whose one table holds what all of a run's tables of this format do.
    pub fn summarised_by(self) -> Option<Self> {
        match self.0.per_rank {
            PerRank::Combined { summary, .. } => summary,
            PerRank::Separate => None,
        }
    }

    pub(crate) fn spec(self) -> &'static TableSpec {
        self.0
    }

    pub(crate) fn timer(self) -> Option<&'static Timer> {
        match &self.0.run_time {
            RunTime::Timer(timer) => Some(timer),
            RunTime::NeedsRegion | RunTime::None => None,
        }
    }

    /// What a message calls one of its ranks.
    pub(crate) fn rank_noun(self) -> &'static str {
        match self.0.per_rank {
            PerRank::Combined { rank_noun, .. } => rank_noun,
            PerRank::Separate => "rank",
        }
    }

    pub(crate) fn tracing(self) -> Option<&'static Tracing> {
        self.0.tracing.as_ref()
    }

    pub(crate) fn combines_ranks(self) -> bool {
        matches!(self.0.per_rank, PerRank::Combined { .. })
    }

    /// The name of the row that the others are parts of, if one row is.
    pub(crate) fn total_row(self) -> Option<&'static str> {
        match self.0.total {
            Total::Row(name) => Some(name),
            _ => None,
        }
    }

    pub(crate) fn is_total_row(self, name: &str) -> bool {
        self.total_row() == Some(name)
    }

    pub(crate) fn is_waiting_row(self, name: &str) -> bool {
        (self.0.is_waiting)(name)
    }
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Format {}

impl PartialOrd for Format {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Format {
    fn cmp(&self, other: &Self) -> Ordering {
        self.name().cmp(other.name())
    }
}

impl fmt::Debug for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl Serialize for Format {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
