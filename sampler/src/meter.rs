//! Measures windows of the program that holds it.

use std::collections::HashMap;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use sampler_core::energy;
use sampler_core::read::Keep;
use sampler_core::recording::{ChunkBuilder, Entry, Recording, Start};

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
    /// When each open window of a label began, innermost last.
    open: HashMap<String, Vec<u64>>,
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
        let mut start = Start::default();
        (start.settings, start.unix_us) = (settings, clock::unix(SystemTime::now()));
        let mut recording = Recording::default();
        recording.apply(Entry::Start(start.into()), Keep::Totals).map_err(Error::Invalid)?;
        let mut sensors = Sensors::discover(roots);
        sensors.claim_gpus(visible_gpus().as_deref());
        let readings = Arc::new(Mutex::new(Readings { sensors, recording, zero: clock::monotonic() }));

        let (running, stopped) = mpsc::channel();
        let shared = Arc::clone(&readings);
        let poll = move || {
            let interval = INTERVAL.min(Duration::from_micros(lock(&shared).sensors.poll_interval()));
            while stopped.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                lock(&shared).take(None);
            }
        };
        std::thread::Builder::new().name("sampler".into()).spawn(poll).map_err(Error::system("start a thread"))?;
        Ok(Self { readings, open: HashMap::new(), _running: running })
    }

    /// Begins a window. Work that was handed to a GPU should be waited for first.
    pub fn begin(&mut self, label: &str) {
        let time = lock(&self.readings).take(Some(Entry::Begin(label.to_owned())));
        self.open.entry(label.to_owned()).or_default().push(time);
    }

    /// Ends the window of this label that began last, and gives its energy.
    pub fn end(&mut self, label: &str) -> Result<Measurement, Error> {
        let began = self.open.get_mut(label).and_then(Vec::pop).ok_or_else(|| Error::NotBegun(label.to_owned()))?;
        self.open.retain(|_, times| !times.is_empty());
        let mut readings = lock(&self.readings);
        let ended = readings.take(Some(Entry::End(label.to_owned())));
        let energy::Spent { seconds, joules, node_joules, components, .. } =
            energy::spent(&readings.recording, began..ended);
        if self.open.is_empty() {
            readings.restart();
        }
        Ok(Measurement { label: label.to_owned(), seconds, joules, node_joules, components })
    }
}

fn lock(readings: &Mutex<Readings>) -> MutexGuard<'_, Readings> {
    readings.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Readings {
    sensors: Sensors,
    recording: Recording,
    zero: u64,
}

impl Readings {
    /// Reads every counter, sets the mark if there is one, and returns the time.
    fn take(&mut self, mark: Option<Entry>) -> u64 {
        let time = clock::monotonic() - self.zero;
        let mut entries = Vec::new();
        let mut rows = ChunkBuilder::default();
        let values = self.sensors.read(false, mark.as_ref().map(|_| Used::by_this_process()), &mut entries);
        entries.extend(rows.push(time, true, values).into_iter().chain(rows.take()).map(Entry::Chunk).chain(mark));
        for entry in entries {
            // Only a damaged file is refused, and these entries were made just now.
            let _ = self.recording.apply(entry, Keep::Totals);
        }
        time
    }

    /// Forgets the readings, so that a program may measure any number of windows in turn.
    fn restart(&mut self) {
        let start = Entry::Start(self.recording.start().clone().into());
        self.recording = Recording::default();
        let _ = self.recording.apply(start, Keep::Totals);
        self.sensors.introduce_again();
    }
}
