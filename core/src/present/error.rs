//! The wording of why runs cannot be summarised, compared or scaled.

use core::fmt;

use super::controls::Controls;
use super::text::{count, counted, first_few, join, such_as};
use super::warnings::study::unlike_segments;
use crate::analysis::{self, Difference, LayoutError};
use crate::model::FrontEnd;
use crate::prelude::*;

/// Why there is no result. Its message says what to try.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    cause: analysis::Error,
    front_end: FrontEnd,
}

impl Error {
    pub(super) fn new(cause: analysis::Error, front_end: FrontEnd) -> Self {
        Self { cause, front_end }
    }
}

impl core::error::Error for Error {}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        use analysis::Error as Cause;

        let controls = Controls::of(self.front_end);
        let Controls {
            cores,
            segments,
            show,
            compare,
            several_runs,
            ..
        } = controls;
        let search = format_args!("{} finds regions by a part of their name", controls.search);
        let name_region = format_args!("name the region that spans a run with {}", controls.region);
        let misleads = format_args!(
            "so its figures would mislead; {show} still shows them, and {segments} can leave a job out"
        );
        let one_each = "give one for each run, in the same order";
        match &self.cause {
            Cause::NoSuchRegion {
                run,
                region,
                likely,
            } => write!(
                out,
                "{run} has no region named `{region}`; name one that it has{}. {search}",
                such_as(likely)
            ),
            Cause::UnlikeRegions(regions) => write!(
                out,
                "the runs are timed by different regions ({}); give them all the same, or {name_region}",
                regions.join(", ")
            ),
            Cause::TooFewRuns => write!(out, "two runs or more are needed; {several_runs}"),
            Cause::EmptySide => out
                .write_str("a baseline and a new run are both needed; give each side at least one"),
            Cause::UnevenCores { given, runs } => write!(
                out,
                "{given} core counts were given for {runs} runs; {one_each}"
            ),
            Cause::UnevenLengths { given, runs } => write!(
                out,
                "{given} simulated lengths were given for {runs} runs; {one_each}"
            ),
            Cause::Failed { run, status } => {
                write!(out, "{run} failed with status {status}, {misleads}")
            }
            Cause::NoTable { run } => write!(
                out,
                "{run} is named like the new runs but has no timing table, so the gate has no verdict; if it is no run that crashed, move it away"
            ),
            Cause::Incomplete { run } => write!(out, "{run} is incomplete, {misleads}"),
            Cause::NothingInCommon {
                baseline,
                candidate,
            } => write!(
                out,
                "the runs have nothing in common: no region of {baseline} is in {candidate}; \
                 check that they are runs of one program"
            ),
            Cause::ExclusiveTimes { run } => write!(
                out,
                "the times in {run} leave out the timers within them and the other run's do not, so they cannot be \
                 compared; check that they are runs of one version of one program"
            ),
            Cause::UnlikeSegments(counts) => out.write_str(&unlike_segments(
                counts,
                "the gate has no verdict",
                self.front_end,
            )),
            Cause::NothingToGate { likely } => write!(
                out,
                "the runs have no source of wall time in common, so the gate could never fail; {name_region}{}",
                such_as(likely)
            ),
            Cause::RegionNotShared { region } => write!(
                out,
                "the region `{region}` is in no table that both sides have; {search}"
            ),
            Cause::RegionOnOneSide { region } => write!(
                out,
                "the region `{region}` has a time on one side only, so it cannot be gated; {search}"
            ),
            Cause::ZeroTime { run } => write!(out, "the wall time of {run} is 0; {name_region}"),
            Cause::UnknownTime { run, likely } => {
                write!(
                    out,
                    "no table gives the wall time of {run}; {name_region}{}",
                    such_as(likely)
                )
            }
            Cause::NoSharedTime { likely } => write!(
                out,
                "the runs have no source of wall time in common; {name_region}{}",
                such_as(likely)
            ),
            Cause::UnknownCores { run } => write!(
                out,
                "the cores of {run} are not known; give each run's with {cores}"
            ),
            Cause::MixedCores { run } => write!(
                out,
                "the segments of {run} ran on different numbers of cores; \
                 give each as a run of its own, or choose among them with {segments}"
            ),
            Cause::FixedComponent { region } => write!(
                out,
                "`{region}` had the same number of ranks in every run, so nothing shows how it scales; \
                 to set it against the whole job's cores, give those with {cores}"
            ),
            Cause::OneCoreCount => write!(
                out,
                "every run had the same number of cores; {compare} is for such runs. \
                 If the files are wrong, give each run's cores with {cores}"
            ),
            Cause::UncountedThreads { run, threads } => write!(
                out,
                "each rank of {run} had {threads} threads, and its log does not say on how many cores; \
                 give each run's cores with {cores}"
            ),
            Cause::LoneConfigurations(names) => write!(
                out,
                "the runs differ in their machine, grid or models ({}), and none of these has two core counts; \
                 to take them as one all the same, give them one name with {}",
                first_few(names),
                controls.configurations
            ),
            Cause::UnevenConfigurations { given, runs } => write!(
                out,
                "{given} configurations were given for {runs} runs; give one for each path or each run, in the same order"
            ),
            Cause::NothingToPlot { region } => {
                write!(
                    out,
                    "no run has a region or a component named `{region}`; {search}"
                )
            }
            Cause::NoThroughput { run } => write!(
                out,
                "the simulated length of {run} is not known, so nothing says what a year costs; {}",
                controls.give_length
            ),
            Cause::Layout(cause) => of_layout(cause, &controls, out),
        }
    }
}

