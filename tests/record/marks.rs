//! Windows, from `sampler mark` and from the lines that the manual gives for other languages.

use std::process::Command;

use crate::host::{Host, assert_says, find};
use crate::support::{self, assert_near};

const MARK: &str = r#"mark() { "$SAMPLER" mark "$@"; }; use() { add cpu $1000000; }; "#;

#[test]
fn nested_and_repeated_windows_have_their_own_joules() {
    let host = Host::with_package();
    let epochs = "for j in 10 20 30; do mark begin epoch; use $j; mark begin '=test, é'; use 1; mark end '=test, é'; mark end epoch; use 500; done";
    let summary = host.record(&[], &format!("{MARK}use 7; {epochs}"));
    let epoch = &summary["energy"]["windows"][0];
    assert_eq!(
        (&epoch["name"], &epoch["calls"], &epoch["joules"]),
        (&"epoch".into(), &3.into(), &63.0.into())
    );
    let joules: Vec<_> = epoch["occurrences"]
        .as_array()
        .unwrap()
        .iter()
        .map(|each| &each["components"]["cpu"])
        .collect();
    assert_eq!(joules, [11.0, 21.0, 31.0]);
    assert_eq!(summary["energy"]["windows"][1]["joules"], 3.0);

    let csv = support::run(&mut host.sampler(&[
        "show",
        "sampler.json",
        "--table",
        "windows",
        "--format",
        "csv",
    ]))
    .ok()
    .stdout;
    let lines: Vec<_> = csv.lines().collect();
    assert!(
        lines[2].starts_with("epoch,2,")
            && lines[2].ends_with(",21,21,,,,")
            && lines[4].starts_with("\"'=test, é\",1,"),
        "{csv}"
    );
}

#[test]
fn overlapping_marks_of_one_name_count_as_their_union() {
    let host = Host::with_package();
    let workers = "for w in 1 2 3 4 5 6 7 8; do (mark begin work; touch in$w; await go; mark end work) & done";
    let summary = host.record(
        &[],
        &format!("{MARK}use 3; {workers}; for w in $(seq 8); do await in$w; done; use 40; touch go; wait; use 5"),
    );
    let work = &summary["energy"]["windows"][0];
    assert_eq!((&work["calls"], &work["joules"]), (&1.into(), &40.0.into()));
}

#[test]
fn unbalanced_and_garbled_marks_are_warned_of() {
    let summary = Host::with_package().record(
        &[],
        &format!("{MARK}mark end a; echo start c >>$SAMPLER_MARKS; mark begin b; use 2"),
    );
    assert_eq!(summary["energy"]["windows"].as_array().unwrap().len(), 1);
    assert_eq!(summary["energy"]["windows"][0]["joules"], 2.0);
    for words in [
        "`a` was ended without having begun",
        "`b` was never ended",
        "`start c` is left out",
    ] {
        assert_says(&summary["warnings"], words);
    }
}

#[test]
fn a_window_has_its_own_modelled_cpu_energy() {
    let summary = Host::new().record(
        &[],
        &format!("{MARK}mark begin busy; burn 60000; mark end busy; mark begin idle; sleep 0.2; mark end idle"),
    );
    let joules = |name| {
        find(&summary["energy"]["windows"], "name", name)["joules"]
            .as_f64()
            .unwrap()
    };
    assert!(
        joules("busy") > joules("idle")
            && joules("busy") > summary["energy"]["joules"].as_f64().unwrap() / 2.0,
        "{summary}"
    );
}

#[test]
fn outside_a_job_a_mark_does_nothing() {
    let host = Host::new();
    assert_eq!(
        support::run(&mut host.sampler(&["mark", "begin", "x"]))
            .ok()
            .stderr,
        ""
    );
    support::run(
        host.sampler(&["mark", "end", "x"])
            .env("SAMPLER_MARKS", host.path("gone")),
    )
    .ok();
    assert_eq!(host.names(""), ["sys"]);
    support::run(&mut host.sampler(&["mark", "begin", "a\nb"])).refused(&["one line"]);
}

