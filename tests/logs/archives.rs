//! Writing archives, and reading them as a stream.

use std::collections::BTreeMap;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::folders::experiment;
use crate::support::{files_under, program, run, run_in, show, tar, write};
use crate::{column, gzip, log_text};

/// Each file's and link's name, with a link's target.
fn members(archive: &Path) -> BTreeMap<String, Option<String>> {
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(
        std::fs::File::open(archive).unwrap(),
    ));
    let entries = archive
        .entries()
        .unwrap()
        .map(Result::unwrap)
        .filter(|entry| !entry.header().entry_type().is_dir());
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    entries
        .map(|entry| {
            (
                text(&entry.path_bytes()),
                entry.link_name_bytes().as_deref().map(text),
            )
        })
        .collect()
}

fn pack(folder: &Path, flags: &[&str]) -> BTreeMap<String, Option<String>> {
    run_in(
        folder,
        &[
            &["archive", "exp", "-o", "out.tar.gz", "--overwrite"],
            flags,
        ]
        .concat(),
    )
    .ok();
    members(&folder.join("out.tar.gz"))
}

#[test]
fn an_archive_reads_as_its_folder_does_and_other_tools_open_it() {
    let folder = tempfile::tempdir().unwrap();
    experiment(&folder.path().join("exp"), 3);
    let long = format!("{}/é.txt", "a-long-name".repeat(20));
    write(&folder, &format!("work/{long}"), "notes");
    pack(folder.path(), &["--runs", "work"]);
    let (packed, loose) = (
        show(folder.path().join("out.tar.gz"), &[]),
        show(folder.path().join("exp"), &[]),
    );
    assert_eq!(
        (&packed["run"]["segments"], &packed["totals"]),
        (&loose["run"]["segments"], &loose["totals"])
    );
    assert_eq!(
        packed["profiles"][0]["source"],
        "experiment/archive/output000/ESMF_Profile.summary"
    );

    for (tool, args) in [
        ("tar", &["-xzf", "../out.tar.gz"][..]),
        ("python3", &["-m", "tarfile", "-e", "../out.tar.gz", "."]),
    ] {
        let Some(path) = program(tool) else { continue };
        let unpacked = folder.path().join(tool);
        std::fs::create_dir(&unpacked).unwrap();
        run(Command::new(path).args(args).current_dir(&unpacked)).ok();
        assert_eq!(
            std::fs::read_to_string(unpacked.join("runs").join(&long)).unwrap(),
            "notes"
        );
        assert_eq!(show(&unpacked, &[])["totals"], loose["totals"]);
    }
}

#[test]
fn links_inside_stay_links_and_those_outside_are_followed_on_request() {
    let folder = tempfile::tempdir().unwrap();
    let exp = folder.path().join("exp");
    write(&exp, "data/a.txt", "a");
    write(&folder, "outside/b.txt", "b");
    let absolute = exp.join("data/a.txt");
    for (target, name) in [
        ("data", "relative"),
        (absolute.to_str().unwrap(), "data/absolute"),
        ("../outside", "out"),
        ("gone", "dangling"),
        ("../exp", "../outside/back"),
        (".", "../outside/loop"),
    ] {
        symlink(target, exp.join(name)).unwrap();
    }
    let listing = |flags| json!(pack(folder.path(), flags));
    let mut wanted = json!({
        "experiment/dangling": "gone", "experiment/data/a.txt": null, "experiment/data/absolute": "a.txt",
        "experiment/relative": "data", "experiment/out": "../outside",
    });
    assert_eq!(listing(&[]), wanted);
    wanted.as_object_mut().unwrap().remove("experiment/out");
    for (name, target) in [("b.txt", None), ("back", Some("..")), ("loop", Some("."))] {
        wanted[format!("experiment/out/{name}")] = json!(target);
    }
    assert_eq!(listing(&["--follow-symlinks"]), wanted);
}

#[test]
fn patterns_match_as_pythons_do() {
    let Some(python) = program("python3") else {
        return;
    };
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    let names = [
        "a.nc",
        ".b.nc",
        "ocean/a.nc",
        "ocean/deep/a.nc",
        "x/ocean/c1.txt",
        "x/{c}.txt",
        "x/c[.txt",
        "A.NC",
    ];
    for name in names {
        write(&root, &format!("exp/{name}"), "");
    }
    let whole = format!("{}/exp/*.nc", root.display());
    for pattern in [
        "*.nc",
        "ocean/*",
        "ocean/**/a.nc",
        "c?.txt",
        "c[0-9].txt",
        "[!a]*",
        "{c}.txt",
        "c[.txt",
        "exp/*.nc",
        "/a.nc",
        "./x/*",
        &whole,
    ] {
        let script = "import sys, pathlib; print(*(n for n in sys.argv[3:] if not pathlib.PurePath(sys.argv[1], 'exp', n).match(sys.argv[2])), sep='\\n')";
        let kept = run(Command::new(&python)
            .args(["-c", script])
            .arg(&root)
            .arg(pattern)
            .args(names))
        .ok()
        .stdout;
        let mut kept: Vec<_> = kept
            .split_whitespace()
            .map(|name| format!("experiment/{name}"))
            .collect();
        kept.sort();
        assert_eq!(
            pack(&root, &["--exclude-file", pattern])
                .into_keys()
                .collect::<Vec<_>>(),
            kept,
            "{pattern}"
        );
    }
    // A folder above the experiment is none of its own, whatever its name.
    let kept = pack(
        &root,
        &[
            "--exclude-dir",
            "oc*",
            "--exclude-dir",
            ".tmp*",
            "--exclude-dir",
            "*.nc",
        ],
    );
    assert_eq!(kept.len(), 5);
}

