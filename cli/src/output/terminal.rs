//! A document laid out to fit a terminal.

use std::io::{self, Write};
use std::os::fd::AsFd;

use anstream::AutoStream;
use anstream::stream::RawStream;
use anstyle::{AnsiColor, Style};
use sampler_core::present::table::{Table, Tone};
use sampler_core::present::text::printable;
use sampler_core::present::{Block, Document, Fact};
use unicode_width::UnicodeWidthStr;

use super::{fit, grid};

/// For a pipe or a log, where nothing says how wide the reader's screen is.
const DEFAULT_WIDTH: usize = 120;
const LEAST_WIDTH: usize = 20;
const MARGIN: &str = "  ";

/// Styled text as `stream` should get it: without escape codes unless it is a terminal, or `NO_COLOR` or
/// `CLICOLOR_FORCE` says otherwise.
pub(super) fn for_stream(styled: &str, stream: &impl RawStream) -> io::Result<Vec<u8>> {
    let mut adapted = AutoStream::new(Vec::new(), AutoStream::choice(stream));
    adapted.write_all(styled.as_bytes())?;
    Ok(adapted.into_inner())
}

pub(super) fn styled(text: &str, tone: Tone) -> String {
    let style = match tone {
        Tone::Plain => Style::new(),
        Tone::Faint => Style::new().dimmed(),
        Tone::Strong => Style::new().bold(),
        Tone::Good => AnsiColor::Green.on_default(),
        Tone::Caution => AnsiColor::Yellow.on_default(),
        Tone::Bad => AnsiColor::Red.on_default().bold(),
    };
    if text.is_empty() {
        String::new()
    } else {
        format!("{style}{text}{style:#}")
    }
}

/// The document as styled text that fits the stream's terminal.
pub(super) fn render(document: &Document, stream: impl AsFd) -> String {
    let width = width(stream);
    let mut text = String::new();
    for block in &document.blocks {
        match block {
            Block::Title(title) | Block::Heading(title) => {
                if !text.is_empty() {
                    text.push('\n');
                }
                text += &paragraph("", title, Tone::Strong, width);
            }
            Block::Text(words, tone) => text += &paragraph(MARGIN, words, *tone, width),
            Block::Code(code) => {
                for line in code.lines() {
                    text += &format!("{MARGIN}{MARGIN}{}\n", printable(line));
                }
            }
            Block::List(items) => {
                for item in items {
                    text += &paragraph("  - ", item, Tone::Plain, width);
                }
            }
            Block::Facts(facts) => text += &fact_lines(facts, width),
            Block::Table(table) => text += &table_lines(table, width),
            Block::Image { .. } => {}
        }
    }
    text
}

/// `COLUMNS` overrides the terminal's own width.
fn width(stream: impl AsFd) -> usize {
    let stated = std::env::var("COLUMNS")
        .ok()
        .and_then(|columns| columns.parse().ok());
    let measured = terminal_size::terminal_size_of(stream).map(|(width, _)| usize::from(width.0));
    stated
        .filter(|&columns| columns > 0)
        .or(measured)
        .unwrap_or(DEFAULT_WIDTH)
        .max(LEAST_WIDTH)
}

/// Wrapped text after `prefix`, with later lines set in as far.
fn paragraph(prefix: &str, text: &str, tone: Tone, width: usize) -> String {
    let hanging = " ".repeat(prefix.width());
    // Flags and paths must survive being copied, so lines do not break at hyphens.
    let options = textwrap::Options::new(width.max(hanging.len() + 8))
        .initial_indent(prefix)
        .subsequent_indent(&hanging)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    styled(&textwrap::fill(&printable(text), options), tone) + "\n"
}

fn fact_lines(facts: &[Fact], width: usize) -> String {
    let widest = facts
        .iter()
        .map(|fact| fact.label.width())
        .max()
        .unwrap_or(0);
    let line = |fact: &Fact| {
        let label = format!("{MARGIN}{:widest$}  ", printable(&fact.label));
        paragraph(&label, &fact.text(), Tone::Plain, width)
    };
    facts.iter().map(line).collect()
}

fn table_lines(table: &Table, width: usize) -> String {
    let mut columns = grid::columns(table);
    fit::fit(&mut columns, width - MARGIN.len());
    let alignments: Vec<_> = columns
        .iter()
        .map(|column| {
            if column.kind.is_left_aligned() {
                "{:<}"
            } else {
                "{:>}"
            }
        })
        .collect();
    let mut aligned = tabular::Table::new(&format!(
        "{MARGIN}{}",
        alignments.join(&" ".repeat(fit::GAP))
    ));
    for index in 0..=table.rows {
        let mut row = tabular::Row::new();
        for column in &columns {
            let cell = &column.cells[index];
            row.add_custom_width_cell(styled(&cell.text, cell.tone), cell.text.width());
        }
        aligned.add_row(row);
    }
    aligned
        .to_string()
        .lines()
        .map(|line| format!("{}\n", line.trim_end()))
        .collect()
}
