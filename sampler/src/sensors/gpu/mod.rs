//! NVIDIA's GPUs. A call into the driver can hang, so each is made on a thread that can be left behind.

mod select;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use sampler_core::model::recording::{Caveat, Channel, Entry, Quantity, Source};

use self::select::{Card, Selection};
use super::{Finding, Roots, Status, file, names_in};

/// Starting the driver takes seconds on a node that does not keep it loaded.
const START_PATIENCE: Duration = Duration::from_secs(4);
const READ_PATIENCE: Duration = Duration::from_secs(1);
const QUANTITIES: [Quantity; 4] = [
    Quantity::Energy,
    Quantity::Power,
    Quantity::GpuUtil,
    Quantity::GpuFreeMemory,
];

type Reading = [Option<u64>; QUANTITIES.len()];

/// The value of `CUDA_VISIBLE_DEVICES`. Unset means all GPUs, and empty means none.
pub(crate) fn visible_gpus() -> Option<String> {
    std::env::var_os("CUDA_VISIBLE_DEVICES").map(|list| list.to_string_lossy().into_owned())
}

struct Gpu {
    channels: [Channel; QUANTITIES.len()],
    questions: SyncSender<()>,
    answers: Receiver<Reading>,
    /// It has not answered an earlier question, and is not asked again until it has.
    is_late: bool,
    was_late: bool,
}

pub(super) struct Gpus {
    hwmon: PathBuf,
    claims: BTreeSet<Option<String>>,
    /// Selections that the driver has not yet come back with.
    awaited: Vec<Receiver<Selection>>,
    gpus: Vec<Gpu>,
    finding: Option<Finding>,
    warnings: Vec<String>,
    has_changed: bool,
}

impl Gpus {
    pub(super) fn new(roots: &Roots) -> Self {
        let (claims, awaited, gpus, warnings) = Default::default();
        Self {
            hwmon: roots.sysfs.join("class/hwmon"),
            claims,
            awaited,
            gpus,
            finding: None,
            warnings,
            has_changed: false,
        }
    }

    pub(super) fn claim(&mut self, visible: Option<&str>) -> bool {
        let visible = visible.map(str::to_owned);
        if !self.claims.insert(visible.clone()) {
            return false;
        }
        let (sender, selection) = mpsc::channel();
        // If no thread can be had, the sender is dropped, and that is seen below.
        let _ = thread::Builder::new()
            .name("nvml".into())
            .spawn(move || drop(sender.send(select::select(visible.as_deref()))));
        match selection.recv_timeout(if self.awaited.is_empty() {
            START_PATIENCE
        } else {
            Duration::ZERO
        }) {
            Ok(selection) => self.adopt(selection),
            Err(_) => {
                let problem = "NVML did not answer when it was started";
                self.warnings.push(format!(
                    "{problem}; the job goes on, and GPUs are not measured until it does"
                ));
                self.finding = Some(select::finding(Status::Broken, problem));
                self.awaited.push(selection);
                self.has_changed = true;
            }
        }
        self.has_changed
    }

    fn adopt(&mut self, selection: Selection) {
        self.warnings.extend(selection.warnings);
        if self.gpus.is_empty() {
            self.has_changed |=
                self.finding.replace(selection.finding.clone()) != Some(selection.finding);
        }
        for card in selection.cards {
            match self
                .gpus
                .iter_mut()
                .find(|gpu| gpu.channels[0].device.as_ref() == Some(&card.uuid))
            {
                Some(Gpu {
                    channels: [energy, ..],
                    ..
                }) if card.caveat.is_none() && energy.caveats.contains(&Caveat::Assumed) => {
                    energy.caveats.retain(|&caveat| caveat != Caveat::Assumed);
                }
                Some(_) => continue,
                None => self.gpus.push(Gpu::start(card, self.is_grace())),
            }
            self.has_changed = true;
        }
    }

    /// Whether the node has the power meters of a Grace Hopper module.
    fn is_grace(&self) -> bool {
        let label =
            |chip: &String| file::line(self.hwmon.join(chip).join("device/power1_oem_info"));
        names_in(&self.hwmon)
            .iter()
            .filter_map(label)
            .any(|label| label.starts_with("Module Power"))
    }

    pub(super) fn finding(&self) -> Option<&Finding> {
        self.finding.as_ref()
    }

    pub(super) fn channels(&self) -> impl Iterator<Item = &Channel> {
        self.gpus.iter().flat_map(|gpu| &gpu.channels)
    }

    /// Starts a reading of every GPU, and says whether the channels have changed since the last.
    pub(super) fn ask(&mut self) -> bool {
        for awaited in std::mem::take(&mut self.awaited) {
            match awaited.try_recv() {
                Ok(selection) => self.adopt(selection),
                Err(_) => self.awaited.push(awaited),
            }
        }
        for gpu in &mut self.gpus {
            // Nobody knows when a late answer was true, so it is dropped.
            gpu.is_late = gpu.is_late && gpu.answers.try_recv().is_err()
                || gpu.questions.try_send(()).is_err();
        }
        std::mem::take(&mut self.has_changed)
    }

    /// Appends the readings that [`ask`](Self::ask) started.
    pub(super) fn collect(&mut self, values: &mut Vec<Option<u64>>, entries: &mut Vec<Entry>) {
        let deadline = Instant::now() + READ_PATIENCE;
        for gpu in &mut self.gpus {
            let patience = deadline.saturating_duration_since(Instant::now());
            let answer = if gpu.is_late {
                Err(RecvTimeoutError::Timeout)
            } else {
                gpu.answers.recv_timeout(patience)
            };
            gpu.is_late = answer.is_err();
            values.extend(answer.unwrap_or_default());
            if gpu.is_late && !std::mem::replace(&mut gpu.was_late, true) {
                let name = gpu.channels[0].label.as_deref().unwrap_or_default();
                self.warnings.push(format!(
                    "a call to NVML about {name} hangs; it is not measured until the call returns"
                ));
            }
        }
        entries.extend(self.warnings.drain(..).map(Entry::Warning));
    }
}

impl Gpu {
    fn start(card: Card, is_grace: bool) -> Self {
        let mut channels =
            QUANTITIES.map(|quantity| Channel::new(quantity, Source::Nvml, Some(&card.uuid)));
        channels[0].caveats.extend(card.caveat);
        channels[0]
            .caveats
            .extend((is_grace || card.label.contains("GH200")).then_some(Caveat::IncludesCpu));
        channels[0].label = Some(card.label);
        let (questions, asked) = mpsc::sync_channel(1);
        let (answer, answers) = mpsc::sync_channel(1);
        let device = card.device.ok();
        // An error belongs to one call: a counter that is not ready now may well be at the next.
        let read = move |()| {
            let Some(device) = &device else {
                return answer.send(Reading::default());
            };
            let energy = device.total_energy_consumption().ok();
            let (power, rates) = (device.power_usage().ok(), device.utilization_rates().ok());
            let free = device.memory_info().ok().map(|memory| memory.free);
            answer.send([
                energy,
                power.map(u64::from),
                rates.map(|rates| rates.gpu.into()),
                free,
            ])
        };
        // Without its thread it never answers, which is reported as any other silence is.
        let _ = thread::Builder::new()
            .name("nvml".into())
            .spawn(move || asked.iter().try_for_each(read));
        Self {
            channels,
            questions,
            answers,
            is_late: false,
            was_late: false,
        }
    }
}
