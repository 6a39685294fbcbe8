//! The counters of <https://github.com/amd/amd_energy>, which reads RAPL's registers and widens them to 64 bits.

use std::path::Path;

use sampler_core::model::recording::{Channel, EnergyCounter, INTEGER_LIMIT, Owner, Role, Silicon};

use super::Meter;
use crate::sensors::kernel_file::{KernelFile, line, names_in};

/// The sockets. The counters of single cores lie within theirs.
pub(super) fn sockets(chip: &Path) -> Vec<Meter> {
    let socket = |name: &String| {
        let file = name.strip_suffix("_label")?;
        let label = line(chip.join(name))?;
        let counter = EnergyCounter {
            units_per_joule: 1e6,
            update_us: 1000,
            max_watts: 2000.0,
            covers: Silicon::new(Role::Cpu, &["socket", label.strip_prefix("Esocket")?]),
            module: None,
            priority: 25,
            owner: Owner::Node,
        };
        let mut channel = Channel::counter("amd_energy", &label, counter);
        // Readings are stored modulo this, which a socket passes after months.
        channel.range = Some(INTEGER_LIMIT - 1);
        Some(Meter {
            title: "amd_energy",
            channels: vec![channel],
            file: KernelFile::new(chip.join(format!("{file}_input"))),
        })
    };
    names_in(chip).iter().filter_map(socket).collect()
}
