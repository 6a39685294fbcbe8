//! Reading ESMF's binary trace.

use serde_json::json;

use crate::made_up::{EPOCH, Stream, folder_of, model, two_ranks};
use crate::support::{self, run_in, show};
use crate::{assert_close, assert_warns, region, table};

#[test]
fn pets_are_merged_by_path_whatever_their_ids() {
    let first = [
        ("[ESMF]", 0.0, 9.0),
        ("[ESMF]/a", 0.0, 1.0),
        ("[ESMF]/b", 1.0, 5.0),
        ("[ESMF]/b/é", 2.0, 3.0),
    ];
    let second = [
        ("[ESMF]", 0.0, 9.0),
        ("[ESMF]/b", 0.0, 1.0),
        ("[ESMF]/b", 2.0, 3.0),
        ("[ESMF]/a", 3.0, 6.0),
    ];
    let folder = folder_of(
        &[],
        &[Stream::new(0, "n1", &first), Stream::new(1, "n2", &second)],
    );
    let summary = show(folder.path(), &[]);
    assert_eq!(summary["profiles"].as_array().unwrap().len(), 1);
    let all = table(&summary, Some("2 PETs combined"));
    let (a, b) = (region(all, "[ESMF]/a"), region(all, "[ESMF]/b"));
    assert_eq!(
        json!([a["mean"], a["calls"], a["max_rank"], b["mean"], b["calls"]]),
        json!([2.0, 1, 1, 3.0, null])
    );
    assert_eq!(
        b["rank_times"],
        json!([{ "rank": 0, "seconds": 4.0 }, { "rank": 1, "seconds": 2.0 }])
    );
    assert_eq!(region(all, "[ESMF]/b/é")["ranks"], 1);
    assert_eq!(
        json!([
            summary["run"]["seconds"],
            summary["run"]["cores"],
            summary["warnings"]
        ]),
        json!([9.0, 2, []])
    );
    assert!(a.get("joules").is_none());
}

#[test]
fn a_stream_of_the_real_esmf_is_read() {
    let summary = show(support::fixture("traces/esmf_stream_0001"), &[]);
    let halo = region(table(&summary, None), "[ESMF]/solver/halo");
    assert_eq!(halo["calls"], 60);
    assert_close(&halo["mean"], 1.2, 0.05);
}

#[test]
fn a_killed_job_keeps_its_whole_events_and_is_incomplete() {
    let whole = Stream::new(0, "n1", &model(20.0).0).bytes();
    let folder = tempfile::tempdir().unwrap();
    // Ten events have four names and the first step up to `output`. The cut is within the fourteenth.
    support::write(
        &folder,
        "esmf_stream_0000",
        &whole[..1024 + 56 + 3 * 24 + 9],
    );
    support::write(&folder, "esmf_stream_0001", "");
    let summary = show(folder.path(), &[]);
    assert_eq!(summary["run"]["complete"], false);
    assert_close(&summary["run"]["seconds"], 6.0, 1e-9);
    assert_close(
        &region(table(&summary, None), "[ESMF]/dynamics")["mean"],
        3.0,
        1e-9,
    );
}

#[test]
fn damage_ends_a_stream_and_is_said() {
    let mut bytes = Stream::new(0, "n1", &model(20.0).0).bytes();
    bytes[2048 + 56] = 99;
    let folder = tempfile::tempdir().unwrap();
    let summary = show(support::write(&folder, "stream", &bytes), &[]);
    assert_warns(&summary, "in the packet at byte 2048");
    assert_eq!(summary["run"]["complete"], false);

    bytes[4] ^= 1;
    support::write(&folder, "old", &bytes);
    run_in(&folder, &["show", "old"]).refused(&["ESMF 8.0 or later"]);
}

#[test]
fn a_trace_with_only_empty_streams_says_why() {
    let folder = tempfile::tempdir().unwrap();
    support::write(
        &folder,
        "traceout/metadata",
        "/* CTF 1.8 */\nenv { esmf_trace_version = \"0.6\"; };\n",
    );
    support::write(&folder, "traceout/esmf_stream_0000", "");
    run_in(&folder, &["show", "traceout"]).refused(&["killed before ESMF had written any"]);
}

#[test]
fn the_higher_streams_of_an_earlier_job_are_left_out() {
    let spans = [("[ESMF]", 0.0, 0.2)];
    let mut streams = [0, 1, 2, 3].map(|pet| Stream::new(pet, "n1", &spans));
    streams[2].zero = EPOCH - 0.5;
    streams[3].zero = EPOCH - 0.5;
    let summary = show(folder_of(&[], &streams).path(), &[]);
    assert_eq!(
        json!([summary["run"]["cores"], summary["runs"]]),
        json!([2, []])
    );
    assert_warns(
        &summary,
        "esmf_stream_0002 and traceout/esmf_stream_0003: left by an earlier job",
    );
}

#[test]
fn totals_without_spans_give_times_and_name_the_setting() {
    let (node, mut streams) = two_ranks(20.0);
    streams
        .iter_mut()
        .for_each(|stream| stream.has_spans = false);
    let summary = show(folder_of(&[&node], &streams).path(), &[]);
    let halo = region(
        table(&summary, Some("2 PETs combined")),
        "[ESMF]/dynamics/halo",
    );
    assert_close(&halo["mean"], 0.12, 1e-6);
    assert!(halo["calls"] == 12 && halo.get("joules").is_none());
    assert!(summary["energy"]["unattributed_joules"].is_null());
    assert_warns(&summary, "set ESMF_RUNTIME_TRACE=ON");
}

#[test]
fn a_list_of_some_pets_gives_no_cores_and_no_bottleneck() {
    let spans = [
        ("[ESMF]", 0.0, 9.0),
        ("[ESMF]/[ATM] RunPhase1", 0.0, 4.0),
        ("[ESMF]/[OCN] RunPhase1", 4.0, 9.0),
    ];
    let summary_of = |pets: [u32; 2]| {
        show(
            folder_of(&[], &pets.map(|pet| Stream::new(pet, "n1", &spans))).path(),
            &[],
        )
    };
    assert!(summary_of([0, 1])["coupling"].is_object());
    let summary = summary_of([0, 8]);
    assert!(summary["run"]["cores"].is_null() && summary["coupling"].is_null());
    assert_warns(&summary, "only 2 of at least 9 PETs");
    assert_warns(&summary, "ESMF_RUNTIME_TRACE_PETLIST");
}
