//! Runs a job and records it.
//!
//! The main thread looks after the job and does nothing else. A second thread waits for its turn to sample the node,
//! which under a launcher comes only when the rank that had it ends; see [`rendezvous`]. The last rank to leave a node turns
//! its journal into a bundle.

mod bundle;
mod child;
mod journal;
mod launcher;
mod logs;
mod output;
mod process_tree;
mod ranks;
mod rendezvous;
mod sampler_thread;
mod sampling;
mod schedule;
mod stacks;

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use sampler_core::model::recording::{Entry, Start};

pub(crate) use self::child::die_of;
use self::child::{Child, Ending, Signals};
use self::journal::Journal;
use self::launcher::Launcher;
use self::logs::{Collected, Logs};
use self::output::Output;
use self::rendezvous::{Event, Member, Plan, Rendezvous};
use self::sampler_thread::SamplerThread;
use self::stacks::Stacks;
use crate::sensors::{Used, is_network_folder, visible_gpus};
use crate::{Error, Job, Outcome, clock};

/// How long a job waits for the first reading. The driver of a GPU may need most of it.
const START_PATIENCE: Duration = Duration::from_secs(8);
/// How long a failed rank waits for its status to reach the journal, before the launcher ends all the others.
const FAILURE_PATIENCE: Duration = Duration::from_millis(250);
/// Ranks of one node start within this many microseconds of one another.
const STRAGGLING: u64 = 60 * clock::SECOND;

pub(crate) fn run(job: &Job) -> Result<Outcome, Error> {
    let program = job
        .command
        .first()
        .ok_or_else(|| Error::Invalid("there is no command to record".into()))?;
    let signals = Signals::take_over();
    let launcher = Launcher::from_environment();
    let output = Output::new(&job.output)?;
    // What is stored in the bundle, only rank 0 also says.
    let tell = if launcher.is_first_rank() {
        job.on_warning
    } else {
        |_: &str| {}
    };
    let (stacks, mut warnings) = match job.stacks.then(Stacks::attach).transpose() {
        Ok(stacks) => (stacks, Vec::new()),
        Err(problem) => (
            None,
            vec![format!("no stacks are recorded, since {problem}")],
        ),
    };
    warnings.iter().for_each(|warning| tell(warning));
    if let Some(advice) = launcher::command_line::warning(&job.command, &job.output)
        .filter(|_| launcher.launch.ranks.is_none())
    {
        tell(&advice);
        warnings.push(launcher::command_line::STORED_WARNING.into());
    }
    let helpers = stacks.as_ref().map(Stacks::processes).unwrap_or_default();
    let logs = launcher
        .is_first_rank()
        .then(|| Logs::before_job(&job.logs));

    let mut rendezvous = Rendezvous::enter(&launcher, output.path())?;
    let (plan, is_founder) = match rendezvous.plan() {
        Some(plan) => (plan, false),
        None => (
            found(job, Path::new(program), &launcher, &output, &rendezvous)
                .inspect_err(|_| rendezvous.remove())?,
            true,
        ),
    };
    for warning in warnings {
        rendezvous.announce(&Event::Warning(warning));
    }
    let member = Member::this_process(launcher.launch.rank, visible_gpus(), helpers.clone());
    let joined = rendezvous.announce(&Event::Joined(member, logs));
    rendezvous.admit_others();
    let rank = Arc::new(Rank {
        job: job.clone(),
        launcher,
        rendezvous,
        plan,
        is_founder,
        tell,
    });

    let turn = SamplerThread::await_in_background(&rank).inspect_err(|_| rank.abandon())?;
    rank.rendezvous.await_sampler(joined, START_PATIENCE);
    match Child::spawn(
        &job.command,
        &rank.rendezvous.marks_path(),
        &signals,
        helpers,
    ) {
        Ok(child) => {
            rank.clear_the_way(&output);
            Ok(rank.conclude(child.supervise(&signals), stacks, turn))
        }
        // The other ranks may have started, and their recording must say what became of this one.
        Err(error) if rank.launcher.is_one_of_several() => {
            rank.clear_the_way(&output);
            let mut ending = Ending::default();
            ending.exit.status = error.command_status().map(i32::from);
            rank.conclude(ending, stacks, turn);
            Err(error)
        }
        Err(error) => {
            turn.end(false);
            rank.abandon();
            Err(error)
        }
    }
}

/// Begins the node's journal, which also proves that the output can be written.
fn found(
    job: &Job,
    program: &Path,
    launcher: &Launcher,
    output: &Output,
    rendezvous: &Rendezvous,
) -> Result<Plan, Error> {
    let mut start = Start::default();
    let random = || RandomState::new().hash_one((std::process::id(), clock::monotonic()));
    start.id = format!("{:016x}{:016x}", random(), random());
    start.name = job
        .name
        .clone()
        .unwrap_or_else(|| launcher::command_line::program_name(&job.command, program));
    start.host.clone_from(&launcher.host);
    (start.unix_us, start.monotonic_us, start.boot) = (
        clock::unix(SystemTime::now()),
        clock::monotonic(),
        clock::boot(),
    );
    start.launch = launcher.launch.clone();
    start.network_folder = is_network_folder(Path::new("."));
    start.within = rendezvous::enclosing_recordings().unwrap_or_default();
    start.settings = job.settings.clone();
    let (bundle, journal) = output.claim(&start, job.on_warning)?;
    let plan = Plan {
        id: start.id,
        name: start.name,
        within: start.within,
        zero: start.monotonic_us,
        bundle,
        journal,
    };
    rendezvous
        .set_plan(&plan)
        .inspect_err(|_| drop(std::fs::remove_file(&plan.journal)))?;
    Ok(plan)
}

