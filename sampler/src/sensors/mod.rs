//! Finds and reads the sensors. To add one, write its file and add its line to [`SOURCES`].

mod cray;
mod file;
mod finding;
mod gpu;
mod rapl;
mod system;
mod used;

use std::path::PathBuf;

use sampler_core::analysis::recording::PEAK_WATTS;
use sampler_core::model::recording::{Channel, Entry, Part, Quantity, Role};

pub(crate) use self::file::KernelFile;
pub use self::finding::{Finding, Status};
use self::gpu::Gpus;
pub(crate) use self::gpu::visible_gpus;
pub(crate) use self::system::is_network_folder;
pub(crate) use self::used::{Io, Used};
use crate::clock::{self, SECOND};

/// Every source but the GPUs, which ranks may bring at any time.
const SOURCES: [fn(&Roots) -> Discovery; 3] = [rapl::discover, cray::discover, system::discover];
/// However slow the counters, a journal grows this often, which shows other nodes that it is alive.
const SLOWEST_POLL: u64 = 30 * SECOND;
const FASTEST_POLL: u64 = SECOND / 100;

/// Where the kernel's trees are mounted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Roots {
    /// `/sys`, unless a container has the host's elsewhere.
    pub sysfs: PathBuf,
    /// `/proc`, likewise. The job's own processes are always read from `/proc`.
    pub procfs: PathBuf,
}

impl Default for Roots {
    fn default() -> Self {
        Self {
            sysfs: "/sys".into(),
            procfs: "/proc".into(),
        }
    }
}

/// Channels that are read together.
trait Sensor: Send {
    /// Fills one value for each of its channels. Between samples only energy and CPU time are wanted.
    fn read(&mut self, is_sample: bool, values: &mut [Option<u64>]);

    /// Whether its counters restarted before the last reading.
    fn has_restarted(&mut self) -> bool {
        false
    }
}

/// What a source found.
#[derive(Default)]
struct Discovery {
    sensor: Option<(Vec<Channel>, Box<dyn Sensor>)>,
    findings: Vec<Finding>,
}

/// Says what each source can measure on this host, and if it cannot, why and how to mend that.
pub fn examine(roots: &Roots) -> Vec<Finding> {
    let mut sensors = Sensors::discover(roots);
    sensors.claim_gpus(visible_gpus().as_deref());
    let mut findings = sensors.findings;
    findings.extend(sensors.gpus.finding().cloned());
    findings.sort_by_key(|finding| finding.part.map_or(u8::MAX, |part| part as u8));
    findings.extend([finding::of_processes(), finding::of_perf(roots)]);
    findings
}

/// All of a node's sensors. A row holds the job's own use, then each source's channels, then the GPUs'.
pub(crate) struct Sensors {
    channels: Vec<Channel>,
    sensors: Vec<(usize, Box<dyn Sensor>)>,
    gpus: Gpus,
    /// False while every process of the job has been given an empty list of GPUs.
    has_gpus: bool,
    findings: Vec<Finding>,
    is_introduced: bool,
    suspended: u64,
    values: Vec<Option<u64>>,
}

impl Sensors {
    pub(crate) fn discover(roots: &Roots) -> Self {
        let (mut channels, mut sensors, mut findings) =
            (Used::channels().to_vec(), Vec::new(), Vec::new());
        for discovery in SOURCES.map(|discover| discover(roots)) {
            findings.extend(discovery.findings);
            if let Some((own, sensor)) = discovery.sensor {
                sensors.push((own.len(), sensor));
                channels.extend(own);
            }
        }
        let (gpus, suspended) = (Gpus::new(roots), clock::suspended());
        Self {
            channels,
            sensors,
            gpus,
            has_gpus: false,
            findings,
            is_introduced: false,
            suspended,
            values: Vec::new(),
        }
    }

