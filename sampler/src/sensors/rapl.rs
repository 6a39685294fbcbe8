//! RAPL's energy counters, through powercap. Intel's and AMD's both appear as `intel-rapl`.
//!
//! The layout is that of the kernel's `drivers/powercap/intel_rapl_common.c`. Which zones lie within which is reported
//! in <https://github.com/powercap/powercap/issues/3>.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind};
use std::path::Path;

use sampler_core::model::recording::{
    Caveat, Channel, EnergyCounter, INTEGER_LIMIT, Owner, Part, Role, Silicon,
};

use super::kernel_file::{KernelFile, line, names_in};
use super::{Finding, Reading, Roots, Sensor, Status};

const TITLE: &str = "RAPL";
const CLASS: &str = "class/powercap";
/// The two routes to the same counters: a folder's name, the stored name, and the priority.
const ROUTES: [(&str, &str, u32); 2] = [
    ("intel-rapl", "rapl", 20),
    ("intel-rapl-mmio", "rapl_mmio", 30),
];

struct Zone {
    channel: Channel,
    file: KernelFile,
}

impl Zone {
    fn role(&self) -> Option<Role> {
        Some(self.channel.energy.as_ref()?.covers.role)
    }
}

struct Rapl {
    zones: Vec<Zone>,
    findings: Vec<Finding>,
}

impl Sensor for Rapl {
    fn channels(&self) -> Vec<Channel> {
        self.zones.iter().map(|zone| zone.channel.clone()).collect()
    }

    fn findings(&self) -> Vec<Finding> {
        self.findings.clone()
    }

    fn read(&mut self, reading: &mut Reading<'_>) {
        for (zone, value) in self.zones.iter_mut().zip(&mut *reading.values) {
            *value = zone.file.number();
        }
    }
}

pub(super) fn discover(roots: &Roots) -> Box<dyn Sensor> {
    let class = roots.sysfs.join(CLASS);
    let mut zones = Vec::new();
    for name in names_in(&class) {
        visit(roots, &class, &name, &mut zones);
    }
    let key = |zone: &Zone| (zone.channel.source.clone(), zone.channel.device.clone());
    zones.sort_by_key(key);
    // The class lists every zone flat, and each is met again under its parent.
    zones.dedup_by_key(|zone| key(zone));

    let parts = [(Part::Cpu, Role::Cpu), (Part::Dram, Role::Dram)];
    let findings =
        parts.map(|(part, role)| finding(part, role, &zones, &class).under(roots, CLASS));
    // An unreadable zone beside readable ones is kept, so that the result shows what it lacks.
    if zones.iter().all(|zone| zone.file.refusal().is_some()) {
        zones.clear();
    }
    Box::new(Rapl {
        zones,
        findings: findings.into(),
    })
}

/// Adds the zone called `name` in `folder`, and those within it. Only names of zones are followed, since the other
/// links lead back up.
fn visit(roots: &Roots, folder: &Path, name: &str, zones: &mut Vec<Zone>) {
    let route = name.split(':').next();
    let Some(&(_, source, priority)) = ROUTES.iter().find(|(own, ..)| route == Some(own)) else {
        return;
    };
    let path = folder.join(name);
    if let Some(own) = line(path.join("name")) {
        let parent = parent_name(folder, name);
        let device = match &parent {
            Some(parent) => format!("{parent}/{own}"),
            None => own.clone(),
        };
        let is_whole_socket = device.contains("-die-") && dies_share_a_counter(roots);
        let counter = describe(parent.as_deref(), &own, priority, is_whole_socket);
        let mut channel = Channel::counter(source, &device, counter);
        if is_whole_socket {
            channel.caveats.push(Caveat::WholeSocket);
        }
        let range = KernelFile::new(path.join("max_energy_range_uj")).number();
        channel.range = range.filter(|range| (1..INTEGER_LIMIT).contains(range));
        let file = KernelFile::new(path.join("energy_uj"));
        zones.push(Zone { channel, file });
    }
    let prefix = format!("{name}:");
    for inner in names_in(&path)
        .iter()
        .filter(|inner| inner.starts_with(&prefix))
    {
        visit(roots, &path, inner, zones);
    }
}

/// The name of the zone that holds the zone `id`. The numbers in an id say nothing of sockets, and every socket's
/// memory is called `dram`.
fn parent_name(folder: &Path, id: &str) -> Option<String> {
    let (parent, _) = id
        .rsplit_once(':')
        .filter(|(parent, _)| parent.contains(':'))?;
    let path = if folder.ends_with(parent) {
        folder.to_owned()
    } else {
        folder.join(parent)
    };
    line(path.join("name")).or_else(|| Some(parent.to_owned()))
}

