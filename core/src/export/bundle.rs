//! Writes bundles. `model::bundle` describes the format.

use alloc::borrow::Cow;
use core::fmt::{self, Write};

use crate::model::bundle::{Section, VERSION};
use crate::model::metrics::{self, Float4, Labels, Metrics, Reading};
use crate::model::{Document, FrontEnd, Given, OlderLog, Run, recording};
use crate::prelude::*;
use crate::present::warnings::word;

/// How many rows go in one section.
const ROWS_IN_SECTION: usize = 500;
/// How many imported readings, or trials, go in one section.
const READINGS_IN_SECTION: usize = 4096;

/// Writes a run as a bundle. Its files must have been read with [`Keep::Readings`](crate::formats::read::Keep).
pub fn write(run: &Run, out: &mut dyn Write) -> fmt::Result {
    write_with(run, &Given::default(), out)
}

/// The same, keeping what the user has said of the run.
pub fn write_with(run: &Run, given: &Given, out: &mut dyn Write) -> fmt::Result {
    let mut writer = Writer::begin_runs(out, run.name(), !run.runs.is_empty())?;
    for document in run.documents() {
        if run.runs.is_empty() {
            writer.document_at(document, &document.origin.path, given)?;
        } else {
            // Runs that came in bundles of their own may have files of the same paths.
            writer.document_at(document, &document.origin.place(), given)?;
        }
    }
    writer.finish()
}

/// Writes a bundle piece by piece.
pub struct Writer<'a> {
    out: &'a mut dyn Write,
    separator: &'static str,
}

impl<'a> Writer<'a> {
    /// Begins the bundle of the run called `name`.
    pub fn begin(out: &'a mut dyn Write, name: &str) -> Result<Self, fmt::Error> {
        Self::begin_runs(out, name, false)
    }

    /// The same, where the bundle may hold `several` runs.
    pub fn begin_runs(
        out: &'a mut dyn Write,
        name: &str,
        several: bool,
    ) -> Result<Self, fmt::Error> {
        write!(
            out,
            "{{\"schema\":\"sampler.bundle/{VERSION}\",\"sections\":["
        )?;
        let mut writer = Self {
            out,
            separator: "\n",
        };
        writer.section(&Section::Run {
            name: name.into(),
            several,
        })?;
        Ok(writer)
    }

    /// Adds a whole document.
    pub fn document(&mut self, document: &Document) -> fmt::Result {
        self.document_at(document, &document.origin.path, &Given::default())
    }

    fn document_at(&mut self, document: &Document, path: &str, given: &Given) -> fmt::Result {
        let Document {
            origin, content, ..
        } = document;
        let given = given.over(origin.given.as_deref().unwrap_or(&Given::default()));
        self.section(&Section::File {
            source: origin.source.as_str().into(),
            path: path.into(),
            recorded_by: origin.recorded_by.as_deref().map(Cow::from),
            cut_short: document.cut_short,
            older_logs: Cow::Borrowed(&origin.older_logs),
            given: Some(given).filter(|given| *given != Given::default()),
        })?;
        for profile in &content.profiles {
            self.section(&Section::Profile {
                format: profile.format.name().into(),
                label: profile.label.as_deref().map(Cow::from),
                facts: Cow::Borrowed(&profile.facts),
            })?;
            for rows in profile.regions.chunks(ROWS_IN_SECTION) {
                self.section(&Section::Regions(rows.into()))?;
            }
        }
        if let Some(recording) = &content.recording {
            for entry in &recording.entries {
                self.entry(entry)?;
            }
        }
        if let Some(metrics) = &content.metrics {
            self.metrics(metrics)?;
        }
        if let Some(member) = &content.member {
            self.section(&Section::Member(Cow::Borrowed(member)))?;
        }
        if let Some(graph) = &content.graph {
            self.section(&Section::Graph(Cow::Borrowed(graph)))?;
        }
        for warning in &document.warnings {
            let text = word(warning, FrontEnd::CommandLine);
            self.section(&Section::Warning(text.into()))?;
        }
        Ok(())
    }

    fn metrics(&mut self, metrics: &Metrics) -> fmt::Result {
        for (labels, track) in &metrics.tracks {
            // A series whose rows were all empty has an entry too.
            if track.migrated.is_empty() {
                self.readings(labels, true, &[])?;
            }
            for chunk in track.migrated.chunks(READINGS_IN_SECTION) {
                self.readings(labels, true, chunk)?;
            }
            for chunk in track.others.chunks(READINGS_IN_SECTION) {
                self.readings(labels, false, chunk)?;
            }
        }
        let trials: Vec<_> = metrics
            .restarts
            .iter()
            .map(|(&trial, &run_id)| (trial, run_id))
            .collect();
        for chunk in trials.chunks(READINGS_IN_SECTION) {
            self.section(&Section::Metrics(metrics::Entry::Trials(chunk.to_vec())))?;
        }
        Ok(())
    }

    fn readings(&mut self, labels: &Labels, migrated: bool, readings: &[Reading]) -> fmt::Result {
        let mut steps = Vec::with_capacity(readings.len());
        let mut clock = 0;
        for reading in readings {
            steps.push(reading.micros().map(|time| time - clock));
            clock = reading.micros().unwrap_or(clock);
        }
        let values = readings.iter().map(|reading| reading.value().map(Float4));
        self.section(&Section::Metrics(metrics::Entry::Readings {
            labels: labels.clone(),
            migrated,
            steps,
            values: values.collect(),
        }))
    }

    /// Begins a recording, to be filled by [`entry`](Self::entry). Messages will call it `source`.
    pub fn begin_recording(&mut self, source: &str, older_logs: &[OlderLog]) -> fmt::Result {
        let mut document = Document::new(source);
        document.origin.older_logs = older_logs.to_vec();
        self.document(&document)
    }

    /// Adds the next entry of the recording that was last begun.
    pub fn entry(&mut self, entry: &recording::Entry) -> fmt::Result {
        self.section(&Section::Recording(Cow::Borrowed(entry)))
    }

    /// Ends the bundle.
    pub fn finish(self) -> fmt::Result {
        self.out.write_str("\n]}\n")
    }

    fn section(&mut self, section: &Section<'_>) -> fmt::Result {
        self.out.write_str(self.separator)?;
        self.separator = ",\n";
        self.out
            .write_str(&serde_json::to_string(section).map_err(|_| fmt::Error)?)
    }
}
