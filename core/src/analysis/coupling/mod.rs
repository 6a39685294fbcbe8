//! Which components of a coupled model set its pace, and which wait.
//!
//! The component with the largest time is often not the one to speed up: two shorter ones that take turns on the
//! same ranks can outlast it. So a bottleneck is named only where the files show who shares ranks with whom.

mod connectors;
mod layout;

use serde::Serialize;

use crate::analysis::compare::join;
use crate::analysis::summary::Figures;
use crate::model::Format;
use crate::model::format::Components;
use crate::prelude::*;
use crate::present::text::duration;

/// Ranks that wait for more of the run than this do not set its pace alone.
const IDLE: f64 = 0.25;
/// Waits that differ by less of the run than this are as good as equal.
const CLOSE: f64 = 0.02;
/// Of the components that take turns on the busiest ranks, those below this share of the run go unnamed.
const MINOR: f64 = 0.1;

/// The balance between a coupled model's components.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Coupling {
    /// The title of the table that it rests on.
    pub profile: String,
    /// The kind of that table.
    pub format: Format,
    /// What shows which components share ranks; none if nothing does.
    pub basis: Option<Basis>,
    /// What sets the pace, or why that cannot be told.
    pub lead: String,
    /// The reasons for it, a sentence each.
    pub evidence: Vec<String>,
    /// The components that set the pace, longest first. Empty unless the evidence names them.
    pub bottleneck: Vec<String>,
    /// The length of the run loop.
    pub seconds: f64,
    /// The ranks of all the components.
    pub ranks: Option<u32>,
    /// The core-hours that went on waiting and on passing fields.
    pub waiting_core_hours: Option<f64>,
    /// Their part of the run loop's core-hours.
    pub waiting_share: Option<f64>,
    /// The components that took any time, longest first.
    pub components: Vec<Component>,
}

/// What shows which components share ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Basis {
    /// The file gives each component's ranks, or every component has them all.
    Layout,
    /// The rank counts and waits of ESMF's connectors.
    Connectors,
}

/// One component of a coupled model.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "CoupledComponent"))]
#[non_exhaustive]
pub struct Component {
    /// Its class, such as `ATM`.
    pub name: String,
    /// The model that fills the class.
    pub model: Option<String>,
    /// How many ranks it has.
    pub ranks: Option<u32>,
    /// Its lowest rank, where the file says.
    pub first_rank: Option<u32>,
    /// Its time: the average rank's from ESMF, the slowest rank's from CIME.
    pub seconds: f64,
    /// How long its ranks wait for components on other ranks.
    pub waiting_seconds: Option<f64>,
    /// Whether it is part of the bottleneck.
    pub sets_pace: bool,
    /// Its box in a chart of ranks by time. Boxes that share ranks are stacked.
    pub place: Option<Place>,
}

/// Where a component is drawn in a chart of ranks by time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Place {
    /// Its left edge, in ranks. Only a layout makes this the true first rank.
    pub offset: u32,
    /// Its width, in ranks.
    pub span: u32,
    /// Its lower edge, in seconds.
    pub start: f64,
}

/// The summary's `coupling`, from a summary that is otherwise complete and not flattened.
pub(crate) fn summarise(summary: &Figures) -> Option<Coupling> {
    let mut tables = summary.overall();
    // The table that best times the run is also the one to trust for its components.
    tables
        .sort_by_key(|table| core::cmp::Reverse(table.format.timer().map(|timer| timer.priority)));
    tables
        .into_iter()
        .find_map(|table| match table.format.spec().components {
            Components::Layout => layout::balance(table, &summary.run),
            Components::Phases(names) => connectors::balance(table, names),
            Components::None => None,
        })
}

impl Component {
    fn new(name: &str, ranks: Option<u32>, seconds: f64) -> Self {
        let name = name.to_owned();
        Self {
            name,
            model: None,
            ranks,
            first_rank: None,
            seconds,
            waiting_seconds: None,
            sets_pace: false,
            place: None,
        }
    }
}

/// Components that run one after another on the same ranks, and how long those ranks wait.
struct Chain {
    /// Indices of components, longest first.
    members: Vec<usize>,
    waiting: f64,
    /// Its ranks may be busy with more than it shows.
    in_doubt: bool,
}

impl Coupling {
    /// The components alone, with nothing yet said of the pace. None unless there are two.
    fn new(
        profile: &crate::analysis::summary::ProfileSummary,
        seconds: f64,
        mut components: Vec<Component>,
    ) -> Option<Self> {
        components.retain(|component| component.seconds > 0.0 && component.seconds.is_finite());
        components.sort_by(|a, b| {
            b.seconds
                .total_cmp(&a.seconds)
                .then_with(|| a.name.cmp(&b.name))
        });
        (components.len() > 1 && seconds.is_normal()).then(|| Self {
            profile: profile.title(),
            format: profile.format,
            basis: None,
            lead: "No bottleneck is named: nothing shows which components share ranks.".into(),
            evidence: Vec::new(),
            bottleneck: Vec::new(),
            seconds,
            ranks: None,
            waiting_core_hours: None,
            waiting_share: None,
            components,
        })
    }

