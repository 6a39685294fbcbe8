//! Which components of a coupled model are its bottleneck, and which wait.
//!
//! The component with the largest time is often not the one to speed up: two shorter ones that take turns on the
//! same ranks can outlast it. So a bottleneck is named only where the files show who shares ranks with whom.

mod bottleneck;
mod clues;
mod connectors;
mod layout;
mod pet_sets;
mod places;
mod second_table;

use serde::Serialize;

use self::bottleneck::Chain;
pub(crate) use self::bottleneck::{Finding, Idle, RankSet, Verdict};
use self::clues::Clues;
use crate::analysis::summary::{Figures, ProfileSummary};
use crate::model::Format;
use crate::model::format::Components;
use crate::prelude::*;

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
    #[serde(skip)]
    pub(crate) verdict: Verdict,
    #[serde(skip)]
    pub(crate) findings: Vec<Finding>,
    #[serde(skip)]
    pub(crate) idlest: Option<Idle>,
    /// The components that are the bottleneck, longest first. Empty unless the evidence names them.
    pub bottleneck: Vec<String>,
    /// The length of the run loop.
    pub seconds: f64,
    /// The same on the slowest rank. Where components never wait for one another, some end early.
    #[serde(skip)]
    pub(crate) slowest_seconds: f64,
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
    /// Its time: the slowest rank's from CIME, and else the average rank's.
    pub seconds: f64,
    /// The average rank's time, where a table gives it.
    pub mean_seconds: Option<f64>,
    /// The slowest rank's time; for a component of several phases, the sum of each one's.
    pub slowest_seconds: f64,
    /// How long its ranks wait for components on other ranks.
    pub waiting_seconds: Option<f64>,
    /// Whether it is part of the bottleneck.
    pub sets_pace: bool,
    /// Its box in a chart of ranks by time. Boxes that share ranks are stacked.
    pub place: Option<Place>,
    #[serde(skip)]
    pub(crate) clues: Clues,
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
    // The table that best times the run is also the one to trust for its components; of an ensemble's, the longest.
    tables.sort_by_cached_key(|table| {
        let priority = table.format.timer().map(|timer| timer.priority);
        let total = table
            .regions
            .iter()
            .find(|row| table.format.is_total_row(&row.name));
        // Floats that are not negative sort as their bits do.
        core::cmp::Reverse((
            priority,
            total.and_then(|row| row.slowest()).map(f64::to_bits),
        ))
    });
    let of_phases = tables
        .iter()
        .find_map(|table| match table.format.spec().components {
            Components::Phases(names) => connectors::balance(table, names),
            Components::Layout { .. } | Components::None => None,
        });
    let of_layout = tables
        .iter()
        .find_map(|table| match table.format.spec().components {
            Components::Layout { .. } => layout::balance(table, &summary.run),
            Components::Phases(_) | Components::None => None,
        });
    match (of_layout, of_phases) {
        (Some(mut coupling), Some(phases)) => {
            second_table::add(&mut coupling, phases);
            Some(coupling)
        }
        (of_layout, of_phases) => of_layout.or(of_phases),
    }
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
            mean_seconds: None,
            slowest_seconds: seconds,
            waiting_seconds: None,
            sets_pace: false,
            place: None,
            clues: Clues::default(),
        }
    }
}

impl Coupling {
    /// The components alone, with nothing yet said of the bottleneck. None unless there are two.
    fn new(profile: &ProfileSummary, seconds: f64, mut components: Vec<Component>) -> Option<Self> {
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
            verdict: Verdict::NoLayout,
            findings: Vec::new(),
            idlest: None,
            bottleneck: Vec::new(),
            seconds,
            slowest_seconds: seconds,
            ranks: None,
            waiting_core_hours: None,
            waiting_share: None,
            components,
        })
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
            let start = beneath.fold(0.0, f64::max);
            let (offset, span) = boxes[index];
            self.components[index].place = Some(Place {
                offset,
                span,
                start,
            });
        }
    }
}

/// Whether two stretches of ranks, each a first rank and a count, share any.
pub(crate) fn overlap(a: (u32, u32), b: (u32, u32)) -> bool {
    a.0 < b.0.saturating_add(b.1) && b.0 < a.0.saturating_add(a.1)
}

/// Numbers the sets that `links` join `count` items into, each by its lowest item.
pub(crate) fn groups(count: usize, links: impl IntoIterator<Item = (usize, usize)>) -> Vec<usize> {
    let mut groups: Vec<_> = (0..count).collect();
    for (a, b) in links {
        let kept = groups[a].min(groups[b]);
        let merged = groups[a].max(groups[b]);
        for group in &mut groups {
            if *group == merged {
                *group = kept;
            }
        }
    }
    groups
}
