//! The manual is true: its commands run, and its links lead somewhere.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{BINARY, files_under, in_repository, program, run, skip, unsteered};

fn pages() -> Vec<PathBuf> {
    let mut pages = files_under(&in_repository("docs"));
    pages.retain(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.push(in_repository("README.md"));
    pages
}

/// A page's blocks of one language. Those marked `bash` need a cluster, a model or a server, and are not run.
fn blocks(page: &Path, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap();
    let opened = text
        .split(&format!("\n```{language}\n"))
        .skip(1)
        .map(String::from)
        .collect::<Vec<_>>();
    opened
        .iter()
        .map(|rest| rest.split("\n```").next().unwrap().to_owned())
        .collect()
}

pub fn python_with(module: &str) -> Option<PathBuf> {
    let python = program("python3")?;
    let found =
        run(Command::new(&python).args(["-c", &format!("import {module}")])).status == Some(0);
    if !found {
        skip(&format!("Python's {module}"));
    }
    found.then_some(python)
}

#[cfg(target_os = "linux")]
#[test]
fn the_commands_that_the_manual_shows_run() {
    let path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut count = 0;
    for page in pages() {
        let folder = tempfile::tempdir().unwrap();
        run(Command::new("cp")
            .arg("-r")
            .arg(in_repository("examples"))
            .arg(folder.path()))
        .ok();
        for block in blocks(&page, "sh") {
            if block.contains("import pandas") && python_with("pandas").is_none()
                || block.contains("dot -T") && program("dot").is_none()
            {
                continue;
            }
            let ran = run(unsteered("bash")
                .args(["-e", "-o", "pipefail", "-c", &block])
                .env("PATH", &path)
                .current_dir(&folder));
            assert_eq!(ran.status, Some(0), "{page:?}:\n{block}\n{}", ran.stderr);
            count += 1;
        }
    }
    assert!(count >= 10);
}

#[test]
fn links_lead_to_files_and_the_readme_lists_every_page() {
    let readme = std::fs::read_to_string(in_repository("README.md")).unwrap();
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let prose = text.split("```").step_by(2).collect::<String>();
        for target in prose
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
            .filter(|target| !target.contains("://"))
        {
            assert!(
                page.parent().unwrap().join(target).exists(),
                "{page:?} links to {target}"
            );
        }
        let name = page.file_name().unwrap().to_str().unwrap();
        assert!(
            name == "README.md" || readme.contains(&format!("(docs/{name})")),
            "{name} is not in the README"
        );
    }
}
