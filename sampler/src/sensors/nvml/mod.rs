//! NVIDIA's GPUs. A call into the driver can hang, so each is made on a thread that can be left behind.

mod card;
mod driver;
mod ownership;
mod reader;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use sampler_core::model::recording::{Channel, Owner};

use self::driver::{Selection, Usage};
use self::ownership::Evidence;
use self::reader::{CardReader, QUANTITIES};
use super::{DeviceLists, Finding, Reading, Roots, Sensor, Status};

/// NVML itself pays no attention to this (<https://github.com/mlco2/codecarbon/issues/567>).
pub(super) const VISIBLE_DEVICES: &str = "CUDA_VISIBLE_DEVICES";
/// Starting the driver takes seconds on a node that does not keep it loaded.
const START_PATIENCE: Duration = Duration::from_secs(4);
const READ_PATIENCE: Duration = Duration::from_secs(1);
/// A list of the GPUs' processes that takes longer than this is picked up at the next survey.
const USAGE_PATIENCE: Duration = Duration::from_millis(20);
/// A job that makes up more lists of GPUs than this has named every GPU many times over.
const MAX_LISTS: usize = 1000;

struct Gpus {
    sysfs: PathBuf,
    /// The lists that have been looked up; none stands for all GPUs.
    lists: BTreeSet<Option<String>>,
    /// Those that the driver has not yet come back with.
    awaited: Vec<Receiver<Selection>>,
    awaited_usage: Option<Receiver<Vec<Usage>>>,
    /// How many GPUs the driver shows, once it has been asked.
    on_node: Option<usize>,
    readers: Vec<CardReader>,
    evidence: Evidence,
    finding: Option<Finding>,
    warnings: Vec<String>,
}

pub(super) fn discover(roots: &Roots) -> Box<dyn Sensor> {
    Box::new(Gpus {
        sysfs: roots.sysfs.clone(),
        lists: BTreeSet::new(),
        awaited: Vec::new(),
        awaited_usage: None,
        on_node: None,
        readers: Vec::new(),
        evidence: Evidence::default(),
        finding: None,
        warnings: Vec::new(),
    })
}

/// Does `work` on a thread of its own. If no thread can be had, no answer ever comes.
fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
    let (sender, answer) = mpsc::channel();
    let thread = std::thread::Builder::new().name("nvml".into());
    let _ = thread.spawn(move || sender.send(work()).is_ok());
    answer
}

impl Sensor for Gpus {
    fn channels(&self) -> Vec<Channel> {
        self.readers.iter().flat_map(CardReader::channels).collect()
    }

    fn findings(&self) -> Vec<Finding> {
        self.finding.iter().cloned().collect()
    }

    fn read(&mut self, reading: &mut Reading<'_>) {
        for reader in &mut self.readers {
            reader.ask();
        }
        let deadline = Instant::now() + READ_PATIENCE;
        for (reader, values) in self
            .readers
            .iter_mut()
            .zip(reading.values.chunks_mut(QUANTITIES))
        {
            values.copy_from_slice(&reader.answer(deadline, &mut self.warnings));
        }
        reading.warnings.append(&mut self.warnings);
    }

    fn claim(&mut self, lists: &DeviceLists) {
        self.look_up(lists.get(VISIBLE_DEVICES));
    }

    fn survey(&mut self, pids: &[u32]) {
        for awaited in std::mem::take(&mut self.awaited) {
            match awaited.try_recv() {
                Ok(selection) => self.adopt(selection),
                Err(_) => self.awaited.push(awaited),
            }
        }
        let own = self
            .readers
            .iter()
            .filter(|reader| reader.owner == Owner::Job);
        if self.on_node == Some(own.count()) {
            return;
        }
        let mut unrestricted = Vec::new();
        for &pid in pids {
            let Some(lists) = DeviceLists::of_process(pid) else {
                continue;
            };
            match lists.get(VISIBLE_DEVICES) {
                Some(list) => {
                    self.evidence.has_restricted_process = true;
                    self.look_up(Some(list));
                }
                None => unrestricted.push(pid),
            }
        }
        for usage in self.usage() {
            if usage.pids.iter().any(|pid| pids.contains(pid)) {
                self.evidence.driver_shows_job = true;
                self.look_up(Some(&usage.uuid));
            }
        }
        let has_own_gpu = self.readers.iter().any(|reader| reader.owner == Owner::Job);
        let rest = self.evidence.owner_of_the_rest(&unrestricted, has_own_gpu);
        for reader in &mut self.readers {
            reader.owner = reader.owner.max(rest);
        }
    }
}

impl Gpus {
    /// Starts to read the GPUs in a list, or without one all of them.
    fn look_up(&mut self, list: Option<&str>) {
        let list = list.map(str::to_owned);
        if self.lists.contains(&list) || self.lists.len() >= MAX_LISTS {
            return;
        }
        self.lists.insert(list.clone());
        let sysfs = self.sysfs.clone();
        let selection = in_background(move || driver::select(list.as_deref(), &sysfs));
        let patience = if self.awaited.is_empty() {
            START_PATIENCE
        } else {
            Duration::ZERO
        };
        if let Ok(selection) = selection.recv_timeout(patience) {
            return self.adopt(selection);
        }
        if self.awaited.is_empty() {
            let problem = "NVML did not answer when it was started";
            self.warnings.push(format!(
                "{problem}; the job goes on, and GPUs are not measured until it does"
            ));
            self.finding = Some(driver::finding(Status::Broken, problem));
        }
        self.awaited.push(selection);
    }

    fn adopt(&mut self, selection: Selection) {
        self.warnings.extend(selection.warnings);
        self.on_node = selection.on_node.or(self.on_node);
        if self.readers.is_empty() {
            self.finding = Some(selection.finding);
        }
        for card in selection.cards {
            match self
                .readers
                .iter_mut()
                .find(|reader| reader.uuid() == card.uuid)
            {
                Some(reader) => reader.claim_again(&card, selection.owner),
                None => self.readers.push(CardReader::start(card, selection.owner)),
            }
        }
    }

    /// The processes on each of the node's GPUs, if the driver has said by now.
    fn usage(&mut self) -> Vec<Usage> {
        if self.on_node.is_none() {
            return Vec::new();
        }
        let answer = match self.awaited_usage.take() {
            Some(earlier) => earlier,
            None => in_background(driver::usage),
        };
        match answer.recv_timeout(USAGE_PATIENCE) {
            Ok(usage) => return usage,
            Err(RecvTimeoutError::Timeout) => self.awaited_usage = Some(answer),
            Err(RecvTimeoutError::Disconnected) => {}
        }
        Vec::new()
    }
}
