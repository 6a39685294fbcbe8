//! The commands' work for a program that holds the results, as the Python package does. It takes the commands' own flags,
//! and prints nothing.

mod flags;
mod loaded;
mod reading;
mod study;

use sampler_core::present::Document;
use sampler_core::present::charts::Chart;

pub use self::flags::{UnknownFlag, recording_meter};
pub use self::loaded::{Loaded, Regions};
pub use self::reading::Stop;
pub use self::study::{Answer, Source, Study};
use crate::output;
use crate::report::draw;

/// A document as the terminal's text, and as HTML with its warnings.
pub fn render(document: Document, warnings: &[String]) -> (String, String) {
    let document = document.with_warnings(&output::first_warnings(warnings));
    (output::plain(&document), output::html(&document))
}

/// A chart as `report` draws it.
pub fn picture(chart: &Chart, is_svg: bool) -> anyhow::Result<Vec<u8>> {
    if is_svg {
        draw::svg(chart)
    } else {
        draw::png(chart)
    }
}

/// Writes a picture or a page whole or not at all. It replaces no recording.
pub fn write(path: &std::path::Path, bytes: &[u8]) -> anyhow::Result<()> {
    output::write(Some(path), |out| Ok(out.write_all(bytes)?))
}
