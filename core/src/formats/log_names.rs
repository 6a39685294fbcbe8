//! The names that programs give their timing logs and traces, by which `record` finds them.

use crate::model::Format;
use crate::model::format::{TraceFiles, Tracing};
use crate::prelude::*;

/// The folders in which a job may leave a log of a known name, from its own folder, which is `""`.
pub fn log_folders() -> BTreeSet<&'static str> {
    let patterns = super::all().flat_map(|format| format.spec().log_names);
    patterns.map(|pattern| split(pattern).0).collect()
}

/// The format that a file of this name usually has, in one of the [`log_folders`].
pub fn log_format(folder: &str, file_name: &str) -> Option<Format> {
    let fits = |pattern: &&str| {
        let (its_folder, name) = split(pattern);
        its_folder == folder
            && match name.split_once('*') {
                Some((start, end)) => file_name.starts_with(start) && file_name.ends_with(end),
                None => file_name == name,
            }
    };
    super::all().find(|format| format.spec().log_names.iter().any(fits))
}

fn split(pattern: &str) -> (&str, &str) {
    pattern.rsplit_once('/').unwrap_or(("", pattern))
}

fn tracings() -> impl Iterator<Item = &'static Tracing> {
    super::all().filter_map(Format::tracing)
}

/// The variables of the environment that make programs write traces, each with its value.
pub fn tracing_variables() -> impl Iterator<Item = (&'static str, &'static str)> {
    tracings().filter_map(|tracing| tracing.variable)
}

/// For each kind of trace that has a file for each rank, its folder and what comes before the rank in a file's name.
pub fn rank_traces() -> impl Iterator<Item = (&'static str, &'static str)> {
    tracings().filter_map(|tracing| match tracing.files {
        TraceFiles::ByRank(start) => Some(split(start)),
        TraceFiles::Endings(_) => None,
    })
}

/// Whether a file of this name in a job's folder may be a trace of some other kind.
pub fn is_trace_name(file_name: &str) -> bool {
    tracings().any(|tracing| match tracing.files {
        TraceFiles::ByRank(_) => false,
        TraceFiles::Endings(endings) => endings.iter().any(|ending| file_name.ends_with(ending)),
    })
}
