//! The wording of warnings about how files were joined into a run.

use crate::model::FrontEnd;
use crate::model::warning::AssemblingWarning;
use crate::prelude::*;

pub(super) fn word(warning: &AssemblingWarning, front_end: FrontEnd) -> String {
    let leave_out = match front_end {
        FrontEnd::CommandLine => "choose the other segments with --segments",
        FrontEnd::Page => "open only the other segments' files",
    };
    match warning {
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
        AssemblingWarning::SeveralExperiments(count) => {
            let advice = match front_end {
                FrontEnd::CommandLine => "give them to `compare`",
                FrontEnd::Page => "open them one at a time",
            };
            format!(
                "{count} experiments are added up here as one run; {advice} to set them side by side"
            )
        }
        AssemblingWarning::SegmentOutsideFolders => {
            "a recording or a job's timing file outside the segments' folders counts as one more \
             segment; if it covers the same jobs as they do, time is counted twice: read it alone"
                .into()
        }
        AssemblingWarning::SameJobTwice { first, second, job } => format!(
            "{first} and {second} are both of job {job}, so it counts twice; read only one of them"
        ),
        AssemblingWarning::RankOfAnotherRun { file, rank_noun } => format!(
            "{file}: its table is from another run than the other {rank_noun}s', and is not combined with them"
        ),
        AssemblingWarning::SegmentWithoutTable { folder } => format!(
            "{folder}: this segment has no timing table, so the run's figures lack it; {leave_out}"
        ),
        AssemblingWarning::MemberWithoutOutput { file } => {
            format!("{file}: this member printed no CPU line, and is left out of its cluster")
        }
    }
}
