//! RAPL's energy counters, through powercap. Intel's and AMD's both appear as `intel-rapl`.

use std::io::ErrorKind;
use std::path::Path;

use sampler_core::model::recording::{
    Caveat, Channel, INTEGER_LIMIT, Part, Quantity, Role, Source,
};

use super::{Discovery, Finding, KernelFile, Roots, Sensor, Status, file, names_in};

const SOURCE: &str = "RAPL";

struct Zones(Vec<KernelFile>);

impl Sensor for Zones {
    fn read(&mut self, _is_sample: bool, values: &mut [Option<u64>]) {
        self.0
            .iter_mut()
            .zip(values)
            .for_each(|(file, value)| *value = file.number());
    }
}

pub(super) fn discover(roots: &Roots) -> Discovery {
    let class = roots.sysfs.join("class/powercap");
    let mut zones = Vec::new();
    for name in names_in(&class) {
        visit(&class, &name, &class, &mut zones);
    }
    zones.sort_by(|(a, _), (b, _)| (a.source, &a.device).cmp(&(b.source, &b.device)));
    // The class lists every zone flat, and each is met again under its parent.
    zones.dedup_by(|(a, _), (b, _)| (a.source, &a.device) == (b.source, &b.device));
    let is_die = |channel: &Channel| {
        channel
            .device
            .as_ref()
            .is_some_and(|name| name.contains("-die-"))
    };
    if zones.iter().any(|(channel, _)| is_die(channel)) && dies_share_a_counter(roots) {
        zones
            .iter_mut()
            .for_each(|(channel, _)| channel.caveats.push(Caveat::WholeSocket));
    }
    let findings = [(Part::Cpu, Role::Cpu), (Part::Dram, Role::Dram)]
        .map(|(part, role)| judge(part, role, &zones, &class));
    // An unreadable zone beside readable ones is kept, so that the result shows what it lacks.
    let is_usable = zones.iter().any(|(_, file)| file.is_open());
    let (channels, files) = zones.into_iter().unzip();
    Discovery {
        sensor: is_usable.then(|| (channels, Box::new(Zones(files)) as _)),
        findings: findings.into(),
    }
}

/// Adds the zone called `name` in `folder`, and those within it. Only names of zones are followed, since the other
/// links lead back up.
fn visit(folder: &Path, name: &str, class: &Path, zones: &mut Vec<(Channel, KernelFile)>) {
    let source = match name.split(':').next() {
        Some("intel-rapl") => Source::Rapl,
        Some("intel-rapl-mmio") => Source::RaplMmio,
        _ => return,
    };
    let path = folder.join(name);
    if let Some(own) = file::line(path.join("name")) {
        // The numbers in a folder's name say nothing of sockets, and every socket's memory is called `dram`.
        let parent = name
            .rsplit_once(':')
            .map(|(parent, _)| parent)
            .filter(|parent| parent.contains(':'));
        let above = parent.map(|parent| {
            let named = if folder == class {
                class.join(parent)
            } else {
                folder.to_owned()
            };
            file::line(named.join("name")).unwrap_or_else(|| parent.to_owned())
        });
        let device = above.map_or(own.clone(), |above| format!("{above}/{own}"));
        let mut channel = Channel::new(Quantity::Energy, source, Some(&device));
        let range = KernelFile::new(path.join("max_energy_range_uj")).number();
        channel.range = range.filter(|range| (1..INTEGER_LIMIT).contains(range));
        zones.push((channel, KernelFile::new(path.join("energy_uj"))));
    }
    let prefix = format!("{name}:");
    for inner in names_in(&path)
        .iter()
        .filter(|inner| inner.starts_with(&prefix))
    {
        visit(&path, inner, class, zones);
    }
}

/// AMD's and Hygon's counter covers the socket, yet some kernels show it once for each die.
fn dies_share_a_counter(roots: &Roots) -> bool {
    let mut buffer = [0; 1024];
    let head = KernelFile::new(roots.procfs.join("cpuinfo"))
        .head(&mut buffer)
        .map(String::from_utf8_lossy);
    head.is_some_and(|head| head.contains("AuthenticAMD") || head.contains("HygonGenuine"))
}

fn judge(part: Part, role: Role, zones: &[(Channel, KernelFile)], class: &Path) -> Finding {
    let own: Vec<_> = zones
        .iter()
        .filter(|(channel, _)| channel.role() == role)
        .collect();
    let finding = |status, detail: String| Finding::of(part, SOURCE, status, detail);
    let refusal = own
        .iter()
        .find_map(|(_, file)| Some((file.path().display(), file.refusal()?)));
    match refusal {
        Some((path, error)) if error.kind() == ErrorKind::PermissionDenied => {
            let now = format!("chmod a+r {}/intel-rapl*:*/energy_uj", class.display());
            finding(Status::Denied, format!("permission to read {path} is denied"))
                .fixed_by(format!("an administrator can run `{now}` (see `sampler doctor`)"), lasting_fix(&now))
        }
        Some((path, error)) => finding(Status::Broken, format!("{path} cannot be opened: {error}")),
        None if !own.is_empty() => {
            let mut names: Vec<_> = own.iter().filter_map(|(channel, _)| channel.device.as_deref()).collect();
            names.sort_unstable();
            names.dedup();
            finding(Status::Ready, names.join(", "))
        }
        None if !zones.is_empty() => {
            let (zone, remark) =
                if part == Part::Dram { ("dram", ", as is usual on AMD and on desktops") } else { ("package", "") };
            finding(Status::Absent, format!("RAPL has no {zone} zone here{remark}"))
        }
        None if part == Part::Dram => finding(Status::Absent, "there are no RAPL counters".into()),
        None => finding(Status::Absent, format!("there are no RAPL counters in {}", class.display())).fixed_by(
            "`sampler doctor` says how to get a measured figure",
            "# On Intel or AMD hardware. A virtual machine has no counters, and a container needs the host's /sys.\n\
             modprobe intel_rapl_msr",
        ),
    }
}

fn lasting_fix(now: &str) -> String {
    format!(
        "# Since Linux 5.10 only root may read these, as they can leak secrets (CVE-2020-8694).\n\
         # Where all users are trusted, or have a node to themselves:\n\
         {now}\n\
         # To keep it so after a reboot:\n\
         echo 'ACTION==\"add\", SUBSYSTEM==\"powercap\", KERNEL==\"intel-rapl*:*\", \
         RUN+=\"/bin/chmod a+r /sys%p/energy_uj\"' > /etc/udev/rules.d/70-rapl.rules"
    )
}
