//! The wording of warnings about what could not be read in a file.

use crate::model::FrontEnd;
use crate::model::warning::{ReadingProblem, ReadingWarning};
use crate::prelude::*;
use crate::present::controls::Controls;
use crate::present::text::{counted, number};

pub(super) fn word(warning: &ReadingWarning, front_end: FrontEnd) -> String {
    let ReadingWarning {
        file,
        line,
        problem,
    } = warning;
    let problem = word_problem(problem, front_end);
    match line {
        Some(line) => format!("{file}:{line}: {problem}"),
        None => format!("{file}: {problem}"),
    }
}

fn word_problem(problem: &ReadingProblem, front_end: FrontEnd) -> String {
    let give_length = Controls::of(front_end).give_length;
    match problem {
        ReadingProblem::Error(text) => text.clone(),
        ReadingProblem::UnreadableRow(format) => format!(
            "this row of the {} cannot be read, and its figures are left out",
            format.spec().noun
        ),
        ReadingProblem::TableCutShort(format) => format!(
            "the {} is cut short; its whole rows are kept",
            format.spec().noun
        ),
        ReadingProblem::FileCutShort { reason } => {
            format!("the file seems to be cut short: {reason}")
        }
        ReadingProblem::Doubt { reason } => (*reason).into(),
        ReadingProblem::LineSkipped { reason } => format!("this line is skipped: {reason}"),
        ReadingProblem::RestSkipped { reason } => {
            format!("the rest of the file is skipped: {reason}")
        }
        ReadingProblem::FigureLeftOut { figure, reason } => {
            format!("{figure} is left out: {reason}")
        }
        ReadingProblem::NoRows { name } => format!("the table of {name} has no rows"),
        ReadingProblem::NoHeader { assumed } => {
            format!("the table has no header, so its columns are taken to be {assumed}")
        }
        ReadingProblem::NotMigrated { reason } => {
            format!("this row is skipped in the migration: {reason}")
        }
        ReadingProblem::UnequalArrays { values, times } => format!(
            "this row's arrays differ in length ({values} in `values`, {times} in `ts`); \
             the missing elements count as NULL"
        ),
        ReadingProblem::LengthCorrected { printed, actual } => {
            let (printed, actual) = (number(*printed), number(*actual));
            format!(
                "the run length is printed as {printed} days, but the ocean's length or stop_n show it to be \
                 {actual}; throughput and cost are worked out from {actual}, so they differ from the file's"
            )
        }
        ReadingProblem::LengthInDoubt { printed, asked } => {
            let (printed, asked) = (number(*printed), number(*asked));
            let advice = match front_end {
                FrontEnd::CommandLine => format!("give --simulated {asked}d"),
                FrontEnd::Page => format!("edit the run and set Simulated days to {asked}"),
            };
            format!(
                "the run length is {printed} days but stop_n asks for {asked}; if that is right, {advice}"
            )
        }
        ReadingProblem::LengthImpossible { printed, most } => format!(
            "the run length is printed as {} days, but stop_n allows at most {}; {give_length}",
            number(*printed),
            number(*most)
        ),
        ReadingProblem::NoPeriod {
            start,
            finish,
            calendar,
        } => {
            format!("{start} to {finish} is not a period in the calendar {calendar}; {give_length}")
        }
        ReadingProblem::EventsSkipped { count: 1, cause } => {
            format!("an event cannot be read, and is left out: {cause}")
        }
        ReadingProblem::EventsSkipped { count, cause } => format!(
            "{} cannot be read, and are left out; the first is here: {cause}",
            counted(*count, "event")
        ),
        ReadingProblem::UnpairedEdges(count) => format!(
            "the beginning or the end is missing of {}; one that never ends lasts to its thread's last event, \
             and one that never begins is left out",
            counted(*count, "span")
        ),
        ReadingProblem::OverlappingSpans(count) => format!(
            "the time of {} is too low, since a span that outlasts the one that it began in is cut at that one's end",
            counted(*count, "span")
        ),
        ReadingProblem::NotUtf8 => {
            "this line has bytes that are not UTF-8, which are read as \u{fffd}; \
             if the file is in another encoding, convert it with `iconv -t UTF-8 -f ENCODING`"
                .into()
        }
        ReadingProblem::Unlisted(count) => format!("{count} more warnings are not listed"),
    }
}
