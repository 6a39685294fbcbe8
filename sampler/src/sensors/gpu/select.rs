//! Which GPUs are the job's. NVML itself pays no attention to `CUDA_VISIBLE_DEVICES`.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use nvml_wrapper::error::NvmlError;
use nvml_wrapper::{Device, Nvml};
use sampler_core::model::recording::{Caveat, Part};

use crate::sensors::{Finding, Status};

pub(super) struct Card {
    /// An error for a card that has its number but cannot be reached.
    pub device: Result<Device<'static>, NvmlError>,
    pub uuid: String,
    pub label: String,
    pub caveat: Option<Caveat>,
}

pub(super) struct Selection {
    pub cards: Vec<Card>,
    pub finding: Finding,
    pub warnings: Vec<String>,
}

pub(super) fn finding(status: Status, detail: impl Into<String>) -> Finding {
    Finding::of(Part::Gpu, "NVML", status, detail)
}

/// The cards that `visible` names. Any call here may take seconds, or never return.
pub(super) fn select(visible: Option<&str>) -> Selection {
    // It is never shut down, since a thread may be stuck inside it.
    static NVML: OnceLock<Result<Nvml, NvmlError>> = OnceLock::new();
    let nothing = |finding| Selection {
        cards: Vec::new(),
        finding,
        warnings: Vec::new(),
    };
    if visible.is_some_and(|list| list.trim().is_empty()) {
        return nothing(finding(
            Status::Absent,
            "no GPU belongs to the job, since CUDA_VISIBLE_DEVICES is empty",
        ));
    }
    let nvml = match NVML.get_or_init(Nvml::init) {
        Ok(nvml) => nvml,
        Err(error) => return nothing(explain(error)),
    };
    // CUDA does not number the cards that a cgroup forbids, either. A card that has only failed keeps its number.
    let all = (0..nvml.device_count().unwrap_or(0).min(256))
        .map(|index| (index, nvml.device_by_index(index)))
        .filter(|(_, device)| !matches!(device, Err(NvmlError::NoPermission)));
    let all: Vec<_> = all.map(|(index, device)| describe(index, device)).collect();
    let mut warnings = Vec::new();
    let wanted = match visible {
        Some(list) => resolve(nvml, list, &all, &mut warnings),
        None => vec![Some(Some(Caveat::Assumed)); all.len()],
    };
    let cards: Vec<_> = all
        .into_iter()
        .zip(wanted)
        .filter_map(|(card, caveat)| {
            Some(Card {
                caveat: caveat?,
                ..card
            })
        })
        .collect();
    let fault = |card: &Card| {
        Some(format!(
            "{} cannot be reached ({})",
            card.label,
            card.device.as_ref().err()?
        ))
    };
    let faults: Vec<_> = cards.iter().filter_map(fault).collect();
    warnings.extend(
        faults
            .iter()
            .map(|fault| format!("{fault}, so its energy is left out")),
    );
    let finding = match (visible, cards.is_empty()) {
        _ if !faults.is_empty() => finding(Status::Broken, faults.join(", ")),
        (None, true) => finding(Status::Absent, "NVML finds no GPU"),
        (Some(list), true) => finding(
            Status::Absent,
            format!("no GPU belongs to the job, since CUDA_VISIBLE_DEVICES is `{list}`"),
        ),
        (_, false) => {
            let labels: Vec<_> = cards.iter().map(|card| card.label.as_str()).collect();
            let remark = if visible.is_none() {
                "; all would count, since CUDA_VISIBLE_DEVICES is not set"
            } else {
                ""
            };
            finding(Status::Ready, labels.join(", ") + remark)
        }
    };
    Selection {
        cards,
        finding,
        warnings,
    }
}

fn describe(index: u32, device: Result<Device<'static>, NvmlError>) -> Card {
    let reached = device.as_ref().ok();
    let uuid = reached
        .and_then(|device| device.uuid().ok())
        .unwrap_or_else(|| format!("GPU {index}"));
    let name = reached.and_then(|device| device.name().ok());
    let label = name.map_or(format!("GPU {index}"), |name| {
        format!("GPU {index} ({name})")
    });
    Card {
        device,
        uuid,
        label,
        caveat: None,
    }
}

