//! Reads one GPU on a thread of its own.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Instant;

use nvml_wrapper::Device;
use sampler_core::model::recording::{Caveat, Channel, Owner, Quantity};

use super::card::Card;

const SOURCE: &str = "nvml";
/// What is read beside the energy counter.
const OTHER_QUANTITIES: [Quantity; 3] =
    [Quantity::Power, Quantity::GpuUtil, Quantity::GpuFreeMemory];
/// How many channels a GPU has.
pub(super) const QUANTITIES: usize = 1 + OTHER_QUANTITIES.len();

type Values = [Option<u64>; QUANTITIES];

pub(super) struct CardReader {
    pub owner: Owner,
    card: Card,
    questions: SyncSender<()>,
    answers: Receiver<Values>,
    /// It has not answered an earlier question, and is not asked again until it has.
    is_late: bool,
    has_warned: bool,
}

impl CardReader {
    pub(super) fn start(mut card: Card, owner: Owner) -> Self {
        let (questions, asked) = mpsc::sync_channel(1);
        let (answer, answers) = mpsc::sync_channel(1);
        let device = card.device.take();
        let work = move || {
            for () in asked {
                let values = device.as_ref().map(read).unwrap_or_default();
                if answer.send(values).is_err() {
                    break;
                }
            }
        };
        // Without its thread it never answers, which is reported as any other silence is.
        let _ = std::thread::Builder::new().name("nvml".into()).spawn(work);
        Self {
            owner,
            card,
            questions,
            answers,
            is_late: false,
            has_warned: false,
        }
    }

    pub(super) fn uuid(&self) -> &str {
        &self.card.uuid
    }

    /// Another list names the same card.
    pub(super) fn claim_again(&mut self, card: &Card, owner: Owner) {
        self.owner = self.owner.max(owner);
        self.card.is_sliced |= card.is_sliced;
    }

    pub(super) fn channels(&self) -> Vec<Channel> {
        let counter = self.card.counter(self.owner);
        let includes_cpu = counter
            .module
            .as_ref()
            .is_some_and(|module| !module.also_covers.is_empty());
        let mut energy = Channel::counter(SOURCE, self.uuid(), counter);
        energy.label = Some(self.card.label());
        energy.model.clone_from(&self.card.model);
        energy.number = self.card.cuda_number;
        if self.card.is_sliced {
            energy.caveats.push(Caveat::Sliced);
        }
        if self.owner != Owner::Job {
            energy.caveats.push(Caveat::Assumed);
        }
        if includes_cpu {
            energy.caveats.push(Caveat::IncludesCpu);
        }
        let mut channels = vec![energy];
        channels.extend(
            OTHER_QUANTITIES.map(|quantity| Channel::new(quantity, SOURCE, Some(self.uuid()))),
        );
        channels
    }

    /// Starts a reading.
    pub(super) fn ask(&mut self) {
        // Nobody knows when a late answer was true, so it is dropped.
        if self.is_late && self.answers.try_recv().is_err() {
            return;
        }
        self.is_late = self.questions.try_send(()).is_err();
    }

    /// The reading that [`ask`](Self::ask) started, if it comes by `deadline`.
    pub(super) fn answer(&mut self, deadline: Instant, warnings: &mut Vec<String>) -> Values {
        let patience = deadline.saturating_duration_since(Instant::now());
        if !self.is_late
            && let Ok(values) = self.answers.recv_timeout(patience)
        {
            return values;
        }
        self.is_late = true;
        if !self.has_warned {
            self.has_warned = true;
            let name = self.card.label();
            warnings.push(format!(
                "a call to NVML about {name} hangs; it is not measured until the call returns"
            ));
        }
        Values::default()
    }
}

/// An error belongs to one call: a counter that is not ready now may well be at the next.
fn read(device: &Device<'_>) -> Values {
    [
        device.total_energy_consumption().ok(),
        device.power_usage().ok().map(u64::from),
        device
            .utilization_rates()
            .ok()
            .map(|rates| rates.gpu.into()),
        free_memory(device),
    ]
}

/// `nvml-wrapper` calls only the second version of this function, which older drivers lack.
fn free_memory(device: &Device<'_>) -> Option<u64> {
    if let Ok(memory) = device.memory_info() {
        return Some(memory.free);
    }
    let first_version = device.nvml().lib().nvmlDeviceGetMemoryInfo.as_ref().ok()?;
    // SAFETY: the handle is that of a living device, and the call only fills in the three numbers that it is given.
    let (status, memory) = unsafe {
        let mut memory = std::mem::zeroed();
        (first_version(device.handle(), &raw mut memory), memory)
    };
    (status == 0).then_some(memory.free)
}
