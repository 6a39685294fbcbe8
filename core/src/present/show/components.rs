//! The components of a coupled model.

use super::TableName;
use crate::analysis::coupling::Component;
use crate::prelude::*;
use crate::present::Summary;
use crate::present::table::{Builder, Cell, Kind, Table, Tone};
use crate::present::text::{number, percent};

/// One row for each component, with the evidence for the bottleneck below.
pub fn table(summary: &Summary) -> Table {
    let coupling = summary.coupling.as_ref();
    let components = coupling.iter().flat_map(|coupling| &coupling.components);
    let share = |component: &Component| Some(component.seconds / coupling?.seconds);
    let tone = |component: &Component| {
        if component.sets_pace {
            Tone::Caution
        } else {
            Tone::Plain
        }
    };
    let is_slowest =
        coupling.is_some_and(|coupling| coupling.format.times_components_by_slowest_rank());
    let time = if is_slowest {
        "Slowest (s)"
    } else {
        "Mean (s)"
    };
    let name = |component: &Component| {
        Cell::from(&component.name)
            .with_aside(component.model.as_ref().map(|model| format!("({model})")))
    };

    let mut table = Builder::new(TableName::Components.as_str(), title(summary), components);
    table.show("Component", Kind::Name, name).saved_as("name");
    table.save("model", |each| each.model.as_ref());
    table
        .show("Ranks", Kind::Count, |each| each.ranks)
        .saved_as("ranks");
    table
        .show("First rank", Kind::Count, |each| each.first_rank)
        .saved_as("first_rank")
        .optional();
    table
        .show(time, Kind::Number, |each| each.seconds)
        .saved_as("seconds");
    if is_slowest {
        table
            .show("Mean (s)", Kind::Number, |each| each.mean_seconds)
            .optional();
    }
    table.show("Of run loop", Kind::Percent, share).optional();
    table
        .show("Size", Kind::Bar, |each| {
            Cell::bar(share(each), 1.0).toned(tone(each))
        })
        .optional();
    table
        .show("Waits (s)", Kind::Number, |each| each.waiting_seconds)
        .saved_as("waiting_seconds");
    table
        .show("Remark", Kind::Remark, |each| {
            Cell::from(each.sets_pace.then_some("bottleneck")).toned(tone(each))
        })
        .optional();
    table.save("sets_pace", |each| each.sets_pace);
    table.save("mean_seconds", |each| each.mean_seconds);
    table.save("slowest_seconds", |each| each.slowest_seconds);
    if let Some(coupling) = coupling {
        if let Some((hours, share)) = coupling.waiting_core_hours.zip(coupling.waiting_share) {
            table.note(&format!(
                "Waiting and passing fields took {} core-hours, which is {} of the run loop.",
                number(hours),
                percent(share)
            ));
        }
        for sentence in &coupling.evidence {
            table.note(sentence);
        }
    }
    table.finish()
}

/// Names the table that the components are from, if the run has several of its format.
fn title(summary: &Summary) -> String {
    if let Some(coupling) = &summary.coupling {
        let tables = summary.overall();
        if tables
            .iter()
            .filter(|table| table.format == coupling.format)
            .count()
            > 1
        {
            return format!("Components, from {}", coupling.profile);
        }
    }
    "Components".into()
}
