//! Rows as CSV or as COPY text.
//!
//! Nearly all of a row is arrays, whose elements are read in place, and csv-core reads only the other quoted fields.
//! Unquoting everything with it took 0.23 s for two million readings, beside 0.47 s for the whole migration.

use alloc::borrow::Cow;

use csv_core::{ReadFieldResult, ReaderBuilder};
use memchr::{memchr_iter, memchr2};

use super::row::{Arrays, Row, Sender, excerpt};
use crate::formats::json;
use crate::prelude::*;

/// COPY's, CSV's, that of spreadsheets in much of Europe, and that of psql's own output.
const DELIMITERS: [char; 4] = ['\t', ',', ';', '|'];

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Id,
    Values,
    Batches,
    Times,
    Labels,
    RunId,
    Other,
}

/// The columns of a table, and what sets them apart.
pub(super) struct Layout {
    delimiter: char,
    columns: Vec<Column>,
    /// Reads the quoted fields that are not arrays.
    csv: csv_core::Reader,
}

impl Layout {
    fn named<'a>(delimiter: char, names: impl Iterator<Item = &'a str>) -> Self {
        use Column::{Batches, Id, Labels, Other, RunId, Times, Values};
        const NAMES: [(&str, Column); 6] = [
            ("id", Id),
            ("values", Values),
            ("batches", Batches),
            ("ts", Times),
            ("labels", Labels),
            ("run_id", RunId),
        ];
        let column = |name: &str| {
            let name = name.trim_matches([' ', '"']);
            NAMES
                .iter()
                .find(|(known, _)| known.eq_ignore_ascii_case(name))
                .map_or(Other, |&(_, column)| column)
        };
        Self {
            delimiter,
            columns: names.map(column).collect(),
            csv: ReaderBuilder::new().delimiter(delimiter as u8).build(),
        }
    }

    fn has(&self, columns: &[Column]) -> bool {
        columns.iter().all(|column| self.columns.contains(column))
    }

    fn is_of_readings(&self) -> bool {
        self.has(&[Column::Values, Column::Times, Column::Labels])
    }

    pub(super) fn is_of_trials(&self) -> bool {
        self.has(&[Column::Id, Column::RunId])
    }

    fn of_names(line: &str) -> Option<Self> {
        let delimiter = line
            .chars()
            .take(40)
            .find(|character| DELIMITERS.contains(character))?;
        let names = line.trim_end_matches(delimiter).split(delimiter);
        Some(Self::named(delimiter, names))
    }

    /// The column that a header lacks, if it is one of Determined's but for that.
    pub(super) fn missing_from(line: &str) -> Option<&'static str> {
        use Column::{Batches, Id, Labels, RunId, Times, Values};
        let layout = Self::of_names(line)?;
        if layout.has(&[Id]) && !layout.has(&[RunId]) && line.contains("hparams") {
            return Some("run_id");
        }
        let needed = [(Values, "values"), (Times, "ts"), (Labels, "labels")];
        let mut missing = needed.iter().filter(|(column, _)| !layout.has(&[*column]));
        let (_, name) = missing.next()?;
        let is_determined =
            missing.next().is_none() && (layout.has(&[Batches]) || layout.has(&[Id]));
        is_determined.then_some(name)
    }

    /// The layout of a table of trials that has no header, if the line is two whole numbers.
    pub(super) fn of_trial(line: &str) -> Option<Self> {
        let (id, run_id) = line.split_once(DELIMITERS)?;
        let delimiter = line[id.len()..].chars().next()?;
        let is_trial = integer(id).is_ok() && integer(run_id).is_ok();
        is_trial.then(|| Self::named(delimiter, ["id", "run_id"].into_iter()))
    }

    /// The layout that a header line states.
    pub(super) fn of_header(line: &str) -> Option<Self> {
        let layout = Self::of_names(line)?;
        // Many wide tables have an `id` and a `run_id`; the whole of Determined's has `hparams` too.
        let is_trials =
            layout.is_of_trials() && (layout.columns.len() <= 4 || line.contains("hparams"));
        (layout.is_of_readings() || is_trials).then_some(layout)
    }

    /// The layout of a file that has no header, from its first row.
    pub(super) fn of_row(line: &str) -> Option<Self> {
        /// A row this long may have been cut before its labels by the end of the file's head.
        const LONG: usize = 16 << 10;
        let mut after_id = line
            .strip_prefix(|c: char| c.is_ascii_digit())?
            .chars()
            .skip_while(char::is_ascii_digit);
        let delimiter = after_id
            .next()
            .filter(|character| DELIMITERS.contains(character))?;
        let fits = after_id.find(|&character| character != '"') == Some('{')
            && (line.contains("metricType")
                || line.contains("trialId")
                || line.len() > LONG && !line.contains("\":"));
        fits.then(|| {
            Self::named(
                delimiter,
                ["id", "values", "batches", "ts", "labels"].into_iter(),
            )
        })
    }

    /// None unless the line is a dump's `COPY` statement; then the layout, if the table is one of Determined's two.
    pub(super) fn of_copy(line: &str) -> Option<Option<Self>> {
        let statement = line
            .strip_prefix("COPY ")?
            .strip_suffix("FROM stdin;")?
            .trim_end()
            .trim_end_matches(')');
        let (table, names) = statement.split_once(" (").unwrap_or((statement, ""));
        let layout = Self::named('\t', names.split(','));
        let is_ours = match table.rsplit('.').next().unwrap_or(table).trim_matches('"') {
            "trial_profiler_metrics" => layout.is_of_readings(),
            "trials" => layout.is_of_trials(),
            _ => false,
        };
        Some(is_ours.then_some(layout))
    }

    pub(super) fn read(&mut self, line: &str, arrays: &mut Arrays) -> Result<Row, String> {
        let is_trials = self.is_of_trials();
        let (mut id, mut run_id, mut labels) = (0, 0, None);
        let mut fields = Fields {
            rest: Some(line),
            delimiter: self.delimiter,
            csv: &mut self.csv,
        };
        for (position, column) in self.columns.iter().enumerate() {
            let is_last = position + 1 == self.columns.len();
            match column {
                Column::Values => {
                    read_array(fields.array("values")?, &mut arrays.values, |text| {
                        text.parse()
                            .map_err(|_| format!("`{}` is not a number", excerpt(text)))
                    })?
                }
                Column::Times => read_array(fields.array("ts")?, &mut arrays.times, |text| {
                    arrays.clock.read(text)
                })?,
                Column::Batches if fields.array("batches").is_ok() => {}
                Column::Labels => labels = Some(fields.text(is_last)?),
                Column::Id if is_trials => id = integer(&fields.text(is_last)?)?,
                Column::RunId => run_id = integer(&fields.text(is_last)?)?,
                Column::Id | Column::Batches | Column::Other => {
                    fields.text(is_last)?;
                }
            }
        }
        let Some(labels) = labels.filter(|_| !is_trials) else {
            return Ok(Row::Trial { id, run_id });
        };
        let labels = serde_json::from_str(&labels).map_err(|error| {
            format!(
                "its labels are not a JSON object ({})",
                json::problem(&error)
            )
        })?;
        Ok(Row::Readings {
            labels,
            sender: Sender::Table,
        })
    }
}

