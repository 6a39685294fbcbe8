//! All the figures of one run. `present::Summary` adds the sentences.

mod attributed;
mod cores;
mod extent;
mod identity;
mod listed;
mod profiles;
mod segment;
mod source;
mod throughput;
mod totals;

use serde::{Deserialize, Serialize};

pub use self::extent::{RunSummary, SegmentSummary};
pub use self::identity::IdentitySummary;
pub use self::listed::ListedRun;
pub use self::profiles::ProfileSummary;
pub(crate) use self::profiles::file_tables;
pub use self::source::Source;
pub use self::throughput::Throughput;
pub(crate) use self::throughput::{DAYS_IN_YEAR, sypd};
use crate::analysis::clusters::{self, Cluster};
use crate::analysis::energy::{self, Energy, Settings};
use crate::analysis::recording::{self, Usage};
use crate::analysis::series::{self, SeriesSummary};
use crate::analysis::{Error, regions};
use crate::model::{FrontEnd, Given, Run, Warning};
use crate::prelude::*;

/// What the user knows of a run that its files may not say, and how it is to be shown.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// Merge the regions of one name.
    pub flat: bool,
    /// The cores that the run had.
    pub cores: Option<u32>,
    /// The model time that each segment covered.
    pub simulated_days: Option<f64>,
    /// The region whose time is the run's. An empty name sets aside the one that its bundle names.
    pub region: Option<String>,
    /// Settings of the energy models.
    pub model: Settings,
    /// Where the sentences will be shown.
    pub front_end: FrontEnd,
    #[serde(skip)]
    seconds_from: Option<Source>,
    #[serde(skip)]
    cores_from: Option<Source>,
}

impl Options {
    /// What of these a bundle keeps.
    pub fn given(&self) -> Given {
        let mut given = Given::default();
        (given.cores, given.simulated_days) = (self.cores, self.simulated_days);
        (given.region, given.model) = (self.region.clone(), self.model.clone());
        given
    }

    /// These options, with the region and the energy settings of a run's bundle where they have none. Its cores and
    /// lengths are each segment's own.
    pub fn over_given(&self, run: &Run) -> Self {
        let stored = run.given();
        Self {
            region: self.region.clone().or(stored.region),
            model: self.model.over(&stored.model),
            ..self.clone()
        }
    }

    /// The region that times a run. An empty name is none.
    pub fn timing_region(&self) -> Option<&str> {
        self.region.as_deref().filter(|name| !name.is_empty())
    }

    /// These options, with the region that the runs' bundles name if they have none.
    pub(crate) fn with_region_of(&self, runs: &[&Run]) -> Result<Self, Error> {
        let mut options = self.clone();
        if self.region.is_none() {
            let regions: BTreeSet<_> = runs.iter().filter_map(|run| run.given().region).collect();
            if regions.len() > 1 {
                return Err(Error::UnlikeRegions(regions.into_iter().collect()));
            }
            options.region = regions.into_iter().next();
        }
        Ok(options)
    }

    /// These options, with time taken from this source wherever a segment has it.
    pub(crate) fn with_time_from(&self, source: Source) -> Self {
        Self {
            seconds_from: Some(source),
            ..self.clone()
        }
    }

    /// These options, with time and cores taken from the best source that all these runs have, where there is one.
    pub(crate) fn shared_by(&self, runs: &[&Run]) -> Self {
        let (seconds_from, cores_from) = segment::shared_sources(runs, self);
        Self {
            seconds_from,
            cores_from,
            ..self.clone()
        }
    }
}

/// A run's figures. Times are seconds, energy is joules, and shares are fractions of 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Figures {
    /// The run as a whole. Where the files hold several, it has no figures.
    pub run: RunSummary,
    /// Each run, where the files hold several.
    pub runs: Vec<ListedRun>,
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
    /// Groups of like processes.
    pub clusters: Vec<Cluster>,
}

impl Figures {
    /// Works out a run's figures, and gathers the warnings of its files and of each analysis.
    pub(crate) fn of(
        run: &Run,
        options: &Options,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self, Error> {
        let options = &options.over_given(run);
        for placed in &run.placed {
            warnings.extend_from_slice(&placed.document.warnings);
        }
        warnings.extend_from_slice(&run.warnings);
        let extent = extent::summarise(run, options, warnings)?;
        let energy = energy::summarise(run, &options.model, warnings);
        let profiles = profiles::each(run, &extent, warnings);
        let totals = totals::summarise(run, &extent, &profiles, energy.as_ref(), warnings);
        let clusters = clusters::summarise(run, warnings);
        let mut figures = Self {
            profiles,
            totals,
            throughput: throughput::summarise(run, &extent, energy.as_ref(), warnings),
            run: extent,
            runs: Vec::new(),
            energy,
            usage: recording::usage(run),
            series: series::summarise(run, options),
            clusters,
        };
        let rest = attributed::unattributed_joules(&figures.overall());
        if let Some(energy) = &mut figures.energy {
            energy.unattributed_joules = rest.or(energy.unattributed_joules);
        }
        Ok(figures)
    }

    /// Merges the regions of one name in every table.
    pub(crate) fn flatten(&mut self) {
        for profile in self.profiles.iter_mut().chain(&mut self.totals) {
            profile.unmerged = (profile.attributed.is_some()).then(|| profile.regions.clone());
            profile.regions = regions::flatten(core::mem::take(&mut profile.regions));
            profile.tree = false;
        }
    }

    /// The regions that are likely to span each of these runs.
    pub(crate) fn likely_spans(runs: &[Self]) -> Vec<String> {
        let mut regions = Vec::new();
        for run in runs {
            let timed = run
                .profiles
                .iter()
                .filter(|table| table.format.times_a_program());
            let rows = timed.flat_map(|table| &table.regions);
            regions.push(rows.map(|row| &row.region).collect());
        }
        regions::suggest::likely_spans(&regions)
    }

    /// Every table: the sums over segments, then the profiles.
    pub fn tables(&self) -> impl Iterator<Item = &ProfileSummary> {
        self.totals.iter().chain(&self.profiles)
    }

    /// The tables that stand for the whole run: sums in place of single segments' tables, and tables across ranks
    /// in place of single ranks'.
    pub fn overall(&self) -> Vec<&ProfileSummary> {
        self.tables().filter(|profile| profile.overall).collect()
    }
}
