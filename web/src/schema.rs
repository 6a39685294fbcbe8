//! Every type that passes between the core and the page, as one JSON Schema.
//!
//! `scripts/generate-types` turns it into `web/page/engine/types.ts`. To add a type, derive `JsonSchema` for it behind
//! the `schema` feature, and list it here unless a listed type holds it.

use sampler_core::analysis::{compare, layout, scale, trend};
use sampler_core::export::schema::plain_description;
use sampler_core::present::charts;
use sampler_core::present::region_tree::RegionColumn;
use sampler_core::{Options, Summary};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{Schema, SchemaGenerator};

use crate::digest::Digest;
use crate::rows::RegionDetails;
use crate::study::{ShownComparison, ShownLayout, ShownScaling, ShownTrend};
use crate::tables::{ClusterTables, HighlightTables};

/// Draft 7, because json-schema-to-typescript reads tuples only in that form.
fn settings() -> SchemaSettings {
    SchemaSettings::draft07().with_transform(RecursiveTransform(plain_description))
}

/// What the page is sent.
fn answers() -> SchemaGenerator {
    let mut types = settings().for_serialize().into_generator();
    types.subschema_for::<Digest>();
    types.subschema_for::<charts::Chart>();
    types.subschema_for::<charts::flame_layout::ZoomedFlame>();
    types.subschema_for::<charts::heat_map::HeatMap>();
    types.subschema_for::<charts::lanes::Lanes>();
    types.subschema_for::<charts::timeline::Quantity>();
    types.subschema_for::<charts::timeline::Track>();
    types.subschema_for::<RegionColumn>();
    types.subschema_for::<RegionDetails>();
    types.subschema_for::<Summary>();
    types.subschema_for::<ClusterTables>();
    types.subschema_for::<HighlightTables>();
    types.subschema_for::<ShownComparison>();
    types.subschema_for::<ShownLayout>();
    types.subschema_for::<ShownScaling>();
    types.subschema_for::<ShownTrend>();
    types
}

/// What the page sends, in which a field with a default may be left out.
fn arguments() -> SchemaGenerator {
    let mut types = settings().for_deserialize().into_generator();
    types.subschema_for::<Options>();
    types.subschema_for::<compare::Settings>();
    types.subschema_for::<layout::Settings>();
    types.subschema_for::<scale::Settings>();
    types.subschema_for::<trend::Settings>();
    types
}

/// A schema that holds nothing but the types' definitions.
pub fn page() -> Schema {
    let mut definitions = arguments().take_definitions(true);
    definitions.extend(answers().take_definitions(true));
    schemars::json_schema!({ "definitions": definitions })
}