fn integer(text: &str) -> Result<i32, String> {
    // pandas writes whole numbers with a point when their column has an empty cell.
    let digits = text.trim();
    digits
        .strip_suffix(".0")
        .unwrap_or(digits)
        .parse()
        .map_err(|_| format!("`{}` is not an integer", excerpt(text)))
}

fn read_array<T>(
    inside: &str,
    into: &mut Vec<Option<T>>,
    mut parse: impl FnMut(&str) -> Result<T, String>,
) -> Result<(), String> {
    into.clear();
    if inside.trim_ascii_start().is_empty() {
        return Ok(());
    }
    let bytes = inside.as_bytes();
    let is_wrapping = |at: usize| matches!(bytes[at], b'"' | b' ' | b'\'');
    let mut next = 0;
    for comma in memchr_iter(b',', bytes).chain([bytes.len()]) {
        let (mut start, mut end) = (next, comma);
        next = comma + 1;
        while start < end && is_wrapping(start) {
            start += 1;
        }
        while start < end && is_wrapping(end - 1) {
            end -= 1;
        }
        let element = &inside[start..end];
        into.push(if element.eq_ignore_ascii_case("NULL") {
            None
        } else {
            Some(parse(element)?)
        });
    }
    Ok(())
}

/// What is left of a line.
struct Fields<'a> {
    rest: Option<&'a str>,
    delimiter: char,
    csv: &'a mut csv_core::Reader,
}

impl<'a> Fields<'a> {
    fn rest(&self) -> Result<&'a str, String> {
        self.rest
            .map(|rest| rest.trim_start_matches(' '))
            .ok_or_else(|| "it has too few columns".into())
    }

    fn pass_delimiter(&mut self, text: &'a str) {
        self.rest = text.split_once(self.delimiter).map(|(_, rest)| rest);
    }

    /// What stands between the braces of the next field.
    fn array(&mut self, name: &str) -> Result<&'a str, String> {
        let opened = self
            .rest()?
            .trim_start_matches(['"', ' '])
            .strip_prefix(['{', '[']);
        let (inside, after) = opened
            .and_then(|opened| Some(opened.split_at(memchr2(b'}', b']', opened.as_bytes())?)))
            .ok_or_else(|| format!("its `{name}` is not an array in braces"))?;
        self.pass_delimiter(after);
        Ok(inside)
    }

    /// The quoted field that `rest` begins with.
    fn quoted(&mut self, rest: &'a str) -> Result<String, String> {
        self.csv.reset();
        let mut field = vec![0; rest.len()];
        let (mut result, read, written) = self.csv.read_field(rest.as_bytes(), &mut field);
        self.rest = rest.get(read..);
        if result == ReadFieldResult::InputEmpty {
            // The line's end closes the field, unless it falls within quotes.
            result = self.csv.read_field(b"\n", &mut field[written..]).0;
            self.rest = None;
        }
        if !matches!(result, ReadFieldResult::Field { .. }) {
            return Err("a quote is not closed".into());
        }
        Ok(String::from_utf8_lossy(&field[..written]).into_owned())
    }

    /// The next field. psql's own output quotes nothing, so a last field runs to the end of the line.
    fn text(&mut self, is_last: bool) -> Result<Cow<'a, str>, String> {
        let rest = self.rest()?;
        if rest.starts_with('"') {
            return self.quoted(rest).map(Cow::Owned);
        }
        self.pass_delimiter(rest);
        let text = if is_last {
            rest.trim_end_matches(self.delimiter)
        } else {
            rest.split(self.delimiter).next().unwrap_or(rest)
        };
        // JSON holds no raw tab or line end, so the backslash is all that COPY has escaped.
        Ok(if self.delimiter == '\t' {
            text.replace("\\\\", "\\").into()
        } else {
            text.into()
        })
    }
}
