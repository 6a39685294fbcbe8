//! The wording of warnings about energy.

use crate::model::recording::CounterFault;
use crate::model::warning::{EnergyDoubt, EnergyWarning, Unplaced};
use crate::model::{Format, FrontEnd};
use crate::prelude::*;
use crate::present::text::duration;
use crate::present::text::named;
use crate::present::text::percent;

pub(super) fn word(warning: &EnergyWarning, front_end: FrontEnd) -> String {
    match warning {
        EnergyWarning::Doubt { hosts, doubt } if hosts.is_empty() => word_doubt(doubt, front_end),
        EnergyWarning::Doubt { hosts, doubt } => {
            let hosts = named(hosts.len(), hosts.iter());
            format!("{hosts}: {}", word_doubt(doubt, front_end))
        }
        EnergyWarning::UnrecordedSegments { recorded, segments } => {
            format!("energy covers only the recorded segments: {recorded} of {segments}")
        }
        EnergyWarning::UnaccountedSegments {
            accounted,
            segments,
        } => {
            format!(
                "the scheduler gives the energy of only {accounted} of {segments} segments, so it is left out"
            )
        }
        EnergyWarning::LongerRecord { seconds, timed } => format!(
            "the energy and JPSY are of all {} of the job's record, and the speed is of the {} that the model timed",
            duration(*seconds),
            duration(*timed)
        ),
        EnergyWarning::PartlyAccounted => "Slurm's accounting is left out: the job was too short for it, or it did not \
            answer for every node from start to end. For the job's energy, give the output of sacct beside the recording"
            .into(),
        EnergyWarning::UnmeteredNodes { metered, nodes } => format!(
            "only {metered} of {nodes} nodes have a whole-node meter, so node_joules is partial"
        ),
        EnergyWarning::StrayEnd(name) => {
            format!("window `{name}` was ended without having begun; that mark is left out")
        }
        EnergyWarning::NeverEnded(name) => format!(
            "window `{name}` was never ended, and is taken to last to the end of the recording"
        ),
        EnergyWarning::TracerOff { table, percent } => format!(
            "{table}: {percent}% of the energy was used while the tracer was off, and its regions have only the joules \
             of the calls that it saw; trace the whole run, and start the program once in a job"
        ),
        EnergyWarning::Unattributed {
            table,
            format,
            is_partly,
            problem,
        } => {
            let what = if *is_partly {
                "some of its ranks have"
            } else {
                "its regions have"
            };
            format!(
                "{table}: {what} no joules, since {}",
                word_unplaced(problem, *format)
            )
        }
        EnergyWarning::UnreadMarks(windows) => {
            let noun = if windows.len() == 1 {
                "window"
            } else {
                "windows"
            };
            let names = named(
                windows.len(),
                windows.iter().map(|name| format!("`{name}`")),
            );
            format!(
                "in {noun} {names} a reading failed or came late, \
                 so the figures are estimates and may be far off"
            )
        }
    }
}

fn word_unplaced(problem: &Unplaced, format: Format) -> String {
    let for_a_clock = format
        .tracing()
        .map_or("record the job again", |tracing| tracing.for_a_clock);
    match problem {
        Unplaced::NoClock => format!("the trace has no clock that can be lined up with the recording's; {for_a_clock}"),
        Unplaced::ClockWasSet => "the node's time of day was set during the run; record the job again".into(),
        Unplaced::AnotherTime => "by its clock the trace lies outside the recording; give the trace of the job that was recorded".into(),
        Unplaced::AnotherJob => {
            "the trace is of a process that the job did not start; give jobs that run together folders of their own, \
             and put `sampler record` inside the launcher or the container"
                .into()
        }
        Unplaced::UnrecordedHost(Some(host)) => {
            format!("the host {host} was not recorded; put `sampler record` inside the launcher or the container")
        }
        Unplaced::UnrecordedHost(None) => "the trace does not say which node it was taken on".into(),
        Unplaced::NotMeasured { is_on_gpus } => {
            let what = if *is_on_gpus { "GPU" } else { "CPU" };
            format!("no sensor measured the {what}'s energy, and a model's is not attributed; see `sampler doctor`")
        }
        Unplaced::UnknownGpu => {
            "nothing tells which of the node's GPUs the trace means; choose the job's GPUs outside `sampler record`, \
             and not within its command"
                .into()
        }
        Unplaced::ReadingsNotKept => {
            "the recording came from a pipe, and only its totals were kept; name its file instead".into()
        }
    }
}

fn word_doubt(doubt: &EnergyDoubt, front_end: FrontEnd) -> String {
    match doubt {
        EnergyDoubt::NeverMoved { device } => {
            format!("the counter of {device} never moved, so its energy is not measured")
        }
        EnergyDoubt::Partial {
            device,
            fault,
            covered_thousandths,
        } => {
            let cause = match fault {
                CounterFault::LongSilence => "was left unread for long enough to wrap unseen",
                CounterFault::Stall => "had its counter stand still",
                CounterFault::Jump => "had its counter restart or jump",
                CounterFault::NoAnswer => "did not always answer",
            };
            let coverage = percent(f64::from(*covered_thousandths) / 1000.0);
            format!("{device} {cause}, so its energy may be too low: readings cover {coverage} of the run")
        }
        EnergyDoubt::PartsAboveNodeMeter => {
            "the components' counters came to more than the node's own meter, and are scaled down to it"
                .into()
        }
        EnergyDoubt::NodeMeterTooLow => {
            "the node's own meter read far less than its components' counters, and is left out".into()
        }
        EnergyDoubt::DiskTooSlow => {
            let setting = match front_end {
                FrontEnd::CommandLine => "--disk-speed",
                FrontEnd::Page => "the disk's speed",
            };
            format!(
                "the job moved more bytes than the disk could have in the time, so {setting} is set too low; \
                 the disk is taken as active throughout"
            )
        }
    }
}
