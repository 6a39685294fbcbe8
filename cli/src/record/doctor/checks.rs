//! Judges a trial: whether each sensor moves, gives possible readings, and agrees with the others.

use sampler_core::analysis::energy::Device;
use sampler_core::model::recording::Role;
use sampler_core::present::text::{number, percent, signed_percent};
use serde::Serialize;

use super::trial::{Phase, Trial};

/// Two readings of the same silicon agree if they are within this part of each other.
const AGREEMENT: f64 = 0.1;
/// A sensor that works gives possible readings for this much of the time.
const LEAST_COVERAGE: f64 = 0.9;
/// Loaded CPUs draw at least this many times what they do at rest.
const LEAST_RISE: f64 = 1.02;

/// One thing that was checked. It names no host and no device's id, so that it can be passed on.
#[derive(Serialize)]
pub struct Check {
    pub what: String,
    /// None if it could not be decided.
    pub passed: Option<bool>,
    pub detail: String,
}

pub fn all(trial: &Trial) -> Vec<Check> {
    let devices = &trial.loaded.energy.devices;
    let mut checks: Vec<_> = devices
        .iter()
        .map(|device| of_device(trial, device))
        .collect();
    checks.extend(rise(trial));
    for role in [Role::Cpu, Role::Dram] {
        checks.extend(between_sources(&trial.loaded, role));
    }
    let energy = &trial.loaded.energy;
    let counted = devices
        .iter()
        .filter(|device| device.counted)
        .filter_map(|device| device.joules);
    let meter = devices
        .iter()
        .find(|device| device.component == Role::Node)
        .and_then(|device| device.joules);
    if let Some((parts, node)) = counted.reduce(|a, b| a + b).zip(meter) {
        checks.push(Check {
            what: "The components against the node".into(),
            passed: Some(parts <= node * (1.0 + AGREEMENT)),
            detail: format!("they come to {} of its meter", percent(parts / node)),
        });
    }
    for device in devices {
        let own = device.joules.map(|joules| joules / trial.loaded.seconds);
        if let Some((own, &other)) = own.zip(trial.by_nvidia_smi.get(&device.device)) {
            checks.push(agreement(
                format!("{} against nvidia-smi", name(device)),
                own,
                other,
            ));
        }
    }
    if let Some((own, other)) = energy.components.cpu.joules.zip(trial.by_perf) {
        checks.push(agreement(
            "CPU against perf stat".into(),
            own / trial.loaded.seconds,
            other,
        ));
    }
    checks
}

fn name(device: &Device) -> String {
    format!(
        "{} {}",
        device.source,
        device.label.as_ref().unwrap_or(&device.device)
    )
}

fn of_device(trial: &Trial, device: &Device) -> Check {
    let mut earlier = trial.at_rest.energy.devices.iter();
    let at_rest =
        earlier.find(|other| (&other.source, &other.device) == (&device.source, &device.device));
    let watts = |joules: Option<f64>, phase: &Phase| {
        joules.map_or("no".into(), |joules| number(joules / phase.seconds))
    };
    let coverage = device.coverage.unwrap_or(0.0);
    let (passed, detail) = match device.joules {
        // Integrated graphics, and some other zones, draw nothing while they are unused.
        None if device.component == Role::Zone => (None, "it did not move".into()),
        None => (
            Some(false),
            "it did not move, or gave no possible reading".into(),
        ),
        Some(_) if coverage < LEAST_COVERAGE => (
            Some(false),
            format!(
                "its readings were possible for only {} of the time",
                percent(coverage)
            ),
        ),
        loaded => {
            let at_rest = watts(at_rest.and_then(|device| device.joules), &trial.at_rest);
            (
                Some(true),
                format!(
                    "{at_rest} W at rest, {} W with the CPUs loaded",
                    watts(loaded, &trial.loaded)
                ),
            )
        }
    };
    Check {
        what: name(device),
        passed,
        detail,
    }
}

/// Other jobs may have kept the node as busy before, so no rise is no failure.
fn rise(trial: &Trial) -> Option<Check> {
    let watts = |phase: &Phase| Some(phase.energy.components.cpu.joules? / phase.seconds);
    let ratio = watts(&trial.loaded)? / watts(&trial.at_rest)?;
    let has_risen = ratio >= LEAST_RISE;
    let advice = if has_risen {
        ""
    } else {
        "; try a node that is otherwise idle"
    };
    Some(Check {
        what: "CPU power under load".into(),
        passed: has_risen.then_some(true),
        detail: format!("{} against at rest{advice}", signed_percent(ratio - 1.0)),
    })
}

/// Each source that was not used, against the one that was. A source may give both a sum and its parts.
fn between_sources(phase: &Phase, role: Role) -> Vec<Check> {
    let devices = || {
        phase
            .energy
            .devices
            .iter()
            .filter(|device| device.component == role)
    };
    let used: Vec<_> = devices().filter(|device| device.counted).collect();
    let own: f64 = used.iter().filter_map(|device| device.joules).sum();
    let mut sources: Vec<_> = devices().map(|device| &device.source).collect();
    sources.dedup();
    sources
        .retain(|source| !used.is_empty() && used.iter().all(|device| device.source != **source));
    let check = |source: &String| {
        let each = || {
            devices()
                .filter(|device| device.source == *source)
                .filter_map(|device| device.joules)
        };
        let (sum, greatest) = (each().reduce(|a, b| a + b)?, each().fold(0.0, f64::max));
        let other = if (greatest - own).abs() < (sum - own).abs() {
            greatest
        } else {
            sum
        };
        let what = format!("{} by {} against {source}", role.name(), used[0].source);
        Some(agreement(what, own / phase.seconds, other / phase.seconds))
    };
    sources.into_iter().filter_map(check).collect()
}

fn agreement(what: String, own: f64, other: f64) -> Check {
    let difference = own / other - 1.0;
    Check {
        what,
        passed: Some(difference.abs() <= AGREEMENT),
        detail: format!(
            "{} W against {} W, {}",
            number(own),
            number(other),
            signed_percent(difference)
        ),
    }
}
