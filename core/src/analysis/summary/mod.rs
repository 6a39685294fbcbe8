//! Everything that is shown of a run. Its JSON is what `sampler show --format json` prints.

mod evidence;
mod extent;
mod profiles;
mod source;
mod throughput;

use serde::{Deserialize, Serialize};

pub use self::extent::{RunSummary, SegmentSummary};
pub use self::profiles::ProfileSummary;
pub use self::source::Source;
pub use self::throughput::Throughput;
use crate::Run;
use crate::analysis::clusters::{self, Cluster};
use crate::analysis::coupling::{self, Coupling};
use crate::analysis::energy::{self, Energy, Settings};
use crate::analysis::recording::{self, Usage};
use crate::analysis::regions;
use crate::analysis::series::{self, SeriesSummary};
use crate::prelude::*;

/// What the user knows of a run that its files may not say, and how it is to be shown.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// Merge the regions of one name.
    pub flat: bool,
    /// The cores that the run had.
    pub cores: Option<u32>,
    /// The model time that each segment covered.
    pub simulated_days: Option<f64>,
    /// The region whose time is the run's.
    pub region: Option<String>,
    /// Settings of the energy models.
    pub model: Settings,
    #[serde(skip)]
    seconds_from: Option<Source>,
    #[serde(skip)]
    cores_from: Option<Source>,
}

impl Options {
    /// These options, with time and cores taken from the best source that all these runs have, where there is one.
    pub(crate) fn shared_by(&self, runs: &[&Run]) -> Self {
        let (seconds_from, cores_from) = evidence::shared_sources(runs, self);
        Self {
            seconds_from,
            cores_from,
            ..self.clone()
        }
    }
}

/// Why a run could not be summarised.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// [`Options::region`] names no region of the run.
    #[error(
        "{run} has no region named `{region}`; `sampler show --filter TEXT` finds regions by a part of their name"
    )]
    NoSuchRegion {
        /// The run's name.
        run: String,
        /// The name that was asked for.
        region: String,
    },
}

/// A run's figures. Times are seconds, energy is joules, and shares are fractions of 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// `sampler.summary/1`.
    pub schema: &'static str,
    /// The run as a whole.
    pub run: RunSummary,
    /// One for each table found, in file order, then those worked out from them.
    pub profiles: Vec<ProfileSummary>,
    /// For a run of several segments, each table added up over them.
    pub totals: Vec<ProfileSummary>,
    /// Energy, for a recorded run.
    pub energy: Option<Energy>,
    /// What a recorded job and its sampler used.
    pub usage: Option<Usage>,
    /// System metrics and power.
    pub series: Vec<SeriesSummary>,
    /// Speed and cost in model time.
    pub throughput: Option<Throughput>,
    /// The balance between a coupled model's components.
    pub coupling: Option<Coupling>,
    /// Groups of like processes.
    pub clusters: Vec<Cluster>,
    /// What could not be read, and what to beware of.
    pub warnings: Vec<String>,
}

impl Summary {
    /// Works out a run's figures.
    pub fn of(run: &Run, options: &Options) -> Result<Self, Error> {
        let mut warnings: Vec<_> = run
            .placed
            .iter()
            .flat_map(|placed| &placed.document.warnings)
            .cloned()
            .collect();
        warnings.extend_from_slice(&run.warnings);
        let extent = extent::summarise(run, options, &mut warnings)?;
        let energy = energy::summarise(run, &options.model, &mut warnings);
        let mut summary = Self {
            schema: "sampler.summary/1",
            profiles: profiles::each(run, &extent),
            totals: profiles::totals(run, &extent, &mut warnings),
            throughput: throughput::summarise(run, &extent, energy.as_ref()),
            run: extent,
            energy,
            usage: recording::usage(run),
            series: series::summarise(run, options),
            coupling: None,
            clusters: clusters::summarise(run, &mut warnings),
            warnings,
        };
        let mut seen = BTreeSet::new();
        summary
            .warnings
            .retain(|warning| seen.insert(warning.clone()));
        summary.coupling = coupling::summarise(&summary);
        if options.flat {
            for profile in summary.profiles.iter_mut().chain(&mut summary.totals) {
                profile.regions = regions::flatten(core::mem::take(&mut profile.regions));
                profile.tree = false;
            }
        }
        Ok(summary)
    }

    /// The tables that stand for the whole run: sums in place of single segments' tables, and tables across ranks
    /// in place of single ranks'.
    pub fn overall(&self) -> Vec<&ProfileSummary> {
        self.totals
            .iter()
            .chain(&self.profiles)
            .filter(|profile| profile.overall)
            .collect()
    }
}
