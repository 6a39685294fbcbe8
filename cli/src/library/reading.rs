//! Reads runs in a way that another thread can stop.

use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use sampler_core::export::bundle;
use sampler_core::load::{self, Disk, DiskFile, Files, Named, Naming};
use sampler_core::model::Keep;
use sampler_core::{Options, Run};

/// Asks a reading to end. Its clones are the same request.
#[derive(Clone, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    fn check(&self) -> io::Result<()> {
        match self.0.load(Ordering::Relaxed) {
            true => Err(io::Error::other("the reading was stopped")),
            false => Ok(()),
        }
    }
}

struct Stoppable<'a, T>(T, &'a Stop);

impl<T: Read> Read for Stoppable<'_, T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.check()?;
        self.0.read(buffer)
    }
}

impl Files for Stoppable<'_, Disk> {
    type File = DiskFile;

    fn named(&self) -> &[Named<DiskFile>] {
        self.0.named()
    }

    fn open(&self, file: &DiskFile) -> io::Result<impl Read> {
        self.1.check()?;
        Ok(Stoppable(self.0.open(file)?, self.1))
    }

    fn reopen(&self, file: &Self::File) -> Option<std::fs::File> {
        self.0.reopen(file)
    }

    fn folder_name(&self, path: &str) -> Option<String> {
        self.0.folder_name(path)
    }

    fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&Self, &T) -> R + Sync) -> Vec<R> {
        self.0.map(items, |_, item| work(self, item))
    }
}

/// Reads all these paths together, with their readings.
pub(super) fn read(paths: &[PathBuf], naming: Naming, stop: &Stop) -> anyhow::Result<Run> {
    let files = Stoppable(Disk::list(paths)?, stop);
    let loaded = load::load(&files, naming, Keep::Readings, &|_| {});
    // In a folder, a file that cannot be read is only a warning.
    stop.check()?;
    Ok(loaded?.into_run())
}

/// One bundle in memory.
struct Bundle(Vec<Named<String>>);

impl Files for Bundle {
    type File = String;

    fn named(&self) -> &[Named<String>] {
        &self.0
    }

    fn open(&self, text: &String) -> io::Result<impl Read> {
        Ok(text.as_bytes())
    }
}

/// A run's bundle, with its options.
pub(super) fn to_bundle(run: &Run, options: &Options) -> anyhow::Result<String> {
    let mut text = String::new();
    bundle::write_with(run, &options.given(), &mut text)?;
    Ok(text)
}

/// The run in a bundle, without the folders above it.
pub(super) fn from_bundle(name: &str, text: String) -> anyhow::Result<Run> {
    let bundle = Bundle(vec![Named::file(name, text, 0)]);
    let loaded = load::load(&bundle, Naming::WithoutParents, Keep::Readings, &|_| {})?;
    Ok(loaded.into_run())
}

/// The viewer's page with these runs in it.
pub(super) fn page(runs: &[Run], options: &Options) -> anyhow::Result<String> {
    let mut page = Vec::new();
    crate::view::write_page(&mut page, runs, options)?;
    Ok(String::from_utf8(page)?)
}
