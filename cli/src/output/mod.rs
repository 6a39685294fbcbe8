//! Everything that the command prints or writes. Users' text passes through here, and stays text.

mod file;
mod fit;
mod grid;
mod html;
mod json;
mod markdown;
pub mod overwrite;
mod summary_json;
mod terminal;

use std::io::{self, Write};

use sampler_core::present::table::{Tone, View};
use sampler_core::present::text::printable;
use sampler_core::present::{Document, Summary};
use serde::Serialize;

pub use self::file::{Written, write, write_text};
pub use self::html::html;
pub use self::markdown::markdown;

/// GitHub takes 65,536 characters in a comment, and a damaged run can have thousands of warnings.
const MAX_WARNINGS: usize = 20;

/// The forms that a result can be printed in.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For reading in a terminal
    #[default]
    Table,
    /// Every figure, for programs
    Json,
    /// One table, for spreadsheets
    Csv,
    /// For a pull request or a job summary
    Markdown,
}

/// Prints a result to standard output. Warnings are in the JSON and the Markdown, and otherwise go to standard error.
pub fn print<Pieces: IntoIterator<Item = String>>(
    format: Format,
    result: &impl Serialize,
    warnings: &[String],
    document: impl FnOnce() -> Document,
    csv: impl FnOnce() -> Pieces,
) -> anyhow::Result<()> {
    write(None, |out| {
        match format {
            Format::Json => json::write(out, result)?,
            Format::Csv => {
                for piece in csv() {
                    out.write_all(piece.as_bytes())?;
                }
            }
            Format::Markdown => {
                out.write_all(markdown(&document().with_warnings(warnings)).as_bytes())?
            }
            Format::Table => {
                let styled = terminal::render(&document(), io::stdout());
                out.write_all(&terminal::for_stream(&styled, &io::stdout())?)?;
            }
        }
        Ok(())
    })?;
    if format != Format::Markdown {
        warn_all(warnings);
    }
    Ok(())
}

/// Prints a summary as [`print`] does for JSON, but faster for large tables, whose rows it takes.
pub fn print_summary_json(summary: &mut Summary) -> anyhow::Result<()> {
    write(None, |out| Ok(summary_json::write(out, summary)?))?;
    warn_all(&summary.warnings);
    Ok(())
}

/// The rows that a command prints, given its `--all`.
pub fn view(all: bool) -> View {
    if all { View::All } else { View::Brief }
}

/// A document as the terminal would get it, without styles.
pub fn plain(document: &Document) -> String {
    let styled = terminal::render(document, io::stdout());
    anstream::adapter::strip_str(&styled).to_string()
}

/// Prints a document to standard error, as `record` does with its summary.
pub fn print_aside(document: &Document) {
    say(&terminal::render(document, io::stderr()));
}

/// The warnings that are listed under a result.
pub fn first_warnings(warnings: &[String]) -> Vec<String> {
    let mut listed: Vec<_> = warnings.iter().take(MAX_WARNINGS).cloned().collect();
    if warnings.len() > MAX_WARNINGS {
        listed.push(format!(
            "{} more; --format json lists them all",
            warnings.len() - MAX_WARNINGS
        ));
    }
    listed
}

/// Prints warnings to standard error.
pub fn warn_all(warnings: &[String]) {
    for warning in first_warnings(warnings) {
        warn(&warning);
    }
}

pub fn warn(message: &str) {
    let label = terminal::styled("warning:", Tone::Caution);
    say(&format!("{label} {}\n", printable(message)));
}

pub fn error(message: &str) {
    let label = terminal::styled("error:", Tone::Bad);
    let lines: Vec<_> = message.lines().map(printable).collect();
    say(&format!("{label} {}\n", lines.join("\n")));
}

/// Says on standard error what was done.
pub fn note(message: &str) {
    say(&format!("{}\n", printable(message)));
}

/// One write, so that the lines of several ranks do not mingle. A closed standard error is no reason to stop.
fn say(styled: &str) {
    if let Ok(bytes) = terminal::for_stream(styled, &io::stderr()) {
        let _ = io::stderr().write_all(&bytes);
    }
}
