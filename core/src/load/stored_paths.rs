//! Takes the folders above a run out of bundles and journals that hold whole paths, as those of release 0.1 can.

use super::names::{Parts, join, leaves_working_folder, shorten as short_names};
use crate::model::recording::{Entry, Quantity, Recording};
use crate::model::{Document, Origin, Warning};
use crate::prelude::*;

/// Paths under these say where a sensor is or what an administrator should change, and nothing of a user.
const SYSTEM_FOLDERS: [&str; 5] = ["/sys/", "/proc/", "/dev/", "/etc/", "/usr/"];

pub(super) fn shorten<'a>(documents: impl Iterator<Item = &'a mut Document>) {
    let mut stored = Vec::new();
    for document in documents {
        if let Some(recording) = &mut document.content.recording {
            shorten_messages(recording);
            hide_mount_point(recording);
        }
        if document.origin.run_name.is_some() {
            stored.push(document);
        }
    }
    let origins: Vec<_> = stored.iter().map(|each| each.origin.clone()).collect();
    let divided: Vec<_> = origins.iter().map(divide).collect();
    let parts = divided.iter().flatten();
    let parts: Vec<_> = parts.map(|&(top, rest)| Parts::of(top, [rest])).collect();
    let mut labels = short_names(&parts).into_iter();
    for ((document, old), divided) in stored.into_iter().zip(&origins).zip(&divided) {
        if let Some((_, rest)) = divided
            && let Some(label) = labels.next()
        {
            let inherited = old.path.get(..old.inherited_bytes).unwrap_or_default();
            document.origin.path = format!("{inherited}{}", join(&label, rest));
            // The name of a segment that left no table ends so.
            if rest.is_empty() && old.path.ends_with('/') {
                document.origin.path.push('/');
            }
            if leaves_working_folder(&old.source) {
                document.origin.source.clone_from(&document.origin.path);
            }
        }
        let source = &document.origin.source;
        for warning in &mut document.warnings {
            if let Warning::Stored(text) = warning {
                *text = without_folders(&text.replace(&old.source, source));
            }
        }
    }
}

/// Calls the job's file system what `record` now does.
fn hide_mount_point(recording: &mut Recording) {
    let mut mount_points = BTreeSet::new();
    for entry in &mut recording.entries {
        let Entry::Channels(channels) = entry else {
            continue;
        };
        for channel in channels {
            if channel.quantity == Quantity::DiskUsed && channel.device.as_deref() != Some("/") {
                mount_points.extend(channel.device.replace(".".into()));
            }
        }
    }
    for series in &mut recording.series {
        if series
            .key
            .device
            .as_ref()
            .is_some_and(|device| mount_points.contains(device))
        {
            series.key.device = Some(".".into());
        }
    }
}

fn shorten_messages(recording: &mut Recording) {
    for text in recording
        .warnings
        .iter_mut()
        .chain(recording.reasons.values_mut())
    {
        *text = without_folders(text);
    }
    for entry in &mut recording.entries {
        if let Entry::Warning(text) | Entry::Reason { text, .. } = entry {
            *text = without_folders(text);
        }
    }
}

/// What its user must have named, and the file's path below that. None if the path holds nothing to take out.
fn divide(origin: &Origin) -> Option<(&str, &str)> {
    let source = &origin.source;
    let path = origin
        .path
        .get(origin.inherited_bytes..)
        .unwrap_or(&origin.path);
    if leaves_working_folder(source) {
        return Some((path, ""));
    }
    // The files of a folder or an archive that was read alone have their sources from within it.
    let folder = path.strip_suffix(source.as_str());
    match folder.and_then(|folder| folder.strip_suffix('/')) {
        Some(folder) => Some((folder, source)),
        None => leaves_working_folder(path).then_some((path, "")),
    }
}

/// Cuts each absolute path in a message, and each that leads up, to its last name.
fn without_folders(message: &str) -> String {
    // A message that is about a file begins with its path, which may hold spaces.
    if let Some((path, rest)) = message.split_once(": ")
        && is_private(path)
    {
        return format!("{}: {}", last_name(path), within_words(rest));
    }
    within_words(message)
}

fn within_words(text: &str) -> String {
    let words = text.split_inclusive([' ', '`', '\'', '"', '(', ')', '=']);
    words
        .map(|word| {
            if is_private(word) {
                last_name(word)
            } else {
                word
            }
        })
        .collect()
}

fn is_private(path: &str) -> bool {
    let is_systems = SYSTEM_FOLDERS.iter().any(|top| path.starts_with(top));
    (path.starts_with('/') || path.starts_with("../"))
        && path.matches('/').count() > 1
        && !is_systems
}

fn last_name(path: &str) -> &str {
    let path = path.trim_end_matches('/');
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}
