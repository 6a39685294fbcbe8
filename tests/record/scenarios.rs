//! Faults that users of other meters have met, each through the real binary. See also `timed_scenarios`.

use crate::host::{Host, RANGE, assert_joules, assert_says, component, find};
use crate::support::{self, assert_near};

#[test]
fn overlapping_zones_are_not_added() {
    let host = Host::new();
    let zones = [
        ("0", "package-0"),
        ("0:0", "core"),
        ("0:1", "uncore"),
        ("0:2", "dram"),
        ("1", "psys"),
    ];
    zones
        .iter()
        .for_each(|(id, name)| host.zone(name, &format!("intel-rapl:{id}"), name, 0, Some(RANGE)));
    host.zone("mmio", "intel-rapl-mmio:0", "package-0", 0, Some(RANGE));
    let summary = host.record(
        &[],
        "for z in package-0:100 core:60 uncore:5 dram:10 psys:180 mmio:99; do put ${z%:*} ${z#*:}000000; done",
    );
    assert_joules(&summary, "cpu", 100.0);
    assert_joules(&summary, "dram", 10.0);
    let (energy, cpu) = (&summary["energy"], component(&summary, "cpu"));
    assert_eq!(
        [
            &energy["joules"],
            &energy["measured_joules"],
            &energy["modelled_joules"],
            &energy["platform_joules"]
        ],
        [110.0, 110.0, 0.0, 180.0]
    );
    assert_eq!(
        (&cpu["method"], &cpu["scope"], &cpu["coverage"]),
        (&"counter".into(), &"node".into(), &1.0.into())
    );
    let core = find(&energy["devices"], "device", "package-0/core");
    assert_eq!(
        (&core["joules"], &core["counted"]),
        (&60.0.into(), &false.into())
    );
}

#[test]
fn the_mmio_route_stands_in_for_a_missing_zone() {
    let host = Host::with_package();
    host.zone("mmio", "intel-rapl-mmio:0", "package-0", 0, Some(RANGE));
    host.zone("dram", "intel-rapl-mmio:0:0", "dram", 0, Some(RANGE));
    let summary = host.record(
        &[],
        "add cpu 100000000; add mmio 99000000; add dram 7000000",
    );
    assert_joules(&summary, "cpu", 100.0);
    assert_joules(&summary, "dram", 7.0);
}

#[test]
fn amd_dies_show_one_counter_and_intel_dies_their_own() {
    for (vendor, rises, joules) in [
        ("AuthenticAMD", [680, 680], 680.0),
        ("GenuineIntel", [300, 400], 700.0),
    ] {
        let host = Host::new();
        host.write(
            "proc/cpuinfo",
            format!("processor\t: 0\nvendor_id\t: {vendor}\n"),
        );
        host.zone(
            "a",
            "intel-rapl:0",
            "package-0-die-0",
            5_000_000_000,
            Some(65_532_610_987),
        );
        host.zone(
            "b",
            "intel-rapl:1",
            "package-0-die-1",
            5_000_000_500,
            Some(65_532_610_987),
        );
        let summary = host.record(
            &["--procfs", "proc"],
            &format!("add a {}000000; add b {}000000", rises[0], rises[1]),
        );
        assert_joules(&summary, "cpu", joules);
    }
}

#[test]
fn a_wrap_is_not_negative() {
    let host = Host::new();
    host.zone(
        "cpu",
        "intel-rapl:0",
        "package-0",
        262_100_000_000,
        Some(RANGE),
    );
    assert_joules(&host.record(&[], "put cpu 56671150"), "cpu", 100.0);
}

#[test]
fn each_zone_is_unwrapped_by_its_own_range() {
    let host = Host::with_package();
    host.zone(
        "dram",
        "intel-rapl:0:0",
        "dram",
        65_710_000_000,
        Some(65_712_999_613),
    );
    let summary = host.record(&[], "add cpu 50000000; put dram 7000387");
    assert_joules(&summary, "cpu", 50.0);
    assert_joules(&summary, "dram", 10.0);
}

#[test]
fn every_wrap_is_seen_whatever_the_interval() {
    // At 1 kW this counter would wrap in 0.1 s. The job waits for the journal to show each value, without a mark.
    let host = Host::new();
    host.zone("cpu", "intel-rapl:0", "package-0", 0, Some(100_000_000));
    let script = "for n in 60000001 20000002 80000003; do put cpu $n; before=$(wc -l <sampler.json.partial)
        until [ $(wc -l <sampler.json.partial) -gt $((before + 1)) ]; do sleep 0.05; done; done; put cpu 40000000";
    let summary = host.record(&["--interval", "1h"], script);
    assert_joules(&summary, "cpu", 240.0);
    assert_eq!(summary["usage"]["samples"], 2);
}

