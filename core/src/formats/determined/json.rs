//! Rows as JSON lines: PostgreSQL's `row_to_json`, and the REST stream.

use alloc::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::row::{Arrays, RawLabels, Row, Sender};
use crate::formats::json;
use crate::model::metrics::Float4;
use crate::prelude::*;

/// Any of the objects that a line may hold, and the REST stream's wrappers around one.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Object<'a> {
    values: Option<Vec<Option<Float4>>>,
    batches: Option<Vec<IgnoredAny>>,
    #[serde(borrow, alias = "timestamps")]
    ts: Option<Vec<Option<Text<'a>>>>,
    labels: RawLabels,
    id: Value,
    run_id: Option<i32>,
    #[serde(borrow, alias = "result")]
    batch: Option<Box<Object<'a>>>,
    error: Value,
}

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// Whether a line, which may be cut short, is a row of either table.
pub(super) fn is_row(line: &str) -> bool {
    let opening: String = line
        .trim_start_matches('[')
        .chars()
        .filter(|c| !c.is_whitespace())
        .take(64)
        .collect();
    let shape = opening.replace(|c: char| c.is_ascii_digit(), "");
    let has = |key: &str| line.contains(key);
    ["{\"id\":,\"run_id\":}", "{\"run_id\":,\"id\":}"].contains(&shape.trim_end_matches([',', ']']))
        || shape.starts_with("{\"result\":{\"batch\":{")
        || shape.starts_with("{\"id\":,\"values\":[")
            && (has("\"batches\"") || !line.ends_with(['}', ',', ']']))
        || shape.starts_with('{') && has("\"values\"") && has("\"labels\"") && has("\"trialId\"")
}

pub(super) fn read(line: &str, arrays: &mut Arrays) -> Result<Row, String> {
    // `json_agg` also puts each row on a line.
    let line = line.trim_start_matches('[').trim_end_matches([',', ']']);
    let mut object: Object<'_> = serde_json::from_str(line)
        .map_err(|error| format!("it is not the JSON of a row ({})", json::problem(&error)))?;
    if !object.error.is_null() {
        let said = object
            .error
            .get("message")
            .or(object.error.get("error"))
            .unwrap_or(&object.error);
        return Err(format!(
            "the master sent the error {said}, so readings may be missing; fetch the stream again"
        ));
    }
    let is_streamed = object.batch.is_some();
    while let Some(inner) = object.batch {
        object = *inner;
    }
    let (values, times) = match (object.values, object.ts, object.run_id) {
        (Some(values), Some(times), _) => (values, times),
        // A stream may leave empty fields out.
        (values, times, _) if is_streamed => {
            (values.unwrap_or_default(), times.unwrap_or_default())
        }
        (None, None, Some(run_id)) => {
            let id = i32::deserialize(object.id).map_err(|_| "its `id` is not an integer")?;
            return Ok(Row::Trial { id, run_id });
        }
        _ => return Err("it lacks `values` or `ts`".into()),
    };
    let sender = match object.batches.unwrap_or_default().len() {
        0 if is_streamed && values.len() == 1 => Sender::NewMaster,
        _ if is_streamed => Sender::OldMaster,
        _ => Sender::Table,
    };
    arrays.values = values
        .into_iter()
        .map(|value| value.map(|value| value.0))
        .collect();
    let times = times.iter().map(|time| {
        time.as_ref()
            .map(|time| arrays.clock.read(&time.0))
            .transpose()
    });
    arrays.times = times.collect::<Result<_, _>>()?;
    Ok(Row::Readings {
        labels: object.labels,
        sender,
    })
}
