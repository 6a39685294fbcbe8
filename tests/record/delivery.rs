//! Every signal reaches the job exactly once, however it is sent, and `record` outlives it.

use std::io::{BufRead, BufReader, Lines};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Stdio};

use libc::{SIGCONT, SIGKILL, SIGSTOP, SIGTERM, SIGTSTP, SIGTTIN, SIGTTOU, c_int};

use crate::host::{Host, children, eventually, has_ended, signal, state_and_parent};
use crate::support;

/// Prints its id, and then each signal that it gets. The last signal that there is ends it.
const JOB: &str = "import os, signal, sys
if 'leave' in sys.argv: os.setpgid(0, 0)
awaited = signal.valid_signals() - ({signal.SIGTSTP} if 'stoppable' in sys.argv else set())
signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
print(os.getpid(), flush=True)
while (number := signal.sigwaitinfo(awaited).si_signo) != signal.SIGRTMAX: print(int(number), flush=True)";

#[derive(Clone, Copy, Debug)]
enum To {
    Sampler,
    Group,
    /// One by one, as `scancel` sends it.
    EveryProcess,
}

/// A recorded job, in a process group of its own as a shell would start it.
struct Recorded {
    host: Host,
    recorder: Child,
    job: u32,
    /// The job and the helpers.
    children: Vec<u32>,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Recorded {
    fn start(manner: &str) -> Option<Self> {
        support::program("python3")?;
        let host = Host::new();
        host.write("job.py", JOB);
        let mut command = host.recorder(&["--quiet"], &format!("exec python3 job.py {manner}"));
        let mut recorder = command
            .process_group(0)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(recorder.stdout.take().unwrap()).lines();
        let job = lines.next().unwrap().unwrap().parse().unwrap();
        Some(Self {
            host,
            children: children(recorder.id()),
            recorder,
            job,
            lines,
        })
    }

    fn send(&self, number: c_int, to: To) {
        let recorder = self.recorder.id();
        match to {
            To::Sampler => signal(recorder, number),
            To::Group => signal(recorder.wrapping_neg(), number),
            To::EveryProcess => {
                signal(recorder, number);
                for &child in &self.children {
                    signal(child, number);
                }
            }
        }
    }

    /// The next signals that the job reports, sorted.
    fn received(&mut self, count: usize) -> Vec<c_int> {
        let lines = self.lines.by_ref().take(count);
        let mut numbers: Vec<_> = lines.map(|line| line.unwrap().parse().unwrap()).collect();
        numbers.sort_unstable();
        numbers
    }

    /// Signals are passed on in order, so any second copy comes before this last one.
    #[track_caller]
    fn end_with_no_more_signals(mut self) -> Host {
        self.send(libc::SIGRTMAX(), To::Sampler);
        assert_eq!(self.received(usize::MAX), [0; 0]);
        assert_eq!(self.recorder.wait().unwrap().code(), Some(0));
        self.host
    }
}

fn is_stopped(pid: u32) -> bool {
    state_and_parent(pid).is_some_and(|(state, _)| state == 'T')
}

#[test]
fn every_signal_reaches_the_job_once() {
    // SIGCONT and the signals that stop a process discard one another, so it is sent apart.
    let standard = (1..32).filter(|number| ![SIGKILL, SIGSTOP, SIGCONT].contains(number));
    let numbers: Vec<_> = standard.chain(libc::SIGRTMIN()..libc::SIGRTMAX()).collect();
    for manner in ["stay", "leave"] {
        for to in [To::Sampler, To::Group, To::EveryProcess] {
            let Some(mut recorded) = Recorded::start(manner) else {
                return;
            };
            for &number in &numbers {
                recorded.send(number, to);
            }
            assert_eq!(recorded.received(numbers.len()), numbers, "{manner} {to:?}");
            recorded.send(SIGCONT, to);
            assert_eq!(recorded.received(1), [SIGCONT], "{manner} {to:?}");
            let host = recorded.end_with_no_more_signals();
            assert_eq!(host.show("sampler.json")["run"]["exit_status"], 0);
        }
    }
}

#[test]
fn one_way_of_sending_does_not_hide_the_next() {
    let Some(mut recorded) = Recorded::start("stay") else {
        return;
    };
    let counted = libc::SIGRTMIN();
    for to in [
        To::Group,
        To::Sampler,
        To::EveryProcess,
        To::Sampler,
        To::Group,
    ] {
        recorded.send(counted, to);
    }
    assert_eq!(recorded.received(5), [counted; 5]);
    recorded.end_with_no_more_signals();
}

#[test]
fn record_stops_when_its_job_does_and_only_then() {
    for to in [To::Sampler, To::Group] {
        let Some(mut recorded) = Recorded::start("stoppable") else {
            return;
        };
        let recorder = recorded.recorder.id();
        for handled in [SIGTTIN, SIGTTOU] {
            recorded.send(handled, to);
            assert_eq!(recorded.received(1), [handled]);
            assert!(!is_stopped(recorder));
        }
        recorded.send(SIGTSTP, to);
        eventually("both to stop", || {
            is_stopped(recorder) && is_stopped(recorded.job)
        });
        recorded.send(SIGCONT, to);
        assert_eq!(recorded.received(1), [SIGCONT]);

        // Whoever stops only the job, as a debugger does, will continue only the job.
        signal(recorded.job, SIGSTOP);
        eventually("the job to stop", || is_stopped(recorded.job));
        signal(recorded.job, SIGCONT);
        assert_eq!(recorded.received(1), [SIGCONT]);
        recorded.end_with_no_more_signals();
    }
}

#[test]
fn a_stop_that_is_passed_on_does_not_overtake_a_later_sigcont() {
    let Some(mut recorded) = Recorded::start("stoppable") else {
        return;
    };
    recorded.send(SIGTSTP, To::Sampler);
    // However long this takes, the job must end up running.
    std::thread::sleep(std::time::Duration::from_millis(50));
    recorded.send(SIGCONT, To::Group);
    assert_eq!(recorded.received(1), [SIGCONT]);
    recorded.end_with_no_more_signals();
}

#[test]
fn a_signal_to_every_process_called_sampler_is_passed_on() {
    let Some(mut recorded) = Recorded::start("stay") else {
        return;
    };
    for child in &recorded.children {
        for file in ["comm", "cmdline"] {
            let text = std::fs::read_to_string(format!("/proc/{child}/{file}")).unwrap();
            assert!(!text.contains("sampler"), "{text}");
        }
    }
    recorded.send(SIGTERM, To::Sampler);
    assert_eq!(recorded.received(1), [SIGTERM]);
    recorded.end_with_no_more_signals();
}

#[test]
fn signals_are_still_passed_on_when_the_helpers_have_been_killed() {
    let Some(mut recorded) = Recorded::start("stay") else {
        return;
    };
    for &helper in recorded.children.iter().filter(|&&pid| pid != recorded.job) {
        signal(helper, SIGKILL);
    }
    recorded.send(SIGTERM, To::Sampler);
    assert_eq!(recorded.received(1), [SIGTERM]);
    recorded.end_with_no_more_signals();
}

#[test]
fn no_helper_outlives_a_killed_record() {
    let Some(mut recorded) = Recorded::start("stay") else {
        return;
    };
    recorded.send(SIGKILL, To::Sampler);
    recorded.recorder.wait().unwrap();
    for &helper in recorded.children.iter().filter(|&&pid| pid != recorded.job) {
        eventually("a helper's end", || has_ended(helper));
    }
    assert!(!has_ended(recorded.job));
    signal(recorded.job, libc::SIGRTMAX());
}
