//! Joules for each region, from time stamps and readings. `docs/regions.md` gives the rule.
//!
//! A **lane** is what shares a meter with its equals: a rank for its node's CPUs and memory, and all the work on a GPU
//! for that GPU. Each interval between readings is shared among the regions by the lane-time that they had in it.

mod gpus;
mod intervals;
mod ledger;
mod occupancy;
pub mod parts;
mod placement;
mod table;
pub(crate) mod timeline;
mod windows;

use serde::Serialize;

pub(crate) use self::table::of_table;
pub(crate) use self::windows::Purity;
use crate::model::recording::Role;
use crate::prelude::*;

/// From this purity on, a figure is resolved. Its error in watts is at most the rest of 1 times the difference between
/// the region's watts and those of whatever it shared the meter with.
pub const RESOLVED_PURITY: f64 = 0.9;
const USUAL_SHARE_WHILE_OFF: f64 = 0.25;

/// A region's measured energy.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RegionEnergy {
    /// Its joules on all nodes, children included. Unless it is `resolved`, that is only a share of what it and other
    /// regions used together.
    pub joules: f64,
    /// The part of them that is outside its children.
    pub self_joules: f64,
    /// Its part of the energy of the components that were attributed.
    pub energy_share: Option<f64>,
    /// The mean power of its nodes while they were in it, if it is `resolved`.
    pub watts: Option<f64>,
    /// How far it had the meters to itself, from 0 to 1.
    pub purity: f64,
    /// Whether its purity is at least 0.9, so that its joules are a measurement.
    pub resolved: bool,
    /// Its joules over its watts.
    #[serde(skip)]
    seconds: f64,
}

impl RegionEnergy {
    fn new(joules: f64, self_joules: f64, seconds: f64, purity: f64) -> Self {
        let resolved = purity >= RESOLVED_PURITY;
        Self {
            joules,
            self_joules,
            energy_share: None,
            watts: Some(joules / seconds).filter(|watts| resolved && watts.is_finite()),
            purity: purity.clamp(0.0, 1.0),
            resolved,
            seconds,
        }
    }

    /// This and the energy of the same region at another time, or in another place in the tree.
    pub(crate) fn plus(&self, other: &Self) -> Self {
        let joules = self.joules + other.joules;
        let weighted = self.purity * self.joules + other.purity * other.joules;
        let purity = if joules > 0.0 { weighted / joules } else { 0.0 };
        let self_joules = self.self_joules + other.self_joules;
        Self {
            energy_share: self
                .energy_share
                .zip(other.energy_share)
                .map(|(a, b)| a + b),
            ..Self::new(joules, self_joules, self.seconds + other.seconds, purity)
        }
    }

    /// The same, where its joules are of only this part of the region's time.
    pub(crate) fn covering(&self, part: f64) -> Self {
        Self::new(
            self.joules,
            self.self_joules,
            self.seconds,
            self.purity * part,
        )
    }

    /// The same, as a part of this many joules.
    pub(crate) fn out_of(self, whole: f64) -> Self {
        Self {
            energy_share: Some(self.joules / whole).filter(|share| share.is_finite()),
            ..self
        }
    }
}

/// The energy that a table's regions share. Those at its top and the two kinds of rest add up to `joules`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TableEnergy {
    /// The components that were attributed: the CPUs and memory, or the GPUs.
    pub components: BTreeSet<Role>,
    /// What was measured of them.
    pub joules: f64,
    /// The part used while the traced ranks were in no region.
    pub outside_joules: f64,
    /// The part of ranks, nodes, GPUs or segments that were not traced, of the times before, between and after
    /// traces, and of their lost ends.
    pub untraced_joules: f64,
    /// The part of `untraced_joules` that traced ranks used while their tracer was off.
    #[serde(skip)]
    pub(crate) joules_while_off: f64,
}

impl TableEnergy {
    /// The share that was used while the tracer was off, if that is more than a program's start and end explain.
    pub(crate) fn large_share_while_off(&self) -> Option<f64> {
        Some(self.joules_while_off / self.joules).filter(|&share| share > USUAL_SHARE_WHILE_OFF)
    }

    /// What no region has.
    pub fn rest(&self) -> f64 {
        self.outside_joules + self.untraced_joules
    }
}
