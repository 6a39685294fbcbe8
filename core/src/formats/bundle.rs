//! Reads a bundle one section at a time, however it was indented. `model::bundle` describes the format.

use super::rows::push_region;
use super::traces::stored;
use super::{Folder, Reading, Sink, Spec, StreamParser, first_release, json, metrics};
use crate::formats::read::{Fault, Keep, MAX_LINE_BYTES};
use crate::formats::recording::RecordingBuilder;
use crate::model::bundle::{Section, VERSION};
use crate::model::{Details, Document, Profile, Region, Warning};
use crate::prelude::*;

pub(super) const SPEC: Spec = Spec {
    title: "Sampler bundles",
    reading: Reading::Stream {
        recognises: |head| schema(head).is_some_and(|(kind, _)| kind != "journal"),
        start,
    },
    tables: &[],
    job_folders: None,
    across_files: None,
};

/// What follows `sampler.` in the `schema` that a JSON object states, as a kind and a version.
fn schema(opening: &str) -> Option<(&str, u32)> {
    let (_, after) = opening
        .trim_start()
        .strip_prefix('{')?
        .split_once("\"schema\"")?;
    let name = after
        .trim_start()
        .strip_prefix(':')?
        .trim_start()
        .strip_prefix("\"sampler.")?
        .split('"')
        .next()?;
    let (kind, version) = name.split_once('/')?;
    Some((kind.trim_end_matches('\\'), version.parse().ok()?))
}

fn check_schema(head: &str) -> Result<(), Fault> {
    match schema(head) {
        Some(("bundle", version)) if version > VERSION => {
            Err(Fault::Newer(format!("sampler.bundle/{version}")))
        }
        Some((kind, _)) if kind != "bundle" => Err(Fault::Malformed(format!(
            "this is a {kind} that Sampler printed, which holds results, not readings; \
             give the files that it was made from, and store runs with `sampler export --to bundle`"
        ))),
        _ => Ok(()),
    }
}

fn start(keep: Keep) -> Box<dyn StreamParser> {
    Box::new(Parser {
        keep,
        splitter: Splitter::default(),
        checked: false,
        name: None,
        holds_several_runs: false,
        documents: Vec::new(),
        recording: None,
    })
}

fn damaged(what: impl core::fmt::Display) -> Fault {
    Fault::Malformed(format!(
        "the bundle is damaged ({what}); copy it again, or read the journal or logs that it came from"
    ))
}

/// Finds the objects of the `sections` array by counting brackets.
#[derive(Default)]
struct Splitter {
    depth: usize,
    strings: json::Strings,
    /// The section being read.
    pending: Vec<u8>,
    lines_ended: u64,
}

impl Splitter {
    /// The depth of the places between sections.
    const LIST: usize = 2;

    /// Consumes bytes up to the end of the next section, and says whether `pending` now holds it.
    fn advance(&mut self, bytes: &mut &[u8]) -> Result<bool, Fault> {
        let mut start = 0;
        let mut end = None;
        for (index, &byte) in bytes.iter().enumerate() {
            if self.strings.is_within(byte) {
                continue;
            }
            match byte {
                b'\n' => self.lines_ended += 1,
                b'{' | b'[' => {
                    if self.depth == Self::LIST {
                        self.pending.clear();
                        start = index;
                    }
                    self.depth += 1;
                }
                b'}' | b']' => {
                    self.depth = self
                        .depth
                        .checked_sub(1)
                        .ok_or_else(|| damaged("a bracket closes nothing"))?;
                    if self.depth == Self::LIST {
                        end = Some(index + 1);
                        break;
                    }
                }
                _ => {}
            }
        }
        let (taken, rest) = bytes.split_at(end.unwrap_or(bytes.len()));
        self.pending.extend_from_slice(&taken[start..]);
        *bytes = rest;
        if self.pending.len() > MAX_LINE_BYTES {
            Err(Fault::LineTooLong)
        } else {
            Ok(end.is_some())
        }
    }
}

struct Parser {
    keep: Keep,
    splitter: Splitter,
    /// The schema, which is in the first piece, has been looked at.
    checked: bool,
    name: Option<String>,
    holds_several_runs: bool,
    documents: Vec<Document>,
    /// The recording of the last document.
    recording: Option<RecordingBuilder>,
}

impl Parser {
    fn read(&mut self, mut bytes: &[u8]) -> Result<(), Fault> {
        while self.splitter.advance(&mut bytes)? {
            let section = serde_json::from_slice(&self.splitter.pending).map_err(|error| {
                let cause = json::problem(&error);
                match cause.split_once(", expected") {
                    Some((unknown, _)) if cause.starts_with("unknown variant") => {
                        Fault::Newer(unknown.to_owned())
                    }
                    _ => damaged(cause),
                }
            })?;
            self.splitter.pending.clear();
            self.apply(section)?;
        }
        Ok(())
    }

