//! Energy by component.

use sampler_core::Summary;
use sampler_core::analysis::energy::{Method, Scope};
use sampler_core::present::text::{duration, percent, quantity};

use super::Plot;
use crate::report::draw::Mark;
use crate::report::draw::bars::{Bar, Row};
use crate::report::draw::palette::{FAINT, GREY, SERIES};

pub fn plot(summary: &Summary) -> Option<Plot> {
    let energy = summary
        .energy
        .as_ref()
        .filter(|energy| energy.joules.or(energy.node_joules).is_some())?;
    let length = summary
        .run
        .seconds
        .map(|seconds| format!(", {}", duration(seconds)))
        .unwrap_or_default();
    let state = if summary.run.complete {
        ""
    } else {
        "; incomplete, so only a part of the run"
    };
    let mut plot = Plot::new(
        "energy",
        "Energy by component",
        &format!("{}{length}{state}", summary.run.name),
    );
    let row = |name: &str, bar| Row {
        name: name.into(),
        bars: vec![bar],
    };
    let (mut rows, mut total) = (Vec::new(), Bar::default());
    for (((name, component), colour), modelled) in energy
        .components
        .labelled()
        .into_iter()
        .zip(SERIES)
        .zip(energy.modelled())
    {
        let Some(joules) = component.joules else {
            rows.push(row(
                name,
                Bar {
                    text: "not measured".into(),
                    ..Bar::default()
                },
            ));
            continue;
        };
        let remarks = [
            energy
                .joules
                .filter(|&all| all > 0.0)
                .map(|all| percent(joules / all)),
            modelled.then(|| {
                if component.method == Method::Model {
                    "modelled"
                } else {
                    "partly modelled"
                }
                .into()
            }),
            component
                .coverage
                .filter(|&share| share < 0.99)
                .map(|share| format!("{} of the run read", percent(share))),
        ];
        let remarks: String = remarks
            .into_iter()
            .flatten()
            .map(|remark| format!(", {remark}"))
            .collect();
        let mark = if modelled {
            Mark::Hatched(colour)
        } else {
            Mark::Solid(colour)
        };
        total.parts.push((joules, mark));
        rows.push(row(
            name,
            Bar::new(Some(joules), mark, quantity(joules, "J") + &remarks),
        ));
    }
    if let Some(joules) = energy.joules {
        let modelled = energy
            .modelled_joules
            .filter(|&part| part > 0.0)
            .map(|part| format!(", {} modelled", percent(part / joules)));
        rows.push(row(
            "Total",
            Bar {
                text: quantity(joules, "J") + &modelled.unwrap_or_default(),
                ..total
            },
        ));
    }
    for (name, joules) in [
        ("Node meter", energy.node_joules),
        ("Platform (psys)", energy.platform_joules),
    ] {
        let text = |joules| format!("{}, not in the total", quantity(joules, "J"));
        rows.extend(joules.map(|joules| {
            row(
                name,
                Bar::new(Some(joules), Mark::Solid(GREY), text(joules)),
            )
        }));
    }
    if energy.modelled().contains(&true)
        && energy.measured_joules.is_some_and(|joules| joules > 0.0)
    {
        plot.figure.legend(&[
            (Mark::Solid(FAINT), "Measured".into()),
            (Mark::Hatched(FAINT), "Modelled".into()),
        ]);
    }
    plot.figure.bars(&rows, "Energy", "J");
    let whole_node = energy
        .components
        .labelled()
        .into_iter()
        .filter(|(_, each)| each.scope == Some(Scope::Node) && each.joules.is_some());
    let whole_node: Vec<_> = whole_node.map(|(name, _)| name).collect();
    if !whole_node.is_empty() {
        let others = if energy.shared_node == Some(true) {
            ", where other jobs ran too"
        } else {
            ", whatever else ran there"
        };
        plot.figure.note(&format!(
            "{} energy is the whole node's{others}.",
            whole_node.join(" and ")
        ));
    }
    Some(plot)
}
