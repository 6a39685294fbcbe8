//! The wording of warnings about a run's time and cores.

use crate::model::FrontEnd;
use crate::model::warning::ExtentWarning;
use crate::prelude::*;
use crate::present::controls::Controls;
use crate::present::text::{first_few, number, such_as, whole_percent};

pub(super) fn word(warning: &ExtentWarning, front_end: FrontEnd) -> String {
    match warning {
        ExtentWarning::TimesDisagree {
            shortest: (shortest, least),
            longest: (longest, most),
        } => {
            let advice = match front_end {
                FrontEnd::CommandLine => "read each file alone",
                FrontEnd::Page => "open them one at a time",
            };
            format!(
                "tables give the run's time as {least:.2} s in {shortest} and as {most:.2} s in {longest}, \
                 and the longest is used; if they are of separate runs, {advice}"
            )
        }
        ExtentWarning::NoTime { segment, likely } => {
            let what = match segment {
                Some(name) => format!("segment {name}"),
                None => "the run".into(),
            };
            let advice = match front_end {
                FrontEnd::CommandLine => "name the region that spans it with --region",
                FrontEnd::Page => "edit the run and name the region that times it",
            };
            format!(
                "no one table gives the time of {what}; {advice}{}",
                such_as(likely)
            )
        }
        ExtentWarning::NotEnded => "the job has not ended; read it again when it has".into(),
        ExtentWarning::UnknownLengths(segments) => format!(
            "the throughput leaves out {}, whose simulated length is not known",
            first_few(segments)
        ),
        ExtentWarning::LongStartUp { share, sypd } => format!(
            "start-up is {} of the time, so a long run would be faster and cheaper: without it the speed is {} SYPD. \
             To leave it out, name the main loop with {}",
            whole_percent(*share),
            number(*sypd),
            Controls::of(front_end).region
        ),
        ExtentWarning::UncountedThreads(threads) => format!(
            "each rank had {threads} threads, and the cores count only ranks, so the run has no CHSY; give the job's cores with {}",
            Controls::of(front_end).cores
        ),
        ExtentWarning::MixedSources => "the segments' times come from different sources, \
             which leave out different parts of a job"
            .into(),
        ExtentWarning::UnequalCores => {
            "the segments ran on different numbers of cores; costs use each segment's own".into()
        }
    }
}
