//! What a command has to say, before it is laid out for a terminal or as Markdown. All text is taken literally.

/// Headings, facts, tables and notes, in order.
#[derive(Default)]
pub struct Page {
    pub(super) blocks: Vec<Block>,
}

pub(super) enum Block {
    Title(String),
    Heading(String),
    Text(String, Tone),
    /// A command or a file's text, to be copied as it is.
    Code(String),
    Facts(Vec<(String, String)>),
    Table(Table),
    List(Vec<String>),
    /// A caption and a file. Only Markdown shows it.
    Image(String, String),
}

impl Page {
    pub fn title(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Title(text.into()));
    }

    pub fn heading(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Heading(text.into()));
    }

    pub fn text(&mut self, text: impl Into<String>, tone: Tone) {
        self.blocks.push(Block::Text(text.into(), tone));
    }

    /// A remark on what stands above it.
    pub fn note(&mut self, text: impl Into<String>) {
        self.text(text, Tone::Faint);
    }

    pub fn code(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Code(text.into()));
    }

    /// A labelled value. Those that follow one another are lined up.
    pub fn fact(&mut self, label: impl Into<String>, value: impl Into<String>) {
        let fact = (label.into(), value.into());
        match self.blocks.last_mut() {
            Some(Block::Facts(facts)) => facts.push(fact),
            _ => self.blocks.push(Block::Facts(vec![fact])),
        }
    }

    /// Adds a table, less any column that has nothing in it.
    pub fn table(&mut self, mut table: Table) {
        for column in (0..table.columns.len()).rev() {
            if table.rows.iter().all(|row| row[column].text.is_empty()) {
                table.remove(column);
            }
        }
        if !table.columns.is_empty() {
            self.blocks.push(Block::Table(table));
        }
    }

    pub fn image(&mut self, caption: impl Into<String>, file: impl Into<String>) {
        self.blocks.push(Block::Image(caption.into(), file.into()));
    }

    pub fn with_warnings(mut self, warnings: &[String]) -> Self {
        if !warnings.is_empty() {
            self.heading("Warnings");
            self.blocks.push(Block::List(warnings.to_vec()));
        }
        self
    }
}

/// How much attention a piece of text deserves.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tone {
    #[default]
    Plain,
    Faint,
    Strong,
    Good,
    Caution,
    Bad,
}

#[derive(Clone)]
pub struct Table {
    pub(super) columns: Vec<Column>,
    pub(super) rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new(columns: impl IntoIterator<Item = Column>) -> Self {
        Self {
            columns: columns.into_iter().collect(),
            rows: Vec::new(),
        }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) {
        let cells = cells
            .into_iter()
            .chain(std::iter::repeat_with(Cell::default));
        self.rows.push(cells.take(self.columns.len()).collect());
    }

    pub(super) fn remove(&mut self, column: usize) {
        self.columns.remove(column);
        self.rows
            .iter_mut()
            .for_each(|row| drop(row.remove(column)));
    }
}

#[derive(Clone)]
pub struct Column {
    pub(super) title: String,
    pub(super) is_text: bool,
    pub(super) is_optional: bool,
}

impl Column {
    /// Set to the left, and shortened when the terminal is narrow.
    pub fn text(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            is_text: true,
            is_optional: false,
        }
    }

    /// Set to the right, and never shortened.
    pub fn figure(title: impl Into<String>) -> Self {
        Self {
            is_text: false,
            ..Self::text(title)
        }
    }

    /// Left out when the terminal is narrow, the rightmost first.
    pub fn optional(self) -> Self {
        Self {
            is_optional: true,
            ..self
        }
    }
}

#[derive(Clone, Default)]
pub struct Cell {
    pub(super) text: String,
    pub(super) tone: Tone,
    pub(super) indent: usize,
}

impl Cell {
    pub fn tone(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    /// Sets it in by some levels of a tree.
    pub fn indent(self, levels: usize) -> Self {
        Self {
            indent: levels,
            ..self
        }
    }

    /// A share from 0 to 1 as a bar.
    pub fn bar(share: Option<f64>) -> Self {
        const WIDTH: usize = 10;
        const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
        let Some(share) = share else {
            return Self::default();
        };
        let eighths = (share.clamp(0.0, 1.0) * (WIDTH * 8) as f64).round() as usize;
        let bar = "█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
        Self::from(format!("{bar:WIDTH$}")).tone(Tone::Faint)
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

/// What is unknown is left blank.
impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map(Into::into).unwrap_or_default()
    }
}
