//! Cray's counters, the system metrics, and sensors that misbehave.

use crate::host::{Host, assert_joules, assert_says, component, find};
use crate::support::{self, assert_near};

fn cray(names: &[&str]) -> Host {
    let host = Host::new();
    names.iter().for_each(|name| {
        host.put(
            &format!("sys/cray/pm_counters/{name}"),
            "1000 J 17000000 us",
        )
    });
    ["freshness", "startup"]
        .iter()
        .for_each(|name| host.put(&format!("sys/cray/pm_counters/{name}"), 1));
    host
}

const RISE: &str = r#"cd sys/cray/pm_counters; rise() { put $1 "$((1000 + $2)) J 17000001 us"; add freshness 1; }; "#;

#[test]
fn crays_parts_are_components_and_its_total_stands_apart() {
    let host = cray(&[
        "energy",
        "cpu_energy",
        "cpu0_energy",
        "memory_energy",
        "accel0_energy",
        "accel1_energy",
    ]);
    let rises = "rise energy 900; rise cpu_energy 200; rise cpu0_energy 200; rise memory_energy 50; rise accel0_energy 300; rise accel1_energy 100";
    let summary = host.summary_of(
        host.recorder(&[], &format!("{RISE}{rises}"))
            .env_remove("CUDA_VISIBLE_DEVICES"),
    );
    [("cpu", 200.0), ("dram", 50.0)]
        .iter()
        .for_each(|(name, joules)| assert_joules(&summary, name, *joules));
    assert_eq!(summary["energy"]["node_joules"], 900.0);
    assert_eq!(
        find(&summary["energy"]["devices"], "device", "accel1_energy")["joules"],
        100.0
    );
}

#[test]
fn crays_accelerators_count_only_where_nvml_does_not() {
    let host = cray(&["cpu_energy", "memory_energy", "accel0_energy"]);
    host.zone("cpu", "intel-rapl:0", "package-0", 0, None);
    let Some(()) = host.gpu(0, &[("energy", "0")]) else {
        return;
    };
    let script = format!(
        "add cpu 190000000; add gpu/0/energy 290000; {RISE}rise cpu_energy 200; rise memory_energy 50; rise accel0_energy 300"
    );
    let summary = host.record(&[], &script);
    [("cpu", 190.0), ("dram", 50.0), ("gpu", 290.0)]
        .iter()
        .for_each(|(name, joules)| assert_joules(&summary, name, *joules));

    let reset = || {
        ["cpu_energy", "memory_energy", "accel0_energy"]
            .map(|name| host.put(&format!("sys/cray/pm_counters/{name}"), 1000))
    };
    reset();
    host.put("gpu/init", "error 9");
    assert_joules(&host.record(&[], &script), "gpu", 300.0);
    reset();
    let unowned = host.summary_of(host.recorder(&[], &script).env("CUDA_VISIBLE_DEVICES", ""));
    assert_eq!(component(&unowned, "gpu")["method"], "missing");
}

#[test]
fn stale_cray_counters_are_not_zero_and_a_restart_is_no_rise() {
    let host = cray(&["energy", "cpu_energy"]);
    let stale = host.record(&["--no-model"], "sleep 0.1");
    assert!(
        stale["energy"]["node_joules"].is_null() && component(&stale, "cpu")["joules"].is_null()
    );
    let script = format!(
        "{RISE}rise energy 10; read_now; add startup 1; rise energy 5000; read_now; rise energy 5020"
    );
    let restarted = host.record(&["--interval", "1h"], &script);
    assert_eq!(restarted["energy"]["node_joules"], 30.0);
}

