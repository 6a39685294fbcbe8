//! Determined's rows as a bundle stores them. `docs/bundle.schema.json` describes every field.

use core::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Labels, Metrics, Reading};
use crate::formats::read::Keep;
use crate::prelude::*;

/// How many readings, or trials, go in one entry.
const CHUNK: usize = 4096;

/// One self-contained piece of a file's rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "MetricsEntry"))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Entry {
    /// Readings of one series of `trial_profiler_metrics`, in the table's own units.
    Readings {
        /// What names the series.
        labels: Labels,
        /// Whether these are the readings that the migration keeps: the 1st, 11th, 21st and so on of their rows.
        migrated: bool,
        /// Each time in microseconds since the last one that is not null; the first since 1970.
        steps: Vec<Option<i64>>,
        /// One 32-bit float for each step.
        values: Vec<Option<Float4>>,
    },
    /// Pairs of `id` and `run_id`.
    Trials(Vec<(i32, i32)>),
}

impl Entry {
    fn of(labels: &Labels, migrated: bool, readings: &[Reading]) -> Self {
        let mut clock = 0;
        let step = |reading: &Reading| {
            reading
                .micros()
                .map(|time| time - core::mem::replace(&mut clock, time))
        };
        Self::Readings {
            labels: labels.clone(),
            migrated,
            steps: readings.iter().map(step).collect(),
            values: readings
                .iter()
                .map(|reading| reading.value().map(Float4))
                .collect(),
        }
    }
}

impl Metrics {
    /// Takes the next stored entry, or says what is wrong with it.
    pub(crate) fn apply(&mut self, entry: Entry, keep: Keep) -> Result<(), String> {
        match entry {
            Entry::Trials(trials) => trials
                .into_iter()
                .for_each(|(trial, run_id)| self.add_trial(trial, run_id)),
            Entry::Readings {
                labels,
                migrated,
                steps,
                values,
            } => {
                if steps.len() != values.len() {
                    return Err(format!(
                        "{} has {} times for {} values",
                        labels.name,
                        steps.len(),
                        values.len()
                    ));
                }
                let track = self.tracks.entry(labels).or_default();
                let mut clock = 0_i64;
                for (step, value) in steps.into_iter().zip(values) {
                    clock = clock.saturating_add(step.unwrap_or(0));
                    if clock.saturating_abs() >= Reading::TIME_LIMIT {
                        return Err("a reading's time is out of range".into());
                    }
                    track.add(
                        Reading::new(step.map(|_| clock), value.map(|value| value.0)),
                        migrated,
                        keep,
                    );
                }
            }
        }
        Ok(())
    }

    /// The entries that would make these rows again.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        let readings = self.tracks.iter().flat_map(|(labels, track)| {
            // A series whose rows were all empty has an entry too.
            let migrated = track
                .migrated
                .chunks(CHUNK)
                .chain(track.migrated.is_empty().then_some(&[][..]));
            let others = track
                .others
                .chunks(CHUNK)
                .map(|chunk| Entry::of(labels, false, chunk));
            migrated
                .map(|chunk| Entry::of(labels, true, chunk))
                .chain(others)
        });
        let mut trials = self
            .restarts
            .iter()
            .map(|(&trial, &run_id)| (trial, run_id))
            .peekable();
        readings.chain(core::iter::from_fn(move || {
            trials
                .peek()
                .is_some()
                .then(|| Entry::Trials(trials.by_ref().take(CHUNK).collect()))
        }))
    }
}

/// A `float4` in JSON as PostgreSQL writes it: a number, or `"NaN"`, `"Infinity"` or `"-Infinity"`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Float4(pub f32);

impl Float4 {
    /// The word for it, if it is no number.
    pub(crate) fn word(self) -> Option<&'static str> {
        match self.0 {
            f32::INFINITY => Some("Infinity"),
            f32::NEG_INFINITY => Some("-Infinity"),
            value => value.is_nan().then_some("NaN"),
        }
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Float4 {
    fn schema_name() -> alloc::borrow::Cow<'static, str> {
        "Float4".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "description": "A number, or PostgreSQL's word for what is no number.",
            "anyOf": [{"type": "number"}, {"enum": ["NaN", "Infinity", "-Infinity"]}],
        })
    }
}

impl Serialize for Float4 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.word() {
            Some(word) => serializer.serialize_str(word),
            None => serializer.serialize_f32(self.0),
        }
    }
}

impl<'de> Deserialize<'de> for Float4 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl de::Visitor<'_> for Visitor {
            type Value = f32;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a number")
            }

            fn visit_i64<E>(self, value: i64) -> Result<f32, E> {
                Ok(value as f32)
            }

            fn visit_u64<E>(self, value: u64) -> Result<f32, E> {
                Ok(value as f32)
            }

            fn visit_f64<E>(self, value: f64) -> Result<f32, E> {
                Ok(value as f32)
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<f32, E> {
                text.parse()
                    .map_err(|_| E::invalid_value(de::Unexpected::Str(text), &self))
            }
        }
        deserializer.deserialize_any(Visitor).map(Self)
    }
}
