//! What every command's output keeps to: no temporary file, the mode of the file before, and nothing destroyed.

use std::os::unix::fs::PermissionsExt;

use crate::log_text;
use crate::support::{run_in, write};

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
            run_in(&folder, &Vec::from_iter(command.split(' '))).ok();
            let now = path.metadata().unwrap();
            assert!(now.len() > 100);
            assert_eq!(now.permissions().mode() & 0o777, mode, "{command}");
        }
    }
}
