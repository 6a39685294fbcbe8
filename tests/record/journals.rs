//! Nothing is lost when the sampler is killed or its disk fills.

use serde_json::json;

use crate::host::{Host, RANGE, assert_joules, assert_says, eventually, finish, signal, start};
use crate::stored::{Stored, rapl, together};
use crate::support;

const JOURNAL: &str = "sampler.json.partial";

#[test]
fn a_running_job_can_be_shown_and_a_killed_sampler_leaves_the_job_and_the_journal() {
    let host = Host::with_package();
    let script = r#"add cpu 42000000; touch ready; await killed; read_now; echo end x >>"$SAMPLER_MARKS"; echo survived"#;
    let mut recorder = start(&mut host.recorder(&[], script));
    host.await_file("ready");
    eventually("the reading to be written", || {
        host.show(JOURNAL)["energy"]["joules"] == 42.0
    });
    assert!(sampler::is_being_recorded(&host.path(JOURNAL)));

    signal(recorder.id(), libc::SIGKILL);
    recorder.wait().unwrap();
    host.write("killed", "");
    assert_eq!(finish(recorder).stdout, "survived\n");
    assert!(
        !sampler::is_being_recorded(&host.path(JOURNAL)) && !host.path("sampler.json").exists()
    );
    let summary = host.show(JOURNAL);
    assert_joules(&summary, "cpu", 42.0);
    assert!(summary["run"]["complete"] == false && summary["run"]["exit_status"].is_null());

    // The next job keeps the journal, and the folder then reads as that job alone.
    host.record(&[], "add cpu 1000000");
    assert_eq!(
        host.names("")
            .iter()
            .filter(|name| name.starts_with("sampler.json.partial.old-"))
            .count(),
        1
    );
    assert_joules(&host.show(""), "cpu", 1.0);
}

#[test]
fn a_journal_from_another_node_is_live_while_it_grows() {
    let host = Host::new();
    let start = r#"{"start":{"id":"a","name":"x","host":"far","unix_us":1,"boot":"another"}}"#;
    let path = host.write(
        JOURNAL,
        format!("{{\"schema\":\"sampler.journal/1\"}}\n{start}\n"),
    );
    assert!(sampler::is_being_recorded(&path));
    std::fs::File::open(&path)
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    assert!(
        !sampler::is_being_recorded(&path)
            && !sampler::is_being_recorded(&host.write("download.partial", "x"))
    );
}

#[test]
fn a_bundle_supersedes_its_journal_and_gives_the_same_figures() {
    let host = Host::with_package();
    // The link keeps the journal's file after its name is removed.
    let bundle = host.record(
        &["--interval", "2ms"],
        "ln sampler.json.partial kept; add cpu 5000000; read_now; sleep 0.2",
    );
    assert!(!host.path(JOURNAL).exists());
    let journal = host.show("kept");
    assert_eq!(
        (&journal["energy"], &journal["series"]),
        (&bundle["energy"], &bundle["series"])
    );
    assert_eq!(host.show("")["run"], bundle["run"]);
}

#[test]
fn a_full_disk_costs_a_warning_and_not_the_job() {
    let host = Host::with_package();
    let mut limited = std::process::Command::new("bash");
    let words = host.words(
        &["--interval", "5ms"],
        "add cpu 5000000; for n in $(seq 12); do read_now; done; echo done; exit 6",
    );
    host.enter(
        limited
            .args(["-c", r#"ulimit -f 3; exec "$SAMPLER" "$@""#, "-"])
            .args(words),
    );
    let ran = support::run(&mut limited);
    assert_eq!(
        (ran.status, &*ran.stdout),
        (Some(6), "done\n"),
        "{}",
        ran.stderr
    );
    assert!(
        ran.stderr.contains("the journal cannot be written") && ran.stderr.contains("CPU 5.00 J"),
        "{}",
        ran.stderr
    );
    assert_eq!(host.show(JOURNAL)["run"]["complete"], false);
    assert!(
        !host
            .names("")
            .iter()
            .any(|name| name.starts_with("._") || name == "sampler.json")
    );
}

#[test]
fn a_job_that_cleans_its_folder_away_is_still_recorded() {
    let host = Host::with_package();
    host.write("out/.keep", "");
    support::run(&mut host.recorder(&["-o", "out/run.json"], "add cpu 5000000; rm -r out")).ok();
    assert_joules(&host.show("out/run.json"), "cpu", 5.0);
}

#[test]
fn a_damaged_line_is_a_warning_and_a_newer_journal_an_error() {
    let mut stored = Stored::new(&[rapl("package-0", RANGE)]).row(0.0, &[0]);
    stored.text += "{\"chunk\":{\"tim\n";
    let stored = stored
        .add(json!({"chunk": {"times": [5], "columns": [[-1]]}}))
        .row(1.0, &[2_000_000])
        .finished();
    let summary = together(&[stored], &[]);
    assert_joules(&summary, "cpu", 2.0);
    assert_says(
        &summary["warnings"][0],
        "0.partial:6: this line of the journal is damaged",
    );
    assert_says(&summary["warnings"][1], "0.partial:7:");

    let host = Host::new();
    host.write("new", "{\"schema\":\"sampler.journal/2\"}\n{}\n");
    support::run(&mut host.sampler(&["show", "new"])).refused(&[
        "new:1",
        "newer release",
        "sampler.journal/2",
    ]);
    host.write("bare", "{\"schema\":\"sampler.journal/1\"}\n");
    support::run(&mut host.sampler(&["show", "bare"]))
        .refused(&["bare", "before its first reading"]);
}