    /// Adds the GPUs that this value of `CUDA_VISIBLE_DEVICES` names, and says whether that changed anything.
    pub(crate) fn claim_gpus(&mut self, visible: Option<&str>) -> bool {
        self.has_gpus |= visible.is_none_or(|list| !list.trim().is_empty());
        self.gpus.claim(visible)
    }

    /// Has the next reading declare the channels again, for a new recording.
    pub(crate) fn introduce_again(&mut self) {
        self.is_introduced = false;
    }

    /// The longest time between readings in which no counter can go even half way round.
    pub(crate) fn poll_interval(&self) -> u64 {
        // Microjoules over watts are microseconds.
        let laps = self
            .channels
            .iter()
            .filter_map(|channel| channel.range)
            .map(|range| range / PEAK_WATTS as u64);
        laps.min().map_or(SLOWEST_POLL, |lap| {
            (lap / 2).clamp(FASTEST_POLL, SLOWEST_POLL)
        })
    }

    /// Reads a row. What must be stored before it is added to `entries`.
    pub(crate) fn read(
        &mut self,
        is_sample: bool,
        job: Option<Used>,
        entries: &mut Vec<Entry>,
    ) -> &[Option<u64>] {
        let has_new_gpus = self.gpus.ask();
        if has_new_gpus | !std::mem::replace(&mut self.is_introduced, true) {
            self.introduce(entries);
        }
        self.values.clear();
        self.values.extend(job.map_or([None; 4], Used::values));
        for (count, sensor) in &mut self.sensors {
            let first = self.values.len();
            self.values.resize(first + *count, None);
            sensor.read(is_sample, &mut self.values[first..]);
            if sensor.has_restarted() {
                entries.push(Entry::Reset((first..first + *count).collect()));
            }
        }
        if !self.has_gpus {
            // Cray's counters cover the accelerators whoever has them.
            let is_gpu = |channel: &Channel| {
                channel.quantity == Quantity::Energy && channel.role() == Role::Gpu
            };
            self.channels
                .iter()
                .zip(&mut self.values)
                .filter(|(channel, _)| is_gpu(channel))
                .for_each(|(_, value)| *value = None);
        }
        self.gpus.collect(&mut self.values, entries);

        let asleep = clock::suspended().saturating_sub(self.suspended);
        if asleep > SECOND / 2 {
            self.suspended += asleep;
            let channels = self.channels.iter().chain(self.gpus.channels()).enumerate();
            entries.push(Entry::Reset(
                channels
                    .filter(|(_, each)| each.quantity == Quantity::Energy)
                    .map(|(at, _)| at)
                    .collect(),
            ));
            let length = sampler_core::present::text::duration(asleep as f64 / SECOND as f64);
            entries.push(Entry::Warning(format!(
                "the machine was suspended for {length}, which is left out of every figure"
            )));
        }
        &self.values
    }

    fn introduce(&self, entries: &mut Vec<Entry>) {
        entries.push(Entry::Channels(
            self.channels
                .iter()
                .chain(self.gpus.channels())
                .cloned()
                .collect(),
        ));
        for (part, role) in [
            (Part::Cpu, Role::Cpu),
            (Part::Dram, Role::Dram),
            (Part::Gpu, Role::Gpu),
        ] {
            let findings = self
                .findings
                .iter()
                .chain(self.gpus.finding())
                .filter(|finding| finding.part == Some(part));
            // Of several sources, the one that can be mended is the one to speak of.
            let problem = findings
                .filter(|finding| finding.status != Status::Ready)
                .min_by_key(|each| each.fix.is_none());
            let is_read = self
                .channels
                .iter()
                .any(|each| each.quantity == Quantity::Energy && each.role() == role);
            let problem = problem.filter(|finding| {
                !is_read || finding.status == Status::Denied || part == Part::Gpu
            });
            entries.extend(problem.map(|finding| Entry::Reason {
                part,
                text: finding.reason(),
            }));
        }
    }
}

/// The names in a folder, sorted; none if it cannot be read.
fn names_in(folder: &std::path::Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect();
    names.sort();
    names
}
