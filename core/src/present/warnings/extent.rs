//! The wording of warnings about a run's time and cores.

use crate::model::FrontEnd;
use crate::model::warning::ExtentWarning;
use crate::prelude::*;

pub(super) fn word(warning: &ExtentWarning, front_end: FrontEnd) -> String {
    match warning {
        ExtentWarning::TimesDisagree {
            shortest: (shortest, least),
            longest: (longest, most),
        } => {
            let advice = match front_end {
                FrontEnd::CommandLine => "give them to `compare` or `scale` as separate files",
                FrontEnd::Page => "open them one at a time",
            };
            format!(
                "tables give the run's time as {least:.2} s in {shortest} and as {most:.2} s in {longest}, \
                 and the longest is used; if they are of separate runs, {advice}"
            )
        }
        ExtentWarning::NoTime { segment } => {
            let what = match segment {
                Some(name) => format!("segment {name}"),
                None => "the run".into(),
            };
            let advice = match front_end {
                FrontEnd::CommandLine => "name the region that spans it with --region",
                FrontEnd::Page => "edit the run and name the region that times it",
            };
            format!("no one table gives the time of {what}; {advice}")
        }
        ExtentWarning::MixedSources => "the segments' times come from different sources, \
             which leave out different parts of a job"
            .into(),
        ExtentWarning::UnequalCores => {
            "the segments ran on different numbers of cores; costs use each segment's own".into()
        }
    }
}