/// This process's part in the recording of its node. A job that no launcher started is a lone rank.
struct Rank {
    job: Job,
    launcher: Launcher,
    rendezvous: Rendezvous,
    plan: Plan,
    /// Whether it began the node's journal.
    is_founder: bool,
    /// Says a warning that the bundle will hold too.
    tell: fn(&str),
}

impl Rank {
    /// Moves earlier recordings aside. That waits until the job has started, so that a typing error disturbs nothing.
    fn clear_the_way(&self, output: &Output) {
        output.set_aside_earlier(self.job.on_warning);
        if self.launcher.is_first_rank() {
            output.set_aside_other_jobs(&self.launcher.launch, self.job.on_warning);
        }
    }

    /// Leaves nothing behind of a job that never started.
    fn abandon(&self) {
        if self.rendezvous.leave() && self.is_founder {
            let _ = std::fs::remove_file(&self.plan.journal);
            self.rendezvous.remove();
        }
    }

    /// Says how the job ended and leaves the node, writing its bundle if no other rank is left to.
    fn conclude(
        &self,
        Ending {
            mut exit,
            used,
            fatal_signal,
        }: Ending,
        stacks: Option<Stacks>,
        turn: SamplerThread,
    ) -> Outcome {
        let Self {
            launcher,
            rendezvous,
            plan,
            ..
        } = self;
        (exit.rank, exit.sampler_cpu_us) =
            (launcher.launch.rank, Used::by(libc::RUSAGE_SELF).cpu_us);
        let status = exit.status.unwrap_or_default() as u8;
        let ended = rendezvous.announce(&Event::Ended(exit, used));
        turn.wake();
        let folded = stacks.map(|stacks| {
            stacks.finish(&rendezvous.stacks_path(launcher.launch.rank.unwrap_or(0)))
        });
        if let Some(Err(problem)) = folded {
            let warning = format!("no stacks were recorded, since {problem}");
            (self.tell)(&warning);
            rendezvous.announce(&Event::Warning(warning));
        }
        if status != 0 && launcher.is_one_of_several() {
            rendezvous.await_sampler(ended, FAILURE_PATIENCE);
        }

        let is_last = rendezvous.leave();
        let has_company = launcher.is_one_of_several() || !is_last || rendezvous.members() > 1;
        let (saved, run) = match turn.end(is_last) {
            Some(mut journal) => {
                let logs = self.close(&mut journal);
                let saved = self.save(&mut journal, &logs);
                let run = (!has_company)
                    .then(|| bundle::run(plan, &journal, logs))
                    .flatten();
                (saved, run)
            }
            None if is_last => {
                (self.job.on_warning)(
                    "the sampler did not finish; its journal holds what was recorded",
                );
                (Some(plan.journal.clone()), None)
            }
            None => (Some(plan.bundle.clone()), None),
        };
        let rank = launcher
            .launch
            .rank
            .filter(|_| has_company)
            .map(|rank| (rank, launcher.launch.ranks));
        Outcome {
            status,
            rank,
            saved,
            run,
            signal_to_repeat: fatal_signal.filter(|_| launcher::tells_crashes_by_signal()),
        }
    }

    /// Gathers the logs and the stacks, and ends the journal.
    fn close(&self, journal: &mut Journal) -> Collected {
        let mut logs = self
            .rendezvous
            .logs()
            .map(|logs| logs.collect(&self.plan.id))
            .unwrap_or_default();
        logs.add_stacks(self.rendezvous.stacks(), &self.plan.id);
        for warning in std::mem::take(&mut logs.warnings) {
            (self.tell)(&warning);
            journal.add(&Entry::Warning(warning));
        }
        journal.add(&Entry::Finished {});
        logs
    }

    /// Turns the journal into the node's bundle, and says where the recording now is.
    fn save(&self, journal: &mut Journal, logs: &Collected) -> Option<PathBuf> {
        let Self {
            launcher,
            rendezvous,
            plan,
            ..
        } = self;
        let saved = match bundle::write(plan, journal, logs, self.job.on_warning) {
            Ok(saved) => saved,
            Err(error) => {
                rendezvous.remove();
                (self.job.on_warning)(&format!("cannot write {}: {error}", plan.bundle.display()));
                return journal.rescue(plan);
            }
        };
        // A very short job can end on this node before its other ranks have even begun.
        let awaits_others = launcher.expects_more_than(rendezvous.members())
            && clock::monotonic() - plan.zero < STRAGGLING;
        if !(awaits_others && rendezvous.park(journal.text()).is_ok()) {
            rendezvous.remove();
        }
        Some(saved)
    }
}
