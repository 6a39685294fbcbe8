//! A row of either table, whichever form it came in.

use serde::Deserialize;
use serde_json::Value;

use super::time::Clock;
use crate::formats::Sink;
use crate::formats::metrics::{add_row, add_trial};
use crate::formats::read::Keep;
use crate::model::metrics::{Kind, Labels, Reading};
use crate::model::warning::ReadingProblem;
use crate::prelude::*;

/// The arrays of the row that was last read, which are used again for the next.
#[derive(Default)]
pub(super) struct Arrays {
    pub values: Vec<Option<f32>>,
    pub times: Vec<Option<i64>>,
    pub clock: Clock,
}

pub(super) enum Row {
    Trial {
        id: i32,
        run_id: i32,
    },
    /// Its readings are in [`Arrays`].
    Readings {
        labels: RawLabels,
        sender: Sender,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sender {
    Table,
    /// The REST stream, which writes absent labels out as `""` and 0.
    OldMaster,
    NewMaster,
}

/// The `labels` column. The migration reads each label as text, whatever its JSON type.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct RawLabels {
    trial_id: Value,
    name: Value,
    agent_id: Value,
    gpu_uuid: Value,
    metric_type: Value,
}

impl Row {
    pub(super) fn store(self, arrays: &Arrays, keep: Keep, line: u64, out: &mut Sink) {
        let (raw, sender) = match self {
            Self::Trial { id, run_id } => {
                let metrics = out.content.metrics.get_or_insert_default();
                return add_trial(&mut metrics.restarts, id, run_id);
            }
            Self::Readings { labels, sender } => (labels, sender),
        };
        let text = |label: Value| match label {
            Value::Null => None,
            Value::String(text) => {
                Some(text).filter(|text| sender == Sender::Table || !text.is_empty())
            }
            other => Some(other.to_string()),
        };
        let Some(name) = text(raw.name) else {
            return out.warn_or_fail(line, "this row is skipped: its labels have no name");
        };
        let stated_trial = text(raw.trial_id).filter(|id| sender == Sender::Table || id != "0");
        let labels = Labels {
            trial: stated_trial.as_ref().and_then(|id| id.trim().parse().ok()),
            agent: text(raw.agent_id),
            kind: match raw.metric_type.as_str() {
                Some("PROFILER_METRIC_TYPE_SYSTEM") => Kind::System,
                Some("PROFILER_METRIC_TYPE_TIMING") => Kind::Timing,
                _ => Kind::Other,
            },
            name,
            gpu: text(raw.gpu_uuid).filter(|uuid| !uuid.is_empty()),
            from_new_master: sender == Sender::NewMaster,
        };
        let flaw = match (&stated_trial, labels.trial, &labels.agent) {
            (None, ..) => Some("its labels have no trialId"),
            (_, None, _) => Some("its trialId is not a 32-bit integer"),
            (.., None) => Some("its labels have no agentId"),
            _ => None,
        };
        if let Some(reason) = flaw.filter(|_| labels.kind == Kind::System) {
            out.warn(line, ReadingProblem::NotMigrated { reason });
        }
        let Arrays { values, times, .. } = arrays;
        if values.len() != times.len() {
            let (values, times) = (values.len(), times.len());
            out.warn(line, ReadingProblem::UnequalArrays { values, times });
        }
        let reading = |at| {
            Reading::new(
                times.get(at).copied().flatten(),
                values.get(at).copied().flatten(),
            )
        };
        add_row(
            out.content.metrics.get_or_insert_default(),
            labels,
            (0..values.len().max(times.len())).map(reading),
            keep,
        );
    }
}

/// The start of a piece of a row, to quote in a message.
pub(super) fn excerpt(text: &str) -> String {
    const LENGTH: usize = 40;
    text.chars()
        .take(LENGTH)
        .chain(text.chars().nth(LENGTH).map(|_| '…'))
        .collect()
}
