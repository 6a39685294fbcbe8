//! Reads all of a node's sensors as one row.

use sampler_core::model::recording::{Caveat, Channel, Entry, Part, Quantity, Role};
use sampler_core::present::text::duration;

use super::{DeviceLists, FALLBACKS, Finding, Reading, Roots, SENSORS, Sensor, Status, Used};
use crate::clock::{self, SECOND};

/// However slow the counters, a journal grows this often, which shows other nodes that it is alive.
const SLOWEST_POLL: u64 = 30 * SECOND;
/// Power that is read seldom says little of the time in between.
const POWER_POLL: u64 = SECOND;
const FASTEST_POLL: u64 = SECOND / 100;
/// A counter is read before it can have gone this share of the way round.
const POLL_SHARE_OF_LAP: f64 = 0.75;
/// The job's processes are looked at often while it starts, and then about once a second.
const JOB_START: u64 = 2 * SECOND;
const SURVEY_INTERVAL_AT_START: u64 = SECOND / 20;
const SURVEY_INTERVAL: u64 = SECOND * 95 / 100;

/// A sensor, and what it last said of itself.
struct Entered {
    sensor: Box<dyn Sensor>,
    channels: Vec<Channel>,
    findings: Vec<Finding>,
}

/// All of a node's sensors. A row holds the job's own use, and then each sensor's channels.
pub(crate) struct Sensors {
    sensors: Vec<Entered>,
    /// Whether the recording knows the channels as they now are.
    is_declared: bool,
    began: u64,
    survey_due: u64,
    suspended: u64,
    values: Vec<Option<u64>>,
}

impl Sensors {
    pub(crate) fn discover(roots: &Roots) -> Self {
        let enter = |sensor: Box<dyn Sensor>| Entered {
            channels: sensor.channels(),
            findings: sensor.findings(),
            sensor,
        };
        let mut sensors: Vec<_> = SENSORS
            .iter()
            .map(|discover| enter(discover(roots)))
            .collect();
        for discover in FALLBACKS {
            let mut findings = sensors.iter().flat_map(|each| &each.findings);
            if !findings
                .any(|finding| finding.part == Some(Part::Cpu) && finding.status == Status::Ready)
            {
                sensors.push(enter(discover(roots)));
            }
        }
        Self {
            sensors,
            is_declared: false,
            began: clock::monotonic(),
            survey_due: 0,
            suspended: clock::suspended(),
            values: Vec::new(),
        }
    }

    /// Adds the devices that a rank was given, and says whether that changed anything.
    pub(crate) fn claim(&mut self, lists: &DeviceLists) -> bool {
        for each in &mut self.sensors {
            each.sensor.claim(lists);
        }
        self.refresh()
    }

    /// A recorded job is about to start.
    pub(crate) fn begin_job(&mut self, folder: Option<&std::path::Path>) {
        for each in &mut self.sensors {
            each.sensor.begin_job(folder);
        }
    }

    /// Once it has ended, a row of only the readings that had to be waited for.
    pub(crate) fn read_late(&mut self, entries: &mut Vec<Entry>) -> &[Option<u64>] {
        let late: Vec<_> = self
            .sensors
            .iter_mut()
            .map(|each| each.sensor.end_job())
            .collect();
        if self.refresh() {
            self.declare(entries);
        }
        self.values = vec![None; Used::channels().len()];
        for (each, mut values) in self.sensors.iter().zip(late) {
            values.resize(each.channels.len(), None);
            self.values.extend(values);
        }
        &self.values
    }

    /// Has the sensors see which devices the job's processes use, if it is time to.
    pub(crate) fn survey(&mut self, pids: impl Iterator<Item = u32>) {
        let now = clock::monotonic();
        if now < self.survey_due {
            return;
        }
        let pids: Vec<u32> = pids.collect();
        for each in &mut self.sensors {
            each.sensor.survey(&pids);
        }
        self.refresh();
        let is_starting = now - self.began < JOB_START;
        self.survey_due = now
            + if is_starting {
                SURVEY_INTERVAL_AT_START
            } else {
                SURVEY_INTERVAL
            };
    }

