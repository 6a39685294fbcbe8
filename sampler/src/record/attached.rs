//! Records a process that is running already, with its descendants. It is only ever looked at, and gets no signal.

use std::ffi::OsString;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStringExt;
use std::sync::Arc;

use super::child::Ending;
use super::launcher::Launcher;
use super::output::Output;
use super::processes::{Trees, stat};
use super::rendezvous::{Event, Member};
use super::sampler_thread::SamplerThread;
use super::signals::Signals;
use super::warning::Warning;
use super::{FIRST_READING_TIMEOUT, enter, wakeup};
use crate::clock::{self, SECOND};
use crate::sensors::{DeviceLists, Used};
use crate::{Error, Job, Outcome};

/// What a process used since it was last looked at is lost when it ends, so it is looked at this many times in the time
/// that it has been recorded for, within these bounds.
const LOOKS: u64 = 100;
const INTERVALS: (u64, u64) = (SECOND / 50, SECOND / 2);

pub(super) fn run(job: &Job, pid: u32) -> Result<Outcome, Error> {
    let started = start_of(pid)
        .filter(|_| pid != std::process::id())
        .ok_or_else(|| {
            Error::Invalid(format!(
                "there is no process {pid} on this host; `pgrep -a NAME` finds one's id"
            ))
        })?;
    let signals = Signals::block_all().map_err(Error::system("take over signals"))?;
    let output = Output::new(&job.output)?;
    let mut job = job.clone();
    job.command = command_of(pid);
    let rank = Arc::new(enter(
        &job,
        Launcher::from_environment(&job.roots),
        &output,
    )?);

    let mut member = Member::this_process(rank.launcher.launch.rank, vec![std::process::id()]);
    member.pid = pid;
    member.devices = DeviceLists::of_process(pid).unwrap_or_default();
    member.used_before = Some(Used::default());
    let mut trees = Trees::default();
    member.used_before = Some(look(&mut trees, &member));
    let joined = rank
        .rendezvous
        .announce(&Event::Joined(member.clone(), None));
    rank.rendezvous
        .announce(&Event::Warning(Warning::Attached.to_string()));
    rank.rendezvous.admit_others();
    let thread = SamplerThread::start(&rank).inspect_err(|_| rank.abandon())?;
    rank.rendezvous.await_sampler(joined, FIRST_READING_TIMEOUT);
    rank.set_aside_earlier(&output);

    let mut ending = Ending::default();
    loop {
        let is_over = signals
            .take_pending()
            .iter()
            .any(|signal| signal.asks_to_end())
            || start_of(pid) != Some(started);
        ending.used = ending.used.max(look(&mut trees, &member));
        let now = clock::monotonic();
        ending.exit.elapsed_us = now - member.joined;
        if is_over {
            return Ok(rank.conclude(ending, None, thread));
        }
        let interval = (ending.exit.elapsed_us / LOOKS).clamp(INTERVALS.0, INTERVALS.1);
        wakeup::wait_for_any([signals.as_fd()].into_iter(), Some(now + interval));
    }
}

/// What tells a living process from a later one with its id.
fn start_of(pid: u32) -> Option<u64> {
    let living = stat(pid).filter(|stat| !matches!(stat.state, 'Z' | 'X'));
    living.map(|stat| stat.starttime)
}

fn look(trees: &mut Trees, member: &Member) -> Used {
    let found = trees.walk(std::slice::from_ref(member)).pop().flatten();
    found.unwrap_or_default().used
}

fn command_of(pid: u32) -> Vec<OsString> {
    let line = std::fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    let words = line
        .split(|&byte| byte == 0)
        .filter(|word| !word.is_empty());
    let mut words: Vec<_> = words
        .map(|word| OsString::from_vec(word.to_vec()))
        .collect();
    // A program may have written a title, with its arguments, over its name.
    if words
        .first()
        .is_none_or(|first| first.to_string_lossy().contains(' '))
    {
        words = vec![stat(pid).map(|stat| stat.comm).unwrap_or_default().into()];
    }
    words
}
