//! No folder above what the user named goes into a file that may be passed on.

use std::io::Read;
use std::path::Path;

use base64::Engine;
use serde_json::{Value, json};

use crate::folders::experiment;
use crate::support::{files_under, fixture, run_in, show, write};
use crate::{column, log_text};

/// The runs that `view` put into a page, as text.
fn runs_in_page(page: &str) -> String {
    let runs = &page[page.rfind("<div class=\"run\" hidden>").unwrap()..];
    let scripts = runs.split("<script type=\"text/plain\">").skip(1);
    let mut scripts = scripts.map(|script| script.split_once("</script>").unwrap().0);
    let mut text = scripts.next().unwrap().to_owned();
    let base64 = base64::engine::general_purpose::STANDARD;
    let bundle = base64.decode(scripts.collect::<String>()).unwrap();
    let mut bundle = flate2::read::GzDecoder::new(&bundle[..]);
    bundle.read_to_string(&mut text).unwrap();
    text
}

#[track_caller]
fn assert_nameless(folder: &Path) {
    let files = files_under(folder);
    assert!(!files.is_empty());
    for file in files {
        let mut text = std::fs::read_to_string(&file).unwrap();
        if file.ends_with("page.html") {
            text = runs_in_page(&text);
        }
        assert!(!text.contains("alice"), "{}: {text:.2000}", file.display());
    }
}

/// Writes every kind of output of these paths, checks each, and returns the summary of the bundle.
#[track_caller]
fn exported(paths: &[&Path]) -> Value {
    let out = tempfile::tempdir().unwrap();
    let paths = Vec::from_iter(paths.iter().map(|path| path.to_str().unwrap()));
    for command in [
        "export --to bundle -o bundle.json",
        "export --to speedscope -o speedscope.json",
        "export --to trace -o trace.json",
        "view -o page.html",
        "report --svg -o report",
    ] {
        run_in(
            &out,
            &[Vec::from_iter(command.split(' ')), paths.clone()].concat(),
        )
        .ok();
    }
    assert_nameless(out.path());
    show(out.path().join("bundle.json"), &[])
}

#[test]
fn outputs_keep_their_segments_and_warnings_but_no_folder_above() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path().join("alice");
    experiment(&home, 2);
    let bad = log_text("refused/fms-table-is-elsewhere.out");
    write(&home, "archive/output001/bad.out", bad);
    for cycle in [9, 10] {
        let name = format!("log/job/{cycle}/atmos/01/job.out");
        write(&home, &name, log_text("um7.out"));
    }
    for names in [
        &["archive"][..],
        &["archive/output000", "archive/output001"],
        &["archive/output001/ESMF_Profile.summary"],
        &["log/job/9", "log/job/10"],
        &["log/job/9/atmos/01/job.out", "log/job/10/atmos/01/job.out"],
    ] {
        let paths = Vec::from_iter(names.iter().map(|name| home.join(name)));
        let stored = exported(&Vec::from_iter(paths.iter().map(|path| &**path)));
        let direct = run_in(&home, &[&["show", "--format", "json"], names].concat()).json();
        assert_eq!(
            stored["run"]["segments"], direct["run"]["segments"],
            "{names:?}"
        );
        let count = |summary: &Value| summary["warnings"].as_array().unwrap().len();
        assert_eq!(count(&stored), count(&direct), "{names:?}");
    }
}

#[test]
fn files_of_one_name_stay_apart() {
    let folder = tempfile::tempdir().unwrap();
    let log = log_text("cice-one-line-timers.log");
    let first = write(&folder, "alice/1/o.out", &log);
    let second = write(&folder, "alice2/o.out", log.replace("20.00", "30.00"));
    let sources = column(&exported(&[&first, &second])["profiles"], "source");
    assert_eq!(sources, json!(["folder1/o.out", "folder2/o.out"]));

    let paths = [first.to_str().unwrap(), second.to_str().unwrap()];
    for command in [&["compare"][..], &["scale", "--cores", "1,2"]] {
        let out = tempfile::tempdir().unwrap();
        run_in(
            &out,
            &[command, &paths, &["--svg", "--report", "."]].concat(),
        )
        .ok();
        assert_nameless(out.path());
        let report = std::fs::read_to_string(out.path().join("report.md")).unwrap();
        assert!(report.contains("folder2"), "{report}");
    }
}

#[test]
fn a_bundle_that_holds_whole_paths_is_passed_on_without_them() {
    let file = |source: &str, path: &str| json!({ "file": { "source": source, "path": path } });
    let table = |seconds: u32| {
        let folder = tempfile::tempdir().unwrap();
        let log = log_text("cice-one-line-timers.log").replace("20.00", &format!("{seconds}.00"));
        write(&folder, "o", log);
        let bundle = run_in(&folder, &["export", "o", "--to", "bundle"]).json();
        bundle["sections"].as_array().unwrap()[2..].to_vec()
    };
    let whole = "/home/alice smith/exp/output001/o";
    let mut sections = vec![json!({ "run": { "name": "old" } })];
    sections.push(file("output000/o", "/home/alice smith/exp/output000/o"));
    sections.extend(table(20));
    sections.push(file(whole, whole));
    sections.extend(table(30));
    sections.push(json!({ "warning": format!("{whole}:3: this row cannot be read") }));
    let folder = tempfile::tempdir().unwrap();
    let bundle = format!(
        r#"{{"schema":"sampler.bundle/1","sections":{}}}"#,
        json!(sections)
    );
    let stored = exported(&[&write(&folder, "old.json", bundle)]);
    assert_eq!(stored["run"]["seconds"], 50.0);
    assert!(
        stored["warnings"]
            .to_string()
            .contains("output001/o:3: this row")
    );

    let mut journal = std::fs::read_to_string(fixture("frozen/v1.json.partial")).unwrap();
    journal.truncate(journal.rfind('\n').unwrap() + 1);
    for entry in [
        json!({ "warning": "/home/alice smith/o.out: the job wrote no such log" }),
        json!({ "reason": { "part": "gpu", "text": "cannot read /home/alice/sys/a or /sys/b/c" } }),
    ] {
        journal += &format!("{entry}\n");
    }
    let out = tempfile::tempdir().unwrap();
    write(&folder, "journal", journal);
    let bundle = run_in(&folder, &["export", "journal", "--to", "bundle"]).ok();
    assert!(bundle.stdout.contains("\"cannot read a or /sys/b/c\""));
    assert!(
        bundle
            .stdout
            .contains("\"o.out: the job wrote no such log\"")
    );
    write(&out, "bundle.json", bundle.stdout);
    assert_nameless(out.path());
}
