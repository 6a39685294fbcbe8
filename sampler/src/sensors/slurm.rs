//! Slurm's own energy accounting, through `sstat`. It gives the whole of every node of a step, so far.
//!
//! Each question goes to all of those nodes, so only the first one asks, and seldom. A thread waits for the answers.
//!
//! Slurm keeps a node's joules with one of its tasks, and loses them when that exits. So an answer counts only if all
//! tasks are there. The first node keeps a file beside the recordings until its last answer, and ranks stay that long.

use std::io::Read;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::time::{Duration, Instant};

use sampler_core::model::recording::{Channel, EnergyCounter, Owner, Role, Silicon};

use super::{Finding, Reading, Roots, Sensor, Status};

const INTERVAL: Duration = Duration::from_secs(300);
/// After an answer that lacks tasks, as when some are still starting. Each further wait is four times as long.
const FIRST_RETRY: Duration = Duration::from_millis(100);
/// How long `record` waits for an answer once its job has ended.
const LAST_PATIENCE: Duration = Duration::from_secs(3);
/// The plugins that measure a node's processors or more, and the microseconds between their updates by default.
const PLUGINS: [(&str, u64); 5] = [
    ("pm_counters", 100_000),
    ("rapl", 1000),
    ("ibmaem", 1_000_000),
    ("ipmi", 30_000_000),
    ("xcc", 30_000_000),
];
const MAX_ANSWER_BYTES: u64 = 1 << 20;

/// The step that this process is in.
#[derive(Clone)]
struct Step {
    id: String,
    nodes: u16,
    tasks: u32,
    is_first_node: bool,
}

impl Step {
    /// The file that asks the ranks to stay.
    fn flag(&self, folder: &Path) -> Option<PathBuf> {
        (self.tasks > 1).then(|| folder.join(format!(".sampler-sstat-{}", self.id)))
    }
}

/// Keeps a rank whose job has ended for as long as its step's energy is still to be asked for.
pub(crate) fn stay_until_asked(folder: &Path) {
    let Some(flag) = own_step().and_then(|step| step.flag(folder)) else {
        return;
    };
    let began = Instant::now();
    while flag.exists() && began.elapsed() < LAST_PATIENCE {
        std::thread::sleep(FIRST_RETRY);
    }
}

