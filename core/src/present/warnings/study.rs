//! The wording of warnings about comparisons and scaling studies.

use crate::model::FrontEnd;
use crate::model::warning::{EnergyBasis, StudyWarning};
use crate::prelude::*;
use crate::present::controls::Controls;
use crate::present::text::{count, counted, first_few, join, number, whole_percent};

pub(super) fn word(warning: &StudyWarning, front_end: FrontEnd) -> String {
    let Controls {
        cores,
        lengths,
        scale,
        ..
    } = Controls::of(front_end);
    match warning {
        StudyWarning::OfRun { run, warning } => {
            let text = super::word(warning, front_end);
            if text.contains(run) { text } else { format!("{run}: {text}") }
        }
        StudyWarning::PartlyRecorded { run } => {
            format!("{run}: only some segments were recorded, so the run's energy is left out")
        }
        StudyWarning::ScaledTable { run, table, covered, segments, factor, by_days } => {
            let measure = if *by_days { "simulated days" } else { "segments" };
            format!(
                "{run}: {table} covers {covered} of {segments} segments; to stand for the whole run, \
                 its figures are multiplied by {}, the ratio of {measure}",
                number(*factor)
            )
        }
        StudyWarning::FixedCosts => {
            "the figures are per simulated day, in which start-up and other fixed costs weigh more in a shorter run".into()
        }
        StudyWarning::UnlikeSegments(counts) => {
            unlike_segments(counts, "they may not have done the same work", front_end)
        }
        StudyWarning::UnknownLength { run } => format!(
            "the simulated length of {run} is not known, so the runs are taken to be equally long; \
             give each run's with {lengths}"
        ),
        StudyWarning::UnlikeCalls { region, least, most } => format!(
            "{region} was called {} in one run and {} in another; \
             if the runs simulate different lengths, give them with {lengths}",
            counted(*least, "time"),
            count(*most)
        ),
        StudyWarning::UnlikeCoreSources => {
            format!("the runs' core counts come from different sources; give each run's with {cores}")
        }
        StudyWarning::AllocationLeftOut { run, allocated } => format!(
            "{run} was allocated {} cores, which is not used since not every run has its job's record; give each run's with {cores}",
            count((*allocated).into())
        ),
        StudyWarning::UnlikeCores(counts) => {
            let counts = join(counts.iter().map(|&cores| count(cores.into())));
            format!("the runs had different core counts ({counts}); {scale} allows for that")
        }
        StudyWarning::NoSharedTime => {
            "the runs have no source of wall time in common, so only their regions are compared".into()
        }
        StudyWarning::UnpairedTable { table, in_candidate } => {
            let side = if *in_candidate { "candidate" } else { "baseline" };
            format!("only the {side} has the table {table}, so it is not compared")
        }
        StudyWarning::EnergyOfSomeRuns => "not every run has an energy figure, so energy is not compared".into(),
        StudyWarning::UnlikeComponents { components, bases } => {
            let [one, other] = bases.map(basis);
            let names = join(components.iter().copied());
            format!("{names} energy is {one} in one run and {other} in another, so it is not compared")
        }
        StudyWarning::UnlikeModels(components) => format!(
            "{} energy is modelled with different settings in the runs, so it is not compared; give them all the same",
            join(components.iter().copied())
        ),
        StudyWarning::EnergyLeftOut(runs) => format!(
            "the energy of {} is left out, since it is not known in the same way as the latest run's",
            first_few(runs)
        ),
        StudyWarning::EnergyOfSomeCounts => {
            "not every core count has an energy figure, so no count is named for least energy".into()
        }
        StudyWarning::UnlikeEnergy => {
            "the runs' energy is not measured or modelled alike, so no count is named for least energy".into()
        }
        StudyWarning::SharedNode => "some runs' energy includes other jobs on a shared node".into(),
        StudyWarning::NoSharedRegion => "the runs share no region; check that they are runs of one program".into(),
        StudyWarning::UnknownNesting { region } => format!(
            "the table does not say which timers are inside {region}, so some that stop scaling may be outside it"
        ),
        StudyWarning::Unfinished { run } => format!("{run} failed or was cut short, so it is left out"),
        StudyWarning::LengthByCalls { component } => format!(
            "the runs' simulated lengths are not known, and are taken to differ as the calls of {component} do; \
             give each run's with {lengths}"
        ),
        StudyWarning::UnsteadyComponent { component, ranks, spread } => format!(
            "the time of {component} on about {} differs by {} between the runs, which widens the range; \
             check that they are runs of one configuration",
            counted((*ranks).into(), "rank"),
            whole_percent(*spread)
        ),
    }
}

/// Says that runs have different numbers of segments, what follows from that, and what to do.
pub(in crate::present) fn unlike_segments(
    counts: &[(usize, String)],
    consequence: &str,
    front_end: FrontEnd,
) -> String {
    let Controls {
        lengths, segments, ..
    } = Controls::of(front_end);
    let counts = join(
        counts
            .iter()
            .map(|(count, run)| format!("{count} in {run}")),
    );
    let give_lengths = match front_end {
        FrontEnd::CommandLine => format!("--simulated, or each run's with {lengths}"),
        FrontEnd::Page => lengths.to_owned(),
    };
    format!(
        "the runs have different numbers of segments ({counts}) and not every simulated length is known, \
         so {consequence}; give a segment's length with {give_lengths}, \
         or take as many segments of each with {segments}"
    )
}

fn basis(basis: EnergyBasis) -> &'static str {
    match basis {
        EnergyBasis::Measured => "measured",
        EnergyBasis::Modelled => "modelled",
        EnergyBasis::Missing => "missing",
    }
}