fn of_layout(
    cause: &LayoutError,
    controls: &Controls,
    out: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    match cause {
        LayoutError::NoRuns => out.write_str("a run is needed"),
        LayoutError::NotCoupled { run } => write!(
            out,
            "{run} has no times and ranks of two components or more; \
             give a CIME timing file, an ESMF summary or the GPTL summary of CIME's coupler"
        ),
        LayoutError::NoArrangement { run } => write!(
            out,
            "{run} does not show which components share ranks; \
             give CIME's timing file too, or put last a run for which {} names a bottleneck",
            controls.show
        ),
        LayoutError::Strided { run, component } => write!(
            out,
            "{component} has a stride in {run}, and only layouts of consecutive ranks can be advised on; \
             {} still says who waits",
            controls.show
        ),
        LayoutError::Unlike {
            runs: [one, other],
            difference,
        } => {
            let what = match difference {
                Difference::Machine => "their machine".into(),
                Difference::Grid => "their grid".into(),
                Difference::Models => "their compset".into(),
                Difference::Component(name) => format!("their component {name}"),
                Difference::Work(name) => {
                    format!("the time of {name}, by far more than its ranks explain")
                }
                Difference::Threads(name) => format!("the threads of {name}"),
            };
            write!(
                out,
                "{one} and {other} differ in {what}, so no one curve fits them; give runs that differ only in their ranks"
            )
        }
        LayoutError::UnknownLength { run } => write!(
            out,
            "the runs differ in simulated length, and that of {run} is not known; give each run's with {}",
            controls.lengths
        ),
        LayoutError::NoSuchComponent { name, known } => {
            write!(
                out,
                "the last run has no component `{name}`; it has {}",
                join(known)
            )
        }
        LayoutError::ImpossibleCount { most } => {
            write!(
                out,
                "give counts of ranks and cores from 1 to {}",
                count((*most).into())
            )
        }
        LayoutError::SmallBudget { budget, least } => write!(
            out,
            "{} would leave a component under half the ranks that it has run on; \
             give a budget of {} or more, or try a layout with {}",
            counted((*budget).into(), "core"),
            count((*least).into()),
            controls.set
        ),
    }
}
