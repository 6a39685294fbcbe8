//! The rule that gives joules to regions, against nodes whose watts are known.

use serde_json::{Value, json};

use crate::made_up::{Counter, EPOCH, Node, Stream, folder_of, model, two_ranks};
use crate::support::{self, run_in, show};
use crate::{assert_adds_up, assert_close, assert_measured, assert_warns, region};

const DYNAMICS: &str = "[ESMF]/dynamics";
const OUTPUT: &str = "[ESMF]/output";

fn summary_of(nodes: &[&Node], streams: &[Stream]) -> Value {
    show(folder_of(nodes, streams).path(), &[])
}

#[test]
fn long_regions_get_their_own_joules_through_a_wrap() {
    let (node, streams) = two_ranks(20.0);
    let summary = summary_of(&[&node], &streams);
    let table = &summary["profiles"][0];
    // By time alone, `output` would have 3,700 J; with its edges shared by time, 1,870.
    assert_close(&region(table, OUTPUT)["joules"], 1800.0, 0.001);
    assert_close(&region(table, OUTPUT)["watts"], 50.0, 0.001);
    assert_measured(region(table, DYNAMICS), 4560.0);
    let halo = region(table, "[ESMF]/dynamics/halo");
    assert!(halo["resolved"] == false && halo["watts"].is_null());
    assert_close(&halo["purity"], 0.1, 0.001);
    assert_adds_up(table, node.joules());
    assert_close(&summary["energy"]["unattributed_joules"], 20.0, 0.01);
}

#[test]
fn a_slow_counter_resolves_only_longer_regions() {
    let spans = [("long", 1.0, 9.0), ("short", 9.0, 9.5), ("long", 9.5, 17.5)];
    let mut counter = Counter::cpu(vec![(9.0, 9.5, 50.0)]);
    let resolved = |mut counter: Counter| {
        counter.first_reading = 0;
        let summary = summary_of(
            &[&Node::new("n1", 19.0, vec![counter])],
            &[Stream::new(0, "n1", &spans)],
        );
        ["long", "short"].map(|name| region(&summary["profiles"][0], name)["resolved"] == true)
    };
    assert_eq!(resolved(Counter::cpu(counter.loads.clone())), [true, true]);
    counter.update = 0.1;
    counter.channel["energy"]["update_us"] = 100_000.into();
    assert_eq!(resolved(counter), [true, false]);
}

#[test]
fn components_are_told_apart_on_their_own_nodes_and_not_on_a_shared_one() {
    let of = |pet, host, name| Stream::new(pet, host, &[(name, 1.0, 11.0)]);
    let node = |host, watts| Node::new(host, 12.0, vec![Counter::cpu(vec![(1.0, 11.0, watts)])]);
    let apart = [
        node("n1", 200.0).with_ranks(&[0], 2),
        node("n2", 50.0).with_ranks(&[1], 2),
    ];
    // The second trace's hosts are known by no recording, so its ranks tell.
    for hosts in [["n1", "n2"], ["login", "login"]] {
        let summary = summary_of(
            &apart.each_ref(),
            &[of(0, hosts[0], "ATM"), of(1, hosts[1], "OCN")],
        );
        assert_measured(region(&summary["profiles"][0], "ATM"), 2100.0);
        assert_measured(region(&summary["profiles"][0], "OCN"), 600.0);
    }
    let summary = summary_of(
        &[&node("n1", 250.0)],
        &[of(0, "n1", "ATM"), of(1, "n1", "OCN")],
    );
    let ocean = region(&summary["profiles"][0], "OCN");
    assert_eq!(ocean["resolved"], false);
    assert_close(&ocean["purity"], 0.5, 0.01);
}

#[test]
fn untraced_ranks_and_a_killed_ranks_end_keep_their_share() {
    let (node, mut streams) = two_ranks(20.0);
    let node = node.with_ranks(&[0, 1], 2);
    let summary = summary_of(&[&node], &streams[..1]);
    let table = &summary["profiles"][0];
    assert_eq!(region(table, DYNAMICS)["resolved"], false);
    assert_close(
        &table["attributed"]["untraced_joules"],
        node.joules() - 6360.0 / 2.0,
        0.001,
    );
    assert_adds_up(table, node.joules());

    // Six of its twelve steps.
    streams[1].killed_after = Some(4 + 1 + 6 * 6);
    let summary = summary_of(&[&node], &streams);
    let table = &summary["profiles"][0];
    assert_close(
        &table["attributed"]["untraced_joules"],
        6360.0 / 4.0 + 20.0,
        0.01,
    );
    assert_eq!(region(table, DYNAMICS)["resolved"], false);
    assert_adds_up(table, node.joules());
}

#[test]
fn a_region_on_a_node_that_was_not_recorded_is_not_resolved() {
    let (node, mut streams) = two_ranks(20.0);
    streams[1].host = "n2";
    let summary = summary_of(&[&node], &streams);
    assert_eq!(region(&summary["profiles"][0], DYNAMICS)["resolved"], false);
    assert_warns(&summary, "the host n2 was not recorded");
}

