//! Measures windows of the program that holds it.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use sampler_core::formats::recording::RecordingBuilder;
use sampler_core::model::recording::{ChunkBuilder, Entry, Start};
use sampler_core::present::energy_reasons;

use crate::sensors::{DeviceLists, Sensors, Used};
use crate::{Components, Error, Roots, Settings, clock};

/// Often enough to integrate the power of a GPU that has no energy counter.
const INTERVAL: Duration = Duration::from_millis(100);

/// Measures the energy of labelled windows of this program. Windows may nest and overlap.
///
/// It reads the counters at each [`begin`](Self::begin) and [`end`](Self::end), and from a thread of its own in
/// between, so that no wrap is missed. See [the crate's page](crate) for an example.
pub struct Meter {
    readings: Arc<Mutex<Readings>>,
    /// Dropping it ends the thread.
    _running: Sender<()>,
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
    /// What a whole-node meter read. Never added.
    pub node_joules: Option<f64>,
    /// Each component's joules, how they were arrived at, and why if they are unknown.
    pub components: Components,
}

impl Meter {
    /// Finds this host's sensors. `settings` are those of the disk and CPU models.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        Self::with_roots(settings, &Roots::default())
    }

    /// As [`new`](Self::new), in a container that has the host's `/sys` and `/proc` elsewhere.
    pub fn with_roots(settings: Settings, roots: &Roots) -> Result<Self, Error> {
        settings.check().map_err(Error::Invalid)?;
        let mut sensors = Sensors::discover(roots);
        sensors.claim(&DeviceLists::of_this_process());
        let readings = Arc::new(Mutex::new(Readings {
            sensors,
            settings,
            open: Vec::new(),
        }));

        let (running, stopped) = mpsc::channel();
        let shared = Arc::clone(&readings);
        let poll = move || {
            let interval =
                INTERVAL.min(Duration::from_micros(lock(&shared).sensors.poll_interval()));
            while stopped.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                lock(&shared).take();
            }
        };
        std::thread::Builder::new()
            .name("sampler".into())
            .spawn(poll)
            .map_err(Error::system("start a thread"))?;
        Ok(Self {
            readings,
            _running: running,
        })
    }

    /// Begins a window. Work that was handed to a GPU should be waited for first.
    pub fn begin(&mut self, label: &str) {
        let mut readings = lock(&self.readings);
        let mut start = Start::default();
        start.name = label.to_owned();
        start.settings = readings.settings.clone();
        readings.open.push(RecordingBuilder::live(start));
        readings.sensors.declare_again();
        readings.take();
    }

    /// Ends the window of this label that began last, and gives its energy.
    pub fn end(&mut self, label: &str) -> Result<Measurement, Error> {
        let mut readings = lock(&self.readings);
        let index = readings
            .open
            .iter()
            .rposition(|window| window.start().name == label);
        let index = index.ok_or_else(|| Error::NotBegun(label.to_owned()))?;
        readings.take();
        let spent = energy_reasons::spent(&readings.open.remove(index).finish());
        Ok(Measurement {
            label: label.to_owned(),
            seconds: spent.seconds,
            joules: spent.joules,
            node_joules: spent.node_joules,
            components: spent.components,
        })
    }
}

fn lock(readings: &Mutex<Readings>) -> MutexGuard<'_, Readings> {
    readings.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Readings {
    sensors: Sensors,
    settings: Settings,
    /// A recording for each open window, named by its label, so that memory is freed as each ends.
    open: Vec<RecordingBuilder>,
}

impl Readings {
    /// Reads every counter into every open window.
    fn take(&mut self) {
        if self.open.is_empty() {
            return;
        }
        self.sensors.survey([std::process::id()].into_iter());
        let used = Used::by_this_process();
        let time = clock::monotonic();
        let mut entries = Vec::new();
        let values = self.sensors.read(false, Some(used), &mut entries);
        let mut rows = ChunkBuilder::default();
        entries.extend(rows.push(time, true, values).map(Entry::Chunk));
        entries.extend(rows.take().map(Entry::Chunk));
        // Warnings would pile up unread; each component's reason and coverage say what they would.
        entries.retain(|entry| !matches!(entry, Entry::Warning(_)));
        for window in &mut self.open {
            for entry in &entries {
                // Only a damaged file's entries are refused, and these were made just now.
                let _ = window.add(entry.clone());
            }
        }
    }
}
