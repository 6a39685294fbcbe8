//! Which regions the user asked to see.

use crate::analysis::regions::{self, Row};
use crate::analysis::summary::Figures;
use crate::prelude::*;
use crate::present::table::View;

/// Which rows to show. By default, those that matter most.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Selection {
    /// Every row of every table.
    pub all: bool,
    /// This many regions of each profile.
    pub top: Option<usize>,
    /// This many levels of a tree.
    pub depth: Option<u32>,
    /// The regions whose names hold this text, in any case, and their parents.
    pub filter: Option<String>,
}

impl Selection {
    pub(super) fn view(&self) -> View {
        if self.all { View::All } else { View::Brief }
    }

    /// Whether it asks for some regions and not others.
    pub(super) fn names_regions(&self) -> bool {
        self.top.is_some() || self.depth.is_some() || self.filter.is_some()
    }

    /// Whether the usual limits on regions and profiles are lifted.
    pub(super) fn is_unlimited(&self) -> bool {
        self.all || self.filter.is_some()
    }

    /// The indices of the rows to show, at most `brief` unless more are asked for.
    pub(super) fn choose(&self, rows: &[Row], brief: usize) -> Vec<usize> {
        let depth = self.depth.unwrap_or(u32::MAX);
        let limit = self.top.unwrap_or(if self.is_unlimited() {
            usize::MAX
        } else {
            brief
        });
        let Some(text) = &self.filter else {
            return regions::heaviest(rows, limit, depth);
        };
        let found = regions::matching(rows, text);
        let subset: Vec<_> = found.iter().map(|&index| rows[index].clone()).collect();
        let chosen = regions::heaviest(&subset, limit, depth);
        chosen.into_iter().map(|index| found[index]).collect()
    }

    /// Removes the regions that are not selected, for formats that otherwise have every one.
    pub fn prune(&self, figures: &mut Figures) {
        if !self.names_regions() {
            return;
        }
        for profile in figures.profiles.iter_mut().chain(&mut figures.totals) {
            let mut chosen = self.choose(&profile.regions, usize::MAX);
            chosen.sort_unstable();
            profile.regions = chosen
                .into_iter()
                .map(|index| profile.regions[index].clone())
                .collect();
        }
    }
}
