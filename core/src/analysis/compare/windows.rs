//! Marked windows, which are compared as regions are, and in joules too.

use serde::Serialize;

use super::Change;
use super::gate::Gate;
use super::summaries::Summaries;
use crate::analysis::energy::Window;
use crate::analysis::regions::list_rows;
use crate::analysis::summary::{Figures, ProfileSummary};
use crate::formats::recording::WINDOWS;
use crate::model::Region;
use crate::prelude::*;

/// A marked window's energy before and after. Its time is among the regions.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct WindowChange {
    /// Its name.
    pub name: String,
    /// All the components, however they were arrived at. It never fails.
    pub joules: Change,
    /// The components that are gated, together.
    pub gated: Change,
}

/// A run's windows as a table of regions, if it has any.
pub(super) fn table(figures: &Figures) -> Option<ProfileSummary> {
    let region = |window: &Window| Region {
        calls: Some(window.calls),
        ..Region::of_one_rank(&window.name, Some(window.seconds))
    };
    let windows = &figures.energy.as_ref()?.windows;
    let regions: Vec<_> = windows.iter().map(region).collect();
    if regions.is_empty() {
        return None;
    }
    Some(ProfileSummary {
        source: WINDOWS.spec().noun.to_owned(),
        run: None,
        segment: None,
        format: WINDOWS,
        unit: WINDOWS.unit(),
        label: None,
        tree: false,
        overall: true,
        rank: None,
        segments: figures.run.segments.len(),
        layout: Vec::new(),
        attributed: None,
        parts: Vec::new(),
        unmerged: None,
        lacks_ranks: false,
        regions: list_rows(&regions, figures.run.seconds),
    })
}

/// How a run's energy was compared, which its windows' follows.
pub(super) struct Footing<'a> {
    /// The indices of the components that are gated.
    pub gated: &'a [usize],
    /// The baselines' gated energy.
    pub gated_joules: Option<f64>,
    pub comparable: bool,
}

/// The windows that have energy on both sides, the greatest change first.
pub(super) fn energy(
    summaries: &Summaries,
    gate: Gate,
    named: &[String],
    footing: &Footing<'_>,
) -> Vec<WindowChange> {
    let runs = summaries.each.len();
    let mut by_name: BTreeMap<&str, Vec<Option<&Window>>> = BTreeMap::new();
    for (run, figures) in summaries.each.iter().enumerate() {
        for window in figures.energy.iter().flat_map(|energy| &energy.windows) {
            let of_name = by_name.entry(&window.name);
            of_name.or_insert_with(|| vec![None; runs])[run] = Some(window);
        }
    }
    let mut changes = Vec::new();
    for (name, windows) in by_name {
        let each = |figure: &dyn Fn(&Window) -> Option<f64>| -> Vec<_> {
            let of_run = |run: usize| summaries.compared(run, figure(windows[run]?));
            (0..runs).map(of_run).collect()
        };
        let all = gate.open().judge(&each(&|window| window.joules));
        let gated = each(&|window| window.components.sum_of(footing.gated, |joules| *joules));
        let gated = if named.iter().any(|named| named == name) {
            gate.judge(&gated)
        } else {
            gate.judge_part(&gated, footing.gated_joules)
        };
        if all.difference().is_some() {
            changes.push(WindowChange {
                name: name.to_owned(),
                joules: all.only_if(footing.comparable),
                gated,
            });
        }
    }
    let size = |window: &WindowChange| window.joules.difference().map_or(0.0, f64::abs);
    changes.sort_by(|a, b| size(b).total_cmp(&size(a)));
    changes
}
