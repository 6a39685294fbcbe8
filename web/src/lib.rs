//! What the viewer's page calls. Each function hands the core's work over in a shape that JavaScript can use
//! quickly. `scripts/generate-types` writes their declarations to `web/page/engine/wasm.d.ts`, where a `JsValue` gets
//! the type that its `unchecked_return_type` or `unchecked_param_type` names.

mod bundle;
mod charts;
mod digest;
mod open;
mod order;
mod outline;
mod rows;
mod run;
#[cfg(feature = "schema")]
pub mod schema;
mod series;

mod study;
mod table;
mod tables;
mod text;
mod typescript;

use sampler_core::Options;
use sampler_core::present::FrontEnd;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::{JsError, JsValue};

type Result<T> = std::result::Result<T, JsError>;

/// The value that `JSON.parse` would make of the command line's JSON.
fn to_js(value: &impl Serialize) -> Result<JsValue> {
    Ok(value.serialize(&Serializer::json_compatible())?)
}

/// A plain object, for fields that serde cannot write, such as typed arrays.
fn object<'a>(fields: impl IntoIterator<Item = (&'a str, JsValue)>) -> Result<JsValue> {
    let object = js_sys::Object::new();
    for (name, value) in fields {
        js_sys::Reflect::set(&object, &name.into(), &value)
            .map_err(|_| JsError::new("a field could not be set"))?;
    }
    Ok(object.into())
}

fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    Ok(serde_wasm_bindgen::from_value(value)?)
}

/// The page's options, with which advice names the page's controls.
fn page_options(value: JsValue) -> Result<Options> {
    let mut options: Options = from_js(value)?;
    options.front_end = FrontEnd::Page;
    Ok(options)
}
