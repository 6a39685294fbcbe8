//! The tables of regions before and after.

use super::Comparison;
use super::columns::{add_change, add_range, add_sides, verdict_cell};
use crate::analysis::compare::{RegionChange, Verdict};
use crate::prelude::*;
use crate::present::table::{Builder, Cell, Kind, MOST_REGIONS_IN_PAGE, Table, View};
use crate::present::text::{count, counted};

/// How many regions are shown at first, beside those that were named or fail the gate.
const BRIEF_REGIONS: usize = 12;
/// How many regions that appeared, and how many that vanished, are shown at first.
const BRIEF_ONE_SIDED: usize = 6;

fn is_on_both_sides(region: &RegionChange) -> bool {
    !region.figures.verdict.is_one_sided()
}

impl Comparison {
    /// The regions that both sides have, then those that appeared, then those that vanished.
    pub fn region_tables(&self, view: View) -> Vec<Table> {
        let tables = [
            self.changed_regions(view),
            self.one_sided_regions("appeared", "Appeared", Verdict::Appeared, view),
            self.one_sided_regions("vanished", "Vanished", Verdict::Vanished, view),
        ];
        tables.into_iter().filter_map(Table::if_any_rows).collect()
    }

    /// Says so if the regions that both sides have are all exactly the same.
    pub(super) fn no_change_note(&self) -> Option<String> {
        let shared: Vec<_> = self
            .regions
            .iter()
            .filter(|region| is_on_both_sides(region))
            .collect();
        if shared.is_empty()
            || shared
                .iter()
                .any(|region| region.figures.difference() != Some(0.0))
        {
            return None;
        }
        Some(format!(
            "None of the {} on both sides changed.",
            counted(shared.len() as u64, "region")
        ))
    }

    fn changed_regions(&self, view: View) -> Table {
        let notable = self.notable_regions(BRIEF_REGIONS, is_on_both_sides);
        let mut table = self.regions_table(
            "regions",
            "What changed most",
            is_on_both_sides,
            &notable,
            view,
        );
        table.note(if self.regions.iter().all(|region| region.unit == "s") {
            "Times are the slowest rank's, children included."
        } else {
            "Figures are the slowest rank's seconds or samples, children included."
        });
        Table {
            first_rows: notable.len().max(BRIEF_REGIONS),
            ..table.finish()
        }
    }

    fn one_sided_regions(
        &self,
        name: &'static str,
        title: &str,
        verdict: Verdict,
        view: View,
    ) -> Table {
        let belongs = |region: &RegionChange| region.figures.verdict == verdict;
        let outermost: Vec<_> = (0..self.regions.len())
            .filter(|&index| belongs(&self.regions[index]) && !self.regions[index].with_parent)
            .take(BRIEF_ONE_SIDED)
            .collect();
        let table = self.regions_table(name, title, belongs, &outermost, view);
        Table {
            first_rows: BRIEF_ONE_SIDED,
            ..table.finish()
        }
    }

    /// A table of the regions that `belong`. Those at the indices `first` are all that a brief table has, and lead the
    /// page's.
    fn regions_table(
        &self,
        name: &'static str,
        title: &str,
        belongs: impl Fn(&RegionChange) -> bool,
        first: &[usize],
        view: View,
    ) -> Builder<&RegionChange> {
        let mut indices: Vec<_> = (0..self.regions.len())
            .filter(|&index| belongs(&self.regions[index]))
            .collect();
        let all = indices.len();
        match view {
            View::Brief => indices = first.to_vec(),
            View::Page => {
                indices.sort_by_key(|index| first.binary_search(index).is_err());
                indices.truncate(MOST_REGIONS_IN_PAGE);
            }
            View::All | View::Csv => {}
        }
        let mut table = Builder::new(
            name,
            title,
            indices.iter().map(|&index| &self.regions[index]),
        );
        if indices.len() < all {
            let advice = if view == View::Page {
                "`sampler compare` has"
            } else {
                "--all shows"
            };
            table.note(&format!(
                "{} of {}; {advice} every one.",
                count(indices.len() as u64),
                counted(all as u64, "region")
            ));
        }
        self.add_region_columns(&mut table, view);
        table
    }

    fn add_region_columns<'a>(&self, table: &mut Builder<&'a RegionChange>, view: View) {
        let units: BTreeSet<_> = table.rows().iter().map(|region| region.unit).collect();
        let unit = self.unit_in_heading(&Vec::from_iter(units).join(" or "));
        let figures = |region: &'a RegionChange| (&region.figures, Kind::of_regions(region.unit));
        let label = |region: &RegionChange| {
            Cell::from(&region.label)
                .with_aside(region.window.then_some("(window)"))
                .with_path(&region.path, view)
        };
        table.show("Region", Kind::Name, label).saved_as("label");
        table.save("profile", |region| &region.profile);
        if view == View::Page {
            table.save("path", |region| region.path.names().join(" > "));
        }
        add_sides(table, &unit, figures);
        let is_shared = table.rows().iter().all(|region| is_on_both_sides(region));
        if is_shared {
            table
                .show("Difference", Kind::Difference, |region| {
                    region.figures.difference()
                })
                .optional();
        }
        add_change(table, |region| &region.figures);
        add_range(table, figures);
        if is_shared {
            table.show("Verdict", Kind::Remark, |region| {
                verdict_cell(region.figures.verdict)
            });
        }
        if self
            .regions
            .iter()
            .any(|region| region.profile != self.regions[0].profile)
        {
            table
                .show("Table", Kind::Name, |region| &region.profile)
                .optional();
        }
    }
}
