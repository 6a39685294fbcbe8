//! Streams a journal into its bundle.

use std::fmt;
use std::fs::{File, Permissions};
use std::io::{self, BufRead, BufWriter, Read, Seek, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::SystemTime;

use flate2::Compression;
use flate2::write::GzEncoder;
use sampler_core::Run;
use sampler_core::export::bundle::Writer;
use sampler_core::formats::read::{Keep, stream};
use sampler_core::model::recording::{ChunkBuilder, Entry};

use super::journal::{CHUNK_ROWS, Journal};
use super::logs::Collected;
use super::output;
use super::rendezvous::Plan;
use crate::clock::{self, SECOND};

/// The bundle's name within an archive.
const IN_ARCHIVE: &str = "sampler.json";

/// Writes the bundle under a temporary name, and renames it when it is whole.
pub(super) fn write(
    plan: &Plan,
    journal: &Journal,
    logs: &Collected,
    warn: fn(&str),
) -> io::Result<()> {
    let folder = plan.bundle.parent().unwrap_or(Path::new("/"));
    // The job may have cleaned its folder away.
    std::fs::create_dir_all(folder)?;
    // Searches of folders pass over names that start so. The umask applies to the mode, as for any new file.
    let temporary = tempfile::Builder::new()
        .prefix("._sampler")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder);
    let temporary = temporary.map_err(|error| io::Error::from(error.kind()))?;
    let name = plan
        .bundle
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let fill =
        |out: &mut dyn Write| match sampler_core::formats::read::archive_stem(&name).is_some() {
            true => write_archive(plan, journal, logs, tempfile::tempfile_in(folder)?, out),
            false => write_json(plan, journal, logs, out),
        };
    if name.ends_with(".gz") || name.ends_with(".tgz") {
        let mut encoder = GzEncoder::new(temporary.as_file(), Compression::default());
        fill(&mut encoder)?;
        encoder.try_finish()?;
    } else {
        fill(&mut temporary.as_file())?;
    }
    // Waiting for the disk would take longer than running so short a job again.
    if clock::monotonic() - plan.zero > SECOND {
        temporary.as_file().sync_all()?;
    }
    if !output::set_aside_earlier(plan, warn) {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    temporary
        .persist(&plan.bundle)
        .map(drop)
        .map_err(|failure| failure.error)
}

fn write_json(
    plan: &Plan,
    journal: &Journal,
    logs: &Collected,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut text = Text {
        out: BufWriter::with_capacity(64 << 10, out),
        failure: None,
    };
    let mut unread = None;
    let lines = journal
        .text()
        .split(b'\n')
        .map_while(|line| line.map_err(|error| unread = Some(error)).ok());
    let entries = lines.skip(1).map(|line| {
        serde_json::from_slice(&line)
            .unwrap_or_else(|_| Entry::Warning("a damaged line of the journal was left out".into()))
    });
    let written = Writer::begin(&mut text, &plan.name).and_then(|mut writer| {
        writer.begin_recording(&source(plan))?;
        copy_entries(entries, &mut writer)?;
        logs.documents
            .iter()
            .try_for_each(|document| writer.document(document))?;
        writer.finish()
    });
    match text.failure.or(unread) {
        Some(error) => Err(error),
        None => written
            .map_err(io::Error::other)
            .and_then(|()| text.out.flush()),
    }
}

/// Joins the journal's small chunks, in which most of the text is each column's first number.
fn copy_entries(entries: impl Iterator<Item = Entry>, writer: &mut Writer<'_>) -> fmt::Result {
    let mut rows = ChunkBuilder::default();
    for entry in entries {
        let mut ready = Vec::new();
        let other = match entry {
            Entry::Chunk(chunk) => {
                let copied = chunk.for_each_row(|time, values| {
                    ready.extend(rows.push(time, chunk.extra, values));
                    ready.extend(if rows.rows() >= CHUNK_ROWS {
                        rows.take()
                    } else {
                        None
                    });
                });
                copied.err().map(|error| {
                    Entry::Warning(format!("a part of the journal was left out: {error}"))
                })
            }
            other => Some(other),
        };
        ready.extend(other.as_ref().and_then(|_| rows.take()));
        ready
            .into_iter()
            .map(Entry::Chunk)
            .chain(other)
            .try_for_each(|entry| writer.entry(&entry))?;
    }
    rows.take()
        .map_or(Ok(()), |chunk| writer.entry(&Entry::Chunk(chunk)))
}

/// A member's size comes before its text, so the bundle goes through `scratch` first.
fn write_archive(
    plan: &Plan,
    journal: &Journal,
    logs: &Collected,
    mut scratch: File,
    out: &mut dyn Write,
) -> io::Result<()> {
    write_json(plan, journal, logs, &mut scratch)?;
    scratch.rewind()?;
    let mut archive = tar::Builder::new(out);
    let raw = logs
        .files
        .iter()
        .filter_map(|(path, name)| Some((File::open(path).ok()?, name.as_str())));
    for (file, name) in [(scratch, IN_ARCHIVE)].into_iter().chain(raw) {
        let metadata = file.metadata()?;
        let mut header = tar::Header::new_gnu();
        header.set_size(metadata.len());
        header.set_mode(0o644);
        header
            .set_mtime(clock::unix(metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH)) / SECOND);
        // A log may still grow, or be cut, and the member must have the size that its header states.
        archive.append_data(
            &mut header,
            name,
            file.chain(io::repeat(b'\n')).take(metadata.len()),
        )?;
    }
    archive.finish()
}

fn source(plan: &Plan) -> String {
    plan.bundle
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// What the bundle holds, for the summary at the job's end.
pub(super) fn run(plan: &Plan, journal: &Journal, logs: Collected) -> Option<Run> {
    let mut documents =
        stream::read(&source(plan), &source(plan), journal.text(), Keep::Totals).ok()?;
    documents.extend(logs.documents);
    Some(Run::assemble(&plan.name, documents))
}

/// Lets the core's writer, which knows nothing of files, write to one.
struct Text<W> {
    out: W,
    failure: Option<io::Error>,
}

impl<W: Write> fmt::Write for Text<W> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.failure = self.out.write_all(text.as_bytes()).err();
        if self.failure.is_some() {
            Err(fmt::Error)
        } else {
            Ok(())
        }
    }
}
