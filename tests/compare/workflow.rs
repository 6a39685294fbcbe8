//! The steps of the GitHub Actions jobs in `docs/ci.md`, run as GitHub runs them.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use crate::inputs::steps;
use crate::support::{BINARY, Ran, in_repository, program, run, write};

fn step(name: &str, folder: &Path) -> Ran {
    step_with(name, folder, &[])
}

fn step_with(name: &str, folder: &Path, variables: &[(&str, String)]) -> Ran {
    let page = std::fs::read_to_string(in_repository("docs/ci.md")).unwrap();
    let lines = page
        .split_once(&format!("- name: {name}\n        run: |\n"))
        .unwrap()
        .1
        .lines();
    let script: Vec<_> = lines
        .map_while(|line| line.strip_prefix("          "))
        .collect();
    let path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut bash = Command::new("bash");
    bash.args(["-e", "-c", &script.join("\n")])
        .current_dir(folder)
        .env_clear()
        .envs(variables.iter().cloned())
        .env("PATH", path);
    run(bash.env("GITHUB_STEP_SUMMARY", folder.join("summary.md")))
}

#[test]
fn the_documented_job_fails_a_slower_branch_and_says_why() {
    let Some(_) = program("make") else { return };
    let folder = tempfile::tempdir().unwrap();
    for (checkout, profile) in [("base", "main-1"), ("new", "branch")] {
        let profile = std::fs::read_to_string(in_repository(&format!(
            "examples/compare/{profile}.summary"
        )))
        .unwrap();
        write(
            &folder,
            &format!("{checkout}/Makefile"),
            "model: model.sh\n\tcp -p model.sh model\n",
        );
        let model = format!("#!/bin/sh\ncat > ESMF_Profile.summary <<'END'\n{profile}END\n");
        let model = write(&folder, &format!("{checkout}/model.sh"), model);
        std::fs::set_permissions(model, PermissionsExt::from_mode(0o755)).unwrap();
    }
    step("Measure", folder.path()).ok();
    assert_eq!(step("Compare", folder.path()).status, Some(1));
    let summary = std::fs::read_to_string(folder.path().join("summary.md")).unwrap();
    assert!(
        summary.contains("3 new runs against 3 baselines") && summary.contains("radiation"),
        "{summary}"
    );
    assert!(folder.path().join("report/changes.png").is_file());
}

#[test]
fn the_documented_nightly_job_keeps_its_history_and_fails_once_a_slowdown_has_lasted() {
    let Some(_) = program("make") else { return };
    let folder = tempfile::tempdir().unwrap();
    write(
        &folder,
        "Makefile",
        "model: model.sh\n\tcp -p model.sh model\n",
    );
    let mut statuses = Vec::new();
    for (night, seconds) in [100.0, 101.0, 99.5, 100.5, 100.0, 120.0, 120.5]
        .into_iter()
        .enumerate()
    {
        let profile = steps(4, &[("step", seconds)]);
        let model = format!("#!/bin/sh\ncat > ESMF_Profile.summary <<'END'\n{profile}END\n");
        let model = write(&folder, "model.sh", model);
        std::fs::set_permissions(model, PermissionsExt::from_mode(0o755)).unwrap();
        let variables = [
            ("GITHUB_RUN_ID", night.to_string()),
            ("REGION", "step".into()),
        ];
        step_with("Measure tonight", folder.path(), &variables).ok();
        statuses.push(
            step_with("Look for a step", folder.path(), &variables)
                .status
                .unwrap(),
        );
    }
    assert_eq!(statuses, [0, 0, 0, 0, 0, 0, 1]);
    let summary = std::fs::read_to_string(folder.path().join("summary.md")).unwrap();
    assert!(
        summary.contains("too early to say") && summary.contains("Trend over 7 runs"),
        "{summary}"
    );
    assert!(folder.path().join("report/trend.png").is_file());
}
