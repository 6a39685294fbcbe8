//! What a format's file must provide: its description, and a parser.
//!
//! A parser sees one file, as cleaned text in pieces, and adds what it finds to a [`Sink`].

use super::read::Fault;
use super::{Attempt, JobFolder, Sink};
use crate::model::{Document, Format, Keep};
use crate::prelude::*;

/// Everything that is known about a format.
pub(crate) struct Spec {
    /// What messages call files of this kind.
    pub title: &'static str,
    pub reading: Reading,
    /// The kinds of table that its files hold.
    pub tables: &'static [Format],
    /// The folders that its program makes for each job, if it is a workflow manager.
    pub job_folders: Option<JobFolders>,
    /// Works out tables and warnings that need all of a run's files.
    pub across_files: Option<AcrossFiles>,
}

type AcrossFiles = fn(&[&Document]) -> Vec<Document>;

/// How a workflow manager names its folders.
#[derive(Clone, Copy)]
pub(crate) struct JobFolders {
    /// The job whose folder begins with the first of these nested folders.
    pub job: fn(folders: &[&str]) -> Option<JobFolder>,
    /// Where each attempt at a task has a folder: the attempt that a file is of.
    pub attempt: fn(path: &str) -> Option<Attempt<'_>>,
    /// Where tasks work in other folders than their logs': a path among the logs of the task whose file this is.
    pub among_logs: fn(path: &str) -> Option<String>,
}

/// How a format is found. `recognises` is shown the file's first 64 KiB, which may end within a line.
pub(crate) enum Reading {
    /// It may stand anywhere in a job's output. Its parser is shown each line that holds one of the cues, and the
    /// lines after it for as long as it asks; the rest of the file is passed over at the speed of a search.
    Cued {
        cues: &'static [&'static str],
        start: fn(Keep) -> Box<dyn LineParser>,
    },
    /// It is the whole file, and its parser is shown every line.
    Lines {
        recognises: fn(head: &str) -> bool,
        start: fn(Keep) -> Box<dyn LineParser>,
    },
    /// It is the whole file, and line ends mean nothing in it.
    Stream {
        recognises: fn(head: &str) -> bool,
        start: fn(Keep) -> Box<dyn StreamParser>,
    },
    /// It is the whole file, and no text: its parser is shown the bytes as they are.
    Binary {
        recognises: fn(head: &[u8]) -> bool,
        start: fn(Keep) -> Box<dyn StreamParser>,
    },
}

/// One line, free of its ending, colour codes and NUL bytes.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    /// Counted from 1.
    pub number: u64,
    pub text: &'a str,
    /// False for a last line that has no ending, and so may have been cut.
    pub ended: bool,
}

/// What a cued parser wants to see next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Next {
    Line,
    Cue,
}

/// A parser of lines. It warns of a row that it cannot read; a [`Fault`] refuses the whole file.
pub(crate) trait LineParser: Send {
    /// Cues that count only once it has been shown a line. Every other cue slows the search of every file a little.
    fn later_cues(&self) -> &'static [&'static str] {
        &[]
    }

    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault>;

    /// The file has ended; `last_line` is the number of its last line.
    fn finish(&mut self, last_line: u64, out: &mut Sink) -> Result<(), Fault>;
}

/// A parser of bytes. The first piece is what `recognises` saw; the rest may be split anywhere.
pub(crate) trait StreamParser: Send {
    fn feed(&mut self, bytes: &[u8]) -> Result<(), Fault>;

    /// The file has ended. `file` is empty but for its name.
    fn finish(self: Box<Self>, file: Sink) -> Result<Vec<Document>, Fault>;
}
