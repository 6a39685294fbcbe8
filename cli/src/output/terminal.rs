//! A page laid out to fit a terminal.

use std::fmt::Write;
use std::os::fd::AsFd;

use anstream::stream::RawStream;
use anstyle::{AnsiColor, Style};
use sampler_core::present::text::printable;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::page::{Block, Page, Table, Tone};

/// For a pipe or a log, where nothing says how wide the reader's screen is.
const DEFAULT_WIDTH: usize = 120;
/// Optional columns are dropped before names are cut shorter than this.
const READABLE_NAME: usize = 40;
/// Any column but the first two is dropped before names are cut shorter than this.
const SHORT_NAME: usize = 16;
const MARGIN: &str = "  ";
const GAP: usize = 2;

/// Honours `NO_COLOR` and `CLICOLOR_FORCE`.
pub(super) fn has_colour(stream: &impl RawStream) -> bool {
    anstream::AutoStream::choice(stream) != anstream::ColorChoice::Never
}

pub(super) fn render(page: &Page, stream: &(impl RawStream + AsFd)) -> String {
    let stated = std::env::var("COLUMNS")
        .ok()
        .and_then(|columns| columns.parse().ok())
        .filter(|&columns| columns > 0);
    let measured =
        || terminal_size::terminal_size_of(stream).map(|(width, _)| usize::from(width.0));
    let width = stated.or_else(measured).unwrap_or(DEFAULT_WIDTH).max(20);
    let mut screen = Screen {
        text: String::new(),
        width,
        colour: has_colour(stream),
    };
    for block in &page.blocks {
        screen.block(block);
    }
    screen.text
}

struct Screen {
    text: String,
    width: usize,
    colour: bool,
}

impl Screen {
    fn block(&mut self, block: &Block) {
        match block {
            Block::Title(text) | Block::Heading(text) => {
                if !self.text.is_empty() {
                    self.text.push('\n');
                }
                self.wrapped("", text, Tone::Strong);
            }
            Block::Text(text, tone) => self.wrapped(MARGIN, text, *tone),
            Block::Code(text) => text
                .lines()
                .for_each(|line| self.text += &format!("{MARGIN}{MARGIN}{}\n", printable(line))),
            Block::List(items) => items
                .iter()
                .for_each(|item| self.wrapped("  - ", item, Tone::Plain)),
            Block::Facts(facts) => {
                let widest = facts
                    .iter()
                    .map(|(label, _)| label.width())
                    .max()
                    .unwrap_or(0);
                for (label, value) in facts {
                    self.wrapped(
                        &format!("{MARGIN}{:widest$}  ", printable(label)),
                        value,
                        Tone::Plain,
                    );
                }
            }
            Block::Table(table) => self.table(table.clone()),
            Block::Image(..) => {}
        }
    }

    fn wrapped(&mut self, lead: &str, text: &str, tone: Tone) {
        // Flags and paths must survive being copied, so lines break only at spaces.
        let options = textwrap::Options::new(self.width.saturating_sub(lead.width()).max(8))
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        for (index, line) in textwrap::wrap(&printable(text), options).iter().enumerate() {
            self.text += &if index == 0 {
                lead.to_owned()
            } else {
                " ".repeat(lead.width())
            };
            self.toned(line, tone);
            self.text.push('\n');
        }
    }

    fn toned(&mut self, text: &str, tone: Tone) {
        let style = match tone {
            _ if !self.colour || text.is_empty() => Style::new(),
            Tone::Plain => Style::new(),
            Tone::Faint => Style::new().dimmed(),
            Tone::Strong => Style::new().bold(),
            Tone::Good => AnsiColor::Green.on_default(),
            Tone::Caution => AnsiColor::Yellow.on_default(),
            Tone::Bad => AnsiColor::Red.on_default().bold(),
        };
        let _ = write!(self.text, "{style}{text}{style:#}");
    }

    fn table(&mut self, mut table: Table) {
        let header = table
            .columns
            .iter()
            .map(|column| super::Cell::from(column.title.as_str()).tone(Tone::Faint));
        table.rows.insert(0, header.collect());
        table
            .rows
            .iter_mut()
            .flatten()
            .for_each(|cell| cell.text = printable(&cell.text).into_owned());
        let widths = fit(&mut table, self.width - MARGIN.len());
        // Deep trees are set in by less, so that names keep at least half their column.
        let deepest = table
            .rows
            .iter()
            .flatten()
            .map(|cell| cell.indent)
            .max()
            .unwrap_or(0);
        for row in &table.rows {
            self.text += MARGIN;
            for ((cell, column), &width) in row.iter().zip(&table.columns).zip(&widths) {
                let step = if deepest * 2 + READABLE_NAME / 2 > width
                    && width >= READABLE_NAME / 2
                    && deepest > 4
                {
                    1
                } else {
                    2
                };
                let indent = (cell.indent * step).min(width * 2 / 3);
                let text = shorten(&cell.text, width - indent);
                let padding = (width - indent).saturating_sub(text.width());
                let (before, after) = if column.is_text {
                    (indent, padding)
                } else {
                    (indent + padding, 0)
                };
                self.text += &" ".repeat(before);
                self.toned(&text, cell.tone);
                self.text += &" ".repeat(after + GAP);
            }
            self.text.truncate(self.text.trim_end_matches(' ').len());
            self.text.push('\n');
        }
    }
}

/// Drops optional columns and narrows the widest names until the table fits. Returns the columns' widths.
fn fit(table: &mut Table, room: usize) -> Vec<usize> {
    let natural = |column: usize| {
        table
            .rows
            .iter()
            .map(|row| row[column].indent * 2 + row[column].text.width())
            .max()
    };
    let mut widths: Vec<_> = (0..table.columns.len())
        .map(|column| natural(column).unwrap_or(0).min(room))
        .collect();
    let mut shortest = READABLE_NAME;
    while widths.iter().map(|width| width + GAP).sum::<usize>() > room + GAP {
        let names = (0..widths.len())
            .filter(|&column| table.columns[column].is_text && widths[column] > shortest);
        if let Some(widest) = names.max_by_key(|&column| widths[column]) {
            widths[widest] -= 1;
        } else if let Some(optional) = table.columns.iter().rposition(|column| column.is_optional) {
            table.remove(optional);
            return fit(table, room);
        } else if shortest == READABLE_NAME {
            shortest = SHORT_NAME;
        } else if widths.len() > 2 {
            table.remove(widths.len() - 1);
            return fit(table, room);
        } else if shortest == SHORT_NAME {
            shortest = 4;
        } else {
            break;
        }
    }
    widths
}

/// Cuts the middle out of a name: both ends tend to matter.
fn shorten(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let take = |characters: &mut dyn Iterator<Item = char>, mut room: usize| -> Vec<char> {
        characters
            .take_while(|character| {
                room.checked_sub(character.width().unwrap_or(0))
                    .map(|left| room = left)
                    .is_some()
            })
            .collect()
    };
    let tail = width.saturating_sub(1) / 3;
    let (start, end) = (
        take(&mut text.chars(), width.saturating_sub(1 + tail)),
        take(&mut text.chars().rev(), tail),
    );
    start
        .into_iter()
        .chain(['…'])
        .chain(end.into_iter().rev())
        .collect()
}
