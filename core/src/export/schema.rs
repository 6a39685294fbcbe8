//! The JSON Schemas of the bundle and the summary, derived from the types that write them.
//!
//! `scripts/generate-types` writes them to `docs/`. Descriptions are the types' doc comments.

use alloc::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use crate::formats;
use crate::model::Format;
use crate::model::bundle::{Section, VERSION};
use crate::prelude::*;
use crate::present::Summary;

/// JavaScript reads integers exactly up to this size, so no larger one is stored.
const LARGEST_INTEGER: i64 = 1 << 53;

/// A journal is the line `{"schema":"sampler.journal/1"}`, then a line for each value of `$defs/RecordingEntry`.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "bundles are written a section at a time")]
struct Bundle<'a> {
    /// The format and its version.
    #[schemars(extend("const" = format!("sampler.bundle/{VERSION}")))]
    schema: String,
    /// Each has exactly one key, which says what it holds.
    sections: Vec<Section<'a>>,
}

impl JsonSchema for Format {
    fn schema_name() -> Cow<'static, str> {
        "Format".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let names: Vec<_> = formats::all().map(Self::name).collect();
        json_schema!({"description": "The kind of table.", "type": "string", "enum": names})
    }
}

/// The schema of a bundle as this release writes it. It allows no unknown field.
pub fn bundle() -> Schema {
    let mut schema = of::<Bundle<'_>>(&format!("Sampler bundle, version {VERSION}"));
    // These are worked out from several stored tables, and so are never stored themselves.
    if let Some(Value::Object(fields)) = schema.pointer_mut("/$defs/Region/properties") {
        fields.retain(|name, _| name != "rank_times" && name != "rank_seconds");
    }
    if let Some(Value::Object(definitions)) = schema.get_mut("$defs") {
        definitions.shift_remove("RankTime");
    }
    RecursiveTransform(close_object).transform(&mut schema);
    RecursiveTransform(bound_integer).transform(&mut schema);
    schema
}

/// The schema of `sampler show --format json`. It allows unknown fields, since later releases may add some.
pub fn summary() -> Schema {
    of::<Summary>("Sampler summary")
}

fn of<T: JsonSchema>(title: &str) -> Schema {
    let mut schema = SchemaSettings::draft2020_12()
        .for_serialize()
        .with_transform(RecursiveTransform(plain_description))
        .into_generator()
        .into_root_schema_for::<T>();
    schema.insert("title".into(), title.into());
    schema
}

/// Takes rustdoc's links and line breaks out of a description.
pub fn plain_description(schema: &mut Schema) {
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = text.replace("[`", "`").replace("`]", "`");
        *text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    }
}

/// Forbids unknown fields, and `null` in a field that is left out when it has no value.
fn close_object(schema: &mut Schema) {
    if schema.get("type") != Some(&json!("object")) {
        return;
    }
    let required = schema.get("required").and_then(Value::as_array).cloned();
    let required = required.unwrap_or_default();
    if let Some(Value::Object(fields)) = schema.get_mut("properties") {
        for (name, field) in fields {
            if !required.contains(&json!(name)) {
                forbid_null(field);
            }
        }
    }
    if schema.get("additionalProperties").is_none() {
        schema.insert("additionalProperties".into(), false.into());
    }
}

fn forbid_null(field: &mut Value) {
    if let Some(Value::Array(choices)) = field.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
    }
    if let Some(Value::Array(types)) = field.get("type")
        && let [only, null] = &types[..]
        && null == "null"
    {
        field["type"] = only.clone();
    }
}

/// Replaces an integer's `format`, which validators ignore, with the range that it stands for.
fn bound_integer(schema: &mut Schema) {
    let (least, greatest) = match schema.get("format").and_then(Value::as_str) {
        Some("int32") => (i32::MIN.into(), i32::MAX.into()),
        Some("uint32") => (0, u32::MAX.into()),
        Some("int64") => (-LARGEST_INTEGER, LARGEST_INTEGER),
        Some("uint64" | "uint") => (0, LARGEST_INTEGER),
        _ => return,
    };
    schema.remove("format");
    if schema.get("minimum").is_none() {
        schema.insert("minimum".into(), least.into());
    }
    schema.insert("maximum".into(), greatest.into());
}
