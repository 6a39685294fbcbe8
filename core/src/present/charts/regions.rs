//! The regions where most time is spent, with their range across ranks.

use super::axis::SHARE;
use super::mark::WHISKER;
use super::{Bar, BarGroup, Bars, Chart, Colour, Mark, Style};
use crate::analysis::regions::{self, Row};
use crate::analysis::summary::ProfileSummary;
use crate::prelude::*;
use crate::present::text::{count, counted, number, percent};

const MAX_REGIONS: usize = 15;
const OWN: Mark = Style::Solid.of(Colour::Main);

pub(super) fn top(table: &ProfileSummary) -> Option<Chart> {
    let rows = &table.regions;
    let chosen = regions::top(rows, MAX_REGIONS);
    if chosen.is_empty() {
        return None;
    }
    let is_sampled = table.format.counts_samples();
    // Regions on different numbers of ranks are ranked by their part of all ranks' time, so that is what is drawn.
    let ranks = BTreeSet::from_iter(chosen.iter().map(|&index| rows[index].ranks));
    let is_by_share = table.tree && ranks.len() > 1;
    let bar = |row| match is_sampled {
        true => samples_bar(row),
        false => time_bar(row, is_by_share),
    };
    let bars: Vec<_> = chosen.iter().map(|&index| bar(&rows[index])).collect();
    let mut chart = Chart::new(
        "regions",
        "Top regions",
        subtitle(table, chosen.len(), is_by_share),
    );

    let has_range = bars.iter().any(|bar| bar.range.is_some());
    if has_range {
        chart.explain(OWN, "Mean of the ranks");
        chart.explain(WHISKER, "Quickest to slowest rank");
    }

    let (quantity, unit) = if is_sampled {
        ("Samples", "")
    } else if is_by_share {
        ("Own share of all ranks' time", SHARE)
    } else if rows.iter().any(|row| row.self_time.is_some()) {
        ("Own time on a rank", "s")
    } else if rows.iter().all(|row| row.mean.is_none()) {
        ("The slowest rank's time", "s")
    } else if has_range {
        ("Mean time on a rank", "s")
    } else {
        ("Time", "s")
    };
    let named = distinct_names(rows, &chosen).into_iter().zip(bars);
    let groups = named
        .map(|(name, bar)| BarGroup::single(name, bar))
        .collect();
    chart.panels.push(Bars::panel(groups, quantity, unit));
    if !table.tree && chosen.len() > 1 && rows.iter().all(|row| row.self_time.is_none()) {
        chart
            .notes
            .push("These timers overlap, so they do not add up.".into());
    }
    Some(chart)
}

fn subtitle(table: &ProfileSummary, shown: usize, is_by_share: bool) -> String {
    let order = if table.format.counts_samples() {
        ", by their own samples"
    } else if table.regions.iter().all(|row| row.self_time.is_none()) {
        ""
    } else if is_by_share {
        ", by their own share of all ranks' time"
    } else {
        ", by their own time"
    };
    let all = counted(table.regions.len() as u64, "region");
    format!("{}: {shown} of {all}{order}", table.title())
}

/// A parent's range across ranks includes its children, and so is not drawn.
fn time_bar(row: &Row, is_by_share: bool) -> Bar {
    let total = row.spent().unwrap_or(0.0);
    let own = row.self_time.unwrap_or(total);
    let length = row.self_share.filter(|_| is_by_share).unwrap_or(own);
    if number(own) != number(total) {
        let amount = format!("{} of {} s", number(own), number(total));
        return Bar::new(Some(length), OWN, with_share(amount, row));
    }
    let scaled = |(least, most): (f64, f64)| (least * length / own, most * length / own);
    let text = with_share(format!("{} s", number(own)), row);
    Bar::new(Some(length), OWN, text).with_range(row.range().map(scaled))
}

/// A caller's inclusive count is left out, since it would dwarf the functions that the samples fell in.
fn samples_bar(row: &Row) -> Bar {
    let own = row.self_time.or(row.spent()).unwrap_or(0.0);
    let amount = if libm::trunc(own) == own {
        count(own as u64)
    } else {
        number(own)
    };
    Bar::new(Some(own), OWN, with_share(amount, row))
}

fn with_share(amount: String, row: &Row) -> String {
    match row.self_share.or(row.share) {
        Some(share) => format!("{amount}, {}", percent(share)),
        None => amount,
    }
}

/// The chosen rows' names. Where two are alike, each gains the nearest ancestor that the others lack.
fn distinct_names(rows: &[Row], chosen: &[usize]) -> Vec<String> {
    let parents = regions::parents(rows.iter().map(|row| row.depth));
    let ancestors = |row: usize| {
        let indices = core::iter::successors(parents[row], |&above| parents[above]);
        indices.map(|above| &rows[above].name)
    };
    let mut names = Vec::new();
    for &row in chosen {
        let name = &rows[row].name;
        let alike: Vec<_> = chosen
            .iter()
            .filter(|&&other| other != row && rows[other].name == *name)
            .collect();
        let theirs: BTreeSet<_> = alike.iter().flat_map(|&&other| ancestors(other)).collect();
        let unshared = ancestors(row).find(|outer| !theirs.contains(outer));
        match unshared.or(ancestors(row).next()) {
            Some(outer) if !alike.is_empty() => names.push(format!("{name} in {outer}")),
            _ => names.push(name.clone()),
        }
    }
    names
}