fn describe(
    parent: Option<&str>,
    name: &str,
    priority: u32,
    is_whole_socket: bool,
) -> EnergyCounter {
    let package = parent.unwrap_or(name).trim_start_matches("package-");
    let mut place = match package.split_once("-die-") {
        Some((socket, _)) if is_whole_socket => vec!["socket", socket],
        Some((socket, die)) => vec!["socket", socket, die],
        None => vec!["socket", package],
    };
    // The limits leave ample room above the largest sockets, which are rated at 500 to 800 W.
    let (role, max_watts) = if name == "dram" {
        (Role::Dram, 1000.0)
    } else if name.starts_with("package") {
        (Role::Cpu, 2000.0)
    } else if name.starts_with("psys") {
        (Role::Platform, 20_000.0)
    } else {
        // `core` and `uncore`. A zone is shown and never added, which is also safe for a name that is new.
        place.push(name);
        (Role::Zone, 2000.0)
    };
    EnergyCounter {
        units_per_joule: 1e6,
        update_us: 1000,
        max_watts,
        covers: Silicon::new(role, &place),
        module: None,
        priority,
        owner: Owner::Node,
    }
}

/// AMD's and Hygon's counter covers the socket, yet some kernels show it once for each die
/// (<https://github.com/mlco2/codecarbon/issues/1274>).
pub(super) fn dies_share_a_counter(roots: &Roots) -> bool {
    let Ok(file) = File::open(roots.procfs.join("cpuinfo")) else {
        return false;
    };
    // The vendor is on the second line, and the kernel works the rest out for each CPU as it is read.
    let mut first_lines = BufReader::new(file).lines().map_while(Result::ok).take(5);
    first_lines.any(|line| line.contains("AuthenticAMD") || line.contains("HygonGenuine"))
}

fn finding(part: Part, role: Role, zones: &[Zone], class: &Path) -> Finding {
    let finding = |status, detail: String| Finding::of(part, TITLE, status, detail);
    let own = || zones.iter().filter(|zone| zone.role() == Some(role));
    let class = class.display();
    if let Some((path, error)) =
        own().find_map(|zone| Some((zone.file.path(), zone.file.refusal()?)))
    {
        let path = path.display();
        if error.kind() != ErrorKind::PermissionDenied {
            return finding(Status::Broken, format!("{path} cannot be opened: {error}"));
        }
        let chmod = format!("chmod a+r {class}/intel-rapl*:*/energy_uj");
        let advice = format!("an administrator can run `{chmod}` (see `sampler doctor`)");
        return finding(
            Status::Denied,
            format!("permission to read {path} is denied"),
        )
        .fixed_by(&advice, lasting_fix(&chmod));
    }
    let mut names: Vec<_> = own()
        .filter_map(|zone| zone.channel.device.as_deref())
        .collect();
    names.sort_unstable();
    names.dedup();
    if !names.is_empty() {
        return finding(Status::Ready, names.join(", "));
    }
    let absent = |detail: &str| finding(Status::Absent, detail.to_owned());
    match (zones.is_empty(), part == Part::Dram) {
        (false, true) => absent("RAPL has no dram zone here, as is usual on AMD and on desktops"),
        (false, false) => absent("RAPL has no package zone here"),
        (true, true) => absent("there are no RAPL counters"),
        (true, false) => absent(&format!("there are no RAPL counters in {class}")).fixed_by(
            "`sampler doctor` says how to get a measured figure",
            "# On Intel or AMD hardware. A virtual machine has no counters, and a container needs the host's /sys.\n\
             modprobe intel_rapl_msr",
        ),
    }
}

fn lasting_fix(chmod: &str) -> String {
    format!(
        "# Since Linux 5.10 only root may read these, as they can leak secrets (CVE-2020-8694).\n\
         # Where all users are trusted, or have a node to themselves:\n\
         {chmod}\n\
         # To keep it so after a reboot:\n\
         echo 'ACTION==\"add\", SUBSYSTEM==\"powercap\", KERNEL==\"intel-rapl*:*\", \
         RUN+=\"/bin/chmod a+r /sys%p/energy_uj\"' > /etc/udev/rules.d/70-rapl.rules"
    )
}