#[test]
fn system_metrics_have_determineds_names_and_base_units() {
    let host = Host::new();
    let real_meminfo = std::fs::read_to_string("/proc/meminfo").unwrap();
    let files = |folder: &str, n: u64| {
        let card = |name: &str, bytes: u64| {
            format!(
                "{name:>6}: {:9} 0 0 0 0 0 0 0 {:9} 0 0 0 0 0 0 0\n",
                bytes * n,
                2 * bytes * n
            )
        };
        // The sixty idle devices put the real card past the first page.
        let idle: String = (0..60)
            .map(|index| card(&format!("veth{index}"), 0))
            .collect();
        host.write(
            &format!("{folder}/net/dev"),
            format!(
                "Inter-|\n face |\n{}{idle}{}{}",
                card("lo", 7),
                card("bond0", 500),
                card("eth0", 500)
            ),
        );
        host.write(
            &format!("{folder}/stat"),
            format!(
                "cpu  {:5} 0 {:5} {:5} {:5} 0 0 0 {:5} 0\nctxt 1\nbtime 1\nprocesses 1\n",
                20 * n,
                5 * n,
                70 * n,
                5 * n,
                20 * n
            ),
        );
        host.write(
            &format!("{folder}/meminfo"),
            real_meminfo.replace("MemAvailable:", "Unknown:") + "MemAvailable: 2000 kB\n",
        );
        host.write(
            &format!("{folder}/diskstats"),
            format!(
                "8 0 sda {:4} 0 {:4} 0 {:4} 0 0 0 0 0 0\n",
                3 * n,
                8 * n,
                4 * n
            ),
        );
    };
    files("proc", 1);
    files("after", 2);
    host.write("sys/class/net/eth0/device", "");
    let Some(()) = host.gpu(
        0,
        &[("energy", "0"), ("util", "40"), ("free", "8000000000")],
    ) else {
        return;
    };
    let summary = host.record(
        &["--procfs", "proc", "--interval", "1h"],
        "for f in stat diskstats net/dev; do cat after/$f 1<>proc/$f; done",
    );
    let seconds = summary["run"]["seconds"].as_f64().unwrap();
    let wanted = [
        ("cpu", "cpu_util_simple", "%", 25.0),
        ("memory", "memory_free", "B", 2_048_000.0),
        ("disk", "disk_throughput_read", "B/s", 4096.0 / seconds),
        ("disk", "disk_iops", "1/s", 7.0 / seconds),
        ("network", "net_throughput_recv", "B/s", 500.0 / seconds),
        ("network", "net_throughput_sent", "B/s", 1000.0 / seconds),
        ("gpu", "gpu_util", "%", 40.0),
        ("gpu", "gpu_free_memory", "B", 8e9),
    ];
    for (group, name, unit, mean) in wanted {
        let series = find(&summary["series"], "name", name);
        assert_eq!([&series["group"], &series["unit"]], [group, unit]);
        assert_near(&series["mean"], mean, mean * 1e-9);
    }
}

#[test]
fn a_zone_that_vanishes_costs_a_warning() {
    let summary = Host::with_package().record(
        &[],
        "add cpu 5000000; read_now; rm -r sys/devices; sleep 0.3",
    );
    assert_joules(&summary, "cpu", 5.0);
    assert_says(&summary["warnings"], "package-0 did not always answer");
}

#[test]
fn a_hung_gpu_costs_a_warning_and_not_the_others() {
    let host = Host::with_package();
    let Some(()) = (0..2).try_for_each(|index| host.gpu(index, &[("energy", "0")])) else {
        return;
    };
    let script = "add gpu/0/energy 2000; read_now; put gpu/0/energy hang; read_now; add gpu/1/energy 30000; add cpu 7000000; exit 4";
    let ran = support::run(&mut host.recorder(&[], script));
    assert!(
        ran.status == Some(4) && ran.stderr.matches("GPU 0 (made up) hangs").count() == 1,
        "{ran:?}"
    );
    let summary = host.show("sampler.json");
    assert_joules(&summary, "gpu", 32.0);
    assert_joules(&summary, "cpu", 7.0);
}

#[test]
fn a_driver_that_never_starts_does_not_hold_the_job_for_ever() {
    let host = Host::with_package();
    let Some(()) = host.gpu(0, &[("energy", "0")]) else {
        return;
    };
    host.put("gpu/init", "hang");
    let summary = host.record(&[], "add cpu 7000000");
    assert_joules(&summary, "cpu", 7.0);
    assert_says(&summary["warnings"], "NVML did not answer");
}

#[test]
fn a_host_with_no_sensors_gives_a_model_that_says_so() {
    let host = Host::new();
    let ran = support::run(&mut host.recorder(&[], "burn 5000")).ok();
    assert!(
        ran.stderr.contains("modelled, not measured") && ran.stderr.contains("doctor`"),
        "{}",
        ran.stderr
    );
    let summary = host.show("sampler.json");
    let methods = ["cpu", "dram", "gpu", "disk"].map(|name| &component(&summary, name)["method"]);
    assert_eq!(methods, ["model", "missing", "missing", "missing"]);
    assert!(
        summary["energy"]["joules"].as_f64() > Some(0.0)
            && summary["energy"]["measured_joules"] == 0.0
    );
}

#[test]
fn the_folder_given_for_sysfs_is_not_stored() {
    let host = Host::new();
    host.write("alice/sys/class/powercap/.keep", "");
    let sysfs = host.path("alice/sys");
    let words = ["record", "--sysfs", sysfs.to_str().unwrap(), "--", "true"];
    support::run(&mut host.sampler(&words)).ok();
    let bundle = host.read("sampler.json");
    assert!(
        bundle.contains("no RAPL counters in /sys/class/powercap") && !bundle.contains("alice")
    );
}

#[test]
fn a_mount_point_that_the_first_release_stored_is_not_exported() {
    let channel =
        serde_json::json!({"quantity": "disk_used", "source": "system", "device": "/home/alice"});
    let host = Host::new();
    host.write(
        "old.partial",
        crate::stored::Stored::new(&[channel])
            .rows(1.0, [[5], [6]])
            .finished()
            .text,
    );
    for target in ["bundle", "series-csv", "trace"] {
        let text = support::run(&mut host.sampler(&["export", "old.partial", "--to", target]))
            .ok()
            .stdout;
        assert!(text.contains("disk_u") && !text.contains("alice"), "{text}");
    }
}
