//! AMD's GPUs, which have power readings and no counter (`drivers/gpu/drm/amd/pm/amdgpu_pm.c`), and whose they are.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use sampler_core::model::recording::{EnergyCounter, Module, Owner, Role, Silicon};

use super::Meter;
use crate::sensors::DeviceLists;
use crate::sensors::kernel_file::{KernelFile, line, names_in};
use crate::sensors::used::has_open;

/// This list is applied first, and the next numbers what it leaves.
const RUNTIME_LIST: &str = "ROCR_VISIBLE_DEVICES";
/// HIP obeys the first of these that is set.
const HIP_LISTS: [&str; 2] = ["HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"];
/// The PCI id of the MI300A, whose power includes its CPU's.
const MI300A: &str = "0x74a0";

struct Gpu {
    /// What a list calls it in place of its number.
    uuid: Option<String>,
    /// Its place among the meters. The second die of an MI250X has none, since the first one's covers the card.
    meter: Option<usize>,
}

/// The GPUs that this process may use, in the order of their places on the bus.
pub(super) struct Gpus {
    all: Vec<Gpu>,
    has_seen_a_list: bool,
}

impl Gpus {
    /// Adds a meter for each chip that has one.
    pub(super) fn new(chips: &[PathBuf], meters: &mut Vec<Meter>) -> Self {
        let address = |chip: &Path| {
            let device = chip.join("device").canonicalize().ok();
            let on_bus = device
                .as_deref()
                .and_then(Path::file_name)
                .filter(|name| name.to_string_lossy().contains(':'));
            on_bus
                .or(chip.file_name())
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        let mut by_address: BTreeMap<_, _> =
            chips.iter().map(|chip| (address(chip), chip)).collect();
        // Where a scheduler confines a job's devices, ROCm numbers only those that are left, though sysfs shows all.
        if by_address.values().any(|chip| can_be_opened(chip)) {
            by_address.retain(|_, chip| can_be_opened(chip));
        }
        let mut all = Vec::new();
        for (address, chip) in by_address {
            let new = meter(chip, &address);
            all.push(Gpu {
                uuid: line(chip.join("device/unique_id")).map(|id| format!("GPU-{id}")),
                meter: new.is_some().then_some(meters.len()),
            });
            meters.extend(new);
        }
        Self {
            all,
            has_seen_a_list: false,
        }
    }

    /// A rank without a list may use any, until its processes show otherwise.
    pub(super) fn claim(&mut self, lists: &DeviceLists, meters: &mut [Meter]) {
        if let Some(listed) = self.listed(lists) {
            raise(&listed, Owner::Job, meters);
            raise(&Vec::from_iter(&self.all), Owner::Others, meters);
            self.has_seen_a_list = true;
        }
    }

    pub(super) fn survey(&mut self, pids: &[u32], meters: &mut [Meter]) {
        if self.all.is_empty() {
            return;
        }
        for &pid in pids {
            let Some(lists) = DeviceLists::of_process(pid) else {
                continue;
            };
            if self.listed(&lists).is_some() {
                self.claim(&lists, meters);
            } else if self.has_seen_a_list && has_open(pid, "/dev/kfd") {
                raise(&Vec::from_iter(&self.all), Owner::Node, meters);
            }
        }
    }

    /// Those that a process's lists leave it; none if it has no list.
    fn listed(&self, lists: &DeviceLists) -> Option<Vec<&Gpu>> {
        let of_hip = HIP_LISTS.iter().find_map(|name| lists.get(name));
        let mut in_order = [lists.get(RUNTIME_LIST), of_hip]
            .into_iter()
            .flatten()
            .peekable();
        in_order.peek()?;
        Some(in_order.fold(Vec::from_iter(&self.all), |visible, list| {
            let find = |entry: &str| match entry.trim().parse::<usize>() {
                Ok(number) => visible.get(number).copied(),
                Err(_) => visible
                    .iter()
                    .copied()
                    .find(|gpu| gpu.uuid.as_deref() == Some(entry.trim())),
            };
            list.split(',').map_while(find).collect()
        }))
    }
}

fn raise(gpus: &[&Gpu], owner: Owner, meters: &mut [Meter]) {
    for place in gpus.iter().filter_map(|gpu| gpu.meter) {
        if let Some(counter) = meters.get_mut(place).and_then(Meter::counter) {
            counter.owner = counter.owner.max(owner);
        }
    }
}

fn can_be_opened(chip: &Path) -> bool {
    let mut nodes = names_in(&chip.join("device/drm")).into_iter();
    nodes.any(|node| {
        node.starts_with("renderD") && File::open(Path::new("/dev/dri").join(node)).is_ok()
    })
}

fn meter(chip: &Path, address: &str) -> Option<Meter> {
    // Some chips have both files and answer only in one.
    let mut files = ["power1_average", "power1_input"].map(|name| KernelFile::new(chip.join(name)));
    let answering = files.iter_mut().position(|file| file.number() > Some(0));
    let file = files
        .into_iter()
        .enumerate()
        .find(|(place, file)| answering.map_or(file.refusal().is_none(), |own| own == *place))?
        .1;

    let mut counter = EnergyCounter {
        units_per_joule: 1e3,
        update_us: 100_000,
        max_watts: 2500.0,
        // As NVML numbers its cards, so that the two makers' are known to be different ones.
        covers: Silicon::new(Role::Gpu, &["uuid", address]),
        module: None,
        priority: 12,
        owner: Owner::Assumed,
    };
    let is_mi300a = line(chip.join("device/device")).as_deref() == Some(MI300A);
    // Only an APU has a northbridge's voltage. RAPL, where it is read, holds a small APU's graphics too.
    if is_mi300a || line(chip.join("in1_label")).as_deref() == Some("vddnb") {
        let within = |role| Silicon::new(role, &["bus", address]);
        let parts = if is_mi300a {
            &[Role::Cpu, Role::Dram][..]
        } else {
            &[Role::Cpu]
        };
        counter.module = Some(Module {
            name: "APU".into(),
            also_covers: parts.iter().copied().map(within).collect(),
        });
        counter.priority = if is_mi300a { 16 } else { 35 };
        counter.owner = Owner::Node;
    }
    let mut meter = Meter::of_power("amdgpu", "amdgpu", address, counter, file);
    meter.channels[0].label = Some(format!("GPU {address}"));
    meter.channels[0].model =
        line(chip.join("device/product_name")).filter(|name| !name.is_empty());
    Some(meter)
}
