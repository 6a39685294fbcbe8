//! Which GPUs are the job's, and what their counters cover.

use serde_json::Value;

use crate::host::{Host, assert_joules, assert_says, component, find};

/// Waits until the journal holds these words.
const UNTIL_STORED: &str = r#"stored() { for _ in {1..3000}; do grep -q "$1" sampler.json.partial && return; read_now; sleep 0.02; done; exit 99; }; export -f stored read_now add put; "#;
const RISE: &str = "add gpu/0/energy 100000; add gpu/1/energy 300000";

fn two_gpus() -> Option<Host> {
    let host = Host::new();
    for index in 0..2 {
        host.gpu(index, &[("energy", "1000"), ("util", "50")])?;
    }
    Some(host)
}

#[track_caller]
fn assert_only_gpu(summary: &Value, index: usize, joules: f64) {
    assert_joules(summary, "gpu", joules);
    assert_eq!(component(summary, "gpu")["scope"], "job");
    let series = summary["series"].to_string();
    assert!(
        series.contains(&format!("GPU-{index}0"))
            && !series.contains(&format!("GPU-{}0", 1 - index))
    );
}

#[test]
fn a_gpu_that_only_a_child_was_given_counts_from_the_start() {
    let Some(host) = two_gpus() else { return };
    let script = format!(
        r#"{UNTIL_STORED}{RISE}; CUDA_VISIBLE_DEVICES=0 bash -c 'stored \"others\"; true'"#
    );
    assert_only_gpu(&host.record(&[], &script), 0, 100.0);
}

#[test]
fn a_gpu_that_the_job_ran_on_counts_and_one_that_another_job_ran_on_does_not() {
    let Some(host) = two_gpus() else { return };
    host.put("gpu/0/process", std::process::id());
    let script = format!(r#"{UNTIL_STORED}{RISE}; put gpu/1/process $$; stored '"others"'"#);
    assert_only_gpu(&host.record(&[], &script), 1, 300.0);
}

#[test]
fn a_gpu_beyond_those_given_counts_from_when_the_job_is_seen_on_it() {
    let Some(host) = two_gpus() else { return };
    let script = format!("{UNTIL_STORED}put gpu/1/process $$; stored GPU-10; {RISE}");
    let summary = host.summary_of(host.recorder(&[], &script).env("CUDA_VISIBLE_DEVICES", "0"));
    assert_joules(&summary, "gpu", 400.0);
}

#[test]
fn a_helper_that_is_given_no_gpu_does_not_disown_those_of_the_job() {
    let Some(host) = two_gpus() else { return };
    let summary = host.record(&[], &format!("CUDA_VISIBLE_DEVICES= sleep 0.5; {RISE}"));
    assert_joules(&summary, "gpu", 400.0);
    assert_says(&component(&summary, "gpu")["reason"], "assumed");
}

#[test]
fn a_recording_names_the_jobs_gpus_and_no_others() {
    let Some(host) = two_gpus() else { return };
    host.write("gpu/0/name", "Made-up A1");
    host.write("gpu/1/name", "Made-up B2");
    let summary = host.summary_of(host.recorder(&[], RISE).env("CUDA_VISIBLE_DEVICES", "1"));
    assert_eq!(summary["energy"]["devices"][0]["model"], "Made-up B2");
    let report = ["report", "sampler.json", "-o", "report"];
    crate::support::run_in(host.path(""), &report).ok();
    let text = std::fs::read_to_string(host.path("report/report.md")).unwrap();
    assert!(
        text.contains("GPUs: 1 × Made-up B2)") && !text.contains("A1"),
        "{text}"
    );
    assert!(
        text.contains("The GPU energy, 300 J, was read from NVML"),
        "{text}"
    );
}

/// A Cray node of four modules of this model, on which GPU `n` is in socket `3 - n`.
fn modules(model: &str) -> Option<Host> {
    let host = Host::new();
    for index in 0..4 {
        host.gpu(index, &[("energy", "0"), ("bus", &index.to_string())])?;
        host.write(&format!("gpu/{index}/name"), model);
        host.put(
            &format!("sys/bus/pci/devices/0000:0{index}:00.0/numa_node"),
            3 - index,
        );
        host.put(&format!("sys/cray/pm_counters/cpu{index}_energy"), 0);
    }
    host.put("sys/cray/pm_counters/cpu_energy", 0);
    Some(host)
}

fn on_gpu_1(host: &Host) -> Value {
    let script = "add gpu/1/energy 500000; cd sys/cray/pm_counters
        add cpu0_energy 1; add cpu1_energy 2; add cpu2_energy 80; add cpu3_energy 4; add cpu_energy 87";
    host.summary_of(host.recorder(&[], script).env("CUDA_VISIBLE_DEVICES", "1"))
}

#[test]
fn one_grace_hopper_module_of_four_leaves_the_other_sockets_measured() {
    let Some(host) = modules("NVIDIA GH200 120GB") else {
        return;
    };
    let summary = on_gpu_1(&host);
    assert_joules(&summary, "gpu", 500.0);
    assert_joules(&summary, "cpu", 7.0);
    assert_says(
        &component(&summary, "cpu")["reason"],
        "within the GPU's figure",
    );
}

#[test]
fn nothing_is_claimed_of_what_a_gb200s_counter_covers() {
    let Some(host) = modules("NVIDIA GB200") else {
        return;
    };
    host.write(
        "sys/class/hwmon/hwmon1/device/power1_oem_info",
        "Module Power Socket 0\n",
    );
    let summary = on_gpu_1(&host);
    assert_joules(&summary, "cpu", 87.0);
    assert_says(&component(&summary, "gpu")["reason"], "not established");
}

#[test]
fn an_older_driver_gives_free_memory_too() {
    let host = Host::new();
    let Some(()) = host.gpu(0, &[("energy", "0"), ("old_free", "7000000")]) else {
        return;
    };
    let summary = host.record(&[], "true");
    assert_eq!(
        find(&summary["series"], "name", "gpu_free_memory")["mean"],
        7e6
    );
}