#[test]
fn an_archive_is_neither_replaced_unasked_nor_packed_into_itself() {
    let folder = tempfile::tempdir().unwrap();
    let archive = write(&folder, "exp/out.tar.gz", "precious");
    write(&folder, "exp/a.txt", "a");
    run_in(&folder, &["archive", "exp", "-o", "exp/out.tar.gz"])
        .refused(&["exists", "--overwrite"]);
    assert_eq!(std::fs::read(&archive).unwrap(), b"precious");
    run_in(
        &folder,
        &["archive", "exp", "-o", "exp/out.tar.gz", "--overwrite"],
    )
    .ok();
    assert_eq!(
        json!(members(&archive)),
        json!({ "experiment/a.txt": null })
    );
}

#[test]
fn a_failed_write_leaves_the_old_archive_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let archive = write(&folder, "out/exp.tar", "precious");
    write(&folder, "exp/large", vec![1; 1 << 20]);
    let script = "trap '' XFSZ; ulimit -f 64; exec \"$0\" archive exp -o out/exp.tar --overwrite";
    run(Command::new("sh")
        .args(["-c", script, crate::support::BINARY])
        .current_dir(&folder))
    .refused(&["cannot"]);
    assert_eq!(std::fs::read(&archive).unwrap(), b"precious");
    assert_eq!(files_under(&folder.path().join("out")), [archive]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_is_being_recorded_is_skipped() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "exp/done/model.out", "done");
    write(&folder, "exp/running/model.out", "half");
    let archive = [crate::support::BINARY, "archive", "exp", "-o", "out.tar.gz"];
    let ran = run_in(
        &folder,
        &[
            &["record", "-o", "exp/running/run.json", "--"],
            &archive[..],
        ]
        .concat(),
    )
    .ok();
    assert!(
        ran.stderr.contains("still being recorded"),
        "{}",
        ran.stderr
    );
    assert_eq!(
        json!(members(&folder.path().join("out.tar.gz"))),
        json!({ "experiment/done/model.out": null })
    );
}

#[test]
fn archives_within_archives_and_joined_ones_are_read() {
    let (ice, um) = (log_text("cice-one-line-timers.log"), log_text("um7.out"));
    let inner = gzip(tar(&[
        ("ice.log.gz", &gzip(&ice)),
        ("._ice.log", ice.as_bytes()),
    ]));
    let joined = [
        gzip(tar(&[("./inner.tar.gz", &inner)])),
        gzip(tar(&[("um.out", um.as_bytes())])),
    ]
    .concat();
    assert_eq!(
        column(&crate::show_content(joined, &[])["profiles"], "source"),
        json!(["inner.tar.gz/ice.log.gz", "um.out"])
    );
}

#[test]
fn a_cut_archive_gives_what_came_before_and_says_that_it_is_incomplete() {
    let noise: Vec<u8> = (0..200_000_u32)
        .map(|n| (n.wrapping_mul(2_654_435_761) >> 13) as u8)
        .collect();
    let archive = tar(&[
        ("a.log", log_text("cice-one-line-timers.log").as_bytes()),
        ("b.bin", &noise),
        ("c.log", log_text("um7.out").as_bytes()),
    ]);
    for whole in [gzip(&archive), archive] {
        let summary = crate::show_content(&whole[..whole.len() / 2], &[]);
        assert_eq!(column(&summary["profiles"], "format"), json!(["cice"]));
        assert!(
            summary["warnings"].to_string().contains("cut short"),
            "{}",
            summary["warnings"]
        );
        assert_eq!(summary["run"]["complete"], false);
    }
}

#[test]
fn a_wrong_checksum_is_never_passed_over() {
    let folder = tempfile::tempdir().unwrap();
    let um = log_text("um7.out");
    for mut content in [gzip(&um), gzip(tar(&[("um.out", um.as_bytes())]))] {
        let checksum = content.len() - 8;
        content[checksum] ^= 1;
        write(&folder, "input", content);
        run_in(&folder, &["show", "input"]).refused(&["input: it is damaged"]);
    }
}

#[test]
fn an_archive_cut_between_members_is_incomplete() {
    let whole = tar(&[("a.log", log_text("cice-one-line-timers.log").as_bytes())]);
    assert_eq!(
        crate::show_content(&whole[..1024], &[])["run"]["complete"],
        false
    );
    assert_eq!(crate::show_content(&whole, &[])["run"]["complete"], true);
}

#[test]
fn a_hard_link_in_an_archive_counts_as_its_file_does() {
    let Some(tar) = program("tar") else { return };
    let folder = tempfile::tempdir().unwrap();
    let first = write(
        &folder,
        "exp/output000/ice.log",
        log_text("cice-one-line-timers.log"),
    );
    std::fs::create_dir(folder.path().join("exp/output001")).unwrap();
    std::fs::hard_link(first, folder.path().join("exp/output001/ice.log")).unwrap();
    run(Command::new(tar)
        .args(["-cf", "exp.tar", "exp"])
        .current_dir(&folder))
    .ok();
    assert_eq!(
        show(folder.path().join("exp.tar"), &[])["run"]["seconds"],
        40.0
    );
}
