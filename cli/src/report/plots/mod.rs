//! Each plot of a report.

mod clusters;
mod comparison;
mod curve;
mod energy;
mod flame;
mod layout;
mod metrics;
mod power;
mod regions;
mod scaling;

use sampler_core::analysis::series;
use sampler_core::analysis::summary::ProfileSummary;
use sampler_core::{Options, Run, Summary};

pub use self::comparison::of_comparison;
pub use self::scaling::of_scaling;
use super::draw::Figure;

/// A report draws this many tables, and this many clusters, at most. Its text lists the others.
const MAX_OF_A_KIND: usize = 6;

pub struct Plot {
    /// Its file's name, without the ending.
    pub(super) name: String,
    pub(super) title: String,
    pub(super) figure: Figure,
}

impl Plot {
    fn new(name: &str, title: &str, subtitle: &str) -> Self {
        Self {
            name: name.to_owned(),
            title: title.to_owned(),
            figure: Figure::new(title, subtitle),
        }
    }
}

/// The second and later plots of one kind get `-2`, `-3` and so on after their names.
fn numbered(plots: impl Iterator<Item = Plot>) -> impl Iterator<Item = Plot> {
    plots
        .take(MAX_OF_A_KIND)
        .enumerate()
        .map(|(index, mut plot)| {
            if index > 0 {
                plot.name += &format!("-{}", index + 1);
            }
            plot
        })
}

pub(super) fn of_run(run: &Run, options: &Options, summary: &Summary) -> Vec<Plot> {
    let series = series::of_run(run, options);
    let tables = worth_drawing(summary);
    let mut plots = Vec::new();
    plots.extend(energy::plot(summary));
    plots.extend(power::plot(run, summary, &series));
    plots.extend(layout::plot(summary));
    plots.extend(numbered(
        tables.iter().filter_map(|table| regions::plot(table)),
    ));
    plots.extend(numbered(
        tables.iter().filter_map(|table| flame::plot(table)),
    ));
    plots.extend(numbered(
        summary.clusters.iter().filter_map(clusters::members),
    ));
    plots.extend(numbered(
        summary.clusters.iter().filter_map(clusters::operators),
    ));
    plots.extend(metrics::plots(summary, &series));
    plots
}

/// The tables that stand for the run, less those that repeat another: the PETs' beside ESMF's own summary, and any
/// member's but the busiest.
fn worth_drawing(summary: &Summary) -> Vec<&ProfileSummary> {
    let quieter = summary.clusters.iter().flat_map(|cluster| {
        let others = cluster.members.iter().filter(|member| {
            cluster
                .busiest
                .is_some_and(|busiest| busiest != member.index)
        });
        others.filter_map(|member| member.profile.as_ref())
    });
    let quieter: std::collections::BTreeSet<_> = quieter.collect();
    let mut tables = summary.overall();
    let formats: Vec<_> = tables.iter().map(|table| table.format).collect();
    tables.retain(|table| {
        let is_summarised = table
            .format
            .summarised_by()
            .is_some_and(|summary| formats.contains(&summary));
        !quieter.contains(&table.source) && !is_summarised
    });
    // The models' own timers say more than those of the workflow around them.
    tables.sort_by_key(|table| table.format.is_of_workflow());
    tables
}
