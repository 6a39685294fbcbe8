//! The part of `show` about the balance between a coupled model's components.

use sampler_core::Summary;
use sampler_core::present::text::{count, number, percent};

use super::Detail;
use crate::output::{Cell, Column, Page, Table, Tone};

pub fn add(page: &mut Page, summary: &Summary, _detail: Detail) {
    let Some(coupling) = &summary.coupling else {
        return;
    };
    let has_rivals = summary
        .overall()
        .iter()
        .filter(|table| table.format == coupling.format)
        .count()
        > 1;
    page.heading(if has_rivals {
        format!("Components, from {}", coupling.profile)
    } else {
        "Components".into()
    });
    page.text(&coupling.lead, Tone::Plain);
    let mut table = Table::new([
        Column::text("Component"),
        Column::figure("Ranks"),
        Column::figure("First rank").optional(),
        Column::figure(if coupling.format.times_components_by_slowest_rank() {
            "Slowest (s)"
        } else {
            "Mean (s)"
        }),
        Column::figure("Of run"),
        Column::figure("").optional(),
        Column::figure("Waits (s)"),
        Column::text("").optional(),
    ]);
    for component in &coupling.components {
        let (name, share) = (&component.name, component.seconds / coupling.seconds);
        table.row([
            component
                .model
                .as_ref()
                .map_or_else(|| name.clone(), |model| format!("{name} ({model})"))
                .into(),
            component.ranks.map(|ranks| count(ranks.into())).into(),
            component.first_rank.map(|rank| count(rank.into())).into(),
            number(component.seconds).into(),
            percent(share).into(),
            Cell::bar(Some(share)),
            component.waiting_seconds.map(number).into(),
            Cell::from(component.sets_pace.then_some("sets the pace")).tone(Tone::Caution),
        ]);
    }
    page.table(table);
    if let Some((hours, share)) = coupling.waiting_core_hours.zip(coupling.waiting_share) {
        let (hours, share) = (number(hours), percent(share));
        page.text(
            format!(
                "Waiting and passing fields took {hours} core-hours, {share} of the run loop's."
            ),
            Tone::Plain,
        );
    }
    if !coupling.evidence.is_empty() {
        page.note(coupling.evidence.join(" "));
    }
}