    fn share(&self, seconds: f64) -> String {
        format!("{:.0}%", seconds / self.seconds * 100.0)
    }

    /// The longest of a chain, and any others that are not minor.
    fn major(&self, chain: &Chain) -> Vec<usize> {
        let matters = |&&member: &&usize| self.components[member].seconds >= self.seconds * MINOR;
        chain
            .members
            .iter()
            .take(1)
            .chain(chain.members.iter().skip(1).filter(matters))
            .copied()
            .collect()
    }

    fn names(&self, members: &[usize]) -> String {
        join(
            members
                .iter()
                .map(|&member| self.components[member].name.as_str()),
        )
    }

    /// Names the bottleneck, given one chain for each set of ranks that runs beside the others.
    fn conclude(&mut self, basis: Basis, mut chains: Vec<Chain>) {
        self.basis = Some(basis);
        chains.sort_by(|a, b| a.waiting.total_cmp(&b.waiting));
        let Some(least) = chains.first().map(|chain| chain.waiting) else {
            return;
        };
        self.evidence.extend(
            chains
                .iter()
                .map(|chain| self.account(chain, chains.len() == 1))
                .collect::<Vec<_>>(),
        );
        let busiest: Vec<_> = chains
            .iter()
            .filter(|chain| chain.waiting <= least + self.seconds * CLOSE)
            .collect();
        if busiest.iter().any(|chain| chain.in_doubt) {
            self.lead =
                "No bottleneck is named: the PET counts and the connectors' waits leave it open."
                    .into();
            return;
        }
        if least > self.seconds * IDLE {
            let share = self.share(least);
            self.lead = format!(
                "No one component sets the pace: they wait for each other, even the busiest ranks for {share} of the run."
            );
            return;
        }
        let mut pace: Vec<_> = busiest.iter().flat_map(|chain| self.major(chain)).collect();
        pace.sort_unstable();
        pace.dedup();
        let names = self.names(&pace);
        self.lead = match (pace.len(), busiest.len()) {
            (1, _) => format!("{names} sets the pace."),
            (_, 1) => format!("{names} set the pace: they run in turn on shared ranks."),
            _ => format!("{names} set the pace together: their ranks are about equally busy."),
        };
        if let Some(waiting) = self.components[0]
            .waiting_seconds
            .filter(|_| !pace.contains(&0))
        {
            let (longest, share) = (&self.components[0].name, self.share(waiting));
            self.lead +=
                &format!(" {longest} has the largest time, yet it waits for {share} of the run.");
        }
        pace.iter()
            .for_each(|&member| self.components[member].sets_pace = true);
        self.bottleneck = pace
            .iter()
            .map(|&member| self.components[member].name.clone())
            .collect();
    }

    fn account(&self, chain: &Chain, is_alone: bool) -> String {
        let major = self.major(chain);
        let busy = self.share(
            major
                .iter()
                .map(|&member| self.components[member].seconds)
                .sum(),
        );
        let (verb, manner, whose) = if major.len() > 1 {
            ("take", " in turn", "their")
        } else {
            ("takes", "", "its")
        };
        let (wait, share) = (duration(chain.waiting), self.share(chain.waiting));
        let waits = if is_alone {
            String::new()
        } else {
            format!(", and {whose} ranks wait {wait} ({share}) for others")
        };
        format!(
            "{} {verb} {busy} of the run{manner}{waits}.",
            self.names(&major)
        )
    }

    /// Stacks boxes, given each component's offset and span. The narrow go first, so that a wide one rests on the
    /// longest of those beneath it, as it must wait for that one.
    fn stack(&mut self, boxes: &[(u32, u32)]) {
        let mut order: Vec<_> = (0..boxes.len()).collect();
        let widest = |index: usize| {
            !boxes
                .iter()
                .any(|&other| overlap(other, boxes[index]) && other.1 > boxes[index].1)
        };
        order.sort_by_key(|&index| widest(index));
        for index in order {
            let beneath = self.components.iter().filter_map(|other| {
                let place = other
                    .place
                    .filter(|place| overlap((place.offset, place.span), boxes[index]))?;
                Some(place.start + other.seconds)
            });
            let (start, (offset, span)) = (beneath.fold(0.0, f64::max), boxes[index]);
            self.components[index].place = Some(Place {
                offset,
                span,
                start,
            });
        }
    }
}

fn overlap(a: (u32, u32), b: (u32, u32)) -> bool {
    a.0 < b.0.saturating_add(b.1) && b.0 < a.0.saturating_add(a.1)
}

/// Numbers the sets that `links` join `count` items into, each by its lowest item.
fn groups(count: usize, links: impl IntoIterator<Item = (usize, usize)>) -> Vec<usize> {
    let mut groups: Vec<_> = (0..count).collect();
    for (a, b) in links {
        let (kept, merged) = (groups[a].min(groups[b]), groups[a].max(groups[b]));
        groups
            .iter_mut()
            .filter(|group| **group == merged)
            .for_each(|group| *group = kept);
    }
    groups
}
