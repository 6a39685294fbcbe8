//! Symbolic links read alike in a folder and in an archive of it.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::log_text;
use crate::support::{program, run, run_in, show, write};

/// Makes logs of 20 s, each slightly different, and links written as `NAME -> TARGET`. `/` stands for `root`.
fn make(root: &Path, layout: &[&str]) {
    for (index, item) in layout.iter().enumerate() {
        let Some((name, target)) = item.split_once(" -> ") else {
            let own_time = format!("4.{index:02}");
            write(
                root,
                item,
                log_text("cice-one-line-timers.log").replace("4.00", &own_time),
            );
            continue;
        };
        let link = root.join(name);
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        match target.strip_prefix('/') {
            Some(below) => symlink(root.join(below), link).unwrap(),
            None => symlink(target, link).unwrap(),
        }
    }
}

/// The run's time, whether it is complete, and the files that count, less the archive's top folder.
fn reading(path: &Path, top: &str) -> Value {
    let summary = show(path, &[]);
    let source = |profile: &Value| profile["source"].as_str().unwrap().replacen(top, "", 1);
    let profiles = summary["profiles"].as_array().unwrap();
    let sources = Vec::from_iter(profiles.iter().map(source));
    json!([
        summary["run"]["seconds"],
        summary["run"]["complete"],
        sources
    ])
}

#[test]
fn links_within_a_tar_read_as_they_do_in_its_folder() {
    let Some(tar) = program("tar") else { return };
    let second = ["output000/o", "output001/o"];
    for (layout, wanted) in [
        (
            &["exp/store/o", "exp/output001 -> store"][..],
            json!([40.0, true, second]),
        ),
        (
            &["exp/store/x", "exp/output001/o -> ../store/x"],
            json!([40.0, true, second]),
        ),
        (
            &["exp/z/o", "exp/y -> z/.", "exp/output001 -> y/../y"],
            json!([40.0, true, second]),
        ),
        (
            &[
                "exp/.git/annex/x",
                "exp/.git/y",
                "exp/output001/o -> ../.git/annex/x",
            ],
            json!([40.0, true, second]),
        ),
        (
            &[
                "exp/output001/o -> ../output000/o",
                "exp/latest -> output000",
            ],
            json!([20.0, false, ["output000/o"]]),
        ),
        (
            &["exp/output000/up -> ..", "exp/self -> self", "exp/other/x"],
            json!([null, true, ["output000/o", "other/x"]]),
        ),
        (
            &["exp/output001 -> gone"],
            json!([20.0, false, ["output000/o"]]),
        ),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        make(root, &[&["exp/output000/o"], layout].concat());
        assert_eq!(reading(&root.join("exp"), ""), wanted, "{layout:?}");
        run(Command::new(&tar)
            .args(["cf", "a.tar", "exp"])
            .current_dir(root))
        .ok();
        assert_eq!(reading(&root.join("a.tar"), "exp/"), wanted, "{layout:?}");
        run_in(root, &["archive", "exp", "-o", "b.tar"]).ok();
        assert_eq!(
            reading(&root.join("b.tar"), "experiment/"),
            wanted,
            "{layout:?}"
        );
    }
}

#[test]
fn logs_behind_a_link_are_packed_or_the_archive_is_refused() {
    for layout in [
        &["lab/output000/o", "lab/output001/o", "exp/archive -> /lab"][..],
        &["exp/output000/o", "lab/x", "exp/output001/o -> /lab/x"],
        &[
            "lab/x",
            "exp/output000/o -> /lab/x",
            "exp/output001/o -> /lab/x",
        ],
        &[
            "lab/a/o",
            "exp/a/output000 -> /lab/a",
            "exp/output001 -> /lab/a",
        ],
        &[
            "lab/output000/o",
            "neighbour/output001/o",
            "exp/a -> /lab",
            "exp/up -> ..",
        ],
    ] {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        make(root, layout);
        let archive = ["archive", "exp", "-o", "a.tar", "--follow-symlinks"];
        run_in(root, &archive[..4]).refused(&["is a link to logs", "--follow-symlinks"]);
        assert!(!root.join("a.tar").exists());
        run_in(root, &archive).ok();
        assert_eq!(
            reading(&root.join("a.tar"), "experiment/"),
            reading(&root.join("exp"), ""),
            "{layout:?}"
        );
    }
}

#[test]
fn logs_that_are_excluded_are_not_missed_unless_a_link_needs_them() {
    let folder = tempfile::tempdir().unwrap();
    let layout = [
        "exp/store/o",
        "exp/output000 -> store",
        "lab/old/o",
        "exp/lab -> /lab",
    ];
    make(folder.path(), &layout);
    let archive = |excluded: &[&str]| {
        let mut args = vec!["archive", "exp", "-o", "a.tar", "--overwrite"];
        args.extend(excluded.iter().flat_map(|name| ["--exclude-dir", name]));
        run_in(&folder, &args)
    };
    archive(&["lab"]).ok();
    archive(&["old"]).ok();
    archive(&["lab", "store"]).refused(&["output000 is a link to logs"]);
}
