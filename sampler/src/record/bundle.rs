//! Streams a journal into its bundle.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, Read, Seek, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sampler_core::Run;
use sampler_core::export::bundle::Writer;
use sampler_core::formats::read::{Keep, archive_stem};
use sampler_core::load;
use sampler_core::model::recording::{Chunk, ChunkBuilder, Entry};

use super::collected::Collected;
use super::journal::Journal;
use super::output;
use super::rendezvous::Plan;
use crate::files::{Access, NewFile, write_bytes, write_text};
use crate::header::CHUNK_ROWS;

/// The bundle's name within an archive.
pub(super) const IN_ARCHIVE: &str = "sampler.json";

/// Writes the bundle and then removes the journal. Returns the bundle's path.
pub(super) fn write(
    plan: &Plan,
    journal: &Journal,
    logs: &Collected,
    warn: fn(&str),
) -> io::Result<PathBuf> {
    // The job may have cleaned its folder away.
    std::fs::create_dir_all(folder(plan))?;
    let journal_metadata = journal.metadata();
    let access = match &journal_metadata {
        Ok(metadata) => Access::Like(metadata),
        Err(_) => Access::Private,
    };
    let bundle = NewFile::beside(&plan.bundle, access)?;
    let name = source(plan);
    write_bytes(
        bundle.file(),
        is_compressed(&name),
        |out| match archive_stem(&name) {
            Some(_) => write_archive(plan, journal, logs, out),
            None => write_json(plan, journal, logs, out),
        },
    )?;
    // Recorders compare this time with their own start, so it must be by the node's clock, not the file server's.
    let _ = bundle.file().set_modified(SystemTime::now());
    let path = output::publish(bundle, plan, journal)?;
    if path != plan.bundle {
        let (planned, taken) = (plan.bundle.display(), path.display());
        warn(&format!(
            "another file has taken the name {planned}, so this recording goes to {taken}"
        ));
    }
    Ok(path)
}

pub(super) fn is_compressed(name: &str) -> bool {
    name.ends_with(".gz") || name.ends_with(".tgz")
}

fn write_json(
    plan: &Plan,
    journal: &Journal,
    logs: &Collected,
    out: &mut dyn Write,
) -> io::Result<()> {
    write_text(out, |text| {
        let mut writer =
            Writer::begin(text, &plan.name, false, logs.is_traced).map_err(io::Error::other)?;
        writer
            .begin_recording(&source(plan), &logs.older)
            .map_err(io::Error::other)?;
        copy_journal(journal, &mut writer)?;
        for document in &logs.documents {
            writer.document(document).map_err(io::Error::other)?;
        }
        writer.finish().map_err(io::Error::other)
    })
}

/// Joins the journal's small chunks on the way, since most of their text is each column's first number.
fn copy_journal(journal: &Journal, writer: &mut Writer<'_>) -> io::Result<()> {
    let mut rows = ChunkBuilder::default();
    for line in journal.text().split(b'\n').skip(1) {
        let entry = serde_json::from_slice(&line?).unwrap_or_else(|_| {
            Entry::Warning("a damaged line of the journal was left out".into())
        });
        let written = match entry {
            Entry::Chunk(chunk) => add_rows(&chunk, &mut rows, writer),
            other => end_chunk(&mut rows, writer).and_then(|()| writer.entry(&other)),
        };
        written.map_err(io::Error::other)?;
    }
    end_chunk(&mut rows, writer).map_err(io::Error::other)
}

fn add_rows(chunk: &Chunk, rows: &mut ChunkBuilder, writer: &mut Writer<'_>) -> fmt::Result {
    let mut full = Vec::new();
    let copied = chunk.for_each_row(|time, values| {
        full.extend(rows.push(time, chunk.extra, values));
        if rows.rows() >= CHUNK_ROWS {
            full.extend(rows.take());
        }
    });
    for chunk in full {
        writer.entry(&Entry::Chunk(chunk))?;
    }
    if let Err(error) = copied {
        end_chunk(rows, writer)?;
        let warning = format!("a part of the journal was left out: {error}");
        writer.entry(&Entry::Warning(warning))?;
    }
    Ok(())
}

fn end_chunk(rows: &mut ChunkBuilder, writer: &mut Writer<'_>) -> fmt::Result {
    match rows.take() {
        Some(chunk) => writer.entry(&Entry::Chunk(chunk)),
        None => Ok(()),
    }
}

fn write_archive(
    plan: &Plan,
    journal: &Journal,
    logs: &Collected,
    out: &mut dyn Write,
) -> io::Result<()> {
    // A member's size comes before its text, so the bundle is written to a file first.
    let mut json = tempfile::tempfile_in(folder(plan))?;
    write_bytes(&json, false, |out| write_json(plan, journal, logs, out))?;
    json.rewind()?;
    // The bundle holds the logs' tables, so it is no more open than any of them.
    let mut mode = journal.metadata().map_or(0o600, |journal| journal.mode());
    for (path, _) in &logs.files {
        mode &= path.metadata().map_or(0o600, |log| log.mode() | 0o600);
    }
    let mut archive = tar::Builder::new(out);
    append(&mut archive, IN_ARCHIVE, json, mode)?;
    for (path, name) in &logs.files {
        // A log that has gone since it was read is still in the bundle.
        if let Ok(log) = File::open(path) {
            let mode = log.metadata()?.mode();
            append(&mut archive, name, log, mode)?;
        }
    }
    archive.finish()
}

fn append(
    archive: &mut tar::Builder<&mut dyn Write>,
    name: &str,
    file: File,
    mode: u32,
) -> io::Result<()> {
    let metadata = file.metadata()?;
    let mut header = tar::Header::new_gnu();
    header.set_size(metadata.len());
    header.set_mode(mode & 0o777);
    header.set_mtime(metadata.mtime().try_into().unwrap_or(0));
    // A log may still grow, or be cut, and the member must have the size that its header states.
    let content = file.chain(io::repeat(b'\n')).take(metadata.len());
    archive.append_data(&mut header, name, content)
}

fn folder(plan: &Plan) -> &Path {
    plan.bundle.parent().unwrap_or(Path::new("/"))
}

fn source(plan: &Plan) -> String {
    let name = plan.bundle.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

/// What the bundle holds, for the summary at the job's end.
pub(super) fn run(plan: &Plan, journal: &Journal, logs: Collected) -> Option<Run> {
    let keep = if logs.is_traced {
        Keep::Energy
    } else {
        Keep::Totals
    };
    let mut documents = load::read(&source(plan), &source(plan), journal.text(), keep).ok()?;
    documents.extend(logs.documents);
    Some(Run::assemble(&plan.name, documents))
}
