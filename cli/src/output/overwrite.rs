//! Refuses an output that would destroy an input or a recording.

use std::fs::File;
use std::io::Seek;
use std::path::Path;

use anyhow::{bail, ensure};
use sampler_core::formats::read::Error;
use sampler_core::load;
use sampler_core::model::{Document, Keep};

use crate::input::{ReadAs, how_read};

/// Checks that `path` may be replaced, by the file `new` if that has been written.
///
/// A file that holds nothing that Sampler reads may always be. So may a bundle, by one that holds all that it does:
/// that lets the same export be run again.
pub fn check(path: &Path, new: Option<&File>) -> anyhow::Result<()> {
    match path.metadata() {
        Ok(metadata) if metadata.is_file() => check_as(path, || how_read(&metadata), new),
        _ => Ok(()),
    }
}

/// [`check`] for a command that knows itself whether the file is among its inputs.
pub fn check_as(
    path: &Path,
    read_as: impl FnOnce() -> Option<ReadAs>,
    new: Option<&File>,
) -> anyhow::Result<()> {
    let old = match File::open(path).map(|file| documents(&file)) {
        Ok(Ok(documents)) => documents,
        Ok(Err(error)) if error.is_foreign() => return Ok(()),
        _ => Vec::new(),
    };
    let name = path.display();
    let read_as = read_as();
    let has_recording = if old.is_empty() {
        // It is damaged, and perhaps can be mended.
        sampler::files::is_recording(path)
    } else {
        old.iter().any(|each| each.content.recording.is_some())
    };
    if read_as.is_none() && !has_recording {
        return Ok(());
    }
    let new = new.and_then(|file| documents(file).ok());
    let new = new.unwrap_or_default();
    let keeps_recordings = is_bundle(&old) && load::has_recordings_of(&new, &old);
    match read_as {
        None => ensure!(
            keeps_recordings,
            "{name} holds a recording, which would be lost; write to another name, or remove it first"
        ),
        Some(ReadAs::InFolder)
            if keeps_recordings
                && !was_recorded_as(path, &old)
                && load::has_contents_of(&new, &old) => {}
        Some(_) => bail!("{name} is being read; write to another name"),
    }
    Ok(())
}

fn documents(mut file: &File) -> Result<Vec<Document>, Error> {
    // If this fails, so does the reading.
    let _ = file.rewind();
    load::read("", "", file, Keep::Totals)
}

fn is_bundle(documents: &[Document]) -> bool {
    let is_stored = |each: &Document| each.origin.run_name.is_some();
    !documents.is_empty() && documents.iter().all(is_stored)
}

/// Whether `record` itself wrote the file, and so stored the file's own name as its recording's source.
fn was_recorded_as(path: &Path, documents: &[Document]) -> bool {
    let name = path.file_name().unwrap_or_default();
    let is_own = |each: &Document| each.content.recording.is_some() && *each.origin.source == *name;
    documents.iter().any(is_own)
}
