//! The wording of each component's `reason`.

use super::provenance::Provenance;
use super::text::{duration, number, quantity};
use crate::analysis::energy::{self, Component, Components, Method, Reason, Spent};
use crate::model::FrontEnd;
use crate::model::recording::{Part, Recording};
use crate::prelude::*;

/// What was used over the whole of one recording, by its own settings.
pub fn spent(recording: &Recording) -> Spent {
    let mut spent = energy::spent(recording);
    add_to(&mut spent.components, FrontEnd::CommandLine);
    spent
}

/// A window's time and energy in a few words, with what to beware of.
pub fn in_brief(seconds: f64, components: &Components, resolved: Option<bool>) -> String {
    let known = || {
        components
            .labelled()
            .into_iter()
            .map(|(_, each)| each)
            .filter(|each| each.joules.is_some())
    };
    let Some(joules) = known().filter_map(|each| each.joules).reduce(|a, b| a + b) else {
        return format!("{}, energy unknown", duration(seconds));
    };
    let provenance = Provenance::new(
        known().any(|each| each.method != Method::Model),
        known().any(|each| each.modelled_joules.is_some()),
    );
    let mut caveats = Vec::from_iter(provenance.caveat());
    caveats.extend((resolved == Some(false)).then_some("not resolved"));
    let text = format!("{}, {}", duration(seconds), quantity(joules, "J"));
    match caveats[..] {
        [] => text,
        _ => format!("{text} ({})", caveats.join(", ")),
    }
}

/// Gives each component the sentence for its reasons.
pub(crate) fn add_to(components: &mut Components, front_end: FrontEnd) {
    for component in components.each_mut() {
        let clauses: Vec<_> = (component.reasons.iter())
            .map(|reason| word(reason, front_end))
            .collect();
        component.reason = (!clauses.is_empty()).then(|| clauses.join("; "));
    }
}

impl Component {
    /// What its reasons say of its figure, without the advice on getting a better one.
    pub(super) fn notes_on_figure(&self) -> Vec<String> {
        let is_of_figure = |reason: &&Reason| {
            !matches!(
                reason,
                Reason::Stored(_)
                    | Reason::NoReadings(_)
                    | Reason::NeverMoved(_)
                    | Reason::Integrated
            )
        };
        let reasons = self.reasons.iter().filter(is_of_figure);
        reasons
            .map(|reason| word(reason, FrontEnd::CommandLine))
            .collect()
    }

    /// Whether it has no figure because another component's covers it.
    pub(super) fn is_within_another(&self) -> bool {
        let mut reasons = self.reasons.iter();
        reasons.any(|reason| matches!(reason, Reason::WithinModule(_) | Reason::WithinAccounting))
    }
}

fn counter_of(part: Part) -> &'static str {
    match part {
        Part::Cpu => "CPU counter",
        Part::Dram => "memory counter",
        Part::Gpu => "GPU counter",
    }
}

fn word(reason: &Reason, front_end: FrontEnd) -> String {
    match reason {
        Reason::Stored(text) => text.clone(),
        Reason::NoReadings(part) => format!("no {} gave readings", counter_of(*part)),
        Reason::NeverMoved(part) => format!("no {} moved", counter_of(*part)),
        Reason::CpuModel(watts) => {
            format!("modelled as the job's CPU time at {} W a core", number(*watts))
        }
        Reason::DiskModel {
            speed,
            active_watts,
            idle_watts,
        } => format!(
            "modelled from the job's bytes at {}, {} W active and {} W idle",
            quantity(*speed, "B/s"),
            number(*active_watts),
            number(*idle_watts)
        ),
        Reason::NetworkBytesLeftOut => "bytes that went to a network file system are left out".into(),
        Reason::NoIo => "the job's I/O was not recorded".into(),
        Reason::NoDiskSettings => match front_end {
            FrontEnd::CommandLine => {
                "to model it, give --disk nvme|ssd|hdd, or --disk-speed, --disk-active-watts and --disk-idle-watts"
                    .into()
            }
            FrontEnd::Page => "to model it, edit the run and choose a disk".into(),
        },
        Reason::ModelsOff => match front_end {
            FrontEnd::CommandLine => "models are turned off by --no-model".into(),
            FrontEnd::Page => "models are turned off; to bring them back, edit the run and give the watts of a core".into(),
        },
        Reason::WithinModule(module) => {
            format!("it is within the GPU's figure, since that counter covers the whole {module}")
        }
        Reason::PartlyWithinModule(module) => {
            format!("that of the job's own {module} is within the GPU's figure, and this is the rest of the node's")
        }
        Reason::WholeModule(module) => {
            format!("this is the whole {module}, its CPU and memory included")
        }
        Reason::ModuleScopeUnknown(module) => {
            format!("whether the counter of a GPU in a {module} covers more than that GPU is not established")
        }
        Reason::WithinAccounting => "the scheduler's figure is not divided into components".into(),
        Reason::AllGpusAssumed => {
            "all of the node's GPUs are assumed to be the job's, since nothing showed which it used".into()
        }
        Reason::NoGpuIsTheJobs => "no GPU belongs to the job".into(),
        Reason::SlicedGpu => {
            "this is the whole of a card that is shared through MIG; the job's own share is unknown".into()
        }
        Reason::Integrated => {
            "integrated from power readings where the energy counter is missing or failed".into()
        }
        Reason::ScaledToNodeMeter => {
            "scaled down so that the components do not exceed the node's own meter".into()
        }
        Reason::NoRoomUnderNodeMeter => {
            "not modelled, since the measured components already come to all that the node's meter read".into()
        }
    }
}
