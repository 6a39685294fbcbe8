//! Reads dropped files as the command line reads its paths.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read};

use sampler_core::load::{self, Entry, Named, Naming};
use sampler_core::model::Keep;
use sampler_core::present::text::printable;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::Result;
use crate::run::OpenRun;

#[wasm_bindgen]
extern "C" {
    /// The bytes of the dropped files, by their number.
    #[wasm_bindgen(typescript_type = "Files")]
    pub type Files;

    /// Fills the start of `buffer` from `offset` on, and returns how much it filled.
    #[wasm_bindgen(method, catch)]
    fn read(
        this: &Files,
        file: usize,
        offset: f64,
        buffer: &mut [u8],
    ) -> std::result::Result<usize, js_sys::Error>;
}

struct File<'a> {
    files: &'a Files,
    number: usize,
    offset: f64,
}

impl<'a> File<'a> {
    fn new(files: &'a Files, number: usize) -> Self {
        Self {
            files,
            number,
            offset: 0.0,
        }
    }
}

impl Read for File<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = (self.files.read(self.number, self.offset, buffer))
            .map_err(|error| io::Error::other(String::from(error.message())))?;
        self.offset += length as f64;
        Ok(length)
    }
}

/// What was dropped. A file is known by its number.
struct Dropped<'a> {
    named: Vec<Named<usize>>,
    files: &'a Files,
}

impl<'a> Dropped<'a> {
    /// The path of a file in a folder begins with the folder's name. `folders` are needed only for the empty ones.
    fn new(paths: &[String], folders: &[String], files: &'a Files) -> Self {
        let mut named = Vec::new();
        let mut in_folders: BTreeMap<_, Vec<_>> = BTreeMap::new();
        in_folders.extend(folders.iter().map(|name| (name.as_str(), Vec::new())));
        for (number, path) in paths.iter().enumerate() {
            match path.split_once('/') {
                Some((folder, name)) => {
                    let entry = Entry::new(name, number, 0);
                    in_folders.entry(folder).or_default().push(entry);
                }
                None => named.push(Named::file(path, number, 0)),
            }
        }
        for (folder, entries) in in_folders {
            named.push(Named::folder(folder, entries));
        }
        // A browser gives them in no particular order.
        named.sort_by(|a, b| a.path.cmp(&b.path));
        Self { named, files }
    }
}

impl load::Files for Dropped<'_> {
    type File = usize;

    fn named(&self) -> &[Named<usize>] {
        &self.named
    }

    fn forgives_bad_files(&self) -> bool {
        true
    }

    fn open(&self, &number: &usize) -> io::Result<impl Read> {
        Ok(File::new(self.files, number))
    }
}

/// Reads the runs that the files of these paths hold. A copy that is only compared needs no `readings`.
#[wasm_bindgen]
pub fn open(
    paths: Vec<String>,
    folders: Vec<String>,
    files: &Files,
    readings: bool,
) -> Result<Vec<OpenRun>> {
    let keep = if readings {
        Keep::Readings
    } else {
        Keep::Totals
    };
    let dropped = Dropped::new(&paths, &folders, files);
    // The page follows the progress itself, by what is asked of `files`.
    let loaded = load::load(&dropped, Naming::WithoutParents, keep, &|_| {})?;
    loaded
        .into_run()
        .split()
        .into_iter()
        .map(OpenRun::new)
        .collect()
}

/// The start of a plain file's line, counted from 1.
pub fn line(files: &Files, file: usize, number: u64) -> Option<String> {
    const SHOWN_BYTES: u64 = 2000;
    let mut input = BufReader::with_capacity(128 << 10, File::new(files, file));
    for _ in 1..number {
        if input.skip_until(b'\n').ok()? == 0 {
            return None;
        }
    }
    let mut bytes = Vec::new();
    input.take(SHOWN_BYTES).read_until(b'\n', &mut bytes).ok()?;
    let text = String::from_utf8_lossy(bytes.trim_ascii_end()).replace('\t', "    ");
    Some(printable(&text).into_owned())
}
