//! AMD's GPUs and sockets, Grace's meters, the ACPI meter and perf's events, on made-up trees.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::host::{Host, find};
use crate::support::{self, assert_near};

const JOB: &str = "sleep 0.3";

impl Host {
    fn chip(&self, number: u32, files: &[(&str, &str)]) {
        for (name, text) in files {
            self.put(&format!("sys/class/hwmon/hwmon{number}/{name}"), text);
        }
    }

    /// The chips are numbered against the order of the bus.
    fn amd_gpu(&self, bus: u32, files: &[(&str, &str)]) {
        let device = format!("sys/devices/pci/0000:{bus:02x}:00.0");
        self.put(&format!("{device}/unique_id"), format!("abc{bus}"));
        self.chip(9 - bus, &[&[("name", "amdgpu")], files].concat());
        symlink(
            self.path(&device),
            self.path(&format!("sys/class/hwmon/hwmon{}/device", 9 - bus)),
        )
        .unwrap();
    }

    fn power_meter(&self, number: u32, label: &str, watts: u32) {
        let microwatts = format!("{watts}000000");
        self.chip(
            number,
            &[
                ("name", "power_meter"),
                ("device/power1_oem_info", label),
                ("device/power1_average", &microwatts),
                ("device/power1_average_interval", "50"),
            ],
        );
    }

    fn record_with(&self, variables: &[(&str, &str)], script: &str) -> Value {
        let mut recorder = self.recorder(&["--no-model"], script);
        self.summary_of(
            recorder
                .env_remove("CUDA_VISIBLE_DEVICES")
                .envs(variables.iter().copied()),
        )
    }
}

/// The mean power of a component, to a watt.
fn watts(summary: &Value, component: &str) -> Option<f64> {
    let joules = summary["energy"]["components"][component]["joules"].as_f64()?;
    Some((joules / summary["run"]["seconds"].as_f64()?).round())
}

#[test]
fn amds_gpus_count_by_the_lists_that_rocm_and_hip_obey() {
    let host = Host::new();
    host.amd_gpu(1, &[("power1_average", "100000000")]);
    host.amd_gpu(2, &[]);
    host.amd_gpu(3, &[("power1_average", ""), ("power1_input", "200000000")]);
    host.amd_gpu(4, &[("power1_input", "400000000")]);
    for (variables, wanted) in [
        (&[][..], Some(700.0)),
        (&[("ROCR_VISIBLE_DEVICES", "2")], Some(200.0)),
        (
            &[
                ("ROCR_VISIBLE_DEVICES", "GPU-abc4,0"),
                ("HIP_VISIBLE_DEVICES", "1"),
            ],
            Some(100.0),
        ),
        (&[("HIP_VISIBLE_DEVICES", "3,9,0")], Some(400.0)),
        (&[("ROCR_VISIBLE_DEVICES", "")], None),
    ] {
        let summary = host.record_with(variables, JOB);
        assert_eq!(
            (watts(&summary, "gpu"), &summary["warnings"]),
            (wanted, &json!([])),
            "{variables:?}"
        );
    }
    let within = host.record_with(&[], "HIP_VISIBLE_DEVICES=3 sleep 0.5; true");
    let gpu = &within["energy"]["components"]["gpu"];
    assert_eq!(
        (watts(&within, "gpu"), &gpu["method"], &gpu["scope"]),
        (Some(400.0), &json!("integrated"), &json!("job"))
    );
}

#[test]
fn a_socket_counts_once_by_powercap_or_amd_energy_or_an_apu() {
    let host = Host::with_package();
    host.chip(
        0,
        &[
            ("name", "amd_energy"),
            ("energy1_label", "Ecore000"),
            ("energy1_input", "0"),
            ("energy2_label", "Esocket0"),
            ("energy2_input", "5"),
            ("energy3_label", "Esocket1"),
            ("energy3_input", "5"),
        ],
    );
    host.amd_gpu(1, &[("power1_input", "15000000"), ("in1_label", "vddnb")]);
    let script = "cd sys/class/hwmon/hwmon0; add energy1_input 9000000; add energy2_input 99000000; add energy3_input 50000000; cd -; add cpu 100000000";
    let energy = &host.record_with(&[], script)["energy"];
    assert_eq!(
        [&energy["components"]["cpu"]["joules"], &energy["joules"]],
        [150.0, 150.0]
    );

    let laptop = Host::new();
    laptop.amd_gpu(1, &[("power1_input", "15000000"), ("in1_label", "vddnb")]);
    let summary = laptop.record(&[], JOB);
    assert_eq!(
        [watts(&summary, "gpu"), watts(&summary, "cpu")],
        [Some(15.0), None]
    );
}

