//! `sampler doctor`.

use std::os::unix::fs::{FileExt, PermissionsExt};

use crate::host::{Host, RANGE, assert_says, find};

use crate::support;

#[test]
fn it_names_what_each_source_offers() {
    let host = Host::with_package();
    let Some(()) = host.gpu(0, &[("energy", "0")]) else {
        return;
    };
    let examine = || {
        support::run(&mut host.sampler(&["doctor", "--sysfs", "sys", "--format", "json"]))
            .ok()
            .json()
    };
    let sources = &examine()["sources"];
    let statuses = ["CPU energy", "DRAM energy", "GPU energy", "Node energy"]
        .map(|what| &find(sources, "what", what)["status"]);
    assert_eq!(statuses, ["ready", "absent", "ready", "absent"]);
    assert_says(
        &find(sources, "what", "GPU energy")["detail"],
        "GPU 0 (made up)",
    );

    host.put("gpu/init", "error 18");
    assert_says(
        &find(&examine()["sources"], "what", "GPU energy")["fix"],
        "reboot",
    );
}

#[test]
fn the_fix_that_it_prints_works() {
    let host = Host::with_package();
    let mut doctor = host.forbidden_its_counter(&["doctor", "--sysfs", "sys"].map(str::to_owned));
    let page = support::run(&mut doctor).ok().stdout;
    assert!(
        page.contains("RAPL, denied") && page.contains("udev/rules.d"),
        "{page}"
    );
    let fix = page
        .lines()
        .map(str::trim)
        .find(|line| line.starts_with("chmod"))
        .unwrap();
    support::run(
        std::process::Command::new("sh")
            .args(["-c", fix])
            .current_dir(host.path("")),
    )
    .ok();
    assert!(
        support::run(&mut doctor)
            .ok()
            .stdout
            .contains("RAPL, ready: package-0")
    );
}

#[test]
fn the_check_tells_sensors_that_work_from_those_that_stand_still_or_disagree() {
    let host = Host::with_package();
    host.zone("dram", "intel-rapl:0:0", "dram", 5, Some(RANGE));
    let Some(()) = host.gpu(0, &[("energy", "error 3"), ("power", "300000")]) else {
        return;
    };
    for (name, output) in [
        ("nvidia-smi", "GPU-00000000-fake, 150.00, 999.1"),
        ("perf", "400.00;Joules;power/energy-pkg/;8000000000"),
    ] {
        let tool = host.write(
            &format!("bin/{name}"),
            format!("#!/bin/sh\necho '{output}'\n"),
        );
        std::fs::set_permissions(tool, std::fs::Permissions::from_mode(0o755)).unwrap();
    }
    let mut doctor = host.sampler(&["doctor", "--check", "--sysfs", "sys", "--format", "json"]);
    doctor.env(
        "PATH",
        format!("{}:/usr/bin:/bin", host.path("bin").display()),
    );
    let ran = std::thread::scope(|scope| {
        let doctor = scope.spawn(|| support::run(&mut doctor));
        let counter = std::fs::File::options()
            .write(true)
            .open(host.path("cpu"))
            .unwrap();
        let began = std::time::Instant::now();
        while !doctor.is_finished() {
            let at_100_watts = format!("{:<20}", 1000 + began.elapsed().as_micros() * 100);
            counter.write_all_at(at_100_watts.as_bytes(), 0).unwrap();
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        doctor.join().unwrap()
    });
    let checks = &ran.json()["checks"];
    let passed = [
        "rapl package-0",
        "CPU against perf stat",
        "rapl package-0/dram",
        "nvml GPU 0 (made up) against nvidia-smi",
    ]
    .map(|what| &find(checks, "what", what)["passed"]);
    assert_eq!(
        (passed, ran.status),
        (
            [true, true, false, false]
                .map(serde_json::Value::from)
                .each_ref(),
            Some(1)
        ),
        "{checks}"
    );
    assert!(
        !checks.to_string().contains("-fake") && ran.json()["system"].to_string().contains("999.1")
    );
}
