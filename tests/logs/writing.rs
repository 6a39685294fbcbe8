//! What every command's output keeps to: no temporary file, the mode of the file before, and nothing destroyed.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use crate::log_text;
use crate::support::{Ran, fixture, in_repository, run_in, show, write};

fn run_line(folder: impl AsRef<Path>, line: &str) -> Ran {
    run_in(folder, &Vec::from_iter(line.split(' ')))
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_leaves_no_temporary_file() {
    use std::os::unix::process::ExitStatusExt;

    let folder = tempfile::tempdir().unwrap();
    let Some(bare) = crate::support::bare_file_system(&folder) else {
        return;
    };
    let hole = std::fs::File::create(write(&folder, "exp/large", "")).unwrap();
    hole.set_len(1 << 40).unwrap();
    let earlier = write(&folder, "out/exp.tar.gz", "earlier");
    let out = folder.path().join("out").canonicalize().unwrap();
    for (signal, preload) in [
        (libc::SIGKILL, None),
        (libc::SIGTERM, None),
        (libc::SIGTERM, Some(&bare)),
        (libc::SIGUSR1, Some(&bare)),
        (libc::SIGRTMIN() + 1, Some(&bare)),
    ] {
        let mut child = crate::support::sampler()
            .current_dir(&folder)
            .args(["archive", "exp", "-o", "out/exp.tar.gz", "--overwrite"])
            .envs(preload.map(|library| ("LD_PRELOAD", library)))
            .spawn()
            .unwrap();
        let descriptors = format!("/proc/{}/fd", child.id());
        let is_writing = || {
            let files = std::fs::read_dir(&descriptors).unwrap().flatten();
            let mut paths = files.filter_map(|file| file.path().read_link().ok());
            paths.any(|path| path.starts_with(&out) && !path.ends_with("exp.tar.gz"))
        };
        while !is_writing() {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        let names_meanwhile = out.read_dir().unwrap().count();
        // SAFETY: the call takes only numbers.
        unsafe { libc::kill(child.id() as libc::pid_t, signal) };
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!(names_meanwhile, 1 + preload.iter().count());
        assert_eq!(out.read_dir().unwrap().count(), 1, "signal {signal}");
        assert_eq!(std::fs::read(&earlier).unwrap(), b"earlier");
    }
}

#[test]
fn a_replaced_file_keeps_its_mode() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "exp/um.out", log_text("um7.out"));
    for (command, file) in [
        ("view exp -o a.html", "a.html"),
        ("export exp --to bundle -o a.json.gz", "a.json.gz"),
        ("archive exp --overwrite -o a.tar", "a.tar"),
        ("report exp --svg -o report", "report/report.md"),
    ] {
        for mode in [0o600, 0o664] {
            let path = write(&folder, file, "earlier");
            std::fs::set_permissions(&path, PermissionsExt::from_mode(mode)).unwrap();
            run_line(&folder, command).ok();
            let now = path.metadata().unwrap();
            assert!(now.len() > 100);
            assert_eq!(now.permissions().mode() & 0o777, mode, "{command}");
        }
    }
}

/// Each command that writes `exp/report.md`, from the run in `exp`.
const WRITERS: [&str; 7] = [
    "export exp --to speedscope -o exp/report.md",
    "export exp --to bundle -o exp/report.md",
    "view exp -o exp/report.md",
    "archive exp --overwrite --follow-symlinks -o exp/report.md",
    "report exp --svg -o exp",
    "compare exp exp --svg --report exp",
    "scale exp exp --cores 1,2 --svg --report exp",
];

#[test]
fn no_output_replaces_a_log_that_is_being_read() {
    let log = log_text("um7.out");
    for is_link in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        let file = if is_link { "store/o" } else { "exp/report.md" };
        let file = write(&folder, file, &log);
        if is_link {
            std::fs::create_dir(folder.path().join("exp")).unwrap();
            symlink("../store/o", folder.path().join("exp/report.md")).unwrap();
        }
        let by_own_name = format!("export exp --to trace -o {}", file.display());
        for command in WRITERS.into_iter().chain([&*by_own_name]) {
            run_line(&folder, command).refused(&["is being read"]);
            assert_eq!(std::fs::read_to_string(&file).unwrap(), log, "{command}");
            assert_eq!(folder.path().join("exp").read_dir().unwrap().count(), 1);
        }
    }
}

#[test]
fn no_output_replaces_a_recording() {
    let bundle = std::fs::read(in_repository("examples/recording/train.json")).unwrap();
    let journal = std::fs::read(fixture("frozen/v1.json.partial")).unwrap();
    for recording in [&bundle[..], &bundle[..bundle.len() / 2], &journal] {
        let folder = tempfile::tempdir().unwrap();
        write(&folder, "exp/um.out", log_text("um7.out"));
        let file = write(&folder, "out/report.md", recording);
        for command in WRITERS {
            let (start, output) = command.rsplit_once(' ').unwrap();
            let command = format!("{start} {}", output.replace("exp", "out"));
            run_line(&folder, &command).refused(&["holds a recording"]);
            assert_eq!(std::fs::read(&file).unwrap(), recording, "{command}");
        }
    }
}

#[test]
fn the_same_output_can_be_written_twice_where_that_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let recording = std::fs::read(in_repository("examples/recording/train.json")).unwrap();
    write(&folder, "exp/output000/train.json", recording);
    write(&folder, "exp/output001/um.out", log_text("um7.out"));
    let before = show(folder.path().join("exp"), &[]);
    for command in [
        "export exp --to bundle -o exp/all.json",
        "export exp --to bundle -o all.json.gz",
        "export exp --to speedscope -o exp/speedscope.json",
        "export exp --to trace -o exp/trace.json",
        "export exp --to series-csv -o exp/series.csv",
        "view exp -o exp/page.html",
        "report exp --svg -o exp/report",
        "archive exp --overwrite -o exp/all.tar.gz",
    ] {
        run_line(&folder, command).ok();
        run_line(&folder, command).ok();
    }
    for path in ["exp/all.json", "all.json.gz"] {
        let after = show(folder.path().join(path), &[]);
        assert_eq!(after["run"]["segments"], before["run"]["segments"]);
    }
    let part = "export exp --to bundle --segments 0 -o exp/all.json";
    run_line(&folder, part).refused(&["is being read"]);
    let part = "export exp --to bundle --segments 1 -o all.json.gz";
    run_line(&folder, part).refused(&["holds a recording"]);
    let itself = "export all.json.gz --to bundle -o all.json.gz";
    run_line(&folder, itself).refused(&["is being read"]);
}
