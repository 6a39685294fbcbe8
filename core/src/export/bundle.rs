//! Writes bundles. `model::bundle` describes the format.

use alloc::borrow::Cow;
use core::fmt::{self, Write};
use core::iter::once;

use crate::model::bundle::{Section, VERSION};
use crate::model::metrics::{self, Float4, Labels, Metrics, Reading};
use crate::model::spans::{OUTSIDE, Thread};
use crate::model::{Document, FrontEnd, Given, OlderLog, Profile, Run, Spans, recording};
use crate::prelude::*;
use crate::present::warnings::word;

/// How many rows go in one section.
const ROWS_IN_SECTION: usize = 500;
/// How many imported readings, or trials, go in one section.
const READINGS_IN_SECTION: usize = 4096;
const STEPS_IN_SECTION: usize = 8192;
const CLOSING: &str = "\n]}\n";

/// Writes a run as a bundle. Its files must have been read with [`Keep::Readings`](crate::formats::read::Keep).
pub fn write(run: &Run, out: &mut dyn Write) -> fmt::Result {
    write_with(run, &Given::default(), out)
}

/// The same, keeping what the user has said of the run.
pub fn write_with(run: &Run, given: &Given, out: &mut dyn Write) -> fmt::Result {
    pieces(run, given).try_for_each(|piece| out.write_str(&piece?))
}

/// The same text in small pieces, each made when it is asked for, so that the caller can do other work between them.
pub fn pieces<'a>(
    run: &'a Run,
    given: &'a Given,
) -> impl Iterator<Item = Result<String, fmt::Error>> + 'a {
    let several = !run.runs.is_empty();
    let files = run.documents().flat_map(move |document| {
        // Runs that came in bundles of their own may have files of the same paths.
        let path = if several {
            document.origin.place()
        } else {
            document.origin.path.clone()
        };
        sections(document, path, given)
    });
    let traced = run.documents().any(Document::has_spans);
    once(opening(run.name(), several, traced))
        .chain(files.map(|section| following(&section)))
        .chain(once(Ok(CLOSING.into())))
}

/// Writes a bundle of what is not all in memory at once.
pub struct Writer<'a> {
    out: &'a mut dyn Write,
}

impl<'a> Writer<'a> {
    /// Begins the bundle of the run called `name`, or of `several`. It is `traced` if it has spans, or is to go with some.
    pub fn begin(
        out: &'a mut dyn Write,
        name: &str,
        several: bool,
        traced: bool,
    ) -> Result<Self, fmt::Error> {
        out.write_str(&opening(name, several, traced)?)?;
        Ok(Self { out })
    }

    /// Adds a whole document.
    pub fn document(&mut self, document: &Document) -> fmt::Result {
        sections(document, document.origin.path.clone(), &Given::default())
            .try_for_each(|section| self.out.write_str(&following(&section)?))
    }

    /// Begins a recording, to be filled by [`entry`](Self::entry). Messages will call it `source`.
    pub fn begin_recording(&mut self, source: &str, older_logs: &[OlderLog]) -> fmt::Result {
        let mut document = Document::new(source);
        document.origin.older_logs = older_logs.to_vec();
        self.document(&document)
    }

    /// Adds the next entry of the recording that was last begun.
    pub fn entry(&mut self, entry: &recording::Entry) -> fmt::Result {
        let section = Section::Recording(Cow::Borrowed(entry));
        self.out.write_str(&following(&section)?)
    }

    /// Ends the bundle.
    pub fn finish(self) -> fmt::Result {
        self.out.write_str(CLOSING)
    }
}

/// A bundle's text to the end of its first section.
fn opening(name: &str, several: bool, traced: bool) -> Result<String, fmt::Error> {
    let name = name.into();
    let run = json(&Section::Run {
        name,
        several,
        traced,
    })?;
    Ok(format!(
        "{{\"schema\":\"sampler.bundle/{VERSION}\",\"sections\":[\n{run}"
    ))
}

/// The text of a section after the first.
fn following(section: &Section<'_>) -> Result<String, fmt::Error> {
    Ok(format!(",\n{}", json(section)?))
}

fn json(section: &Section<'_>) -> Result<String, fmt::Error> {
    serde_json::to_string(section).map_err(|_| fmt::Error)
}

