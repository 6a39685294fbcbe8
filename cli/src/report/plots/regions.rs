//! The regions where most time is spent, with their range across ranks.

use sampler_core::analysis::regions;
use sampler_core::analysis::summary::ProfileSummary;
use sampler_core::present::text::{count, counted, number, percent};

use super::Plot;
use crate::report::draw::Mark;
use crate::report::draw::bars::{Bar, Row};
use crate::report::draw::palette::{BLUE, SKY, tint};

const SHOWN: usize = 15;

pub fn plot(profile: &ProfileSummary) -> Option<Plot> {
    let (all, chosen) = (&profile.regions, regions::top(&profile.regions, SHOWN));
    if chosen.is_empty() {
        return None;
    }
    let names = labels(profile, &chosen);
    // A caller's inclusive count says nothing of where samples fell, and would dwarf the functions that they fell in.
    let own_only = profile.unit != "s";
    let (own, inner) = (Mark::Solid(tint(BLUE, 0.8)), Mark::Solid(tint(SKY, 0.45)));
    let bar = |index: usize| {
        let row = &all[index];
        let (spent, share) = (row.spent().unwrap_or(0.0), row.self_share.or(row.share));
        let own_time = row.self_time.unwrap_or(spent);
        let amount = if own_only && own_time.fract() == 0.0 {
            count(own_time as u64)
        } else {
            number(own_time)
        };
        let unit = match own_only {
            true => String::new(),
            false if number(spent) != amount => format!(" of {} s", number(spent)),
            false => " s".into(),
        };
        Bar {
            parts: if own_only {
                vec![(own_time, own)]
            } else {
                vec![(own_time, own), (spent - own_time, inner)]
            },
            whisker: row.range().filter(|(least, most)| least < most),
            text: format!(
                "{amount}{unit}{}",
                share
                    .map(|share| format!(", {}", percent(share)))
                    .unwrap_or_default()
            ),
        }
    };
    let rows: Vec<_> = chosen
        .into_iter()
        .zip(names)
        .map(|(index, name)| Row {
            name,
            bars: vec![bar(index)],
        })
        .collect();

    let bars = || rows.iter().flat_map(|row| &row.bars);
    let (has_range, has_mean) = (
        bars().any(|bar| bar.whisker.is_some()),
        all.iter().any(|row| row.mean.is_some()),
    );
    let order = match (profile.tree, all.iter().any(|row| row.ranks > Some(1))) {
        (true, true) => ", by their own share of all ranks' time",
        (true, false) => ", by their own time",
        _ => "",
    };
    let order = if own_only {
        ", by their own samples"
    } else {
        order
    };
    let subtitle = format!(
        "{}: {} of {}{order}",
        profile.title(),
        rows.len(),
        counted(all.len() as u64, "region")
    );
    let mut plot = Plot::new("regions", "Top regions", &subtitle);
    let longest = bars().map(|bar| bar.parts[0].0).fold(0.0, f64::max);
    let has_children = bars().any(|bar| {
        bar.parts
            .get(1)
            .is_some_and(|(length, _)| *length > longest * 0.01)
    });
    let keys = [
        (
            has_children || has_range,
            own,
            if has_children {
                "Own time"
            } else {
                "Mean of the ranks"
            },
        ),
        (has_children, inner, "In its children"),
        (has_range, Mark::Whisker, "Quickest to slowest rank"),
    ];
    let keys: Vec<_> = keys
        .into_iter()
        .filter(|key| key.0)
        .map(|(_, mark, label)| (mark, label.into()))
        .collect();
    plot.figure.legend(&keys);
    match (own_only, has_mean, has_range) {
        (true, ..) => plot.figure.bars(&rows, "Samples", ""),
        (_, false, _) => plot.figure.bars(&rows, "The slowest rank's time", "s"),
        (_, _, true) => plot.figure.bars(&rows, "Mean time on a rank", "s"),
        _ => plot.figure.bars(&rows, "Time", "s"),
    }
    if !profile.tree && rows.len() > 1 {
        plot.figure
            .note("These timers overlap, so they do not add up.");
    }
    Some(plot)
}

/// Names, with the parent's where two would be alike.
fn labels(profile: &ProfileSummary, chosen: &[usize]) -> Vec<String> {
    let (rows, parents) = (
        &profile.regions,
        regions::parents(profile.regions.iter().map(|row| row.depth)),
    );
    let label = |&index: &usize| {
        let name = &rows[index].name;
        let namesakes = || {
            chosen
                .iter()
                .filter(|&&other| other != index && rows[other].name == *name)
        };
        let lineage = |from: usize| {
            std::iter::successors(parents[from], |&row| parents[row]).map(|row| &rows[row].name)
        };
        // The nearest ancestor that no namesake shares is the one that tells them apart.
        let telling = lineage(index)
            .find(|outer| namesakes().all(|&other| lineage(other).all(|each| each != *outer)));
        match telling
            .or(lineage(index).next())
            .filter(|_| namesakes().next().is_some())
        {
            Some(outer) => format!("{name} in {outer}"),
            None => name.clone(),
        }
    };
    chosen.iter().map(label).collect()
}