#[test]
fn a_backward_step_with_no_range_is_unknown() {
    let host = Host::new();
    host.zone("cpu", "intel-rapl:0", "package-0", 3_900_000_000, None);
    let summary = host.record(
        &[],
        "put cpu 4000000000; read_now; put cpu 10000; read_now; put cpu 50010000",
    );
    assert_joules(&summary, "cpu", 150.0);
    assert!(component(&summary, "cpu")["coverage"].as_f64().unwrap() < 1.0);
    assert_says(&summary["warnings"], "package-0 had its counter restart");
}

#[test]
fn a_failed_read_is_not_zero() {
    let host = Host::new();
    host.zone(
        "cpu",
        "intel-rapl:0",
        "package-0",
        1_000_000_000,
        Some(RANGE),
    );
    let summary = host.record(&[], ": >cpu; read_now; put cpu 1200000000");
    assert_joules(&summary, "cpu", 200.0);
    assert_eq!(component(&summary, "cpu")["coverage"], 1.0);
}

#[test]
fn sockets_go_by_name_and_each_has_its_dram() {
    let host = Host::new();
    for (alias, id, name) in [
        ("c1", "0", "package-1"),
        ("d1", "0:0", "dram"),
        ("c0", "a", "package-0"),
        ("d0", "a:0", "dram"),
    ] {
        host.zone(alias, &format!("intel-rapl:{id}"), name, 0, Some(RANGE));
    }
    let summary = host.record(
        &[],
        "add c1 500000000; add d1 40000000; add c0 300000000; add d0 30000000",
    );
    assert_joules(&summary, "cpu", 800.0);
    assert_joules(&summary, "dram", 70.0);
    let device = |name| &find(&summary["energy"]["devices"], "device", name)["joules"];
    assert_eq!(
        [device("package-0"), device("package-0/dram")],
        [300.0, 30.0]
    );
}

#[test]
fn a_forbidden_counter_gives_a_model_and_the_fix() {
    let host = Host::with_package();
    let Some(()) = host.gpu(0, &[("energy", "1000000")]) else {
        return;
    };
    let ran =
        support::run(&mut host.forbidden_its_counter(
            &host.words(&[], "put gpu/0/energy 1300000; burn 20000; exit 3"),
        ));
    assert_eq!(ran.status, Some(3), "{}", ran.stderr);
    let summary = host.show("sampler.json");
    assert_joules(&summary, "gpu", 300.0);
    let cpu = component(&summary, "cpu");
    assert_eq!(cpu["method"], "model");
    assert_near(
        &cpu["joules"],
        summary["usage"]["cpu_seconds"].as_f64().unwrap() * 4.0,
        1e-9,
    );
    assert_says(&cpu["reason"], "intel-rapl:0/energy_uj is denied");
    assert_says(&cpu["reason"], "chmod a+r");
    assert!(ran.stderr.contains("is modelled"), "{}", ran.stderr);

    let bare = support::show(host.path("sampler.json"), &["--no-model"]);
    assert!(component(&bare, "cpu")["joules"].is_null());
    assert_eq!(
        (
            &component(&bare, "cpu")["method"],
            &bare["energy"]["joules"]
        ),
        (&"missing".into(), &300.0.into())
    );
}

#[test]
fn a_gpu_without_a_counter_is_integrated_and_without_power_missing() {
    let host = Host::new();
    let Some(()) = host.gpu(0, &[("power", "200000")]) else {
        return;
    };
    let summary = host.record(&[], "sleep 0.2");
    assert_eq!(component(&summary, "gpu")["method"], "integrated");
    assert_joules(
        &summary,
        "gpu",
        200.0 * summary["run"]["seconds"].as_f64().unwrap(),
    );

    host.put("gpu/0/power", "error 3");
    let summary = host.record(&[], "sleep 0.2");
    assert!(
        component(&summary, "gpu")["method"] == "missing"
            && component(&summary, "gpu")["joules"].is_null()
    );
}

#[test]
fn an_unexpected_code_costs_one_reading_and_a_lost_gpu_only_itself() {
    let host = Host::new();
    let Some(()) = host.gpu(0, &[("energy", "1000000"), ("power", "250000")]) else {
        return;
    };
    let summary = host.record(
        &[],
        "put gpu/0/energy 'error 27'; read_now; put gpu/0/energy 1500000",
    );
    assert_joules(&summary, "gpu", 500.0);

    host.gpu(1, &[("energy", "0")]).unwrap();
    let lose = "add gpu/0/energy 250000; read_now; put gpu/0/energy 'error 15'; put gpu/0/power 'error 15'";
    let summary = host.record(&[], &format!("{lose}; sleep 0.2; put gpu/1/energy 70000"));
    assert_joules(&summary, "gpu", 320.0);
    let lost = find(&summary["energy"]["devices"], "device", "GPU-00000000-fake");
    assert!(
        lost["joules"] == 250.0 && lost["coverage"].as_f64().unwrap() < 1.0,
        "{lost}"
    );
    assert_says(
        &summary["warnings"],
        "GPU 0 (made up) did not always answer",
    );
}