/// For each card, whether the list names it, and with what caveat. As in CUDA, it ends at the first invalid entry.
fn resolve(
    nvml: &Nvml,
    list: &str,
    all: &[Card],
    warnings: &mut Vec<String>,
) -> Vec<Option<Option<Caveat>>> {
    let by_prefix = |prefix: &str| {
        let mut matches = (0..all.len()).filter(|&index| all[index].uuid.starts_with(prefix));
        matches.next().filter(|_| matches.next().is_none())
    };
    let mut wanted = vec![None; all.len()];
    for entry in list.split(',').map(str::trim) {
        let (index, caveat) = match entry.strip_prefix("MIG-") {
            // Drivers before 470 name a slice `MIG-<the card's UUID>/<instance>/<instance>`.
            Some(old) if old.starts_with("GPU-") => (
                old.split('/').next().and_then(by_prefix),
                Some(Caveat::Sliced),
            ),
            Some(_) => {
                let parent = nvml
                    .device_by_uuid(entry)
                    .and_then(|slice| slice.mig_parent_device()?.uuid());
                (
                    parent.ok().and_then(|uuid| by_prefix(&uuid)),
                    Some(Caveat::Sliced),
                )
            }
            None if entry.starts_with("GPU-") => (by_prefix(entry), None),
            None => (
                entry
                    .parse()
                    .ok()
                    .filter(|&index: &usize| index < all.len()),
                None,
            ),
        };
        let Some(index) = index else {
            // These are the usual ways of saying "none".
            if !["", "-1", "NoDevFiles"].contains(&entry) {
                warnings.push(format!(
                    "`{entry}` in CUDA_VISIBLE_DEVICES names no GPU; it and those after it are not counted"
                ));
            }
            break;
        };
        let is_sliced = || {
            (all[index].device.as_ref().ok()?.mig_mode().ok()?.current == 1)
                .then_some(Caveat::Sliced)
        };
        wanted[index] = Some(caveat.or_else(is_sliced));
    }
    let models: BTreeSet<_> = all
        .iter()
        .filter_map(|card| Some(card.label.split_once('(')?.1))
        .collect();
    let is_in_bus_order =
        std::env::var_os("CUDA_DEVICE_ORDER").is_some_and(|order| order == "PCI_BUS_ID");
    let by_number =
        list.trim_start().starts_with(|c: char| c.is_ascii_digit()) && wanted.contains(&None);
    if by_number && !is_in_bus_order && models.len() > 1 {
        warnings
            .push("CUDA may number these unlike GPUs differently from NVML; set CUDA_DEVICE_ORDER=PCI_BUS_ID".into());
    }
    wanted
}

fn explain(error: &NvmlError) -> Finding {
    match error {
        NvmlError::LibloadingError(_) => finding(
            Status::Absent,
            "there is no NVIDIA driver (libnvidia-ml.so.1 was not found)",
        ),
        NvmlError::DriverNotLoaded => finding(Status::Absent, "the NVIDIA driver is not loaded")
            .fixed_by(
                "if this node has a GPU, see `sampler doctor`",
                "modprobe nvidia",
            ),
        NvmlError::NoPermission => finding(
            Status::Denied,
            "permission to use the NVIDIA driver is denied",
        )
        .fixed_by(
            "ask the scheduler for a GPU, or see `sampler doctor`",
            "chmod a+rw /dev/nvidiactl /dev/nvidia[0-9]*",
        ),
        NvmlError::LibRmVersionMismatch => finding(
            Status::Broken,
            "NVML and the loaded driver are of different versions",
        )
        .fixed_by(
            "the node needs a reboot",
            "# The driver was updated while it was in use.\nreboot",
        ),
        error => finding(Status::Broken, format!("NVML cannot start: {error}")),
    }
}
