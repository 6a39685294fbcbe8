//! The bundle: the stored form of a run's files.
//!
//! It is one JSON object, `{"schema": "sampler.bundle/1", "sections": [...]}`. A `file` section begins a document,
//! and the sections up to the next one fill it. No section is large, so bundles are written and read as streams.
//! `docs/bundle.schema.json` describes every field.

use alloc::borrow::Cow;
use core::fmt::{self, Write};

use serde::{Deserialize, Serialize};

use crate::analysis::clusters::{Graph, MemberLog};

use crate::analysis::metrics;
use crate::model::recording;
use crate::{Document, Facts, Format, Region, Run};

/// The version that this release writes, and the newest that it reads.
pub(crate) const VERSION: u32 = 1;
/// How many rows go in one section.
const ROWS_IN_SECTION: usize = 500;

/// One piece of a bundle.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Section<'a> {
    /// The run that the bundle holds.
    Run {
        /// Its name.
        name: Cow<'a, str>,
    },
    /// Begins a document. The sections up to the next `file` fill it.
    File {
        /// The name that messages show.
        source: Cow<'a, str>,
        /// Its place, whose folders decide its segment.
        path: Cow<'a, str>,
        /// The id of the recording whose job wrote it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        recorded_by: Option<Cow<'a, str>>,
        /// It stands for the lost end of an archive or a bundle.
        #[serde(default, skip_serializing_if = "core::ops::Not::not")]
        cut_short: bool,
    },
    /// Begins a table, whose rows are in the `regions` sections after it.
    Profile {
        /// The kind of table.
        format: Format,
        /// What tells it from its file's other tables.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        label: Option<Cow<'a, str>>,
        /// What the file says of the run beside the table.
        #[serde(default)]
        facts: Cow<'a, Facts>,
    },
    /// More rows of the last profile.
    Regions(Cow<'a, [Region]>),
    /// The next entry of the recording.
    Recording(Cow<'a, recording::Entry>),
    /// A piece of Determined's tables.
    Metrics(metrics::Entry),
    /// What one Hydro member printed.
    Member(Cow<'a, MemberLog>),
    /// The DFIR graph of one location.
    Graph(Cow<'a, Graph>),
    /// What could not be read in the file.
    Warning(Cow<'a, str>),
}

/// Writes a run as a bundle. Its files must have been read with [`Keep::Readings`](crate::formats::read::Keep).
pub fn write(run: &Run, out: &mut dyn Write) -> fmt::Result {
    let mut writer = Writer::begin(out, run.name())?;
    run.documents()
        .try_for_each(|document| writer.document(document))?;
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
        write!(
            out,
            "{{\"schema\":\"sampler.bundle/{VERSION}\",\"sections\":["
        )?;
        let mut writer = Self {
            out,
            separator: "\n",
        };
        writer.section(&Section::Run { name: name.into() })?;
        Ok(writer)
    }

    /// Adds a whole document.
    pub fn document(&mut self, document: &Document) -> fmt::Result {
        let (source, path) = (
            document.source.as_str().into(),
            document.path.as_str().into(),
        );
        let recorded_by = document.recorded_by.as_deref().map(Cow::from);
        self.section(&Section::File {
            source,
            path,
            recorded_by,
            cut_short: document.cut_short,
        })?;
        for profile in &document.profiles {
            let (label, facts) = (
                profile.label.as_deref().map(Cow::from),
                Cow::Borrowed(&profile.facts),
            );
            self.section(&Section::Profile {
                format: profile.format,
                label,
                facts,
            })?;
            profile
                .regions
                .chunks(ROWS_IN_SECTION)
                .try_for_each(|rows| self.section(&Section::Regions(rows.into())))?;
        }
        document
            .recording
            .iter()
            .flat_map(|each| each.entries())
            .try_for_each(|entry| self.entry(&entry))?;
        document
            .metrics
            .iter()
            .flat_map(|each| each.entries())
            .try_for_each(|entry| self.section(&Section::Metrics(entry)))?;
        document
            .member
            .iter()
            .try_for_each(|member| self.section(&Section::Member(Cow::Borrowed(member))))?;
        document
            .graph
            .iter()
            .try_for_each(|graph| self.section(&Section::Graph(Cow::Borrowed(graph))))?;
        document
            .warnings
            .iter()
            .try_for_each(|warning| self.section(&Section::Warning(warning.into())))
    }

    /// Begins a recording, to be filled by [`entry`](Self::entry). Messages will call it `source`.
    pub fn begin_recording(&mut self, source: &str) -> fmt::Result {
        self.document(&Document::new(source))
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
        self.out
            .write_str(core::mem::replace(&mut self.separator, ",\n"))?;
        self.out
            .write_str(&serde_json::to_string(section).map_err(|_| fmt::Error)?)
    }
}
