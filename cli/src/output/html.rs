//! A document as HTML for a notebook. It takes the notebook's own fonts and colours, so that it suits a dark theme too.

use html_escape::encode_text;
use sampler_core::present::table::{Kind, Table, Tone};
use sampler_core::present::text::printable;
use sampler_core::present::{Block, Document, Fact};

use super::grid::{self, TextCell};

/// Notebooks typeset what stands between two dollar signs, unless it is in an element of these classes.
const NO_MATHS: &str = "tex2jax_ignore mathjax_ignore";
const LEFT: &str = "text-align:left";

pub fn html(document: &Document) -> String {
    let blocks: String = document.blocks.iter().map(block).collect();
    format!("<div class=\"sampler {NO_MATHS}\">\n{blocks}</div>")
}

fn block(block: &Block) -> String {
    match block {
        Block::Title(text) => format!("<h3>{}</h3>\n", escape(text)),
        Block::Heading(text) => format!("<h4>{}</h4>\n", escape(text)),
        Block::Text(text, tone) => format!("<p>{}</p>\n", toned(text, *tone)),
        Block::Code(text) => format!("<pre>{}</pre>\n", encode_text(text)),
        Block::Facts(facts) => {
            format!(
                "<table>\n{}</table>\n",
                facts.iter().map(fact).collect::<String>()
            )
        }
        Block::List(items) => {
            let items = items
                .iter()
                .map(|item| format!("<li>{}</li>\n", escape(item)));
            format!("<ul>\n{}</ul>\n", items.collect::<String>())
        }
        Block::Table(table) => table_html(table),
        Block::Image { .. } => String::new(),
    }
}

fn fact(fact: &Fact) -> String {
    let note = fact.note.as_deref().unwrap_or_default();
    format!(
        "<tr><th style=\"{LEFT}\">{}</th><td style=\"{LEFT}\">{} {}</td></tr>\n",
        escape(&fact.label),
        escape(&fact.value),
        toned(note, Tone::Faint)
    )
}

fn table_html(table: &Table) -> String {
    let columns = grid::columns(table);
    let row = |index: usize, tag: &str| {
        let cells = columns
            .iter()
            .map(|each| cell(tag, each.kind, &each.cells[index]));
        format!("<tr>{}</tr>\n", cells.collect::<String>())
    };
    let body: String = (1..=table.rows).map(|index| row(index, "td")).collect();
    format!(
        "<table>\n<thead>{}</thead>\n<tbody>\n{body}</tbody>\n</table>\n",
        row(0, "th")
    )
}

fn cell(tag: &str, kind: Kind, cell: &TextCell) -> String {
    let style = match kind {
        Kind::Bar => "text-align:left;font-family:monospace;white-space:nowrap",
        _ if kind.is_left_aligned() => LEFT,
        _ => "text-align:right;white-space:nowrap",
    };
    let tone = if tag == "th" { Tone::Plain } else { cell.tone };
    let indent = "&emsp;".repeat(cell.indent);
    format!(
        "<{tag} style=\"{style}\">{indent}{}</{tag}>",
        toned(&cell.text, tone)
    )
}

fn toned(text: &str, tone: Tone) -> String {
    let style = match tone {
        _ if text.is_empty() => return String::new(),
        Tone::Plain => return escape(text),
        Tone::Faint => "opacity:0.65",
        Tone::Strong => "font-weight:bold",
        Tone::Good => "color:#2e8b57",
        Tone::Caution => "color:#b8750a",
        Tone::Bad => "color:#d63b3b;font-weight:bold",
    };
    format!("<span style=\"{style}\">{}</span>", escape(text))
}

fn escape(text: &str) -> String {
    encode_text(&printable(text)).into_owned()
}
