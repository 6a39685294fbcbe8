//! Finds and reads the sensors. To add one, write its module and add its line to [`SENSORS`] or [`FALLBACKS`].

mod cray;
mod device_lists;
mod finding;
mod hwmon;
mod kernel_file;
mod node;
mod nvml;
mod perf_power;
mod rapl;
mod slurm;
mod system;
mod used;

use std::path::PathBuf;

use sampler_core::model::recording::Channel;

pub(crate) use self::device_lists::DeviceLists;
pub use self::finding::{Finding, Status};
pub(crate) use self::node::Sensors;
pub(crate) use self::slurm::stay_until_asked;
pub(crate) use self::system::is_network_folder;
pub(crate) use self::used::{Io, Used};

/// Finds a sensor on this host.
type Discover = fn(&Roots) -> Box<dyn Sensor>;

/// Every sensor. They are read in this order, so those that may be slow come last.
const SENSORS: &[Discover] = &[
    rapl::discover,
    cray::discover,
    system::discover,
    hwmon::discover,
    nvml::discover,
];

/// These are tried in order, for as long as no sensor can read the CPU's energy.
const FALLBACKS: &[Discover] = &[perf_power::discover, slurm::discover];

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

/// Channels that are read together. A host that lacks the hardware has a sensor with no channels.
trait Sensor: Send {
    /// What it reads. They may change only in [`claim`](Self::claim) and [`survey`](Self::survey).
    fn channels(&self) -> Vec<Channel>;

    /// What it can measure on this host, and if it cannot, why.
    fn findings(&self) -> Vec<Finding>;

    /// Fills one raw value for each of its channels. The core unwraps and judges them.
    fn read(&mut self, reading: &mut Reading<'_>);

    /// A rank of the job is about to start with these lists of devices.
    fn claim(&mut self, _lists: &DeviceLists) {}

    /// These are the job's processes now. Called about once a second.
    fn survey(&mut self, _pids: &[u32]) {}

    /// A recorded job is about to start, and must not be kept waiting. A `Meter` calls neither this nor the next.
    ///
    /// All of the job's nodes write their recordings in `folder`.
    fn begin_job(&mut self, _folder: Option<&std::path::Path>) {}

    /// It has ended. Returns a last value for each channel, if those have to be waited for.
    fn end_job(&mut self) -> Vec<Option<u64>> {
        Vec::new()
    }
}

/// One sensor's part of a row.
struct Reading<'a> {
    /// Between samples only energy and CPU time are wanted.
    is_sample: bool,
    /// One for each channel, at first none.
    values: &'a mut [Option<u64>],
    /// To be set if its counters restarted before this reading.
    has_restarted: bool,
    /// What has gone wrong since the last reading.
    warnings: Vec<String>,
}

/// Says what each source can measure on this host, and if it cannot, why and how to mend that.
pub fn examine(roots: &Roots) -> Vec<Finding> {
    let mut sensors = Sensors::discover(roots);
    sensors.claim(&DeviceLists::of_this_process());
    sensors.begin_job(None);
    sensors.read_late(&mut Vec::new());
    let mut findings = sensors.findings();
    findings.sort_by_key(|finding| (finding.part.is_none(), finding.part));
    findings.extend([finding::of_processes(), finding::of_perf(roots)]);
    findings
}
