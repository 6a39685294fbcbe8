//! Reads dropped files as the command line reads its paths.

use std::io::{self, BufRead, BufReader, Read};

use sampler_core::Document;
use sampler_core::formats::read::{Error, Keep, stream};
use sampler_core::present::text::{counted, printable};
use serde::Deserialize;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::run::OpenRun;
use crate::split::Found;
use crate::{Result, from_js};

#[wasm_bindgen]
extern "C" {
    /// The bytes of the dropped files, by their number.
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

impl Read for File<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = (self.files.read(self.number, self.offset, buffer))
            .map_err(|error| io::Error::other(String::from(error.message())))?;
        self.offset += length as f64;
        Ok(length)
    }
}

/// A file or folder that was dropped.
#[derive(Deserialize)]
struct Item {
    name: String,
    /// Each file's path, which for a folder's begins with its name, and its number.
    files: Vec<(String, usize)>,
    folder: bool,
}

/// Reads these items as one run. Without `readings` it keeps only what a summary needs.
#[wasm_bindgen]
pub fn open(items: wasm_bindgen::JsValue, files: &Files, readings: bool) -> Result<OpenRun> {
    let mut items: Vec<Item> = from_js(items)?;
    let keep = if readings {
        Keep::Readings
    } else {
        Keep::Totals
    };
    let (name, alone) = (run_name(&items), items.len() == 1);
    let mut by_file = Vec::new();
    for item in &mut items {
        let read = |source: &str, path: &str, number| {
            stream::read(
                source,
                path,
                File {
                    files,
                    number,
                    offset: 0.0,
                },
                keep,
            )
        };
        if !item.folder {
            for (path, number) in &item.files {
                by_file.push((path.clone(), read(path, path, *number)?));
            }
            continue;
        }
        item.files.retain(|(path, _)| !is_passed_over(within(path)));
        item.files
            .sort_by(|(a, _), (b, _)| a.split('/').cmp(b.split('/')));
        let source = |path| if alone { within(path) } else { path };
        let results = item
            .files
            .iter()
            .map(|(path, number)| (path.clone(), read(source(path), path, *number)));
        by_file.extend(gather(&item.name, results.collect())?);
    }
    OpenRun::assemble(&name, Found::place(by_file))
}

type Outcome = std::result::Result<Vec<Document>, Error>;

/// [`stream::gather`], remembering which file each document came from.
fn gather(folder: &str, results: Vec<(String, Outcome)>) -> Result<Vec<(String, Vec<Document>)>> {
    let yield_of = |result: &Outcome| {
        result
            .as_ref()
            .map_or_else(|error| usize::from(!error.is_foreign()), Vec::len)
    };
    let counts: Vec<_> = results
        .iter()
        .map(|(path, result)| (path.clone(), yield_of(result)))
        .collect();
    let mut documents =
        stream::gather(folder, results.into_iter().map(|(_, result)| result))?.into_iter();
    let mut by_file: Vec<_> = counts
        .into_iter()
        .map(|(path, count)| (path, documents.by_ref().take(count).collect()))
        .collect();
    // The rest come from no one file, as the warning of a segment with nothing readable does.
    by_file.push((folder.to_owned(), documents.collect()));
    Ok(by_file)
}

/// A path without the dropped folder's own name.
fn within(path: &str) -> &str {
    path.split_once('/').map_or(path, |(_, rest)| rest)
}

fn is_passed_over(path: &str) -> bool {
    stream::is_ignored(path) || path.split('/').any(|name| name == ".git")
}

/// A browser does not tell which folder loose files came from, so several are named after the first.
fn run_name(items: &[Item]) -> String {
    match items {
        [] => String::new(),
        [item] => without_packing(&item.name).to_owned(),
        [first, others @ ..] => format!(
            "{} and {}",
            first.name,
            counted(others.len() as u64, "other")
        ),
    }
}

pub fn without_packing(name: &str) -> &str {
    sampler_core::formats::read::run_name(name)
}

/// The start of a plain file's line, counted from 1.
pub fn line(files: &Files, file: usize, number: u64) -> Option<String> {
    const SHOWN_BYTES: u64 = 2000;
    let mut input = BufReader::with_capacity(
        128 << 10,
        File {
            files,
            number: file,
            offset: 0.0,
        },
    );
    for _ in 1..number {
        input
            .skip_until(b'\n')
            .ok()
            .filter(|&skipped| skipped > 0)?;
    }
    let mut bytes = Vec::new();
    input.take(SHOWN_BYTES).read_until(b'\n', &mut bytes).ok()?;
    Some(
        printable(&String::from_utf8_lossy(bytes.trim_ascii_end()).replace('\t', "    "))
            .into_owned(),
    )
}
