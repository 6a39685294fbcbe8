//! `record --repeat`.

use serde_json::{Value, json};

use crate::host::{Host, finish, signal, start};
use crate::support;

/// Counts its runs in a file, uses as many joules as its number, and writes the same log each time.
const JOB: &str = "echo >>count; n=$(wc -l <count); add cpu ${n}000000; \
                   printf 'Timing information:\\nTimer   1:     Total      0.01 seconds\\n' >ice.log";

fn of_runs(summary: &Value, field: &str) -> Value {
    let runs = summary["runs"].as_array().unwrap().iter();
    runs.map(|run| run[field].clone()).collect()
}

#[test]
fn the_result_reads_as_that_many_runs_and_replaces_an_earlier_series_whole() {
    for output in ["run.json", "run.json.gz", "run.tar.gz", "run/"] {
        let host = Host::with_package();
        let record = |count| {
            support::run(
                &mut host.recorder(&["--repeat", count, "--name", "job", "-o", output], JOB),
            )
            .ok()
        };
        assert!(record("3").stderr.contains("job ran 3 times"));
        let summary = host.show(output);
        assert_eq!(
            of_runs(&summary, "name"),
            json!(["job#1", "job#2", "job#3"]),
            "{output}"
        );
        assert_eq!(of_runs(&summary, "joules"), json!([1.0, 2.0, 3.0]));
        assert_eq!(summary["profiles"].as_array().unwrap().len(), 3, "{output}");
        let names = host.names("");
        assert_eq!(
            names.iter().filter(|name| name.starts_with("run")).count(),
            1,
            "{names:?}"
        );

        record("2");
        assert_eq!(of_runs(&host.show(output), "joules"), json!([4.0, 5.0]));
    }
}

#[test]
fn it_stops_at_a_failure_and_keeps_what_it_has() {
    let host = Host::with_package();
    let ran = support::run(&mut host.recorder(
        &["--repeat", "5"],
        &format!("{JOB}; [ $n -lt 2 ] || exit 7"),
    ));
    assert_eq!(ran.status, Some(7));
    assert_eq!(
        of_runs(&host.show("sampler.json"), "exit_status"),
        json!([0, 7])
    );
}

#[test]
fn a_signal_reaches_the_job_once_and_ends_the_series() {
    let host = Host::with_package();
    let script = format!(
        "{JOB}; [ $n = 1 ] && exit; trap 'echo >>got' TERM; touch ready; until [ -e got ]; do sleep 0.05; done; sleep 0.6"
    );
    let recorder = start(&mut host.recorder(&["--repeat", "5"], &script));
    host.await_file("ready");
    signal(recorder.id(), libc::SIGTERM);
    assert_eq!(finish(recorder).status, Some(143));
    assert_eq!(host.read("got"), "\n");
    assert_eq!(
        of_runs(&host.show("sampler.json"), "complete"),
        json!([true, false])
    );
}

#[test]
fn each_repeat_reads_the_whole_of_a_file_on_standard_input() {
    let host = Host::new();
    let input = std::fs::File::open(host.write("input", "in\n")).unwrap();
    let ran = support::run(host.recorder(&["-q", "--repeat", "2"], "cat").stdin(input));
    assert_eq!((&*ran.stdout, &*ran.stderr), ("in\nin\n", ""));
}

#[test]
fn a_series_is_one_side_of_a_comparison() {
    let host = Host::with_package();
    for output in ["a.json", "b.json"] {
        support::run(&mut host.recorder(&["--repeat", "3", "-o", output], JOB)).ok();
    }
    let result =
        support::run(&mut host.sampler(&["compare", "a.json", "b.json", "--format", "json"]))
            .json();
    let joules = &result["energy"]["joules"];
    assert_eq!(
        (&result["baselines"], &joules["base"], &joules["new"]),
        (&json!(3), &json!(2.0), &json!(5.0))
    );
    support::run(&mut host.sampler(&["compare", "a.json"])).refused(&["only repeats"]);
}

#[test]
fn one_rank_of_several_cannot_repeat() {
    let host = Host::new();
    let ranks = [("OMPI_COMM_WORLD_RANK", "0"), ("OMPI_COMM_WORLD_SIZE", "2")];
    let ran = support::run(host.recorder(&["--repeat", "2"], "touch ran").envs(ranks));
    assert!(
        ran.status == Some(125) && ran.stderr.contains("in a loop"),
        "{ran:?}"
    );
    assert_eq!(host.names(""), ["sys"]);
}