#[test]
fn mig_slices_count_their_card_once() {
    let host = Host::new();
    let Some(()) = host.gpu(0, &[("energy", "0")]) else {
        return;
    };
    host.gpu(1, &[("energy", "0"), ("slices", "MIG-aaaa MIG-bbbb")])
        .unwrap();
    let mut recorder = host.recorder(&[], "add gpu/0/energy 900000; add gpu/1/energy 400000");
    let summary = host.summary_of(recorder.env("CUDA_VISIBLE_DEVICES", "MIG-aaaa,MIG-bbbb"));
    assert_joules(&summary, "gpu", 400.0);
    let gpu = component(&summary, "gpu");
    assert!(
        gpu["scope"] == "node" && gpu["active_joules"].is_null(),
        "{gpu}"
    );
    assert_says(&gpu["reason"], "the job's own share is unknown");
}

#[test]
fn only_the_jobs_gpus_count() {
    let host = Host::new();
    let Some(()) = (0..8).try_for_each(|index| host.gpu(index, &[("energy", "0")])) else {
        return;
    };
    let with = |visible: Option<&str>| {
        let mut recorder = host.recorder(
            &[],
            "for g in gpu/*; do add $g/energy 250000; done; add gpu/5/energy 50000",
        );
        let summary =
            host.summary_of(recorder.envs(visible.map(|list| ("CUDA_VISIBLE_DEVICES", list))));
        component(&summary, "gpu").clone()
    };
    for list in ["5", "GPU-5", "5,5", "5,-1,2"] {
        let gpu = with(Some(list));
        assert!(
            gpu["joules"] == 300.0 && gpu["scope"] == "job" && gpu["reason"].is_null(),
            "{list}: {gpu}"
        );
    }
    let (none, all) = (with(Some("")), with(None));
    assert!(
        none["joules"].is_null() && all["joules"] == 2050.0 && all["scope"] == "node",
        "{none} {all}"
    );
    assert_says(&none["reason"], "no GPU belongs to the job");
    assert_says(&all["reason"], "assumed");
}

#[test]
fn the_cpu_is_not_modelled_on_top_of_a_grace_hopper_module() {
    let host = Host::new();
    let Some(()) = host.gpu(0, &[("energy", "0")]) else {
        return;
    };
    host.write(
        "sys/class/hwmon/hwmon1/device/power1_oem_info",
        "Module Power Socket 0\n",
    );
    let summary = host.record(&[], "add gpu/0/energy 5000000; burn 1000");
    assert_eq!(
        (
            &summary["energy"]["joules"],
            &component(&summary, "cpu")["method"]
        ),
        (&5000.0.into(), &"missing".into())
    );
    assert_says(&component(&summary, "cpu")["reason"], "Grace Hopper");
}

#[test]
fn disk_bytes_count_once_whatever_the_layers() {
    let host = Host::new();
    let stats = |sectors: u32| {
        ["nvme0n1", "nvme0n1p1", "dm-0"]
            .map(|name| format!("259 0 {name} 0 0 0 0 9 0 {sectors:9} 0 0 0 0\n"))
            .concat()
    };
    host.write("proc/diskstats", stats(1000));
    host.write("after", stats(2_001_000));
    host.write("sys/block/nvme0n1/queue/logical_block_size", "4096\n");
    host.write("sys/block/dm-0/slaves/nvme0n1p1", "");
    let summary = host.record(
        &["--procfs", "proc", "--interval", "1h"],
        "cat after 1<>proc/diskstats",
    );
    let rate = find(&summary["series"], "name", "disk_throughput_write")["mean"]
        .as_f64()
        .unwrap();
    assert_near(
        &(rate * summary["run"]["seconds"].as_f64().unwrap()).into(),
        1_024_000_000.0,
        1.0,
    );
}

#[test]
fn only_busy_intervals_of_a_gpu_are_active() {
    let host = Host::new();
    let Some(()) = host.gpu(0, &[("energy", "0"), ("util", "80")]) else {
        return;
    };
    let summary = host.record(
        &[],
        "add gpu/0/energy 300000; read_now; put gpu/0/util 0; read_now; add gpu/0/energy 450000",
    );
    assert_joules(&summary, "gpu", 750.0);
    assert_eq!(component(&summary, "gpu")["active_joules"], 300.0);
}