enum Answer {
    /// Slurm's plugin and its update period, or why it gives no energy.
    Plugin(Result<(&'static str, u64), String>),
    Joules {
        joules: Option<u64>,
        is_last: bool,
    },
}

#[derive(Default)]
struct Accounting {
    step: Option<Step>,
    flag: Option<PathBuf>,
    /// Dropping the sender asks for a last answer.
    asking: Option<(Option<Sender<()>>, Receiver<Answer>)>,
    plugin: Option<Result<(&'static str, u64), String>>,
    /// An answer that no row has yet.
    joules: Option<u64>,
}

pub(super) fn discover(_roots: &Roots) -> Box<dyn Sensor> {
    Box::new(Accounting {
        step: own_step(),
        ..Accounting::default()
    })
}

/// None outside Slurm.
fn own_step() -> Option<Step> {
    let number = |name| std::env::var(name).ok()?.parse::<u32>().ok();
    let job = number("SLURM_JOB_ID")?;
    // A batch script, and the shell of `salloc`, have none or one of the highest numbers.
    match number("SLURM_STEP_ID").filter(|&step| step < u32::MAX - 16) {
        Some(step) => Some(Step {
            id: format!("{job}.{step}"),
            nodes: number("SLURM_STEP_NUM_NODES")?.try_into().ok()?,
            tasks: number("SLURM_STEP_NUM_TASKS")?,
            is_first_node: number("SLURM_NODEID")? == 0,
        }),
        None => Some(Step {
            id: format!("{job}.batch"),
            nodes: 1,
            tasks: 1,
            is_first_node: true,
        }),
    }
}

impl Sensor for Accounting {
    fn channels(&self) -> Vec<Channel> {
        let (Some(step), Some(Ok((plugin, update_us)))) = (&self.step, &self.plugin) else {
            return Vec::new();
        };
        let counter = EnergyCounter {
            units_per_joule: 1.0,
            update_us: *update_us,
            max_watts: 20_000.0 * f64::from(step.nodes.max(1)),
            covers: Silicon::new(Role::Step, &["nodes", &step.nodes.to_string()]),
            module: None,
            priority: 60,
            owner: Owner::Node,
        };
        let mut channel = Channel::counter("slurm", &step.id, counter);
        channel.label = Some(format!("step {} ({plugin})", step.id));
        vec![channel]
    }

    fn findings(&self) -> Vec<Finding> {
        let (status, detail) = match &self.plugin {
            Some(Ok((plugin, _))) => (
                Status::Ready,
                format!("by {plugin}; it is the job's own only on exclusive nodes"),
            ),
            Some(Err(cause)) => (Status::Absent, cause.clone()),
            None if self.step.as_ref().is_some_and(|step| step.is_first_node) => {
                (Status::Broken, "scontrol does not answer".into())
            }
            None => (
                Status::Absent,
                "this is not the first node of a Slurm job".into(),
            ),
        };
        vec![Finding::of_role(Role::Step, "Slurm", status, detail)]
    }

    fn read(&mut self, reading: &mut Reading<'_>) {
        // What its channels are may change only in a survey.
        if let [value] = reading.values {
            self.take_answers(None);
            *value = self.joules.take();
        }
    }

    fn survey(&mut self, _pids: &[u32]) {
        self.take_answers(None);
    }

    fn begin_job(&mut self, folder: Option<&Path>) {
        let Some(step) = self.step.clone().filter(|step| step.is_first_node) else {
            return;
        };
        self.flag = folder.and_then(|folder| step.flag(folder));
        let flag = self.flag.clone();
        let (keep_asking, ended) = mpsc::channel();
        let (answer, answers) = mpsc::channel();
        let thread = std::thread::Builder::new().name("sstat".into());
        let _ = thread.spawn(move || ask(&step, flag.as_deref(), &ended, &answer));
        self.asking = Some((Some(keep_asking), answers));
    }

    fn end_job(&mut self) -> Vec<Option<u64>> {
        let Some((keep_asking, _)) = &mut self.asking else {
            return Vec::new();
        };
        *keep_asking = None;
        self.take_answers(Some(LAST_PATIENCE));
        self.asking = None;
        if let Some(flag) = &self.flag {
            let _ = std::fs::remove_file(flag);
        }
        vec![self.joules.take()]
    }
}

impl Accounting {
    /// Takes those that have come, or with `patience`, waits for the last.
    fn take_answers(&mut self, patience: Option<Duration>) {
        let Some((_, answers)) = &self.asking else {
            return;
        };
        while let Ok(answer) = answers.recv_timeout(patience.unwrap_or_default()) {
            match answer {
                Answer::Plugin(plugin) => self.plugin = Some(plugin),
                Answer::Joules { joules, is_last } => {
                    self.joules = joules;
                    if is_last {
                        return;
                    }
                }
            }
        }
    }
}

fn ask(
    step: &Step,
    flag: Option<&Path>,
    ended: &Receiver<()>,
    answers: &Sender<Answer>,
) -> Option<()> {
    let plugin = plugin();
    let has_energy = plugin.is_ok();
    answers
        .send(Answer::Plugin(plugin))
        .ok()
        .filter(|()| has_energy)?;
    if let Some(flag) = flag {
        let _ = std::fs::write(flag, "");
    }
    let mut retry = FIRST_RETRY;
    let mut is_last = ended.try_recv() == Err(TryRecvError::Disconnected);
    loop {
        let joules = joules_so_far(step);
        answers
            .send(Answer::Joules { joules, is_last })
            .ok()
            .filter(|()| !is_last)?;
        let wait = if joules.is_some() { INTERVAL } else { retry };
        retry = INTERVAL.min(wait * 4);
        is_last = ended.recv_timeout(wait) != Err(RecvTimeoutError::Timeout);
    }
}

/// None unless every task is there.
fn joules_so_far(step: &Step) -> Option<u64> {
    let words = ["-nP", "-j", &step.id, "-o", "ConsumedEnergyRaw,NTasks"];
    let answer = output_of("sstat", &words)?;
    let (joules, tasks) = answer.trim().split_once('|')?;
    let is_whole = tasks.parse() == Ok(step.tasks);
    // Slurm's value for unknown is nearly 2⁶⁴.
    joules
        .parse::<i64>()
        .ok()
        .filter(|_| is_whole)?
        .try_into()
        .ok()
}

fn plugin() -> Result<(&'static str, u64), String> {
    let settings = output_of("scontrol", &["show", "config"]).ok_or("scontrol cannot be run")?;
    let setting = |name: &str| {
        let value = settings
            .lines()
            .find_map(|line| line.strip_prefix(name)?.split_once('='));
        value.map_or("", |(_, value)| value.trim())
    };
    if !["linux", "cgroup"]
        .iter()
        .any(|kind| setting("JobAcctGatherType").ends_with(kind))
    {
        return Err("this cluster keeps no account of running jobs (JobAcctGatherType)".into());
    }
    let known = PLUGINS
        .into_iter()
        .find(|(name, _)| setting("AcctGatherEnergyType").contains(name));
    known.ok_or_else(|| {
        "this cluster does not gather its nodes' energy (AcctGatherEnergyType)".into()
    })
}

fn output_of(program: &str, words: &[&str]) -> Option<String> {
    let mut command = Command::new(program);
    command
        .args(words)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    // Signals that are meant for the job must not reach it.
    command.process_group(0);
    #[cfg(target_os = "linux")]
    crate::record::end_with_this_thread(&mut command);
    let mut child = command.spawn().ok()?;
    let mut text = String::new();
    let read = child
        .stdout
        .take()?
        .take(MAX_ANSWER_BYTES)
        .read_to_string(&mut text);
    // `record` reaps every child that it has, so this one's status may be gone.
    let _ = child.wait();
    read.ok().map(|_| text)
}
