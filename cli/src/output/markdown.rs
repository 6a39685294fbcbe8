//! A page as GitHub's Markdown.

use sampler_core::present::text::printable;

use super::page::{Block, Cell, Page, Table, Tone};

impl Page {
    pub fn markdown(&self) -> String {
        let list = |items: &mut dyn Iterator<Item = String>| {
            items
                .map(|item| format!("- {item}"))
                .collect::<Vec<_>>()
                .join("\n")
        };
        let blocks = self.blocks.iter().map(|block| match block {
            Block::Title(text) => format!("## {}", escape(text)),
            Block::Heading(text) => format!("### {}", escape(text)),
            Block::Text(text, tone) => toned(text, *tone),
            Block::Code(text) => text
                .lines()
                .map(|line| format!("    {}", printable(line)))
                .collect::<Vec<_>>()
                .join("\n"),
            Block::Facts(facts) => list(
                &mut facts
                    .iter()
                    .map(|(label, value)| format!("**{}:** {}", escape(label), escape(value))),
            ),
            Block::List(items) => list(&mut items.iter().map(|item| escape(item))),
            Block::Table(table) => table_text(table),
            Block::Image(caption, file) => format!("![{}]({file})", escape(caption)),
        });
        blocks.collect::<Vec<_>>().join("\n\n") + "\n"
    }
}

fn table_text(table: &Table) -> String {
    let line = |cells: &mut dyn Iterator<Item = String>| {
        format!("| {} |", cells.collect::<Vec<_>>().join(" | "))
    };
    let cell = |cell: &Cell| "&nbsp;&nbsp;".repeat(cell.indent) + &toned(&cell.text, cell.tone);
    let mut lines = vec![
        line(&mut table.columns.iter().map(|column| escape(&column.title))),
        line(
            &mut table
                .columns
                .iter()
                .map(|column| if column.is_text { "---" } else { "---:" }.to_owned()),
        ),
    ];
    lines.extend(table.rows.iter().map(|row| line(&mut row.iter().map(cell))));
    lines.join("\n")
}

fn toned(text: &str, tone: Tone) -> String {
    let text = escape(text.trim());
    if matches!(tone, Tone::Strong | Tone::Bad) && !text.is_empty() {
        format!("**{text}**")
    } else {
        text
    }
}

fn escape(text: &str) -> String {
    let text = printable(text);
    let mut escaped = String::new();
    let mut characters = text.chars().peekable();
    let mut previous = None;
    while let Some(character) = characters.next() {
        let word = |side: Option<char>| side.is_some_and(char::is_alphanumeric);
        let next = characters.peek().copied();
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            // Within a word it marks nothing, and region names are full of it.
            '_' if word(previous) && word(next) => escaped.push('_'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' | '@' => {
                escaped.extend(['\\', character])
            }
            '-' | '+' if previous.is_none() && next == Some(' ') => {
                escaped.extend(['\\', character])
            }
            _ => escaped.push(character),
        }
        previous = Some(character);
    }
    escaped
}
