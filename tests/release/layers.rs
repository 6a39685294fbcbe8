//! Each layer of the core uses only those before it.

use std::path::Path;

use crate::support::{files_under, in_repository};

const LAYERS: [&str; 7] = [
    "model", "formats", "assemble", "analysis", "present", "export", "load",
];

/// The lines of a file, given by its path from `core/src`, that reach a later layer or the crate's root.
fn wrong_way<'a>(path: &Path, text: &'a str) -> Vec<&'a str> {
    let folder = path.iter().next().unwrap();
    let layer = LAYERS.iter().position(|layer| folder == *layer);
    let layer = layer.unwrap_or_else(|| panic!("{} is in no layer", path.display()));
    let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
    let to_root = "super::".repeat(depth);
    let is_allowed = |rest: &str| {
        let name = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap();
        name == "prelude" || LAYERS[..=layer].contains(&name)
    };
    let is_wrong = |line: &&str| {
        let code = line.split("//").next().unwrap();
        // In a file's own `mod tests`, `super` is the file.
        let leaves_layer = code.contains(&to_root) && !code.starts_with("    use super::");
        leaves_layer || !code.split("crate::").skip(1).all(is_allowed)
    };
    text.lines().filter(is_wrong).collect()
}

#[test]
fn imports_run_one_way() {
    let root = in_repository("core/src");
    let mut faults = Vec::new();
    for file in files_under(&root) {
        let path = file.strip_prefix(&root).unwrap();
        if path == Path::new("lib.rs") || path.extension().is_none_or(|ending| ending != "rs") {
            continue;
        }
        let text = std::fs::read_to_string(&file).unwrap();
        for line in wrong_way(path, &text) {
            faults.push(format!("{}: {}", path.display(), line.trim()));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_way_of_reaching_a_later_layer_is_seen() {
    let wrong = [
        "use crate::analysis::regions;",
        "use crate::{model, present};",
        "use crate::Summary;",
        "use super::super::export;",
        "let text = crate::present::text::count(1);",
    ];
    let right = [
        "use crate::model::Run;",
        "use crate::prelude::*;",
        "use super::rows;",
        "// crate::load",
    ];
    let text = [&wrong[..], &right[..]].concat().join("\n");
    assert_eq!(wrong_way(Path::new("formats/fms.rs"), &text), wrong);
}
