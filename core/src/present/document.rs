//! What a command has to say, before it is laid out for a terminal or as Markdown. All text is taken literally.

use serde::Serialize;

use super::table::{Table, Tone};
use crate::prelude::*;

/// Headings, facts, tables and notes, in order.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Document {
    /// Its parts.
    pub blocks: Vec<Block>,
}

/// One part of a document.
#[derive(Clone, Debug, PartialEq)]
#[expect(
    clippy::exhaustive_enums,
    reason = "each renderer must lay out every block"
)]
pub enum Block {
    /// What the document is about.
    Title(String),
    /// What the blocks after it are about.
    Heading(String),
    /// A paragraph.
    Text(String, Tone),
    /// A command or a file's text, to be copied as it is.
    Code(String),
    /// Facts that are lined up.
    Facts(Vec<Fact>),
    /// A table's rows. Its title and notes are blocks of their own.
    Table(Table),
    /// A list.
    List(Vec<String>),
    /// A picture, which only Markdown shows.
    Image {
        /// What it shows.
        caption: String,
        /// Its file.
        file: String,
    },
}

/// A labelled value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Fact {
    /// What it is.
    pub label: String,
    /// The value, with its unit.
    pub value: String,
    /// What it means, or where it came from.
    pub note: Option<String>,
}

impl Fact {
    /// A fact that needs no note.
    pub fn new(label: &str, value: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            value: value.into(),
            note: None,
        }
    }

    pub(crate) fn noted(self, note: impl Into<String>) -> Self {
        Self {
            note: Some(note.into()),
            ..self
        }
    }

    /// Its value and note on one line.
    pub fn text(&self) -> String {
        match &self.note {
            Some(note) => format!("{} ({note})", self.value),
            None => self.value.clone(),
        }
    }
}

impl Document {
    /// Adds a title.
    pub fn title(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Title(text.into()));
    }

    /// Adds a heading.
    pub fn heading(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Heading(text.into()));
    }

    /// Adds a paragraph.
    pub fn text(&mut self, text: impl Into<String>, tone: Tone) {
        self.blocks.push(Block::Text(text.into(), tone));
    }

    /// Adds a remark on what stands above it.
    pub fn note(&mut self, text: impl Into<String>) {
        self.text(text, Tone::Faint);
    }

    /// Adds text that is to be copied as it is.
    pub fn code(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Code(text.into()));
    }

    /// Adds facts, lined up with any just before them.
    pub fn facts(&mut self, facts: impl IntoIterator<Item = Fact>) {
        for fact in facts {
            match self.blocks.last_mut() {
                Some(Block::Facts(earlier)) => earlier.push(fact),
                _ => self.blocks.push(Block::Facts(vec![fact])),
            }
        }
    }

    /// Adds tables, each with its title and notes. Those without rows are left out.
    pub fn tables(&mut self, tables: impl IntoIterator<Item = Table>) {
        for table in tables.into_iter().filter_map(Table::if_any_rows) {
            self.heading(&table.title);
            self.table_without_title(table);
        }
    }

    pub(crate) fn table_without_title(&mut self, table: Table) {
        let notes = table.notes.clone();
        self.blocks.push(Block::Table(table));
        for note in notes {
            self.note(note);
        }
    }

    /// Adds a picture.
    pub fn image(&mut self, caption: impl Into<String>, file: impl Into<String>) {
        self.blocks.push(Block::Image {
            caption: caption.into(),
            file: file.into(),
        });
    }

    /// The document with a list of warnings at its end, if there are any.
    #[must_use]
    pub fn with_warnings(mut self, warnings: &[String]) -> Self {
        if !warnings.is_empty() {
            self.heading("Warnings");
            self.blocks.push(Block::List(warnings.to_vec()));
        }
        self
    }
}
