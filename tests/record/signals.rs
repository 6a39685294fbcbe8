//! The job's streams, status and signals are its own.

use std::io::Write;
use std::os::fd::FromRawFd;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::host::{Host, eventually, finish, signal, start};
use crate::support;

#[test]
fn streams_and_status_pass_through() {
    let host = Host::new();
    let input = std::fs::File::open(host.write("input", "in\n")).unwrap();
    let ran = support::run(
        host.recorder(&["--quiet"], "cat; echo err >&2; exit 7")
            .stdin(input),
    );
    assert_eq!(
        (ran.status, &*ran.stdout, &*ran.stderr),
        (Some(7), "in\n", "err\n")
    );
    let run = &host.show("sampler.json")["run"];
    assert!(run["exit_status"] == 7 && run["complete"] == true, "{run}");
}

#[test]
fn a_job_ended_by_a_signal_is_incomplete() {
    let host = Host::new();
    assert_eq!(
        support::run(&mut host.recorder(&[], "kill -KILL $$")).status,
        Some(137)
    );
    let run = &host.show("sampler.json")["run"];
    assert!(
        run["exit_status"] == 137 && run["complete"] == false,
        "{run}"
    );
}

#[test]
fn a_job_that_cannot_start_gives_the_shells_status_and_leaves_nothing() {
    let host = Host::new();
    host.write("sampler.json", "earlier");
    for (command, status) in [("./absent", 127), ("./sampler.json", 126)] {
        let ran = support::run(&mut host.sampler(&["record", "--", command]));
        assert!(
            ran.status == Some(status) && ran.stderr.contains(command),
            "{ran:?}"
        );
    }
    assert_eq!(
        support::run(&mut host.sampler(&["record", "--interval", "0s", "--", "true"])).status,
        Some(125)
    );
    assert_eq!(host.names(""), ["sampler.json", "sys"]);
}

#[test]
fn signals_reach_the_job_and_the_bundle_is_written() {
    use libc::{SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2};
    for (number, cuts_short) in [
        (SIGTERM, true),
        (SIGINT, true),
        (SIGHUP, true),
        (SIGUSR1, false),
        (SIGUSR2, false),
    ] {
        let host = Host::with_package();
        let mut recorder = host.recorder(
            &[],
            &format!("trap 'add cpu 3000000; exit 9' {number}; touch ready; await never"),
        );
        let recorder = start(with_disposition(&mut recorder, number, libc::SIG_DFL));
        host.await_file("ready");
        signal(recorder.id(), number);
        assert_eq!(finish(recorder).status, Some(9));
        let summary = host.show("sampler.json");
        assert_eq!(
            (&summary["energy"]["joules"], &summary["run"]["complete"]),
            (&3.0.into(), &(!cuts_short).into())
        );
    }
}

fn with_disposition(
    command: &mut Command,
    number: libc::c_int,
    disposition: libc::sighandler_t,
) -> &mut Command {
    // SAFETY: setting a disposition is safe between fork and exec.
    unsafe {
        command.pre_exec(move || {
            libc::signal(number, disposition);
            Ok(())
        })
    }
}

#[test]
fn the_job_inherits_ignored_signals_its_mask_and_only_the_callers_descriptors() {
    let host = Host::new();
    for ignored in [&[][..], &[libc::SIGHUP, libc::SIGPIPE, libc::SIGCHLD]] {
        for probe in [
            &["grep", "^Sig[IB]", "/proc/self/status"][..],
            &["ls", "/proc/self/fd"],
        ] {
            let mut commands = [Command::new("env"), host.sampler(&["record", "--"])];
            let [bare, recorded] = commands.each_mut().map(|command| {
                ignored
                    .iter()
                    .for_each(|&number| _ = with_disposition(command, number, libc::SIG_IGN));
                // With a hook both are forked, and so start alike.
                support::run(with_disposition(command, libc::SIGURG, libc::SIG_DFL).args(probe))
                    .ok()
                    .stdout
            });
            assert_eq!(bare, recorded);
        }
    }
}

#[test]
fn ctrl_c_at_a_terminal_reaches_the_job_once() {
    let host = Host::new();
    let (mut ours, mut theirs) = (0, 0);
    // SAFETY: the call fills in two new descriptors, which the files then own.
    let (mut keyboard, terminal) = unsafe {
        assert_eq!(
            libc::openpty(
                &raw mut ours,
                &raw mut theirs,
                std::ptr::null_mut(),
                std::ptr::null(),
                std::ptr::null()
            ),
            0
        );
        (std::fs::File::from_raw_fd(ours), Stdio::from_raw_fd(theirs))
    };
    let script = "set +e; trap 'echo INT >>got' INT; trap 'exit 0' USR1; touch ready; await never";
    let mut recorder = host.recorder(&[], script);
    // SAFETY: both calls are safe between fork and exec.
    unsafe {
        with_disposition(&mut recorder, libc::SIGINT, libc::SIG_DFL)
            .stdin(terminal)
            .pre_exec(|| {
                libc::setsid();
                libc::ioctl(0, libc::TIOCSCTTY, 0);
                Ok(())
            });
    }
    let recorder = start(&mut recorder);
    host.await_file("ready");
    // Held back, a second signal could not merge with the first.
    signal(recorder.id(), libc::SIGSTOP);
    eventually("the stop", || {
        std::fs::read_to_string(format!("/proc/{}/stat", recorder.id()))
            .unwrap()
            .contains(") T")
    });
    keyboard.write_all(b"\x03").unwrap();
    host.await_file("got");
    signal(recorder.id(), libc::SIGCONT);
    signal(recorder.id(), libc::SIGUSR1);
    finish(recorder).ok();
    assert_eq!(host.read("got"), "INT\n");
}

#[test]
fn a_daemon_is_not_waited_for() {
    let host = Host::new();
    let summary = host.record(&[], "(await go; touch done) >/dev/null 2>&1 &");
    assert!(summary["run"]["complete"] == true && !host.path("done").exists());
    host.write("go", "");
    host.await_file("done");
}