#[test]
fn a_grace_module_holds_its_socket_and_its_rails() {
    let host = Host::new();
    for socket in 0..2 {
        for (number, (part, watts)) in
            (0..).zip([("Module", 600), ("Grace", 100), ("CPU", 70), ("SysIO", 10)])
        {
            host.power_meter(
                socket * 4 + number,
                &format!("{part} Power Socket {socket}"),
                watts,
            );
        }
    }
    let figures = |variables: &[_]| {
        let summary = host.record_with(variables, JOB);
        assert_eq!(summary["warnings"], json!([]));
        [watts(&summary, "gpu"), watts(&summary, "cpu")]
    };
    assert_eq!(figures(&[]), [Some(1200.0), None]);
    assert_eq!(
        figures(&[("CUDA_VISIBLE_DEVICES", "")]),
        [None, Some(200.0)]
    );

    // NVML's counter covers the job's own module, which leaves the other socket.
    let Some(()) = host.gpu(0, &[("name", "NVIDIA GH200"), ("energy", "0")]) else {
        return;
    };
    let Some(()) = host.gpu(1, &[("name", "NVIDIA GH200"), ("energy", "0")]) else {
        return;
    };
    let summary = host.record_with(
        &[("CUDA_VISIBLE_DEVICES", "1")],
        "add gpu/1/energy 150000; sleep 0.3",
    );
    assert_eq!(
        (
            &summary["energy"]["components"]["gpu"]["joules"],
            watts(&summary, "cpu")
        ),
        (&json!(150.0), Some(100.0))
    );
}

#[test]
fn the_acpi_meter_is_the_nodes_and_is_read_every_second_whatever_the_interval() {
    let host = Host::new();
    host.power_meter(0, "Meter measures total domain", 100);
    let meter = "sys/class/hwmon/hwmon0/device/power1_average";
    let summary = host.record(
        &["--interval", "1h", "--no-model"],
        &format!("put {meter} 900000000; sleep 2.5; put {meter} 100000000"),
    );
    assert!(
        summary["energy"]["node_joules"].as_f64() > Some(1200.0),
        "{summary}"
    );
    assert_eq!(summary["energy"]["joules"], json!(null));
}

/// The kernel's own clock of a CPU, in nanoseconds, stands in for a counter of 100 W.
#[test]
fn perfs_events_are_read_once_for_each_socket_where_powercap_gives_nothing() {
    let with_events = |host: Host| {
        for (name, text) in [
            ("type", "1"),
            ("cpumask", "0-1"),
            ("events/energy-pkg", "event=0x00"),
            ("events/energy-pkg.scale", "1e-7"),
        ] {
            host.put(&format!("sys/bus/event_source/devices/power/{name}"), text);
        }
        for cpu in 0..2 {
            host.put(
                &format!("sys/devices/system/cpu/cpu{cpu}/topology/physical_package_id"),
                0,
            );
        }
        host
    };
    let host = with_events(Host::new());
    let doctor = support::run(&mut host.sampler(&["doctor", "--sysfs", "sys", "--format", "json"]))
        .ok()
        .json();
    if find(&doctor["sources"], "source", "perf's power events")["status"] == "denied" {
        return support::skip("the right to count a whole CPU's events");
    }
    let summary = host.record(&[], "sleep 1");
    assert_near(&json!(watts(&summary, "cpu")), 100.0, 5.0);
    let both = with_events(Host::with_package()).record(&[], "add cpu 7000000");
    assert_eq!(
        (
            &both["energy"]["joules"],
            both["energy"]["devices"].as_array().unwrap().len()
        ),
        (&json!(7.0), 1)
    );
}
