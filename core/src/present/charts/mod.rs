//! Charts as data: which ones a run or a study has, and their titles, series, order, colours' roles and units.
//!
//! A front end draws the few kinds of [`Panel`] and decides nothing else. A new chart is a file here that returns a
//! [`Chart`], and a line in [`of_run`], [`of_comparison`] or [`of_scaling`]. Names from users' files are passed on as
//! they are, so the front end must escape them.

#![expect(
    clippy::exhaustive_enums,
    reason = "a front end that misses a new variant must fail to compile"
)]

mod advice;
mod axis;
mod changes;
mod chart;
mod curve;
mod energy;
mod flame;
pub mod flame_layout;
pub mod heat_map;
pub mod lanes;
mod layout;
mod mark;
mod members;
mod metrics;
mod operators;
mod power;
mod proposal;
mod regions;
mod runs;
mod scaling;
pub mod series_names;
pub mod timeline;
mod trend;

pub use self::advice::of_layout;
pub use self::axis::{Axis, Scale, tick_label};
pub use self::changes::region_changes;
pub use self::chart::{
    Bar, BarGroup, BarPart, Bars, Block, BlockLabel, Chart, Flame, FlameBox, LegendEntry, Line,
    Panel, Plot, Point, Shading,
};
pub use self::energy::energy;
pub use self::layout::layout;
pub use self::mark::{Colour, Mark, Style};
pub use self::trend::of_trend;
use super::{Comparison, Scaling, Summary, Trend, profiles};
use crate::analysis::series;
use crate::analysis::summary::Options;
use crate::model::Run;
use crate::prelude::*;

/// A run gets charts for this many tables, and this many clusters, at most.
const MAX_OF_A_KIND: usize = 6;

/// The charts of a run, whose files must have been read with their readings. One that would be empty is left out.
pub fn of_run(run: &Run, options: &Options, summary: &Summary) -> Vec<Chart> {
    let caveats = &summary.caveats;
    if !summary.runs.is_empty() {
        return with_caveats(runs::side_by_side(summary), &summary.warnings);
    }
    let series = series::to_draw(run, options);
    let origins = timeline::Origins::of(run, &series);
    let tables: Vec<_> = profiles::worth_showing(summary)
        .into_iter()
        .map(|(_, table)| table)
        .collect();
    let clusters = &summary.clusters;

    let of_energy = energy(summary)
        .into_iter()
        .chain(numbered(
            tables.iter().copied().filter_map(flame::of_energy),
        ))
        .chain(power::power(run, summary, &series, &origins));
    let mut of_time = Vec::from_iter(layout(summary));
    of_time.extend(over_segments(run, options));
    of_time.extend(numbered(tables.iter().copied().filter_map(regions::top)));
    of_time.extend(numbered(tables.iter().copied().filter_map(flame::of_table)));
    let mut of_ranks = numbered(clusters.iter().filter_map(members::cpu_use));
    of_ranks.extend(numbered(clusters.iter().filter_map(operators::shares)));

    let mut charts = with_caveats(of_energy, &caveats.energy);
    charts.extend(with_caveats(of_time, &caveats.time));
    charts.extend(with_caveats(of_ranks, &caveats.ranks));
    charts.extend(with_caveats(
        metrics::metrics(summary, &series, &origins),
        &caveats.energy,
    ));
    charts
}

/// A picture is passed on without the text beside it, so it must carry what to beware of.
pub fn with_caveats(charts: impl IntoIterator<Item = Chart>, caveats: &[String]) -> Vec<Chart> {
    let mut charts = Vec::from_iter(charts);
    for chart in &mut charts {
        chart.notes.extend(super::caveats::in_brief(caveats));
    }
    charts
}

/// A restarted run's time, segment by segment.
fn over_segments(run: &Run, options: &Options) -> Option<Chart> {
    let history = Trend::of(&[run], options, &Default::default()).ok()?;
    Some(trend::time(&history))
}

/// The charts of a comparison. `candidate` is the last of its runs.
pub fn of_comparison(comparison: &Comparison, candidate: &Run) -> Vec<Chart> {
    let mut charts = Vec::new();
    charts.extend(changes::run_change(comparison));
    charts.extend(region_changes(comparison));
    charts.extend(flame::of_changes(comparison, candidate));
    charts
}

/// The charts of a scaling study.
pub fn of_scaling(study: &Scaling) -> Vec<Chart> {
    let mut charts = vec![proposal::throughput(study)];
    if study.others.is_empty() {
        charts.extend(
            [scaling::speedup, scaling::efficiency, scaling::cost].map(|chart| chart(study)),
        );
    } else {
        charts.extend(proposal::side_by_side(study));
    }
    charts.extend(numbered(study.configurations().filter_map(proposal::parts)));
    charts.extend(numbered(
        study.configurations().filter_map(scaling::limiting_regions),
    ));
    charts
}

/// The first few charts of one kind. The second and later get `-2`, `-3` and so on after their names.
fn numbered(charts: impl Iterator<Item = Chart>) -> Vec<Chart> {
    let mut charts: Vec<_> = charts.take(MAX_OF_A_KIND).collect();
    for (index, chart) in charts.iter_mut().enumerate().skip(1) {
        chart.name = format!("{}-{}", chart.name, index + 1);
    }
    charts
}
