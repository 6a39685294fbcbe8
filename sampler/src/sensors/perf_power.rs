//! RAPL through the kernel's `power` events (`arch/x86/events/rapl.c`), which some hosts open to users though powercap is closed.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use sampler_core::model::recording::{Channel, EnergyCounter, Owner, Part, Role, Silicon};

use super::kernel_file::line;
use super::{Finding, Reading, Roots, Sensor, Status, rapl};

const TITLE: &str = "perf's power events";
const FOLDER: &str = "bus/event_source/devices/power";
const EVENTS: [(&str, Part, Role, f64); 2] = [
    ("energy-pkg", Part::Cpu, Role::Cpu, 2000.0),
    ("energy-ram", Part::Dram, Role::Dram, 1000.0),
];
/// More than any node has.
const MAX_CPUS: u32 = 1 << 16;

struct Counter {
    channel: Channel,
    event: File,
    microjoules_per_count: f64,
}

struct Events {
    counters: Vec<Counter>,
    findings: Vec<Finding>,
}

impl Sensor for Events {
    fn channels(&self) -> Vec<Channel> {
        self.counters
            .iter()
            .map(|counter| counter.channel.clone())
            .collect()
    }

    fn findings(&self) -> Vec<Finding> {
        self.findings.clone()
    }

    fn read(&mut self, reading: &mut Reading<'_>) {
        for (counter, value) in self.counters.iter_mut().zip(&mut *reading.values) {
            let mut count = [0; 8];
            if counter.event.read_exact(&mut count).is_ok() {
                *value =
                    Some((u64::from_ne_bytes(count) as f64 * counter.microjoules_per_count) as u64);
            }
        }
    }
}

pub(super) fn discover(roots: &Roots) -> Box<dyn Sensor> {
    let folder = roots.sysfs.join(FOLDER);
    let places = one_cpu_for_each_counter(roots, &folder);
    let mut events = Events {
        counters: Vec::new(),
        findings: Vec::new(),
    };
    for (name, part, role, max_watts) in EVENTS {
        let Some((kind, config, joules_per_count)) =
            describe(&folder, name).filter(|_| !places.is_empty())
        else {
            continue;
        };
        let counter = |(place, &cpu): (&Vec<String>, &u32)| {
            let mut covers = Silicon::new(role, &["socket"]);
            covers.place.extend_from_slice(place);
            let energy = EnergyCounter {
                units_per_joule: 1e6,
                update_us: 1000,
                max_watts,
                covers,
                module: None,
                priority: 22,
                owner: Owner::Node,
            };
            Ok(Counter {
                channel: Channel::counter("perf", &format!("{name}-{}", place.join("-")), energy),
                event: open(kind, config, cpu)?,
                microjoules_per_count: joules_per_count * 1e6,
            })
        };
        let finding = |status, detail: String| Finding::of(part, TITLE, status, detail);
        match places.iter().map(counter).collect::<io::Result<Vec<_>>>() {
            Ok(counters) => {
                let names: Vec<_> = counters
                    .iter()
                    .filter_map(|each| each.channel.device.clone())
                    .collect();
                events
                    .findings
                    .push(finding(Status::Ready, names.join(", ")));
                events.counters.extend(counters);
            }
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                let denied = finding(
                    Status::Denied,
                    "they need kernel.perf_event_paranoid to be 0 or less".into(),
                );
                let commands = "# Or, to let users read RAPL through perf, and profile the whole node:\n\
                                sysctl -w kernel.perf_event_paranoid=0";
                events
                    .findings
                    .push(denied.fixed_by("see `sampler doctor`", commands));
            }
            Err(error) => events.findings.push(finding(
                Status::Broken,
                format!("{name} cannot be opened: {error}"),
            )),
        }
    }
    Box::new(events)
}

/// The number of the event's source, its own number, and the joules of one count.
fn describe(folder: &Path, name: &str) -> Option<(u32, u64, f64)> {
    let event = line(folder.join("events").join(name))?;
    Some((
        line(folder.join("type"))?.parse().ok()?,
        u64::from_str_radix(event.strip_prefix("event=0x")?, 16).ok()?,
        line(folder.join(format!("events/{name}.scale")))?
            .parse()
            .ok()?,
    ))
}

/// By socket and die. Any CPU of one reads the same counter, and some kernels list them all.
fn one_cpu_for_each_counter(roots: &Roots, folder: &Path) -> BTreeMap<Vec<String>, u32> {
    let mut places = BTreeMap::new();
    let Some(mask) = line(folder.join("cpumask")) else {
        return places;
    };
    let dies_share = rapl::dies_share_a_counter(roots);
    for range in mask.split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let (Ok(first), Ok(last)) = (first.parse::<u32>(), last.parse::<u32>()) else {
            continue;
        };
        for cpu in first..=last.min(MAX_CPUS) {
            let topology = roots
                .sysfs
                .join(format!("devices/system/cpu/cpu{cpu}/topology"));
            let socket =
                line(topology.join("physical_package_id")).unwrap_or_else(|| cpu.to_string());
            let die = line(topology.join("die_id")).filter(|_| !dies_share);
            places
                .entry([socket].into_iter().chain(die).collect())
                .or_insert(cpu);
        }
    }
    places
}

/// Starts to count an event of a whole CPU, as `perf_event_open(2)` describes.
#[cfg(target_os = "linux")]
fn open(kind: u32, config: u64, cpu: u32) -> io::Result<File> {
    use std::os::fd::FromRawFd;

    /// The first version of `perf_event_attr`, which every kernel takes.
    #[repr(C)]
    struct Attributes {
        kind: u32,
        size: u32,
        config: u64,
        unused: [u64; 6],
    }
    const CLOSE_ON_EXEC: libc::c_ulong = 8;
    let attributes = Attributes {
        kind,
        size: size_of::<Attributes>() as u32,
        config,
        unused: [0; 6],
    };
    let (any_process, no_group) = (-1, -1);
    // SAFETY: the call only reads the structure, whose size it is told.
    let descriptor = unsafe {
        libc::syscall(
            libc::SYS_perf_event_open,
            &raw const attributes,
            any_process,
            cpu,
            no_group,
            CLOSE_ON_EXEC,
        )
    };
    if descriptor < 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the descriptor is new, and nothing else has it.
    Ok(unsafe { File::from_raw_fd(descriptor as i32) })
}

#[cfg(not(target_os = "linux"))]
fn open(_kind: u32, _config: u64, _cpu: u32) -> io::Result<File> {
    Err(ErrorKind::Unsupported.into())
}