    fn end_recording(&mut self) {
        if let (Some(builder), Some(document)) = (self.recording.take(), self.documents.last_mut())
        {
            document.content.recording = Some(builder.finish());
        }
    }

    fn apply(&mut self, section: Section<'_>) -> Result<(), Fault> {
        match (section, self.documents.last_mut()) {
            (
                Section::Run {
                    name,
                    several,
                    traced,
                },
                _,
            ) => {
                if traced && self.keep == Keep::Totals {
                    self.keep = Keep::Energy;
                }
                self.name = Some(name.into());
                self.holds_several_runs = several;
            }
            (
                Section::File {
                    source,
                    path,
                    recorded_by,
                    cut_short,
                    older_logs,
                    given,
                    chosen_after,
                },
                _,
            ) => {
                self.end_recording();
                let mut document = Document::new(&source);
                document.origin.path = path.into();
                document.origin.recorded_by = recorded_by.map(String::from);
                document.origin.older_logs = older_logs.into_owned();
                document.origin.chosen_after = chosen_after;
                document.cut_short = cut_short;
                given
                    .iter()
                    .try_for_each(|given| given.check())
                    .map_err(damaged)?;
                document.origin.given = given.map(Box::new);
                self.documents.push(document);
            }
            (_, None) => return Err(damaged("a section comes before any file")),
            (
                Section::Profile {
                    format,
                    label,
                    facts,
                },
                Some(document),
            ) => {
                let format = super::all()
                    .find(|known| known.name() == format)
                    .ok_or_else(|| Fault::Newer(format!("unknown format `{format}`")))?;
                document.content.profiles.push(Profile {
                    label: label.map(String::from),
                    facts: facts.into_owned(),
                    ..Profile::new(format)
                });
            }
            (Section::Regions(rows), Some(document)) => {
                let profile = last_table(document)?;
                for region in rows.into_owned() {
                    add_region(profile, region)?;
                }
            }
            (Section::Spans(spans), Some(document)) => {
                stored::add_spans(last_table(document)?, spans.into_owned()).map_err(damaged)?;
            }
            (Section::Thread { name, gpu }, Some(document)) => {
                stored::add_thread(last_table(document)?, name.into(), gpu).map_err(damaged)?;
            }
            (Section::Steps { after_ns, rows }, Some(document)) => {
                stored::add_steps(last_table(document)?, &after_ns, &rows).map_err(damaged)?;
            }
            (Section::Recording(entry), Some(_)) => {
                RecordingBuilder::add_to(&mut self.recording, entry.into_owned(), self.keep)
                    .map_err(damaged)?;
            }
            (Section::Metrics(entry), Some(document)) => {
                let stored = document.content.metrics.get_or_insert_default();
                metrics::add_entry(stored, entry, self.keep).map_err(damaged)?;
            }
            (Section::Member(member), Some(document)) => {
                document.content.member = Some(member.into_owned())
            }
            (Section::Graph(graph), Some(document)) => {
                document.content.graph = Some(graph.into_owned())
            }
            (Section::Warning(warning), Some(document)) => {
                document.warnings.push(Warning::Stored(warning.into()))
            }
        }
        Ok(())
    }
}

fn last_table(document: &mut Document) -> Result<&mut Profile, Fault> {
    let table = document.content.profiles.last_mut();
    table.ok_or_else(|| damaged("regions come before any profile"))
}

fn add_region(profile: &mut Profile, mut region: Region) -> Result<(), Fault> {
    if region.depth > profile.regions.last().map_or(0, |above| above.depth + 1) {
        return Err(damaged("a region has no parent"));
    }
    let details = region
        .details
        .take()
        .map_or_else(Details::default, |details| *details);
    push_region(profile, region.with(details))
}

impl StreamParser for Parser {
    fn feed(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        if !self.checked {
            check_schema(&String::from_utf8_lossy(bytes))?;
            self.checked = true;
        }
        self.read(bytes)
            .map_err(|fault| fault.at(self.splitter.lines_ended + 1))
    }

    fn finish(mut self: Box<Self>, file: Sink) -> Result<Vec<Document>, Fault> {
        if self.splitter.depth > 0 {
            return Err(
                Fault::CutShort("the bundle has no end".into()).at(self.splitter.lines_ended + 1)
            );
        }
        self.end_recording();
        if self.documents.iter().all(Document::is_empty) {
            return Err(damaged("it holds nothing"));
        }
        for document in &mut self.documents {
            first_release::complete(document);
            let origin = &mut document.origin;
            origin.bundle = Some(file.origin.path.clone());
            Folder::inherit(origin, &file.origin.path);
            origin.run_name.clone_from(&self.name);
            origin.is_in_bundle_of_one_run = !self.holds_several_runs;
        }
        Ok(self.documents)
    }
}
