//! `record --trace`: finds the traces that the job wrote.
//!
//! Where a trace has a file for each rank, each node takes those of its own ranks, which have ended by then. Any other
//! trace goes to the node of rank 0, as logs do.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use sampler_core::formats::{is_trace_name, rank_traces};
use serde::{Deserialize, Serialize};

use super::launcher::Launcher;
use super::logs::{Version, version, working_folder};

/// The files that one rank answers for, and what they were like before the job.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Traces {
    folder: String,
    rank: u32,
    /// For rank 0, the number from which no other rank answers for a file.
    unclaimed_from: Option<u32>,
    before: BTreeMap<String, Version>,
}

impl Traces {
    pub(super) fn before_job(launcher: &Launcher) -> Self {
        let launch = &launcher.launch;
        let others = match launch.ranks {
            _ if !launcher.is_launched => 0,
            Some(ranks) => ranks,
            None => u32::MAX,
        };
        let mut traces = Self {
            folder: working_folder(),
            rank: launch.rank.unwrap_or(0),
            unclaimed_from: launcher.is_first_rank().then_some(others),
            before: BTreeMap::new(),
        };
        traces.before = traces.present();
        traces
    }

    pub(super) fn is_of_first_rank(&self) -> bool {
        self.unclaimed_from.is_some()
    }

    /// Each file that may be a trace, by its path from the working folder.
    fn present(&self) -> BTreeMap<String, Version> {
        let top = Path::new(&self.folder);
        let mut names = Vec::new();
        for (folder, start) in rank_traces() {
            names.push(format!("{folder}/{start}{:04}", self.rank));
            if let Some(first) = self.unclaimed_from {
                let number = |name: &str| name.strip_prefix(start)?.parse::<u32>().ok();
                let unclaimed =
                    names_in(&top.join(folder)).filter(|name| number(name) >= Some(first));
                names.extend(unclaimed.map(|name| format!("{folder}/{name}")));
            }
        }
        if self.is_of_first_rank() {
            names.extend(names_in(top).filter(|name| is_trace_name(name)));
        }
        let with_version = |name: String| Some((name.clone(), version(&top.join(name))?));
        names.into_iter().filter_map(with_version).collect()
    }

    /// Whether the job began a rank's own file, and left it empty.
    pub(super) fn has_empty_stream(&self) -> bool {
        let is_empty = |path: &Path| path.metadata().is_ok_and(|file| file.len() == 0);
        let mut written = self.written().into_iter();
        written.any(|(path, name)| !is_trace_name(&name) && is_empty(&path))
    }

    /// The path and the name of each that the job has written to.
    pub(super) fn written(&self) -> Vec<(PathBuf, String)> {
        let mut present = self.present();
        present.retain(|name, now| self.before.get(name) != Some(now));
        let with_path = |name: String| (Path::new(&self.folder).join(&name), name);
        present.into_keys().map(with_path).collect()
    }
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok())
}
