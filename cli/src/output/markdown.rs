//! A document as GitHub's Markdown.

use sampler_core::present::table::{Table, Tone};
use sampler_core::present::text::printable;
use sampler_core::present::{Block, Document, Fact};

use super::grid::{self, TextCell, TextColumn};

pub fn markdown(document: &Document) -> String {
    let blocks: Vec<_> = document.blocks.iter().map(block).collect();
    blocks.join("\n\n") + "\n"
}

fn block(block: &Block) -> String {
    let fact = |fact: &Fact| format!("- **{}:** {}", escape(&fact.label), escape(&fact.text()));
    match block {
        Block::Title(text) => format!("## {}", escape(text)),
        Block::Heading(text) => format!("### {}", escape(text)),
        Block::Text(text, tone) => toned(text, *tone),
        Block::Code(text) => lines(text.lines().map(|line| format!("    {}", printable(line)))),
        Block::Facts(facts) => lines(facts.iter().map(fact)),
        Block::List(items) => lines(items.iter().map(|item| format!("- {}", escape(item)))),
        Block::Table(table) => table_text(table),
        Block::Image { caption, file } => format!("![{}]({file})", escape(caption)),
    }
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}

fn table_text(table: &Table) -> String {
    let columns = grid::columns(table);
    let line = |cell: &dyn Fn(&TextColumn) -> String| {
        let cells: Vec<_> = columns.iter().map(cell).collect();
        format!("| {} |", cells.join(" | "))
    };
    let cell = |cell: &TextCell| "&nbsp;&nbsp;".repeat(cell.indent) + &toned(&cell.text, cell.tone);
    let mut rows: Vec<_> = (0..=table.rows)
        .map(|index| line(&|column| cell(&column.cells[index])))
        .collect();
    rows.insert(
        1,
        line(&|column| {
            if column.kind.is_left_aligned() {
                "---"
            } else {
                "---:"
            }
            .into()
        }),
    );
    rows.join("\n")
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
    let mut previous = None;
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let word = |side: Option<char>| side.is_some_and(char::is_alphanumeric);
        let next = after.chars().next();
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            // Within a word it marks nothing, and region names are full of it.
            '_' if word(previous) && word(next) => escaped.push('_'),
            // GitHub makes links of `www.`, `https://` and mail addresses. It finds the last after undoing escapes.
            '.' if ends_with_www(before) => escaped.push_str("\\."),
            ':' if after.starts_with("//") => escaped.push_str("\\:"),
            '@' if word(previous) && begins_with_domain(after) => escaped.push_str("\\@<!-- -->"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' | '@' => {
                escaped.extend(['\\', character]);
            }
            '-' | '+' if previous.is_none() && next == Some(' ') => {
                escaped.extend(['\\', character]);
            }
            _ => escaped.push(character),
        }
        previous = Some(character);
    }
    escaped
}

fn ends_with_www(text: &str) -> bool {
    let end = text.as_bytes().last_chunk::<3>();
    end.is_some_and(|end| end.eq_ignore_ascii_case(b"www"))
}

fn begins_with_domain(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '-' || c == '_');
    rest.len() < text.len() && rest.starts_with('.')
}
