//! Recorders that want the same name at the same time.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, UNIX_EPOCH};

use sampler_core::formats::read::Keep;
use sampler_core::load;
use sampler_core::{Options, Run, Summary};

use crate::host::{Host, finish, signal, start};
use crate::support::{self, BINARY};

const RECORDERS: i32 = 10;
const ROUNDS: i32 = 5;

/// Forks a recorder on the node `n1`, which begins only when its standard input is closed.
fn held(host: &Host, output: &str, name: &str, script: &str, env: &[(&str, &OsStr)]) -> Child {
    let mut command = support::unsteered("sh");
    host.enter(&mut command);
    command
        .args(["-c", r#"read _; exec "$@""#, "-", BINARY])
        .args(host.words(&["-q", "-o", output, "--name", name], script))
        .env("SLURMD_NODENAME", "n1")
        .envs(env.iter().copied());
    start(command.stdin(Stdio::piped()))
}

/// The name and exit status of the recording in each file of `out`. Only a kill may leave a file that is unreadable.
fn recordings(host: &Host) -> BTreeMap<String, (String, Option<i32>)> {
    let mut found = BTreeMap::new();
    for name in host.names("out") {
        let file = File::open(host.path("out").join(&name)).unwrap();
        match load::read(&name, &name, file, Keep::Totals) {
            Ok(documents) => {
                let run = Run::assemble("", documents);
                let run = Summary::of(&run, &Options::default()).unwrap().run.clone();
                found.insert(name, (run.name, run.exit_status));
            }
            Err(error) => assert!(!name.ends_with(".json"), "{error}"),
        }
    }
    found
}

/// What a reader of the folder sees: the recordings that are not set aside.
fn visible(host: &Host) -> BTreeSet<(String, Option<i32>)> {
    let mut found = recordings(host);
    found.retain(|file, _| !file.contains(".old-"));
    found.into_values().collect()
}

/// Ages the journals that killed recorders left, which is the only sign of their death where there are no locks.
fn age_journals(host: &Host) {
    for name in host.names("out") {
        if name.ends_with(".partial") {
            let file = File::open(host.path("out").join(name)).unwrap();
            file.set_modified(UNIX_EPOCH).unwrap();
        }
    }
}

/// Each round starts among the bundles and dead journals of the last, and some of its recorders are killed.
fn race(output: &str, is_bare: bool) {
    let host = Host::new();
    std::fs::create_dir(host.path("out")).unwrap();
    let preload = is_bare.then(|| support::bare_file_system(host.path("")));
    let preload = preload.flatten();
    let env = preload
        .as_ref()
        .map(|library| ("LD_PRELOAD", library.as_os_str()));
    let mut ever = BTreeSet::new();
    for round in 0..ROUNDS {
        let name = |index| format!("{round}-{index}");
        let mut recorders: Vec<_> = (0..RECORDERS)
            .map(|index| {
                let script = match index % 5 {
                    0 => "kill -KILL $PPID".to_owned(),
                    _ => format!("sleep 0.0{}; exit {index}", index % 3),
                };
                held(&host, output, &name(index), &script, env.as_slice())
            })
            .collect();
        // The kernel keeps the time of a fork only to 10 ms.
        std::thread::sleep(Duration::from_millis(20));
        for recorder in &mut recorders {
            recorder.stdin = None;
        }
        std::thread::sleep(Duration::from_millis(4) * round as u32);
        signal(recorders[1].id(), libc::SIGKILL);

        let mut wanted = BTreeSet::new();
        for (index, recorder) in (0..).zip(recorders) {
            let ran = finish(recorder);
            if index % 5 == 0 {
                wanted.insert((name(index), None));
            } else if index != 1 {
                assert_eq!(ran.status, Some(index), "{}", ran.stderr);
                wanted.insert((name(index), Some(index)));
            }
        }
        let seen = visible(&host);
        assert!(seen.is_superset(&wanted), "{wanted:?}: {seen:?}");
        ever.extend(wanted);
        let kept: BTreeSet<_> = recordings(&host).into_values().collect();
        assert!(kept.is_superset(&ever), "{ever:?}: {kept:?}");
        age_journals(&host);
    }
}

#[test]
fn recorders_that_share_a_folder_each_keep_their_recording() {
    race("out/", false);
}

#[test]
fn recorders_that_share_a_file_each_keep_their_recording() {
    race("out/run.json", false);
}

#[test]
fn names_are_claimed_without_locks_or_hard_links() {
    race("out/", true);
}

#[test]
fn a_recorder_that_ends_before_the_next_has_claimed_is_not_hidden() {
    for (output, is_launched) in [("out/", false), ("out/run.json", false), ("out/", true)] {
        let host = Host::new();
        std::fs::create_dir(host.path("out")).unwrap();
        let recorder = |name: &str| {
            let job = name.as_bytes()[0].to_string();
            let slurm = [
                ("SLURM_JOB_ID", job.as_ref()),
                ("SLURM_STEP_ID", "0".as_ref()),
                ("SLURM_PROCID", "0".as_ref()),
                ("SLURM_STEP_NUM_TASKS", "1".as_ref()),
            ];
            let env = if is_launched { &slurm[..] } else { &[] };
            held(&host, output, name, "sleep 0.02", env)
        };
        let names = || Vec::from_iter(visible(&host).into_iter().map(|(name, _)| name));
        let (first, second) = (recorder("a"), recorder("b"));
        finish(first).ok();
        // This one is forked after the first has ended, but before the second has.
        let third = recorder("c");
        finish(second).ok();
        finish(third).ok();
        assert_eq!(names(), ["a", "b", "c"]);

        finish(recorder("later")).ok();
        assert_eq!(names(), ["later"]);
        assert_eq!(recordings(&host).len(), 4);
    }
}

#[test]
fn a_shell_that_becomes_its_last_recorder_replaces_the_one_before() {
    let host = Host::new();
    let script =
        r#""$0" record -o out/ --name a -- true; exec "$0" record -o out/ --name b -- true"#;
    let mut shell = support::unsteered("sh");
    host.enter(shell.args(["-c", script, BINARY]));
    support::run(&mut shell).ok();
    assert_eq!(visible(&host), [("b".into(), Some(0))].into());
}

#[test]
fn a_recorder_that_was_taken_for_dead_harms_no_other() {
    let host = Host::new();
    std::fs::create_dir(host.path("out")).unwrap();
    let recorder = |name: &str| {
        let flags = ["-o", "out/run.json", "--name", name];
        let child = start(&mut host.recorder(&flags, &format!("touch {name}; await {name}.go")));
        host.await_file(name);
        child
    };
    let suspended = recorder("a");
    let journal = host.path("out/run.json.partial");
    std::fs::rename(
        &journal,
        journal.with_extension("partial.old-1766676118250"),
    )
    .unwrap();
    let next = recorder("b");
    host.write("a.go", "");
    assert!(finish(suspended).ok().stderr.contains("run.2.json"));
    assert!(sampler::is_being_recorded(&journal));
    host.write("b.go", "");
    finish(next).ok();
    let found = recordings(&host);
    assert_eq!(found["run.json"], ("b".into(), Some(0)));
    assert_eq!(found["run.2.json"], ("a".into(), Some(0)));
}

#[test]
fn private_recordings_and_logs_stay_private() {
    let host = Host::new();
    let earlier = host.write("run.tar.gz", "earlier");
    std::fs::set_permissions(&earlier, PermissionsExt::from_mode(0o640)).unwrap();
    let script = r#"test "$(stat -c %a run.tar.gz.partial)" = 640
        umask 077; printf 'Timing information:\nTimer   1:     Total      20.00 seconds\n' >ice.log"#;
    support::run(&mut host.recorder(&["-o", "run.tar.gz"], script)).ok();
    assert_eq!(earlier.metadata().unwrap().permissions().mode(), 0o100640);
    let listing = support::run(Command::new("tar").arg("tvf").arg(earlier)).ok();
    let modes: Vec<_> = listing.stdout.lines().map(|line| &line[..10]).collect();
    assert_eq!(modes, ["-rw-------"; 2]);
}
