//! The names that programs give their timing logs, by which `record` finds them.

use crate::model::Format;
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
