//! `sampler doctor`.

use crate::host::{Host, assert_says, find};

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
