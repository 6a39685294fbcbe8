//! A table of regions without its rows.

use sampler_core::analysis::summary::ProfileSummary;
use sampler_core::present::charts::heat_map;
use sampler_core::present::profiles;
use sampler_core::present::text::printable;
use serde::Serialize;

/// What the page needs to know of a table before it asks for the rows.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    title: String,
    /// With its format and the segments that it is added over.
    full_title: String,
    rows: usize,
    has_spread: bool,
    has_rank_times: bool,
    has_energy: bool,
    /// What to beware of in its shares and its joules.
    note: String,
}

impl Outline {
    pub fn of(table: &ProfileSummary) -> Self {
        let rows: Vec<_> = table.regions.iter().collect();
        let notes = [
            profiles::shares_note(table, &rows),
            profiles::energy_note(&rows),
        ];
        Self {
            title: table.title(),
            full_title: printable(&profiles::full_title(table)).into_owned(),
            rows: rows.len(),
            has_spread: profiles::has_spread(&table.regions),
            has_rank_times: heat_map::has_rank_times(table),
            has_energy: table.attributed.is_some(),
            note: Vec::from_iter(notes.into_iter().flatten()).join(" "),
        }
    }
}
