//! Describes the energy counters in files of release 0.1.0, which stored only their sensor and their name.
//!
//! This is the one place in the core that names a sensor. It is for those files alone, and gains no new ones.

use crate::model::recording::{
    Caveat, Channel, EnergyCounter, Module, Owner, Quantity, Role, Silicon,
};
use crate::prelude::*;

/// Gives each energy counter that lacks a description its own, if its sensor was known to that release.
pub(super) fn describe(channels: &mut [Channel]) {
    let is_cray_cpu =
        |channel: &Channel| channel.source == "cray" && channel.name().starts_with("cpu");
    let has_cray_cpu = channels.iter().any(is_cray_cpu);
    for channel in channels {
        if channel.quantity != Quantity::Energy || channel.energy.is_some() {
            continue;
        }
        let device = channel.device.as_deref().unwrap_or_default();
        channel.energy = match channel.source.as_str() {
            "rapl" => Some(rapl(channel, device, 20)),
            "rapl_mmio" => Some(rapl(channel, device, 30)),
            "cray" => Some(cray(device, has_cray_cpu)),
            "nvml" => Some(nvml(channel, device)),
            _ => None,
        };
    }
}

/// `zone` is `package-0`, `package-0-die-1/dram` or the like.
fn rapl(channel: &Channel, zone: &str, priority: u32) -> EnergyCounter {
    let (top, inner) = zone.split_once('/').unwrap_or((zone, ""));
    let mut place = vec!["socket"];
    place.extend(top.trim_start_matches("package-").splitn(2, "-die-"));
    if channel.caveats.contains(&Caveat::WholeSocket) {
        place.truncate(2);
    }
    let (role, max_watts) = if inner == "dram" || top == "dram" {
        (Role::Dram, 1000.0)
    } else if inner.is_empty() && top.starts_with("package") {
        (Role::Cpu, 2000.0)
    } else if inner.is_empty() && top.starts_with("psys") {
        (Role::Platform, 20_000.0)
    } else {
        place.push(inner);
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

/// `file` is `energy`, `cpu_energy`, `accel0_energy` or the like.
fn cray(file: &str, has_cpu_counter: bool) -> EnergyCounter {
    let part = file.trim_end_matches("energy").trim_end_matches('_');
    let kind = part.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = &part[kind.len()..];
    let (covers, max_watts, priority) = match (kind, number) {
        ("", "") => (Silicon::new(Role::Node, &[]), 20_000.0, 40),
        ("cpu", "") => (Silicon::new(Role::Cpu, &[]), 8000.0, 40),
        ("cpu", _) => (Silicon::new(Role::Cpu, &["socket", number]), 2000.0, 50),
        ("memory", "") => (Silicon::new(Role::Dram, &[]), 4000.0, 40),
        ("memory", _) => (Silicon::new(Role::Dram, &["socket", number]), 1000.0, 50),
        ("accel", "") => (Silicon::new(Role::Gpu, &[]), 20_000.0, 50),
        ("accel", _) => (Silicon::new(Role::Gpu, &["slot", number]), 2500.0, 40),
        _ => (Silicon::new(Role::Zone, &["file", file]), 20_000.0, 40),
    };
    let is_apu = kind == "accel" && !number.is_empty() && !has_cpu_counter;
    let module = is_apu.then(|| Module {
        name: "APU".into(),
        also_covers: cpu_and_memory(&["slot", number]),
    });
    EnergyCounter {
        units_per_joule: 1.0,
        update_us: 100_000,
        max_watts,
        covers,
        module,
        priority: if is_apu { 15 } else { priority },
        owner: Owner::Node,
    }
}

fn nvml(channel: &Channel, uuid: &str) -> EnergyCounter {
    let module = if !channel.caveats.contains(&Caveat::IncludesCpu) {
        None
    } else if channel.name().contains("GB200") {
        Some(Module {
            name: "Grace Blackwell module".into(),
            also_covers: Vec::new(),
        })
    } else {
        // The module's socket was not stored, so this is a place that every socket's counter may overlap.
        Some(Module {
            name: "Grace Hopper module".into(),
            also_covers: cpu_and_memory(&["module", uuid]),
        })
    };
    let is_assumed = channel.caveats.contains(&Caveat::Assumed);
    EnergyCounter {
        units_per_joule: 1e3,
        update_us: 100_000,
        max_watts: if module.is_some() { 5000.0 } else { 2500.0 },
        covers: Silicon::new(Role::Gpu, &["uuid", uuid]),
        module,
        priority: 10,
        owner: if is_assumed {
            Owner::Assumed
        } else {
            Owner::Job
        },
    }
}

fn cpu_and_memory(place: &[&str]) -> Vec<Silicon> {
    vec![
        Silicon::new(Role::Cpu, place),
        Silicon::new(Role::Dram, place),
    ]
}