    /// Asks each sensor for its channels and findings again, and says whether any changed.
    fn refresh(&mut self) -> bool {
        let mut has_changed = false;
        for each in &mut self.sensors {
            let channels = each.sensor.channels();
            let findings = each.sensor.findings();
            has_changed |= channels != each.channels || findings != each.findings;
            each.channels = channels;
            each.findings = findings;
        }
        self.is_declared &= !has_changed;
        has_changed
    }

    pub(super) fn findings(&self) -> Vec<Finding> {
        self.sensors
            .iter()
            .flat_map(|each| each.findings.clone())
            .collect()
    }

    /// Those of a row.
    fn channels(&self) -> Vec<Channel> {
        let own = self.sensors.iter().flat_map(|each| each.channels.clone());
        Used::channels().into_iter().chain(own).collect()
    }

    /// The longest time between readings in which no counter can wrap unseen, and power is followed closely.
    pub(crate) fn poll_interval(&self) -> u64 {
        let mut interval = SLOWEST_POLL;
        for channel in self.channels() {
            if channel.caveats.contains(&Caveat::PowerOnly) {
                interval = interval.min(POWER_POLL);
            }
            if let (Some(range), Some(energy)) = (channel.range, channel.energy) {
                let lap_seconds = range as f64 / energy.units_per_joule / energy.max_watts;
                interval = interval.min((lap_seconds * POLL_SHARE_OF_LAP * SECOND as f64) as u64);
            }
        }
        interval.max(FASTEST_POLL)
    }

    /// Reads a row. What must be stored before it is added to `entries`.
    pub(crate) fn read(
        &mut self,
        is_sample: bool,
        job: Option<Used>,
        entries: &mut Vec<Entry>,
    ) -> &[Option<u64>] {
        if !self.is_declared {
            self.declare(entries);
            self.is_declared = true;
        }
        self.values.clear();
        self.values
            .extend(job.map(Used::values).unwrap_or_default());
        for each in &mut self.sensors {
            let columns = self.values.len()..self.values.len() + each.channels.len();
            self.values.resize(columns.end, None);
            let mut reading = Reading {
                is_sample,
                values: &mut self.values[columns.clone()],
                has_restarted: false,
                warnings: Vec::new(),
            };
            each.sensor.read(&mut reading);
            if reading.has_restarted {
                entries.push(Entry::Reset(columns.collect()));
            }
            entries.extend(reading.warnings.into_iter().map(Entry::Warning));
        }
        self.note_suspension(entries);
        &self.values
    }

    /// Energy counters may restart in suspend, or go on counting while the clock stands still.
    fn note_suspension(&mut self, entries: &mut Vec<Entry>) {
        let asleep = clock::suspended().saturating_sub(self.suspended);
        if asleep <= SECOND / 2 {
            return;
        }
        self.suspended += asleep;
        let channels = self.channels();
        let counters =
            (0..channels.len()).filter(|&column| channels[column].quantity == Quantity::Energy);
        entries.push(Entry::Reset(counters.collect()));
        let length = duration(asleep as f64 / SECOND as f64);
        entries.push(Entry::Warning(format!(
            "the machine was suspended for {length}, which is left out of every figure"
        )));
    }

    /// Stores the channels, and why each component that is not simply measured is not.
    pub(crate) fn declare(&self, entries: &mut Vec<Entry>) {
        let channels = self.channels();
        let findings = self.findings();
        entries.push(Entry::Channels(channels.clone()));
        for (part, role) in [
            (Part::Cpu, Role::Cpu),
            (Part::Dram, Role::Dram),
            (Part::Gpu, Role::Gpu),
        ] {
            let mut counters = channels
                .iter()
                .filter_map(|channel| channel.energy.as_ref());
            let is_read = counters.any(|energy| energy.covers.role == role);
            let matters = |finding: &&Finding| match finding.status {
                Status::Ready => false,
                Status::Absent => !is_read,
                Status::Denied | Status::Broken => true,
            };
            let problems = findings
                .iter()
                .filter(|finding| finding.part == Some(part))
                .filter(matters);
            // Of several sensors, the one that can be mended is the one to speak of.
            if let Some(problem) = problems.min_by_key(|finding| finding.fix.is_none()) {
                let text = problem.reason.clone();
                entries.push(Entry::Reason { part, text });
            }
        }
    }
}
