//! The kernel's `drivers/hwmon/acpi_power_meter.c`: a server's own meter, or on NVIDIA's Grace one for each part of a module.
//!
//! Grace's labels are those that <https://github.com/alumet-dev/alumet> reports.

use std::path::Path;

use sampler_core::model::recording::{EnergyCounter, Module, Owner, Role, Silicon};

use super::Meter;
use crate::sensors::kernel_file::{KernelFile, line};

pub(super) const GRACE: &str = "Grace's meters";
/// The average of a meter that does not say is taken to be over this many milliseconds.
const USUAL_INTERVAL_MS: u64 = 1000;
const LONGEST_INTERVAL_MS: u64 = 3_600_000;

pub(super) fn meter(chip: &Path) -> Option<Meter> {
    let folders = [chip.join("device"), chip.to_owned()];
    let folder = folders
        .into_iter()
        .find(|folder| folder.join("power1_average").exists())?;
    let file = KernelFile::new(folder.join("power1_average"));
    let interval = KernelFile::new(folder.join("power1_average_interval")).number();
    let of_node = EnergyCounter {
        units_per_joule: 1e3,
        update_us: interval
            .unwrap_or(USUAL_INTERVAL_MS)
            .clamp(1, LONGEST_INTERVAL_MS)
            * 1000,
        max_watts: 20_000.0,
        covers: Silicon::new(Role::Node, &[]),
        module: None,
        priority: 45,
        owner: Owner::Node,
    };
    let label = line(folder.join("power1_oem_info")).unwrap_or_default();
    let Some((part, socket)) = label.split_once(" Power Socket ") else {
        let device = chip.file_name()?.to_string_lossy();
        return Some(Meter::of_power(
            "ACPI power meter",
            "acpi",
            &device,
            of_node,
            file,
        ));
    };
    let in_socket = |role| Silicon::new(role, &["socket", socket]);
    let counter = match part {
        // NVML's counter covers the same module, and knows whose it is.
        "Module" => EnergyCounter {
            covers: in_socket(Role::Gpu),
            module: Some(Module {
                name: "Grace module".into(),
                also_covers: vec![in_socket(Role::Cpu), in_socket(Role::Dram)],
            }),
            max_watts: 5000.0,
            priority: 14,
            owner: Owner::Others,
            ..of_node
        },
        "Grace" => EnergyCounter {
            covers: in_socket(Role::Cpu),
            max_watts: 2000.0,
            ..of_node
        },
        // A rail within the socket.
        _ => EnergyCounter {
            covers: Silicon::new(Role::Zone, &["socket", socket, part]),
            max_watts: 2000.0,
            ..of_node
        },
    };
    Some(Meter::of_power(GRACE, "grace", &label, counter, file))
}
