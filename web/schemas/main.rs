//! `write-schemas FOLDER` writes the JSON Schemas of the bundle, the summary and the page's types.

use std::error::Error;
use std::path::PathBuf;

use sampler_core::export::schema;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1);
    let folder = PathBuf::from(folder.ok_or("usage: write-schemas FOLDER")?);
    let schemas = [
        ("bundle.schema.json", schema::bundle()),
        ("summary.schema.json", schema::summary()),
        ("page.schema.json", sampler_web::schema::page()),
    ];
    for (name, schema) in schemas {
        let text = serde_json::to_string_pretty(&schema)? + "\n";
        std::fs::write(folder.join(name), text)?;
    }
    Ok(())
}
