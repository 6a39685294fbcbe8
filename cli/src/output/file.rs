//! Writes results to standard output, or to a file whole or not at all.

use std::fmt;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use sampler::files::{self, Access, NewFile};

use super::overwrite;

/// Has `fill` write to a file, compressed if its name ends in `.gz`, or without one to standard output.
/// It replaces no input and no recording.
pub fn write(
    path: Option<&Path>,
    fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let Some(path) = path.filter(|path| path.as_os_str() != "-") else {
        return print(fill);
    };
    let compress = path.extension().is_some_and(|ending| ending == "gz");
    // A device or a pipe must be written to, not replaced.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        let device = File::create(path).with_context(|| cannot_write(path))?;
        return files::write_bytes(device, compress, fill).map_err(|error| explain(error, path));
    }
    let written = Written::new(path, compress, fill)?;
    overwrite::check(path, Some(written.new.file()))?;
    written.replace()
}

/// [`write`] for the core's writers, which know nothing of files.
pub fn write_text(
    path: Option<&Path>,
    fill: impl FnOnce(&mut dyn fmt::Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    write(path, |out| files::write_text(out, fill))
}

/// A reader that closes the pipe early, as `head` does, is no error.
fn print(fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let Err(error) = files::write_bytes(io::stdout().lock(), false, fill) else {
        return Ok(());
    };
    match error.downcast_ref::<io::Error>() {
        Some(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        _ => Err(error),
    }
}

/// A whole file that is still to be given its name.
pub struct Written<'a> {
    new: NewFile,
    given: &'a Path,
    /// Where the given path leads, if it is a link.
    real: PathBuf,
}

impl<'a> Written<'a> {
    /// Has `fill` write what is to become `path`, with the mode of any file that is there.
    pub fn new(
        path: &'a Path,
        compress: bool,
        fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
    ) -> anyhow::Result<Self> {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let earlier = real.metadata().ok();
        let access = earlier.as_ref().map_or(Access::Usual, Access::Like);
        let new = NewFile::beside(&real, access).with_context(|| {
            let failure = cannot_write(path);
            format!("{failure}; check that its folder exists and is yours")
        })?;
        files::write_bytes(new.file(), compress, fill).map_err(|error| explain(error, path))?;
        Ok(Self {
            new,
            given: path,
            real,
        })
    }

    /// Names it in place of any file that is there.
    pub fn replace(self) -> anyhow::Result<()> {
        let named = self.new.replace(&self.real);
        named.with_context(|| cannot_write(self.given))
    }

    /// Names it unless a file is there.
    pub fn insert(self) -> anyhow::Result<()> {
        let named = self.new.insert(&self.real);
        named.with_context(|| cannot_write(self.given))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Names the file in the system's errors. Others already say what they are about.
fn explain(error: anyhow::Error, path: &Path) -> anyhow::Error {
    if error.is::<io::Error>() {
        error.context(cannot_write(path))
    } else {
        error
    }
}
