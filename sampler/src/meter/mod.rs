//! Measures the program that holds it.

#[cfg(not(target_os = "linux"))]
mod elsewhere;
mod log;
mod readings;
mod save;
mod shared;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use sampler_core::Run;
use sampler_core::analysis::energy::Spent;

#[cfg(not(target_os = "linux"))]
use self::elsewhere as in_process;
use self::log::Log;
use self::readings::Readings;
pub use self::save::save_bundle;
use self::shared::Shared;
#[cfg(target_os = "linux")]
use crate::record::in_process;
use crate::{Components, Error, Roots, Settings};

/// Measures the energy of labelled windows of this program and its child processes. Windows may nest and overlap.
///
/// It reads the counters at each window's ends, and from a thread of its own in between, so that no wrap is missed.
/// See [the crate's page](crate) for an example.
pub struct Meter {
    shared: Arc<Shared>,
    /// The windows of [`begin`](Self::begin), each with its label.
    begun: Vec<(String, Window)>,
}

/// A window that is open. Dropping it ends it.
#[must_use = "the window ends when this is dropped"]
pub struct Window {
    shared: Arc<Shared>,
    id: u64,
}

/// The energy of one window.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measurement {
    /// The window's label.
    pub label: String,
    /// Its length.
    pub seconds: f64,
    /// The four components together, where known.
    pub joules: Option<f64>,
    /// The emissions of that, in grams of CO2 equivalent, given a carbon intensity.
    pub grams: Option<f64>,
    /// Whether it was long enough for its sensors; none if nothing was measured.
    pub resolved: Option<bool>,
    /// What a whole-node meter read. Never added.
    pub node_joules: Option<f64>,
    /// Each component's joules, how they were arrived at, and why if they are unknown.
    pub components: Components,
}

impl Measurement {
    fn new(label: String, spent: Spent) -> Self {
        Self {
            label,
            seconds: spent.seconds,
            joules: spent.joules,
            grams: spent.grams,
            resolved: spent.resolved,
            node_joules: spent.node_joules,
            components: spent.components,
        }
    }
}

impl Meter {
    /// Finds this host's sensors. `settings` are those of the disk and CPU models. It keeps nothing of a window that
    /// has ended, so it can live for as long as a server does.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        Self::with_roots(settings, &Roots::default())
    }

    /// As [`new`](Self::new), in a container that has the host's `/sys` and `/proc` elsewhere.
    pub fn with_roots(settings: Settings, roots: &Roots) -> Result<Self, Error> {
        Self::start(Readings::new(settings, roots)?)
    }

    /// A meter that also keeps a [run](Self::finish) of this name, as `sampler record` would make it. Without an
    /// `interval`, samples begin 100 ms apart and thin out as the run grows.
    pub fn recording(
        name: &str,
        settings: Settings,
        roots: &Roots,
        interval: Option<Duration>,
    ) -> Result<Self, Error> {
        let mut readings = Readings::new(settings.clone(), roots)?;
        readings.keep(Log::begin(name, &settings, roots, interval)?);
        Self::start(readings)
    }

    fn start(readings: Readings) -> Result<Self, Error> {
        Ok(Self {
            shared: Shared::start(readings)?,
            begun: Vec::new(),
        })
    }

    /// Begins a window, from any thread. Work that was handed to a GPU should be waited for first.
    pub fn window(&self, label: &str) -> Result<Window, Error> {
        let id = self.shared.lock()?.begin(label);
        let shared = Arc::clone(&self.shared);
        Ok(Window { shared, id })
    }

    /// Begins a window that [`end`](Self::end) ends. In a forked child it does nothing.
    pub fn begin(&mut self, label: &str) {
        if let Ok(window) = self.window(label) {
            self.begun.push((label.to_owned(), window));
        }
    }

    /// Ends the window of this label that began last, and gives its energy.
    pub fn end(&mut self, label: &str) -> Result<Measurement, Error> {
        drop(self.shared.lock()?);
        let index = self.begun.iter().rposition(|(own, _)| own == label);
        let index = index.ok_or_else(|| Error::NotBegun(label.to_owned()))?;
        self.begun.remove(index).1.end()
    }

    /// The run until now. It is incomplete, so that a checkpoint never passes for a quick run.
    pub fn run_so_far(&self) -> Result<Run, Error> {
        self.run_with_status(None)
    }

    /// Stops measuring, and gives the run with its windows and its series.
    pub fn finish(self) -> Result<Run, Error> {
        self.run_with_status(Some(0))
    }

    /// The run of work that has ended with this status, or that goes on.
    #[doc(hidden)]
    pub fn run_with_status(&self, status: Option<i32>) -> Result<Run, Error> {
        let journal = self.shared.lock()?.journal(status)?;
        journal.read()
    }

    /// Saves the run of work that has ended, as a bundle, compressed if its name ends in `.gz`. An earlier recording
    /// of that name is moved aside.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        save_bundle(&self.run_with_status(Some(0))?, path.as_ref())
    }

    /// What has gone wrong with the sensors since this was last asked.
    pub fn take_warnings(&self) -> Vec<String> {
        let readings = self.shared.lock();
        readings.map_or(Vec::new(), |mut readings| readings.take_warnings())
    }
}

impl Window {
    /// Ends it, and gives its energy.
    pub fn end(self) -> Result<Measurement, Error> {
        let ended = self.shared.lock()?.end(self.id);
        let recording = ended
            .ok_or_else(|| Error::NotBegun(String::new()))?
            .finish();
        let spent = sampler_core::present::energy_reasons::spent(&recording);
        Ok(Measurement::new(recording.start().name.clone(), spent))
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        if let Ok(mut readings) = self.shared.lock() {
            readings.end(self.id);
        }
    }
}
