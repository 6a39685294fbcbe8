//! The regions' energy before and after, as a table and a sentence.

use super::Comparison;
use super::columns::{add_change, add_interval, add_sides};
use crate::analysis::compare::{EnergyChange, RegionEnergyChange};
use crate::prelude::*;
use crate::present::table::{Builder, Cell, Kind, Table, View};
use crate::present::text::quantity;

const BRIEF_REGIONS: usize = 8;

impl Comparison {
    /// The energy of each region that the meters told apart, if every run was traced.
    pub fn region_energy_table(&self, view: View) -> Option<Table> {
        let energy = self.energy.as_ref()?;
        let per_day = if self.per_simulated_day {
            ", per simulated day"
        } else {
            ""
        };
        let title = format!("Energy of regions{per_day}");
        let mut table = Builder::new("region-energy", title, &energy.regions);
        table.limit(view, BRIEF_REGIONS, "region");
        table.save("profile", |region| &region.profile);
        table
            .show("Region", Kind::Name, |region| Cell::from(region.name()))
            .saved_as("name");
        add_sides(&mut table, "", |region| (&region.joules, Kind::JOULES));
        add_change(&mut table, |region| &region.joules);
        add_interval(&mut table, |region| &region.joules);
        table
            .show("Power", Kind::Change, |region| region.watts.change)
            .saved_as("watts_change");
        table.note("Only regions that are resolved in every run are told apart. Power is the change in their mean watts.");
        table.finish().if_any_rows()
    }
}

/// Names the region in which most of the change of energy lies.
pub(super) fn sentence(energy: &EnergyChange, unit: &str) -> Option<String> {
    let region: &RegionEnergyChange = &energy.regions[energy.cause_index?.0];
    let (base, new) = region.joules.base.zip(region.joules.new)?;
    let (name, base, new) = (region.name(), quantity(base, unit), quantity(new, unit));
    Some(format!("Most of that is in {name}, from {base} to {new}."))
}
