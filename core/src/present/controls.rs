//! What each front end calls the flags and controls that advice refers to.

use crate::model::FrontEnd;

/// The names of one front end's controls, in words that fit within a sentence.
pub(crate) struct Controls {
    /// Names the region that times a run.
    pub region: &'static str,
    /// Gives each run's cores.
    pub cores: &'static str,
    /// Gives each run's simulated length.
    pub lengths: &'static str,
    /// How to give one run's simulated length.
    pub give_length: &'static str,
    /// Takes some of a run's segments.
    pub segments: &'static str,
    /// Finds regions by a part of their name.
    pub search: &'static str,
    /// Shows one run.
    pub show: &'static str,
    /// Compares runs.
    pub compare: &'static str,
    /// Makes a scaling study.
    pub scale: &'static str,
    /// Sets a component's ranks.
    pub set: &'static str,
    /// Gives the cores of a node.
    pub node_size: &'static str,
    /// Names each run's configuration.
    pub configurations: &'static str,
    /// How to make several runs of a folder that holds them.
    pub several_runs: &'static str,
}

impl Controls {
    pub(crate) fn of(front_end: FrontEnd) -> Self {
        match front_end {
            FrontEnd::CommandLine => Self {
                region: "--region",
                cores: "--cores",
                lengths: "--lengths",
                give_length: "give the length with --simulated",
                segments: "--segments",
                search: "`sampler show --filter TEXT`",
                show: "`sampler show`",
                compare: "`sampler compare`",
                scale: "`sampler scale`",
                set: "--set",
                node_size: "--node-size",
                configurations: "--configurations",
                several_runs: "`sampler show` lists those that a path holds",
            },
            FrontEnd::Page => Self {
                region: "the Region field",
                cores: "the Cores fields below",
                lengths: "the Days fields below",
                give_length: "edit the run and set Simulated days",
                segments: "the Segments field of Edit",
                search: "the Regions view",
                show: "its Overview",
                compare: "the Compare view",
                scale: "the Scaling view",
                set: "a component's field",
                node_size: "the Node size field",
                configurations: "the Configuration fields below",
                several_runs: "open another, or tick more below",
            },
        }
    }
}