#[test]
fn a_region_in_a_gap_of_the_readings_is_not_resolved() {
    let spans = [
        ("early", 1.0, 9.0),
        ("unseen", 11.0, 13.0),
        ("late", 15.0, 23.0),
    ];
    let mut counter = Counter::cpu(vec![(11.0, 13.0, 200.0)]);
    counter.silent = (10.0, 14.0);
    let node = Node::new("n1", 24.0, vec![counter]);
    let summary = summary_of(&[&node], &[Stream::new(0, "n1", &spans)]);
    let table = &summary["profiles"][0];
    assert_eq!(region(table, "unseen")["resolved"], false);
    assert_measured(region(table, "late"), 80.0);
    assert_adds_up(table, summary["energy"]["joules"].as_f64().unwrap());
}

#[test]
fn modelled_energy_is_not_attributed() {
    let (mut node, streams) = two_ranks(20.0);
    node.counters[0].channel = json!({ "quantity": "job_cpu", "source": "system" });
    node.counters[0].first_reading = 0;
    let summary = summary_of(&[&node], &streams);
    assert!(summary["energy"]["modelled_joules"].as_f64() > Some(0.0));
    assert!(
        region(&summary["profiles"][0], DYNAMICS)
            .get("joules")
            .is_none()
    );
    assert_warns(&summary, "a model's is not attributed");
}

#[test]
fn each_node_has_its_own_monotonic_clock_and_a_synchronised_one_is_refused() {
    let (spans, loads) = model(20.0);
    let mut nodes = [("n1", 0), ("n2", 1)].map(|(host, rank)| {
        Node::new(host, 62.0, vec![Counter::cpu(loads.clone())]).with_ranks(&[rank], 2)
    });
    nodes[1].start["monotonic_us"] = 5_001_000_000_u64.into();
    let mut streams = [Stream::new(0, "n1", &spans), Stream::new(1, "n2", &spans)];
    (streams[0].zero, streams[1].zero) = (5000.0, 5001.0);
    assert_measured(
        region(
            &summary_of(&nodes.each_ref(), &streams)["profiles"][0],
            DYNAMICS,
        ),
        4800.0,
    );

    streams[1].zero = 5000.0;
    let summary = summary_of(&nodes.each_ref(), &streams);
    assert!(summary["profiles"][0].get("attributed").is_none());
    assert_warns(&summary, "ESMF_RUNTIME_TRACE_CLOCK");
}

#[test]
fn a_time_of_day_that_was_set_gives_no_joules() {
    let (mut node, streams) = two_ranks(20.0);
    node.clock_step_us = Some(-1_000_000);
    let summary = summary_of(&[&node], &streams);
    assert!(summary["profiles"][0].get("attributed").is_none());
    assert_warns(&summary, "time of day was set");
}

#[test]
fn segments_add_up_and_one_without_a_trace_is_untraced() {
    let folder = tempfile::tempdir().unwrap();
    for number in 0..3 {
        let (mut node, mut streams) = two_ranks(20.0);
        let (own, zero) = (
            folder.path().join(format!("output00{number}")),
            EPOCH + 100.0 * f64::from(number),
        );
        node.start["id"] = format!("job{number}").into();
        node.start["unix_us"] = ((zero * 1e6) as u64).into();
        node.write(&own);
        for stream in streams.iter_mut().filter(|_| number < 2) {
            stream.zero = zero;
            stream.write(&own);
        }
    }
    let summary = show(folder.path(), &[]);
    let (sum, each) = (&summary["totals"][0], two_ranks(20.0).0.joules());
    assert_measured(region(sum, OUTPUT), 3600.0);
    assert_close(&region(sum, OUTPUT)["watts"], 50.0, 0.01);
    assert_adds_up(sum, 3.0 * each);
    assert_close(
        &summary["energy"]["unattributed_joules"],
        each + 40.0,
        0.001,
    );
}

#[test]
fn the_flat_view_adds_the_joules_of_one_name() {
    let spans = [
        ("a", 1.0, 9.0),
        ("a/io", 2.0, 4.0),
        ("a/io/io", 2.5, 3.5),
        ("b", 9.0, 15.0),
        ("b/io", 10.0, 14.0),
    ];
    let node = Node::new("n1", 16.0, vec![Counter::cpu(vec![(10.0, 14.0, 30.0)])]);
    let summary = show(
        folder_of(&[&node], &[Stream::new(0, "n1", &spans)]).path(),
        &["--flat"],
    );
    let io = region(&summary["profiles"][0], "io");
    assert_measured(io, 180.0);
    assert_close(&io["self_joules"], 180.0, 0.01);
    assert_close(&io["watts"], 30.0, 0.01);
}

#[test]
fn a_bundle_an_archive_and_a_pipe_give_the_same_joules() {
    let (node, streams) = two_ranks(20.0);
    let folder = folder_of(&[&node], &streams);
    let (original, elsewhere) = (show(folder.path(), &[]), tempfile::tempdir().unwrap());
    let source = folder.path().to_str().unwrap();
    run_in(
        &elsewhere,
        &["export", source, "--to", "bundle", "-o", "run.json.gz"],
    )
    .ok();
    run_in(&elsewhere, &["archive", source, "-o", "run.tar.gz"]).ok();
    let mut summaries = ["run.json.gz", "run.tar.gz"]
        .map(|name| show(elsewhere.path().join(name), &[]))
        .to_vec();
    let mut piped = support::sampler();
    piped.args(["show", "-", "--format", "json"]);
    piped.stdin(std::fs::File::open(elsewhere.path().join("run.json.gz")).unwrap());
    summaries.push(support::run(&mut piped).ok().json());
    for summary in summaries {
        assert_eq!(
            summary["profiles"][0]["regions"],
            original["profiles"][0]["regions"]
        );
    }
}
