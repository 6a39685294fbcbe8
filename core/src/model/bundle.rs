//! The bundle: the stored form of a run's files.
//!
//! It is one JSON object, `{"schema": "sampler.bundle/1", "sections": [...]}`. A `file` section begins a document,
//! and the sections up to the next one fill it. No section is large, so bundles are written and read as streams.
//! `docs/bundle.schema.json` describes every field.

use alloc::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Facts, Given, Graph, MemberLog, OlderLog, Region, Spans, metrics, recording};
use crate::prelude::*;

/// The version that this release writes, and the newest that it reads.
pub(crate) const VERSION: u32 = 1;

/// One piece of a bundle.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Section<'a> {
    /// The run that the bundle holds.
    Run {
        /// Its name.
        name: Cow<'a, str>,
        /// Its files were found to be of several runs.
        #[serde(default, skip_serializing_if = "core::ops::Not::not")]
        several: bool,
        /// It has spans, or was recorded with `--trace`, so a reader needs every reading of energy.
        #[serde(default, skip_serializing_if = "core::ops::Not::not")]
        traced: bool,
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
        /// For a recording, the logs that it found to be older than its job.
        #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
        older_logs: Cow<'a, [OlderLog]>,
        /// The flags that were given for its run when the bundle was written.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        given: Option<Given>,
        /// The segments between the one of this number and its own were left out on purpose.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        chosen_after: Option<u32>,
    },
    /// Begins a table, whose rows are in the `regions` sections after it.
    Profile {
        /// The kind of table.
        #[cfg_attr(feature = "schema", schemars(with = "super::Format"))]
        format: Cow<'a, str>,
        /// What tells it from its file's other tables.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        label: Option<Cow<'a, str>>,
        /// What the file says of the run beside the table.
        #[serde(default)]
        facts: Cow<'a, Facts>,
    },
    /// More rows of the last profile.
    Regions(Cow<'a, [Region]>),
    /// The last profile has time stamps, which are in the `thread` and `steps` sections after this.
    Spans(Cow<'a, Spans>),
    /// Begins a thread of those spans, or a stream of a GPU.
    Thread {
        /// What its tracer called it.
        name: Cow<'a, str>,
        /// The number by which its process knew the GPU.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        gpu: Option<u32>,
    },
    /// More of the times at which the last thread entered or left a region.
    Steps {
        /// The nanoseconds from the step before, or from time 0.
        after_ns: Vec<u64>,
        /// The innermost region from then on, as a row of the profile counted from 1; 0 for none.
        rows: Vec<u32>,
    },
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
