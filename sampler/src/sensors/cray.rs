//! The `pm_counters` of HPE Cray nodes, which any user may read.
//!
//! <https://cray-hpe.github.io/docs-csm/en-15/operations/power_management/user_access_to_compute_node_power_data>

use std::path::Path;

use sampler_core::model::recording::{Channel, EnergyCounter, Module, Owner, Role, Silicon};

use super::kernel_file::{KernelFile, names_in};
use super::{DeviceLists, Finding, Reading, Roots, Sensor, Status};

const TITLE: &str = "Cray pm_counters";
const FOLDER: &str = "cray/pm_counters";
/// How often a set is read again because it was refreshed meanwhile.
const TRIES: usize = 3;

struct Counter {
    name: String,
    energy: EnergyCounter,
    file: KernelFile,
}

struct Cray {
    counters: Vec<Counter>,
    findings: Vec<Finding>,
    /// Counts the refreshes.
    freshness: KernelFile,
    /// Changes when the counters restart.
    startup: KernelFile,
    last_startup: Option<u64>,
}

impl Sensor for Cray {
    fn channels(&self) -> Vec<Channel> {
        let channel =
            |counter: &Counter| Channel::counter("cray", &counter.name, counter.energy.clone());
        self.counters.iter().map(channel).collect()
    }

    fn findings(&self) -> Vec<Finding> {
        self.findings.clone()
    }

    fn read(&mut self, reading: &mut Reading<'_>) {
        if self.counters.is_empty() {
            return;
        }
        for _ in 0..TRIES {
            let freshness = self.freshness.number();
            for (counter, value) in self.counters.iter_mut().zip(&mut *reading.values) {
                *value = counter.file.number();
            }
            if self.freshness.number() == freshness {
                break;
            }
        }
        if let Some(startup) = self.startup.number() {
            reading.has_restarted = self.last_startup.is_some_and(|last| last != startup);
            self.last_startup = Some(startup);
        }
    }

    /// The counters do not say whose an accelerator is, so all count unless every rank was given none.
    fn claim(&mut self, lists: &DeviceLists) {
        if lists.get("CUDA_VISIBLE_DEVICES") != Some("") {
            for counter in &mut self.counters {
                counter.energy.owner = Owner::Node;
            }
        }
    }
}

pub(super) fn discover(roots: &Roots) -> Box<dyn Sensor> {
    let folder = roots.sysfs.join(FOLDER);
    let names = names_in(&folder);
    let has_cpu_counter = names
        .iter()
        .any(|name| name.starts_with("cpu") && name.ends_with("_energy"));
    let mut counters = Vec::new();
    for name in names {
        if let Some(energy) = describe(&name, has_cpu_counter) {
            let file = KernelFile::new(folder.join(&name));
            counters.push(Counter { name, energy, file });
        }
    }
    let findings = findings(&counters, &folder);
    if counters
        .iter()
        .all(|counter| counter.file.refusal().is_some())
    {
        counters.clear();
    }
    Box::new(Cray {
        counters,
        findings,
        freshness: KernelFile::new(folder.join("freshness")),
        startup: KernelFile::new(folder.join("startup")),
        last_startup: None,
    })
}

/// None for a file that is not a known energy counter.
fn describe(file: &str, has_cpu_counter: bool) -> Option<EnergyCounter> {
    let part = file.strip_suffix("energy")?.trim_end_matches('_');
    let kind = part.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = &part[kind.len()..];
    // There may be both a sum and its parts. `cpu_energy` is the one that every node has, while `accelN_energy`
    // tells accelerators apart.
    let (covers, max_watts, priority) = match (kind, number) {
        ("", "") => (Silicon::new(Role::Node, &[]), 20_000.0, 40),
        ("cpu", "") => (Silicon::new(Role::Cpu, &[]), 8000.0, 40),
        ("cpu", _) => (Silicon::new(Role::Cpu, &["socket", number]), 2000.0, 50),
        ("memory", "") => (Silicon::new(Role::Dram, &[]), 4000.0, 40),
        ("memory", _) => (Silicon::new(Role::Dram, &["socket", number]), 1000.0, 50),
        ("accel", "") => (Silicon::new(Role::Gpu, &[]), 20_000.0, 50),
        ("accel", _) => (Silicon::new(Role::Gpu, &["slot", number]), 2500.0, 40),
        _ => return None,
    };
    let mut counter = EnergyCounter {
        units_per_joule: 1.0,
        update_us: 100_000,
        max_watts,
        owner: if covers.role == Role::Gpu {
            Owner::Others
        } else {
            Owner::Node
        },
        covers,
        module: None,
        priority,
    };
    // A node of MI300As has no counter for its CPUs, since each accelerator is a whole APU. The job runs on those
    // whatever GPUs it is given, and they hold whatever RAPL reads.
    if kind == "accel" && !number.is_empty() && !has_cpu_counter {
        let within = |role| Silicon::new(role, &["slot", number]);
        counter.module = Some(Module {
            name: "APU".into(),
            also_covers: vec![within(Role::Cpu), within(Role::Dram)],
        });
        counter.owner = Owner::Node;
        counter.priority = 15;
    }
    Some(counter)
}

fn findings(counters: &[Counter], folder: &Path) -> Vec<Finding> {
    let of_node = |status, detail: String| Finding::of_role(Role::Node, TITLE, status, detail);
    let Some(first) = counters.first() else {
        return vec![of_node(
            Status::Absent,
            "this is not a Cray compute node".into(),
        )];
    };
    if let Some(error) = first.file.refusal() {
        let folder = folder.display();
        let denied = of_node(Status::Denied, format!("{folder} cannot be read: {error}"));
        return vec![denied.fixed_by("ask for access", format!("chmod a+r {folder}/*"))];
    }
    let names_of = |role| {
        let own = counters
            .iter()
            .filter(|counter| counter.energy.covers.role == role);
        let names: Vec<&str> = own.map(|counter| counter.name.as_str()).collect();
        (!names.is_empty()).then(|| names.join(", "))
    };
    let ready = |role| {
        Some(Finding::of_role(
            role,
            TITLE,
            Status::Ready,
            names_of(role)?,
        ))
    };
    [Role::Cpu, Role::Dram, Role::Gpu, Role::Node]
        .into_iter()
        .filter_map(ready)
        .collect()
}
