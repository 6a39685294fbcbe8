//! The facts and tables of one run, and the document that `sampler show` makes of them.

pub mod attribution;
pub mod clusters;
pub mod components;
pub mod energy;
pub mod highlights;
mod names;
pub mod overview;
mod recorded;
mod regions;
mod runs;
mod selection;
pub mod series;
pub mod usage;
pub mod windows;

use core::slice;

pub use self::names::TableName;
pub use self::recorded::after_recording;
pub use self::regions::saved as saved_regions;
pub use self::selection::Selection;
use super::table::{Tone, View};
use super::{Document, Summary, hardware};
use crate::prelude::*;

/// All that is worth saying of a run.
pub fn document(summary: &Summary, selection: &Selection) -> Document {
    let view = selection.view();
    let mut document = Document::default();
    document.title(&summary.run.name);
    if !summary.runs.is_empty() {
        document.tables([runs::table(summary, view)]);
        if selection.names_regions() {
            regions::add(&mut document, summary, selection);
        }
        return document;
    }
    if let Some(problem) = overview::problem(&summary.run) {
        document.text(problem, Tone::Bad);
    }
    document.facts(overview::facts(summary, view.front_end()));
    document.facts(overview::lesser_facts(&summary.run));
    document.facts(overview::hosts_fact(&summary.run.hosts, view));
    document.facts(summary.energy.iter().flat_map(hardware::facts));
    document.facts(usage::facts(summary));
    add_energy(&mut document, summary, view);
    document.tables(overview::segments_if_several(&summary.run, view));
    if let Some(coupling) = &summary.coupling {
        let table = components::table(summary);
        document.heading(&table.title);
        document.text(&coupling.lead, Tone::Plain);
        document.table_without_title(table);
    }
    for cluster in &summary.clusters {
        let alone = slice::from_ref(cluster);
        if cluster.members.iter().any(|member| member.cpu.is_some()) {
            document.tables([clusters::members(summary, alone, view)]);
        }
        document.tables([clusters::operators(alone, view)]);
    }
    document.tables(highlights::functions_of_large_profiles(summary));
    regions::add(&mut document, summary, selection);
    document.tables([series::for_reading(summary, view)]);
    document
}

fn add_energy(document: &mut Document, summary: &Summary, view: View) {
    let Some(energy) = &summary.energy else {
        return;
    };
    document.tables([energy::components(summary, view)]);
    document.facts(energy::facts_beside_total(energy));
    document.tables(energy::nodes_if_several(energy, view));
    if view == View::All || energy::has_several_devices(energy) {
        document.tables([energy::devices(&energy.devices, view)]);
    }
    document.tables([windows::totals(Some(energy), view)]);
    document.tables(attribution::tables(summary, view));
}

/// One kind of table by itself, with every row. Regions follow the selection, since there may be millions.
pub fn document_of_table(summary: &Summary, name: TableName, selection: &Selection) -> Document {
    let mut document = Document::default();
    if name == TableName::Regions {
        regions::add(&mut document, summary, selection);
    } else {
        document.tables(name.tables(summary, View::All));
    }
    if document.blocks.is_empty() {
        document.heading(format!(
            "{} has no `{}` table.",
            summary.run.name,
            name.as_str()
        ));
    }
    document
}
