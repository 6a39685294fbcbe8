//! Writes results whole or not at all.

use std::fmt;
use std::fs::{File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::Context;
use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::NamedTempFile;

/// A file that takes its name only when it is whole, and is removed if it is dropped before.
pub struct Pending {
    temporary: NamedTempFile,
    path: PathBuf,
}

impl Pending {
    pub fn create(path: &Path) -> io::Result<Self> {
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        // Searches of folders pass over names that start so. The umask applies to the mode, as for any new file.
        let temporary = tempfile::Builder::new()
            .prefix("._sampler")
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder);
        Ok(Self {
            temporary: temporary.map_err(|error| io::Error::from(error.kind()))?,
            path,
        })
    }

    pub fn file(&self) -> &File {
        self.temporary.as_file()
    }

    pub fn commit(self, replace: bool) -> io::Result<()> {
        self.file().sync_all()?;
        let named = if replace {
            self.temporary.persist(&self.path)
        } else {
            self.temporary.persist_noclobber(&self.path)
        };
        named.map(drop).map_err(|failure| failure.error)
    }
}

/// Has `fill` write to a file, compressed if its name ends in `.gz`, or without one to standard output.
/// A reader that closes the pipe early, as `head` does, is no error.
pub fn write(
    path: Option<&Path>,
    fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let Some(path) = path.filter(|path| path.as_os_str() != "-") else {
        return match buffered(io::stdout().lock(), fill) {
            Err(error)
                if error
                    .downcast_ref()
                    .is_some_and(|cause: &io::Error| cause.kind() == io::ErrorKind::BrokenPipe) =>
            {
                Ok(())
            }
            result => result,
        };
    };
    let cannot = || format!("cannot write {}", path.display());
    let to_file = |file: &File| {
        if path.extension().is_none_or(|ending| ending != "gz") {
            return buffered(file, fill);
        }
        let mut encoder = GzEncoder::new(file, Compression::default());
        buffered(&mut encoder, fill)?;
        Ok(encoder.try_finish()?)
    };
    let explain = |error: anyhow::Error| {
        if error.is::<io::Error>() {
            error.context(cannot())
        } else {
            error
        }
    };
    // A device or a pipe must be written to, not replaced.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return to_file(&File::create(path).with_context(cannot)?).map_err(explain);
    }
    let pending = Pending::create(path)
        .with_context(|| format!("{}; check that its folder exists and is yours", cannot()))?;
    to_file(pending.file()).map_err(explain)?;
    pending.commit(true).with_context(cannot)
}

/// [`write`] for the core's writers, which know nothing of files.
pub fn write_text(
    path: Option<&Path>,
    fill: impl FnOnce(&mut dyn fmt::Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    write(path, |out| {
        let mut text = Text { out, failure: None };
        let result = fill(&mut text);
        text.failure.map_or(result, |failure| Err(failure.into()))
    })
}

fn buffered(
    out: impl Write,
    fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    fill(&mut out)?;
    Ok(out.flush()?)
}

struct Text<'a> {
    out: &'a mut dyn Write,
    failure: Option<io::Error>,
}

impl fmt::Write for Text<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.out.write_all(text.as_bytes()).map_err(|failure| {
            self.failure = Some(failure);
            fmt::Error
        })
    }
}
