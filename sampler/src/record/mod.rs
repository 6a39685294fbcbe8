//! Runs a job and records it.
//!
//! The main thread looks after the job and does nothing else. A second thread samples the node. Under a launcher only
//! one rank's does, and another takes over when that rank ends; see [`rendezvous`]. The last rank to leave a node turns
//! its journal into a bundle.

mod attached;
mod bundle;
mod child;
mod collected;
mod descriptors;
pub(crate) mod in_process;
mod journal;
mod launcher;
mod logs;
mod mark_reader;
mod output;
mod processes;
mod rank;
mod ranks;
mod rendezvous;
mod repeats;
mod sampler_thread;
mod sampling;
mod signals;
mod stacks;
mod traces;
mod wakeup;
mod warning;

use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

use sampler_core::formats::tracing_variables;
use sampler_core::model::recording::Watch;

use self::child::{Child, Ending};
use self::descriptors::Inherited;
use self::launcher::Launcher;
use self::logs::Logs;
use self::output::Output;
pub(crate) use self::processes::end_with_this_thread;
use self::rank::Rank;
use self::rendezvous::{Event, Member, Plan, Rendezvous};
pub(crate) use self::repeats::repeat;
use self::sampler_thread::SamplerThread;
pub(crate) use self::signals::die_of;
use self::signals::{Relay, Signals};
use self::stacks::{PYTHON_VARIABLE, Stacks};
use self::traces::Traces;
use self::warning::Warning;
use crate::{Error, Job, Outcome, marks, start};

/// How long a job waits for the first reading. The driver of a GPU may need most of it.
const FIRST_READING_TIMEOUT: Duration = Duration::from_secs(8);

pub(crate) fn run(job: &Job) -> Result<Outcome, Error> {
    if let Some(pid) = job.pid {
        return attached::run(job, pid);
    }
    if job.command.is_empty() {
        return Err(Error::Invalid("there is no command to record".into()));
    }
    let inherited = Inherited::list();
    let signals = Signals::block_all().map_err(Error::system("take over signals"))?;
    let relay = Relay::start(&job.command, &inherited).map_err(Error::system("start a process"))?;
    let launcher = Launcher::from_environment(&job.roots);
    let output = Output::new(&job.output)?;
    let stacks = job.stacks.then(|| Stacks::attach(&inherited));
    let logs = launcher
        .is_first_rank()
        .then(|| Logs::before_job(&job.logs));

    let rank = Arc::new(enter(job, launcher, &output)?);
    let stacks = match stacks.transpose() {
        Ok(stacks) => stacks,
        Err(cause) => {
            rank.announce_warning(&Warning::NoStacks(cause));
            None
        }
    };
    warn_of_wrapped_launcher(&rank);
    let mut helpers: Vec<_> = relay.processes().collect();
    helpers.extend(stacks.iter().flat_map(Stacks::processes));
    let mut member = Member::this_process(rank.launcher.launch.rank, helpers.clone());
    member.traces = job.trace.then(|| Traces::before_job(&rank.launcher));
    let joined = rank.rendezvous.announce(&Event::Joined(member, logs));
    rank.rendezvous.admit_others();

    let thread = SamplerThread::start(&rank).inspect_err(|_| rank.abandon())?;
    rank.rendezvous.await_sampler(joined, FIRST_READING_TIMEOUT);
    let variables = variables_of_job(&rank, stacks.is_some());
    match Child::spawn(&job.command, &variables, &signals, helpers) {
        Ok(child) => {
            inherited.release_to_job(rank.launcher.channel());
            rank.set_aside_earlier(&output);
            let ending = child.supervise(&signals, relay);
            Ok(rank.conclude(ending, stacks, thread))
        }
        // The other ranks may have started, and their recording must say what became of this one.
        Err(error) if rank.launcher.is_one_of_several() => {
            rank.set_aside_earlier(&output);
            let mut ending = Ending::default();
            ending.exit.status = error.command_status().map(i32::from);
            rank.conclude(ending, stacks, thread);
            Err(error)
        }
        Err(error) => {
            thread.end(false);
            rank.abandon();
            Err(error)
        }
    }
}

/// What the job's environment gains.
fn variables_of_job(rank: &Rank, has_stacks: bool) -> Vec<(&'static str, OsString)> {
    let mut variables = vec![(marks::VARIABLE, rank.rendezvous.marks_path().into())];
    if rank.job.trace {
        variables.extend(tracing_variables().map(|(name, value)| (name, value.into())));
    }
    if has_stacks && std::env::var_os(PYTHON_VARIABLE).is_none() {
        variables.push((PYTHON_VARIABLE, "1".into()));
    }
    variables
}

/// Joins the node's recording, or begins it.
fn enter(job: &Job, launcher: Launcher, output: &Output) -> Result<Rank, Error> {
    let (rendezvous, plan) = Rendezvous::enter(&launcher, output.path())?;
    let began_journal = plan.is_none();
    let plan = match plan {
        Some(plan) => plan,
        None => begin_journal(job, &launcher, output, &rendezvous)
            .inspect_err(|_| rendezvous.remove())?,
    };
    Ok(Rank {
        job: job.clone(),
        launcher,
        rendezvous,
        plan,
        began_journal,
    })
}

/// This also proves that the output can be written.
fn begin_journal(
    job: &Job,
    launcher: &Launcher,
    output: &Output,
    rendezvous: &Rendezvous,
) -> Result<Plan, Error> {
    let name = job
        .name
        .clone()
        .unwrap_or_else(|| launcher::program_name(&job.command));
    let mut start = start::now(name, &job.settings, &job.roots)?;
    if start.host != launcher.host {
        start.hostname = Some(std::mem::replace(&mut start.host, launcher.host.clone()));
    }
    start.launch = launcher.launch.clone();
    start.within = rendezvous::enclosing_recordings().unwrap_or_default();
    start.repeat.clone_from(&job.repeat);
    if job.pid.is_some() {
        start.watch = Watch::Attached;
    }
    let (bundle, journal) = output.claim(&start, job.on_warning)?;
    let plan = Plan {
        id: start.id,
        name: start.name,
        within: start.within,
        zero: start.monotonic_us,
        unix_zero: start.unix_us,
        host: start.host,
        bundle,
        journal,
    };
    if let Err(error) = rendezvous.set_plan(&plan) {
        let _ = std::fs::remove_file(&plan.journal);
        return Err(error);
    }
    Ok(plan)
}

fn warn_of_wrapped_launcher(rank: &Rank) {
    if !rank.launcher.is_launched
        && let Some(better_command) = launcher::better_command(&rank.job.command, &rank.job.output)
    {
        rank.warn(&Warning::WrappedLauncherAdvice { better_command });
        let stored = Warning::WrappedLauncher.to_string();
        rank.rendezvous.announce(&Event::Warning(stored));
    }
}
