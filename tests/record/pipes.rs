//! A pipe that the job closes is closed: `record` keeps no copy.
//!
//! Each job waits for a file that the other end of its pipe makes only on seeing the close.

use crate::host::Host;
use crate::support;

const RECORD: &str = r#""$SAMPLER" "$@""#;

/// Runs a pipeline in which [`RECORD`] records `script`.
fn pipeline(line: &str, flags: &[&str], script: &str) -> Host {
    let host = Host::new();
    let mut shell = support::unsteered("bash");
    host.enter(
        shell
            .args(["-c", line, "bash"])
            .args(host.words(flags, script)),
    );
    support::run(&mut shell).ok();
    assert_eq!(host.show("sampler.json")["run"]["exit_status"], 0);
    host
}

#[test]
fn the_reader_of_standard_output_sees_its_end() {
    let line = format!("{RECORD} | {{ cat; touch seen; }}");
    pipeline(&line, &[], "exec >&-; await seen");
}

#[test]
fn the_writer_of_standard_input_gets_sigpipe() {
    let line = format!("{{ yes; touch seen; }} | {RECORD}");
    pipeline(&line, &[], "exec <&-; await seen");
}

#[test]
fn other_descriptors_are_the_jobs_alone_even_with_perf() {
    let line = format!("{RECORD} 7>&1 >/dev/null | {{ cat; touch seen; }}");
    pipeline(&line, &["--stacks"], "exec 7>&-; await seen");
}

#[test]
fn a_pipe_for_both_streams_ends_when_the_job_closes_both() {
    let line = format!("{RECORD} 2>&1 | {{ cat; touch seen; }}");
    pipeline(&line, &[], "exec >&- 2>&-; await seen");
}

#[test]
fn the_summary_follows_the_output_of_a_job_that_keeps_that_pipe() {
    let line = format!("{RECORD} 2>&1 | cat >said");
    for script in ["echo hi; sleep 1", "exec > >(cat) 2>&1; echo hi; sleep 1"] {
        let said = pipeline(&line, &[], script).read("said");
        assert!(
            said.starts_with("hi\n") && said.contains("sampler.json"),
            "{said}"
        );
    }
}
