//! The steps of the GitHub Actions job in `docs/comparing.md`, run as GitHub runs them.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use crate::support::{BINARY, Ran, in_repository, program, run, write};

fn step(name: &str, folder: &Path) -> Ran {
    let page = std::fs::read_to_string(in_repository("docs/comparing.md")).unwrap();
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
        summary.contains("against 3 baselines") && summary.contains("radiation"),
        "{summary}"
    );
    assert!(folder.path().join("report/changes.png").is_file());
}
