//! Measures windows of the program that holds it.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use sampler_core::analysis::energy;
use sampler_core::formats::read::Keep;
use sampler_core::model::recording::{ChunkBuilder, Entry, Recording, Start};

use crate::sensors::{Sensors, Used, visible_gpus};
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
        sensors.claim_gpus(visible_gpus().as_deref());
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
        (start.name, start.settings) = (label.to_owned(), readings.settings.clone());
        let mut window = Recording::default();
        add(&mut window, Entry::Start(start.into()));
        readings.open.push(window);
        readings.sensors.introduce_again();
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
        let energy::Spent {
            seconds,
            joules,
            node_joules,
            components,
            ..
        } = energy::spent(&readings.open.remove(index));
        Ok(Measurement {
            label: label.to_owned(),
            seconds,
            joules,
            node_joules,
            components,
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
    open: Vec<Recording>,
}

impl Readings {
    /// Reads every counter into every open window.
    fn take(&mut self) {
        if self.open.is_empty() {
            return;
        }
        let (time, mut entries, mut rows) =
            (clock::monotonic(), Vec::new(), ChunkBuilder::default());
        let values = self
            .sensors
            .read(false, Some(Used::by_this_process()), &mut entries);
        entries.extend(
            rows.push(time, true, values)
                .or(rows.take())
                .map(Entry::Chunk),
        );
        // Warnings would pile up unread; each component's reason and coverage say what they would.
        for entry in entries
            .iter()
            .filter(|entry| !matches!(entry, Entry::Warning(_)))
        {
            self.open
                .iter_mut()
                .for_each(|window| add(window, entry.clone()));
        }
    }
}

fn add(window: &mut Recording, entry: Entry) {
    // Only a damaged file is refused, and this entry was made just now.
    let _ = window.apply(entry, Keep::Totals);
}
