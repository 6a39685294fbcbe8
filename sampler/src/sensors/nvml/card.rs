//! One GPU, and what its energy counter covers.

use std::path::Path;

use nvml_wrapper::Device;
use nvml_wrapper::error::NvmlError;
use sampler_core::model::recording::{EnergyCounter, Module, Owner, Role, Silicon};

use crate::sensors::kernel_file::{line, names_in};

pub(super) struct Card {
    /// None for a card that has its number but cannot be reached.
    pub device: Option<Device<'static>>,
    /// Why it cannot.
    pub fault: Option<NvmlError>,
    pub uuid: String,
    pub model: Option<String>,
    /// Whether it is divided by MIG.
    pub is_sliced: bool,
    /// What CUDA calls it when it sees every card, if that is certain.
    pub cuda_number: Option<u32>,
    index: u32,
    module: Option<Module>,
}

impl Card {
    /// The card that NVML numbers `index`, of `count`.
    pub(super) fn new(
        index: u32,
        count: u32,
        device: Result<Device<'static>, NvmlError>,
        sysfs: &Path,
    ) -> Self {
        let (device, fault) = match device {
            Ok(device) => (Some(device), None),
            Err(error) => (None, Some(error)),
        };
        let uuid = device.as_ref().and_then(|device| device.uuid().ok());
        let mig_mode = device.as_ref().and_then(|device| device.mig_mode().ok());
        let mut card = Self {
            uuid: uuid.unwrap_or_else(|| format!("GPU {index}")),
            model: device.as_ref().and_then(|device| device.name().ok()),
            is_sliced: mig_mode.is_some_and(|mode| mode.current == 1),
            device,
            fault,
            cuda_number: None,
            index,
            module: None,
        };
        card.module = card.find_module(count, sysfs);
        card
    }

    pub(super) fn label(&self) -> String {
        match &self.model {
            Some(model) => format!("GPU {} ({model})", self.index),
            None => format!("GPU {}", self.index),
        }
    }

    pub(super) fn counter(&self, owner: Owner) -> EnergyCounter {
        EnergyCounter {
            units_per_joule: 1e3,
            // Reported in <https://github.com/ml-energy/zeus>; `nvml.h` gives no period.
            update_us: 100_000,
            // Ample room above the largest cards and modules, which are rated at 1.4 and 2.7 kW.
            max_watts: if self.module.is_some() {
                5000.0
            } else {
                2500.0
            },
            covers: Silicon::new(Role::Gpu, &["uuid", &self.uuid]),
            module: self.module.clone(),
            priority: 10,
            owner,
        }
    }

    /// On GH200 the counter covers the whole module (<https://github.com/ml-energy/zeus/pull/172>). A GB200 module
    /// has two GPUs, and what their counters cover is not established.
    fn find_module(&self, count: u32, sysfs: &Path) -> Option<Module> {
        let model = self.model.as_deref().unwrap_or_default();
        let modules = grace_modules(sysfs);
        let is_blackwell = model.contains("GB200") || model.contains("GB300");
        let is_hopper = model.contains("GH200") || !is_blackwell && modules >= count as usize;
        if !is_hopper {
            return (is_blackwell || modules > 0).then(|| Module {
                name: "Grace Blackwell module".into(),
                also_covers: Vec::new(),
            });
        }
        // A job that sees one GPU sees it as number 0, whichever module it is in.
        let socket = self.numa_node(sysfs).or((count > 1).then_some(self.index));
        let socket = socket.map(|socket| socket.to_string());
        let place = match &socket {
            Some(socket) => ["socket", socket],
            // Numbered in a way of its own, it may be any socket, so no other counter of a socket is added.
            None => ["module", &self.uuid],
        };
        Some(Module {
            name: "Grace Hopper module".into(),
            also_covers: vec![
                Silicon::new(Role::Cpu, &place),
                Silicon::new(Role::Dram, &place),
            ],
        })
    }

    /// A Grace socket is one NUMA node, and they come first in the numbering.
    fn numa_node(&self, sysfs: &Path) -> Option<u32> {
        let pci = self.device.as_ref()?.pci_info().ok()?;
        let address = format!("{:04x}:{:02x}:{:02x}.0", pci.domain, pci.bus, pci.device);
        line(
            sysfs
                .join("bus/pci/devices")
                .join(address)
                .join("numa_node"),
        )?
        .parse()
        .ok()
    }
}

/// How many modules with a Grace CPU the node has, by their power meters.
fn grace_modules(sysfs: &Path) -> usize {
    let hwmon = sysfs.join("class/hwmon");
    let chips = names_in(&hwmon).into_iter();
    let labels = chips.filter_map(|chip| line(hwmon.join(chip).join("device/power1_oem_info")));
    labels
        .filter(|label| label.starts_with("Module Power"))
        .count()
}
