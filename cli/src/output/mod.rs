//! Everything that the command prints or writes. Users' text passes through here, and stays text.

mod csv;
mod file;
mod json;
mod markdown;
mod page;
mod terminal;

use std::io::Write;

use anstyle::{AnsiColor, Style};
use sampler_core::present::text::printable;
use serde::Serialize;

pub use self::csv::Csv;
pub use self::file::{Written, write, write_text};
pub use self::page::{Cell, Column, Page, Table, Tone};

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
pub fn print(
    format: Format,
    result: &impl Serialize,
    warnings: &[String],
    page: impl FnOnce() -> Page,
    csv: impl FnOnce() -> Csv,
) -> anyhow::Result<()> {
    write(None, |out| {
        match format {
            Format::Json => json::write(out, result)?,
            Format::Csv => out.write_all(csv().text().as_bytes())?,
            Format::Markdown => {
                out.write_all(page().with_warnings(warnings).markdown().as_bytes())?
            }
            Format::Table => {
                out.write_all(terminal::render(&page(), &std::io::stdout()).as_bytes())?
            }
        }
        Ok(())
    })?;
    if format != Format::Markdown {
        warn_all(warnings);
    }
    Ok(())
}

/// Prints a page to standard error, as `record` does with its summary.
pub fn print_aside(page: &Page) {
    say(&terminal::render(page, &std::io::stderr()));
}

/// Prints warnings to standard error; past a screenful, only how many are left.
pub fn warn_all(warnings: &[String]) {
    const SHOWN: usize = 20;
    warnings
        .iter()
        .take(SHOWN)
        .for_each(|warning| warn(warning));
    if warnings.len() > SHOWN {
        warn(&format!(
            "{} more; --format json lists them all",
            warnings.len() - SHOWN
        ));
    }
}

pub fn warn(message: &str) {
    labelled(
        "warning",
        AnsiColor::Yellow.on_default().bold(),
        &printable(message),
    );
}

pub fn error(message: &str) {
    let lines: Vec<_> = message.lines().map(printable).collect();
    labelled(
        "error",
        AnsiColor::Red.on_default().bold(),
        &lines.join("\n"),
    );
}

/// Says on standard error what was done.
pub fn note(message: &str) {
    say(&format!("{}\n", printable(message)));
}

fn labelled(label: &str, style: Style, message: &str) {
    say(&format!("{style}{label}:{style:#} {message}\n"));
}

/// One write, so that the lines of several ranks do not mingle. A closed standard error is no reason to stop.
fn say(text: &str) {
    let plain;
    let text = if terminal::has_colour(&std::io::stderr()) {
        text
    } else {
        plain = anstream::adapter::strip_str(text).to_string();
        &plain
    };
    let _ = std::io::stderr().write_all(text.as_bytes());
}
