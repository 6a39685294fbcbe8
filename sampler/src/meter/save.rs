//! Saves a run from within a program, where losing it to a name that is taken would be worst.

use std::fs::File;
use std::io;
use std::path::Path;

use sampler_core::Run;
use sampler_core::export::bundle;
use sampler_core::formats::read::archive_stem;
use sampler_core::load;
use sampler_core::model::{Document, Keep};

use super::in_process::set_aside;
use crate::Error;
use crate::files::{Access, NewFile, is_recording, write_bytes, write_text};

/// Writes a run's bundle whole or not at all. A file that Sampler reads is moved aside first, unless all of it is in the
/// new one.
pub fn save_bundle(run: &Run, path: &Path) -> Result<(), Error> {
    let name = path.to_string_lossy();
    if archive_stem(&name).is_some() {
        return Err(Error::Invalid(format!(
            "{name} names an archive, but a run is saved as one file; end the name in .json or .json.gz"
        )));
    }
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    write(run, &real, name.ends_with(".gz")).map_err(|cause| Error::NotSaved {
        path: path.to_owned(),
        cause,
    })
}

fn write(run: &Run, path: &Path, compress: bool) -> io::Result<()> {
    let earlier = path.metadata().ok();
    if earlier.as_ref().is_some_and(|file| !file.is_file()) {
        return Err(io::Error::other("it is not a plain file"));
    }
    let new = NewFile::beside(path, earlier.as_ref().map_or(Access::Usual, Access::Like))?;
    write_bytes(new.file(), compress, |out| {
        write_text(out, |text| {
            bundle::write(run, text).map_err(io::Error::other)
        })
    })?;
    if earlier.is_some() && would_lose_something(run, path)? {
        set_aside(path)?;
    }
    new.replace(path)
}

fn would_lose_something(run: &Run, path: &Path) -> io::Result<bool> {
    let Ok(old) = load::read("", "", File::open(path)?, Keep::Totals) else {
        return Ok(is_recording(path));
    };
    let parts = run.runs().iter().chain([run]);
    let new: Vec<Document> = parts.flat_map(Run::documents).cloned().collect();
    let is_bundle = old.iter().all(|each| each.origin.run_name.is_some());
    Ok(!(is_bundle && load::has_recordings_of(&new, &old) && load::has_contents_of(&new, &old)))
}