fn sections<'a>(
    document: &'a Document,
    path: String,
    given: &Given,
) -> impl Iterator<Item = Section<'a>> + use<'a> {
    let Document {
        origin, content, ..
    } = document;
    let given = given.over(origin.given.as_deref().unwrap_or(&Given::default()));
    let file = Section::File {
        source: origin.source.as_str().into(),
        path: path.into(),
        recorded_by: origin.recorded_by.as_deref().map(Cow::from),
        cut_short: document.cut_short,
        older_logs: Cow::Borrowed(&origin.older_logs),
        given: Some(given).filter(|given| *given != Given::default()),
        chosen_after: origin.chosen_after,
    };
    let entries = content.recording.iter().flat_map(|own| &own.entries);
    let member = content.member.as_ref().map(Cow::Borrowed);
    let graph = content.graph.as_ref().map(Cow::Borrowed);
    let worded = |warning| Section::Warning(word(warning, FrontEnd::CommandLine).into());
    once(file)
        .chain(content.profiles.iter().flat_map(profile_sections))
        .chain(entries.map(|entry| Section::Recording(Cow::Borrowed(entry))))
        .chain(content.metrics.iter().flat_map(metrics_sections))
        .chain(member.map(Section::Member))
        .chain(graph.map(Section::Graph))
        .chain(document.warnings.iter().map(worded))
}

fn profile_sections(profile: &Profile) -> impl Iterator<Item = Section<'_>> {
    let head = Section::Profile {
        format: profile.format.name().into(),
        label: profile.label.as_deref().map(Cow::from),
        facts: Cow::Borrowed(&profile.facts),
    };
    let rows = profile.regions.chunks(ROWS_IN_SECTION);
    once(head)
        .chain(rows.map(|rows| Section::Regions(rows.into())))
        .chain(profile.spans.iter().flat_map(spans_sections))
}

fn spans_sections(spans: &Spans) -> impl Iterator<Item = Section<'_>> {
    let threads = spans.threads.iter().flat_map(|thread| {
        let head = Section::Thread {
            name: thread.name.as_str().into(),
            gpu: thread.gpu,
        };
        let firsts = (0..thread.times.len()).step_by(STEPS_IN_SECTION);
        once(head).chain(firsts.map(|first| steps(thread, first)))
    });
    once(Section::Spans(Cow::Borrowed(spans))).chain(threads)
}

/// The section that begins with this step.
fn steps(thread: &Thread, first: usize) -> Section<'static> {
    let own = first..thread.times.len().min(first + STEPS_IN_SECTION);
    let mut clock = thread.times[..first].last().copied().unwrap_or(0);
    let mut after_ns = Vec::with_capacity(own.len());
    for &time in &thread.times[own.clone()] {
        after_ns.push(time - clock);
        clock = time;
    }
    let from_one = |&row: &u32| if row == OUTSIDE { 0 } else { row + 1 };
    let rows = thread.rows[own].iter().map(from_one).collect();
    Section::Steps { after_ns, rows }
}

fn metrics_sections(metrics: &Metrics) -> impl Iterator<Item = Section<'_>> {
    let series = metrics.tracks.iter().flat_map(|(labels, track)| {
        // A series whose rows were all empty has an entry too.
        let empty = track
            .migrated
            .is_empty()
            .then(|| readings(labels, true, &[]));
        let migrated = track.migrated.chunks(READINGS_IN_SECTION);
        let others = track.others.chunks(READINGS_IN_SECTION);
        empty
            .into_iter()
            .chain(migrated.map(|chunk| readings(labels, true, chunk)))
            .chain(others.map(|chunk| readings(labels, false, chunk)))
    });
    let restarts: Vec<_> = metrics.restarts.clone().into_iter().collect();
    let trials: Vec<_> = restarts
        .chunks(READINGS_IN_SECTION)
        .map(|chunk| metrics::Entry::Trials(chunk.to_vec()))
        .collect();
    series.chain(trials).map(Section::Metrics)
}

fn readings(labels: &Labels, migrated: bool, readings: &[Reading]) -> metrics::Entry {
    let mut steps = Vec::with_capacity(readings.len());
    let mut clock = 0;
    for reading in readings {
        steps.push(reading.micros().map(|time| time - clock));
        clock = reading.micros().unwrap_or(clock);
    }
    let values = readings.iter().map(|reading| reading.value().map(Float4));
    metrics::Entry::Readings {
        labels: labels.clone(),
        migrated,
        steps,
        values: values.collect(),
    }
}
