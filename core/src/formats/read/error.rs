//! Why a file was refused.

use core::fmt;

use super::{MAX_DEPTH, MAX_LINE_BYTES, MAX_REGIONS, known_formats};
use crate::model::Warning;
use crate::model::thousands::with_commas;
use crate::model::warning::{ReadingProblem, ReadingWarning};
use crate::prelude::*;

/// A file that could not be read. Its text names the file, the line where there is one, and what to try.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Error {
    /// The file.
    pub file: String,
    /// The line, counted from 1.
    pub line: Option<u64>,
    /// What is wrong.
    pub fault: Fault,
}

/// What is wrong with a file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// It has no text.
    #[error("the file is empty")]
    Empty,
    /// It is not text.
    #[error("this is a binary file, not a log")]
    Binary,
    /// It is packed in a way that this build does not read, and this command unpacks it.
    #[error(
        "only gzip and tar are unpacked here; unpack it with `{0}`, or open it with `sampler view`"
    )]
    OtherCompression(&'static str),
    /// No format knows it.
    #[error("no timing table or recording was found in it")]
    Unrecognised,
    /// No format knows it, and a line that might have begun a table is not UTF-8.
    #[error(
        "no timing table was found, and this line is not UTF-8; \
 if the file is in another encoding, convert it with `iconv -t UTF-8 -f ENCODING`"
    )]
    NotUtf8,
    /// It is a folder or an archive, and none of its files is of a known format.
    #[error("none of the files in it holds a timing table or a recording")]
    NothingInside,
    /// It says only whether a job has ended.
    #[error("it says whether a job has ended, but holds no times; read the folder that holds it")]
    OnlyStatus {
        /// False while the job is queued or running.
        has_ended: bool,
        /// It ended, and not well.
        has_failed: bool,
    },
    /// It is of a known kind, but has nothing that can be used. The text says what to give instead.
    #[error("{0}")]
    NoFigures(&'static str),
    /// The system could not read it.
    #[error("{0}")]
    Unreadable(String),
    /// It is of a known format, but damaged or of no use. The text says what to try.
    #[error("{0}")]
    Malformed(String),
    /// It stops before its end, or the rest of it makes no sense.
    #[error("it is cut short ({0}); copy it again")]
    CutShort(String),
    /// A later release wrote it.
    #[error("it was written by a newer release of Sampler ({0}); upgrade to read it")]
    Newer(String),
    /// A line is past the limit.
    #[error("a line is longer than the limit of {} MiB; if the file holds a table, cut the table out of it", MAX_LINE_BYTES >> 20)]
    LineTooLong,
    /// A tree is past the limit.
    #[error("regions nest deeper than the limit of {} levels; profile with a lower depth", with_commas(MAX_DEPTH as u64))]
    TooDeep,
    /// There are more regions than the limit.
    #[error("it has more regions than the limit of {}; split the file", with_commas(MAX_REGIONS as u64))]
    TooManyRegions,
    /// Archives lie within one another past the limit.
    #[error(
        "archives and compressed files nest deeper than the limit of {0} levels; unpack the outer ones first"
    )]
    NestedTooDeep(usize),
    /// It expands beyond what any log does.
    #[error(
        "it expands to more than {0} times its size, which no log does; if it is genuine, decompress it first"
    )]
    Bomb(u64),
    /// Another fault, with the line that it was met on. [`Error::new`] takes it apart, so no caller meets it.
    #[doc(hidden)]
    #[error("{1}")]
    AtLine(u64, Box<Fault>),
}

impl Fault {
    /// Says where the fault was met, unless it already does.
    pub(crate) fn at(self, line: u64) -> Self {
        if matches!(self, Self::AtLine(..)) {
            self
        } else {
            Self::AtLine(line, Box::new(self))
        }
    }
}

impl Error {
    /// An error about `file`.
    pub fn new(file: &str, fault: Fault) -> Self {
        match fault {
            Fault::AtLine(line, fault) => Self {
                file: file.to_owned(),
                line: Some(line),
                fault: *fault,
            },
            fault => Self {
                file: file.to_owned(),
                line: None,
                fault,
            },
        }
    }

    /// Whether the file is simply none of Sampler's business, so that a search of a folder passes over it.
    pub fn is_foreign(&self) -> bool {
        matches!(
            self.fault,
            Fault::Empty
                | Fault::Binary
                | Fault::Unrecognised
                | Fault::NotUtf8
                | Fault::NothingInside
                | Fault::OnlyStatus { .. }
                | Fault::NoFigures(_)
        )
    }

    /// The message without the list of formats, for a warning.
    pub fn brief(&self) -> String {
        match self.line {
            Some(line) => format!("{}:{line}: {}", self.file, self.fault),
            None => format!("{}: {}", self.file, self.fault),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.brief())?;
        let has_advice = matches!(self.fault, Fault::NoFigures(_));
        if self.is_foreign() && !has_advice || matches!(self.fault, Fault::Unreadable(_)) {
            write!(
                formatter,
                ".\nSampler reads {}; also folders, archives and compressed files of these.",
                known_formats()
            )?;
        }
        Ok(())
    }
}

impl core::error::Error for Error {}

/// One bad file among good ones is only a warning.
impl From<&Error> for Warning {
    fn from(error: &Error) -> Self {
        Self::Reading(ReadingWarning {
            file: error.file.clone(),
            line: error.line,
            problem: ReadingProblem::Error(error.fault.to_string()),
        })
    }
}
