//! Where a run's time and cores came from, in words that can follow "from".

use crate::analysis::summary::Source;
use crate::model::FrontEnd;
use crate::model::format::Cores;
use crate::prelude::*;

/// The source of a wall time.
pub fn of_time(source: Source, front_end: FrontEnd) -> &'static str {
    match source {
        Source::Table(format) if let Some(timer) = format.timer() => timer.description,
        other => in_general(other, front_end),
    }
}

/// The source of a core count.
pub fn of_cores(source: Source, front_end: FrontEnd) -> &'static str {
    match source {
        Source::Table(format) if let Cores::Counted { description, .. } = format.spec().cores => {
            description
        }
        Source::Table(_) => match front_end {
            FrontEnd::CommandLine => "a table's ranks; give --cores if the job had more",
            FrontEnd::Page => "a table's ranks; choose Edit if the job had more",
        },
        Source::Recording => "the launcher's ranks",
        Source::Region => "that region's own ranks",
        other => in_general(other, front_end),
    }
}

fn in_general(source: Source, front_end: FrontEnd) -> &'static str {
    match (source, front_end) {
        (Source::Option, FrontEnd::CommandLine) => "--cores",
        (Source::Option, FrontEnd::Page) => "the count that was entered",
        (Source::Region, FrontEnd::CommandLine) => "--region",
        (Source::Region, FrontEnd::Page) => "the region that was named",
        (Source::Recording, _) => "the recording",
        (Source::Scheduler, _) => "the scheduler's allocation",
        (Source::Ranks, _) => "the ranks, since the files count fewer cores",
        (Source::Table(_), _) => "a table",
        (Source::Mixed, _) => "different sources in different segments",
    }
}

/// Where the figures of several runs came from, in a sentence or two. `region` is the one that times them, if any does.
pub(crate) fn of_study(
    time: Option<Source>,
    region: Option<&str>,
    cores: Option<Source>,
    front_end: FrontEnd,
) -> Vec<String> {
    let mut sentences = Vec::new();
    if let Some(source) = time {
        sentences.push(match region {
            Some(region) => format!("Wall time is that of the region {region}."),
            None => format!("Wall time is from {}.", of_time(source, front_end)),
        });
    }
    if let Some(source) = cores {
        sentences.push(format!("Cores are from {}.", of_cores(source, front_end)));
    }
    sentences
}
