//! What the first rank of a node settles for all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{EVENTS, events};
use crate::marks;
use crate::record::processes;

const FILE_NAME: &str = "plan";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::record) struct Plan {
    pub id: String,
    pub name: String,
    /// The recordings whose jobs this one is a part of.
    pub within: Vec<String>,
    /// The monotonic time of the recording's time 0.
    pub zero: u64,
    /// The time of day then.
    pub unix_zero: u64,
    /// What the recording calls its node.
    pub host: String,
    #[serde(with = "any_path")]
    pub bundle: PathBuf,
    #[serde(with = "any_path")]
    pub journal: PathBuf,
}

impl Plan {
    pub(super) fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(FILE_NAME)).ok()?).ok()
    }

    pub(super) fn write(&self, folder: &Path) -> io::Result<()> {
        fs::write(folder.join(FILE_NAME), serde_json::to_vec(self)?)
    }
}

/// The ids of the recordings that already count this process as their job's.
pub(in crate::record) fn enclosing_recordings() -> Option<Vec<String>> {
    let marks = PathBuf::from(std::env::var_os(marks::VARIABLE)?);
    let folder = marks.parent()?;
    let Plan { id, mut within, .. } = Plan::read(folder)?;
    within.push(id);
    // The variable also reaches ranks that a launcher's daemon starts, and those are nobody's descendants.
    let ancestors: BTreeSet<_> = processes::ancestors()
        .map(|ancestor| ancestor.pid as u32)
        .collect();
    events::arrivals(&File::open(folder.join(EVENTS)).ok()?)
        .iter()
        .any(|(member, _)| ancestors.contains(&member.pid))
        .then_some(within)
}

/// serde refuses a path that is not UTF-8, but takes any `OsStr`.
mod any_path {
    use super::{Deserialize, Path, PathBuf, Serialize};

    pub(super) fn serialize<S: serde::Serializer>(path: &Path, to: S) -> Result<S::Ok, S::Error> {
        path.as_os_str().serialize(to)
    }

    pub(super) fn deserialize<'a, D: serde::Deserializer<'a>>(
        from: D,
    ) -> Result<PathBuf, D::Error> {
        std::ffi::OsString::deserialize(from).map(PathBuf::from)
    }
}
