//! The wording of warnings about how files were joined into a run.

use crate::model::warning::AssemblingWarning;
use crate::model::{Format, FrontEnd};
use crate::prelude::*;
use crate::present::text::{count, counted, first_few};

pub(super) fn word(warning: &AssemblingWarning, front_end: FrontEnd) -> String {
    let leave_out = match front_end {
        FrontEnd::CommandLine => "choose the other segments with --segments",
        FrontEnd::Page => "edit the run and choose the other segments",
    };
    match warning {
        AssemblingWarning::RecordsLeftOut { count, files } => format!(
            "{} in {} {} left out, since the job has not ended, or no one run fits its id, date, time and cores; \
             put an ended job's record alone beside its logs, or read it by itself",
            counted(*count as u64, "job record"),
            first_few(files),
            if *count == 1 { "is" } else { "are" }
        ),
        AssemblingWarning::TaskResubmitted { file } => {
            format!("{file}: its task was submitted again, so it is not counted")
        }
        AssemblingWarning::JobFailed {
            file,
            format,
            was_retried,
        } => {
            let failed = format!(
                "{file}: this {} failed, and its time is not counted",
                format.spec().noun
            );
            if *was_retried {
                failed
            } else {
                format!("{failed}; to get the throughput, {leave_out}")
            }
        }
        AssemblingWarning::JobRepeated { file, format } => format!(
            "{file}: a later {} made the same segment, so this one is not counted",
            format.spec().noun
        ),
        AssemblingWarning::JobNotEnded {
            file,
            format,
            number,
        } => {
            let noun = format.spec().noun;
            let job = number.map_or(format!("this {noun}"), |number| format!("{noun} {number}"));
            format!("{file}: {job} has not ended, so it is not yet a segment")
        }
        AssemblingWarning::OlderThanJob {
            file,
            is_whole_file,
        } => {
            let what = if *is_whole_file {
                "it"
            } else {
                "its earlier part"
            };
            format!(
                "{file}: {what} is older than the job that was recorded beside it, and is left out; \
                 read the file alone to see it"
            )
        }
        AssemblingWarning::LogLacksStart { file } => format!(
            "{file}: this log goes on from an earlier one, whose time it lacks; read their folder"
        ),
        AssemblingWarning::Checkpoints { file, count } => format!(
            "{file}: this table holds all that its job's {} did, so only it is shown",
            counted(*count as u64, "earlier checkpoint")
        ),
        AssemblingWarning::RestartsAssumed => format!(
            "these jobs are of one case and are added up, but their files do not say that they are restarts, \
             as a bundle of release 0.1.0 does not; if one began anew, read the original files, or {leave_out}"
        ),
        AssemblingWarning::SegmentsMissing(numbers) => {
            let (first, last) = (numbers.start(), numbers.end());
            let which = if first == last {
                format!("segment {first} is")
            } else {
                format!("segments {first} to {last} are")
            };
            format!("{which} missing from the sequence, so the run is incomplete; {leave_out}")
        }
        AssemblingWarning::TaskWithoutTable { folder } => format!(
            "{folder}: this task's last submission has no timing table, so the run lacks it; {leave_out}"
        ),
        AssemblingWarning::TaskNotEnded { folder } => {
            format!("{folder}: this task has not ended, so its cycle is not yet a segment")
        }
        AssemblingWarning::OtherJobsInFolder {
            folder,
            files,
            is_lost,
        } => {
            let files = first_few(files);
            if *is_lost {
                format!(
                    "segment {folder} has the tables of several jobs, in {files}, and nothing tells which job made it, \
                     so the run's figures lack it; remove the tables of the others, or {leave_out}"
                )
            } else {
                format!(
                    "segment {folder} has the tables of several jobs; \
                     those in {files} that are not shown by their time to be of its own are not counted"
                )
            }
        }
        AssemblingWarning::RankOfAnotherRun { file, rank_noun } => format!(
            "{file}: its table is from another run than the other {rank_noun}s', and is not combined with them"
        ),
        AssemblingWarning::RanksOfEarlierJob { files } => format!(
            "{}: left by an earlier job that had more ranks, and not counted; remove a trace's folder between runs",
            first_few(files)
        ),
        AssemblingWarning::TracesOfAnotherTime { files } => format!(
            "{}: traced at another time than the job that was recorded, and left out; read the trace alone to see it",
            first_few(files)
        ),
        AssemblingWarning::RanksWithoutSpans {
            file,
            format,
            traced,
            ranks,
            was_killed,
        } => {
            format!(
                "{file}: {}",
                lack_of_spans(*format, *traced, *ranks, *was_killed)
            )
        }
        AssemblingWarning::RunsWithoutTable { files, .. } => format!(
            "{}: named like the files of other runs, but with no timing table, as after a crash",
            first_few(files)
        ),
        AssemblingWarning::TaskFailed { file } => format!(
            "{file}: its task's status says that it failed, so the run is incomplete; {leave_out}"
        ),
        AssemblingWarning::SegmentWithoutTable { folder } => format!(
            "{folder}: this segment has no timing table, so the run's figures lack it; {leave_out}"
        ),
        AssemblingWarning::MemberWithoutOutput { file } => {
            format!("{file}: this member printed no CPU line, and is left out of its cluster")
        }
    }
}

fn lack_of_spans(format: Format, traced: u32, ranks: u32, was_killed: bool) -> String {
    let (for_spans, for_all_ranks) = format.tracing().map_or(("", ""), |tracing| {
        (tracing.for_spans, tracing.for_all_ranks)
    });
    if traced == 0 {
        return format!(
            "this trace has totals but no spans, so its regions can have no joules; {for_spans}"
        );
    }
    let advice = if was_killed {
        "the others may have been killed before they wrote any".to_owned()
    } else {
        format!("a region is resolved only if all of a node's are traced, so {for_all_ranks}")
    };
    let ranks = counted(ranks.into(), format.rank_noun());
    format!(
        "this trace has the spans of only {} of at least {ranks}; {advice}",
        count(traced.into())
    )
}
