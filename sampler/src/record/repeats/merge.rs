//! Puts the bundles of several repeats into one file.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use sampler_core::export::bundle::Writer;
use sampler_core::formats::read::{Keep, archive_stem};
use sampler_core::load;
use sampler_core::model::Document;

use crate::files::{Access, NewFile, write_bytes, write_text};
use crate::record::bundle::is_compressed;

/// Replaces the first file with one that holds them all, and only then removes the others.
pub(super) fn into_first(files: &[PathBuf]) -> io::Result<()> {
    let Some((first, others)) = files.split_first() else {
        return Ok(());
    };
    let name = first.file_name().unwrap_or_default().to_string_lossy();
    let merged = NewFile::beside(first, Access::Like(&first.metadata()?))?;
    write_bytes(
        merged.file(),
        is_compressed(&name),
        |out| match archive_stem(&name) {
            Some(_) => merge_archives(files, is_compressed(&name), out),
            None => merge_bundles(files, &name, out),
        },
    )?;
    merged.replace(first)?;
    others.iter().try_for_each(fs::remove_file)
}

fn merge_bundles(files: &[PathBuf], name: &str, out: &mut dyn Write) -> io::Result<()> {
    let read = |file: &PathBuf| {
        load::read(name, name, File::open(file)?, Keep::Readings).map_err(io::Error::other)
    };
    let first = read(&files[0])?;
    let run_name = first
        .iter()
        .find_map(|document| document.origin.run_name.as_deref());
    write_text(out, |text| {
        let is_traced = first.iter().any(Document::has_spans);
        let mut writer = Writer::begin(text, run_name.unwrap_or(name), true, is_traced)
            .map_err(io::Error::other)?;
        for file in files {
            for document in read(file)? {
                writer.document(&document).map_err(io::Error::other)?;
            }
        }
        writer.finish().map_err(io::Error::other)
    })
}

/// The first repeat's files stay at the top, and each other's go in a folder of its own.
fn merge_archives(files: &[PathBuf], is_compressed: bool, out: &mut dyn Write) -> io::Result<()> {
    let mut merged = tar::Builder::new(out);
    for (index, file) in files.iter().enumerate() {
        let folder = match index {
            0 => String::new(),
            _ => format!("repeat-{}", index + 1),
        };
        let mut input: Box<dyn Read> = Box::new(File::open(file)?);
        if is_compressed {
            input = Box::new(MultiGzDecoder::new(input));
        }
        for entry in tar::Archive::new(input).entries()? {
            let entry = entry?;
            let path = Path::new(&folder).join(entry.path()?);
            merged.append_data(&mut entry.header().clone(), path, entry)?;
        }
    }
    merged.finish()
}
