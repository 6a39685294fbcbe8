//! Asks the driver which GPUs there are and who uses them. Any call here may take seconds, or never return.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::OnceLock;

use nvml_wrapper::Nvml;
use nvml_wrapper::error::NvmlError;
use sampler_core::model::recording::{Owner, Part};

use super::card::Card;
use crate::sensors::{Finding, Status};

/// More than any node has.
const MAX_GPUS: u32 = 256;
/// The usual ways of giving a job no GPU.
const NO_GPU: [&str; 3] = ["", "-1", "NoDevFiles"];

/// The GPUs of one list.
pub(super) struct Selection {
    pub cards: Vec<Card>,
    pub owner: Owner,
    /// How many GPUs this process may use; none if the driver was not asked.
    pub on_node: Option<usize>,
    pub finding: Finding,
    pub warnings: Vec<String>,
}

/// The processes that have a context on one GPU.
pub(super) struct Usage {
    pub uuid: String,
    pub pids: Vec<u32>,
}

pub(super) fn finding(status: Status, detail: impl Into<String>) -> Finding {
    Finding::of(Part::Gpu, "NVML", status, detail)
}

fn nvml() -> Result<&'static Nvml, &'static NvmlError> {
    // It is never shut down, since a thread may be stuck inside it.
    static NVML: OnceLock<Result<Nvml, NvmlError>> = OnceLock::new();
    NVML.get_or_init(Nvml::init).as_ref()
}

fn count(nvml: &Nvml) -> u32 {
    nvml.device_count().unwrap_or(0).min(MAX_GPUS)
}

/// The processes of every GPU whose list can be had.
pub(super) fn usage() -> Vec<Usage> {
    let Ok(nvml) = nvml() else { return Vec::new() };
    let of_gpu = |index| {
        let device = nvml.device_by_index(index).ok()?;
        let processes = device.running_compute_processes().ok()?;
        Some(Usage {
            uuid: device.uuid().ok()?,
            pids: processes.iter().map(|process| process.pid).collect(),
        })
    };
    (0..count(nvml)).filter_map(of_gpu).collect()
}

/// The cards that a value of `CUDA_VISIBLE_DEVICES` names, or without one all of them.
pub(super) fn select(list: Option<&str>, sysfs: &Path) -> Selection {
    let empty = "no GPU belongs to the job, since CUDA_VISIBLE_DEVICES is empty";
    let mut selection = Selection {
        cards: Vec::new(),
        owner: if list.is_some() {
            Owner::Job
        } else {
            Owner::Assumed
        },
        on_node: None,
        finding: finding(Status::Absent, empty),
        warnings: Vec::new(),
    };
    if list == Some("") {
        return selection;
    }
    let nvml = match nvml() {
        Ok(nvml) => nvml,
        Err(error) => {
            selection.on_node = Some(0);
            selection.finding = explain(error);
            return selection;
        }
    };
    let count = count(nvml);
    let mut cards = Vec::new();
    for index in 0..count {
        match nvml.device_by_index(index) {
            // CUDA does not number the cards that a cgroup forbids, either. A card that has only failed keeps its number.
            Err(NvmlError::NoPermission) => {}
            device => cards.push(Card::new(index, count, device, sysfs)),
        }
    }
    selection.on_node = Some(cards.len());
    if are_numbered_as_in_cuda(&cards) {
        for (number, card) in (0..).zip(&mut cards) {
            card.cuda_number = Some(number);
        }
    }
    selection.cards = match list {
        Some(list) => listed(nvml, list, cards, &mut selection.warnings),
        None => cards,
    };

    let mut faults = Vec::new();
    for card in &selection.cards {
        if let Some(error) = &card.fault {
            let fault = format!("{} cannot be reached ({error})", card.label());
            selection
                .warnings
                .push(format!("{fault}, so its energy is left out"));
            faults.push(fault);
        }
    }
    let labels: Vec<_> = selection.cards.iter().map(Card::label).collect();
    selection.finding = match (list, labels.join(", ")) {
        _ if !faults.is_empty() => finding(Status::Broken, faults.join(", ")),
        (None, labels) if labels.is_empty() => finding(Status::Absent, "NVML finds no GPU"),
        (Some(list), labels) if labels.is_empty() => finding(
            Status::Absent,
            format!("no GPU belongs to the job, since CUDA_VISIBLE_DEVICES is `{list}`"),
        ),
        (Some(_), labels) => finding(Status::Ready, labels),
        (None, labels) => finding(
            Status::Ready,
            format!(
                "{labels}; CUDA_VISIBLE_DEVICES is not set, so those that the job is seen to use would count, or else all"
            ),
        ),
    };
    selection
}

/// NVML numbers cards by their place on the bus. CUDA puts the fastest first, unless it is told not to.
fn are_numbered_as_in_cuda(all: &[Card]) -> bool {
    let models: BTreeSet<_> = all.iter().filter_map(|card| card.model.as_ref()).collect();
    let order = std::env::var_os("CUDA_DEVICE_ORDER");
    models.len() <= 1 || order.is_some_and(|order| order == "PCI_BUS_ID")
}

/// The cards that a list names. As in CUDA, it ends at the first invalid entry
/// (<https://docs.nvidia.com/cuda/cuda-programming-guide/05-appendices/environment-variables.html>).
fn listed(nvml: &Nvml, list: &str, mut all: Vec<Card>, warnings: &mut Vec<String>) -> Vec<Card> {
    let mut wanted = BTreeSet::new();
    for entry in list.split(',').map(str::trim) {
        let Some(index) = find(nvml, entry, &all) else {
            if !NO_GPU.contains(&entry) {
                warnings.push(format!(
                    "`{entry}` in CUDA_VISIBLE_DEVICES names no GPU; it and those after it are not counted"
                ));
            }
            break;
        };
        all[index].is_sliced |= entry.starts_with("MIG-");
        wanted.insert(all[index].uuid.clone());
    }
    let is_by_number = list.starts_with(|c: char| c.is_ascii_digit());
    if is_by_number && wanted.len() < all.len() && !are_numbered_as_in_cuda(&all) {
        warnings.push("CUDA may number these unlike GPUs differently from NVML; set CUDA_DEVICE_ORDER=PCI_BUS_ID".into());
    }
    all.retain(|card| wanted.contains(&card.uuid));
    all
}

/// The card that one entry of a list names: a number, the start of a UUID, or the id of a MIG slice.
fn find(nvml: &Nvml, entry: &str, all: &[Card]) -> Option<usize> {
    let uuid = match entry.strip_prefix("MIG-") {
        // Drivers before 470 name a slice `MIG-<the card's UUID>/<instance>/<instance>`.
        Some(old) if old.starts_with("GPU-") => old.split('/').next()?.to_owned(),
        Some(_) => nvml
            .device_by_uuid(entry)
            .ok()?
            .mig_parent_device()
            .ok()?
            .uuid()
            .ok()?,
        None if entry.starts_with("GPU-") => entry.to_owned(),
        None => return entry.parse().ok().filter(|&index| index < all.len()),
    };
    let matches: Vec<usize> = (0..all.len())
        .filter(|&index| all[index].uuid.starts_with(&uuid))
        .collect();
    (matches.len() == 1).then(|| matches[0])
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