/// The first block of this language in the manual.
fn from_the_manual(language: &str) -> String {
    let page = std::fs::read_to_string(support::in_repository("docs/windows.md")).unwrap();
    page.split_once(&format!("```{language}\n"))
        .unwrap()
        .1
        .split_once("```")
        .unwrap()
        .0
        .to_owned()
}

#[test]
fn the_manuals_python_and_c_set_marks() {
    let (Some(_), Some(compiler)) = (support::program("python3"), support::program("cc")) else {
        return;
    };
    let host = Host::with_package();
    host.write(
        "marks.py",
        from_the_manual("python") + "import time\nwith window('python'):\n    time.sleep(0.3)\n",
    );
    host.write(
        "marks.c",
        from_the_manual("c") + "int main(int n, char **words) { mark(words[1], \"c\"); }\n",
    );
    support::run(
        Command::new(compiler)
            .arg("marks.c")
            .current_dir(host.path("")),
    )
    .ok();
    let summary = host.record(
        &[],
        "python3 marks.py; ./a.out begin; read_now; add cpu 9000000; ./a.out end",
    );
    assert_eq!(
        find(&summary["energy"]["windows"], "name", "c")["joules"],
        9.0
    );
    assert_near(
        &find(&summary["energy"]["windows"], "name", "python")["calls"],
        1.0,
        0.0,
    );
    support::run(
        Command::new("python3")
            .arg(host.path("marks.py"))
            .env_remove("SAMPLER_MARKS"),
    )
    .ok();
}

#[test]
fn fortrans_padding_is_not_part_of_a_name() {
    let summary = Host::with_package().record(
        &[],
        r#"printf ' begin ice step   \n' >>$SAMPLER_MARKS; "$SAMPLER" mark end 'ice step'"#,
    );
    assert_eq!(
        (
            &summary["energy"]["windows"][0]["name"],
            &summary["warnings"][0]
        ),
        (&"ice step".into(), &serde_json::Value::Null)
    );
}

#[test]
fn only_the_first_mark_waits_for_a_stopped_sampler() {
    // If each waited, these would take over three minutes.
    let marks = "for _ in $(seq 50); do mark begin a; mark end a; done";
    let script = format!("{MARK}kill -STOP $PPID; {marks}; echo $SECONDS >took; kill -CONT $PPID");
    let host = Host::with_package();
    let summary = host.record(&[], &script);
    assert!(host.read("took").trim().parse::<u32>().unwrap() < 100);
    assert_eq!(summary["energy"]["windows"][0]["calls"], 50);
}

#[test]
fn marks_after_their_file_was_removed_are_warned_of() {
    for removal in ["rm -r \"${SAMPLER_MARKS%/*}\"", "rm \"$SAMPLER_MARKS\""] {
        let host = Host::with_package();
        let script = format!("{MARK}mark begin a; use 2; mark end a; {removal}; mark begin b");
        let ran = support::run(&mut host.recorder(&[], &script)).ok();
        assert!(ran.stderr.contains("the mark is lost"), "{ran:?}");
        let summary = host.show("sampler.json");
        assert_says(&summary["warnings"], "any later marks are lost");
        assert_eq!(summary["energy"]["windows"][0]["joules"], 2.0);
    }
}

#[test]
fn marks_that_were_not_written_whole_are_warned_of() {
    let summary = Host::new().record(&[], "printf 'begin a' >>$SAMPLER_MARKS");
    assert_says(&summary["warnings"], "the last mark has no newline");

    let fill = "for _ in $(seq 2000); do echo; done >>$SAMPLER_MARKS";
    let script = format!("{MARK}{fill}; trap '' XFSZ; ulimit -f 1; mark begin a");
    let summary = Host::new().record(&[], &script);
    assert_says(&summary["warnings"], "a mark could not be written");
}
