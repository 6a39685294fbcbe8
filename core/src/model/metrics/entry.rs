//! Determined's rows as a bundle stores them. `docs/bundle.schema.json` describes every field.

use core::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Labels;
use crate::prelude::*;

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
