//! The part of `show` about timed regions.

use std::collections::BTreeSet;

use sampler_core::Summary;
use sampler_core::analysis::regions::{self, Row};
use sampler_core::analysis::summary::ProfileSummary;
use sampler_core::present::text::{count, counted, number, percent};

use super::Detail;
use crate::output::{Cell, Column, Csv, Page, Table, Tone};

/// Rows for a run's only table, and for each of several.
const BRIEF_ROWS: (usize, usize) = (30, 15);
const BRIEF_PROFILES: usize = 8;
/// Below these a balance is marked as poor, and as bad.
const POOR_BALANCE: (f64, f64) = (0.9, 0.7);

/// Which regions to print.
#[derive(clap::Args, Default)]
#[command(next_help_heading = "Rows")]
pub struct Selection {
    /// Print every row, not only those that matter most
    #[arg(short, long)]
    all: bool,
    /// Print this many rows of each profile
    #[arg(long, value_name = "N", conflicts_with = "all")]
    top: Option<usize>,
    /// Print this many levels of a tree
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Print the regions whose names hold this text, in any case, and their parents
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
}

impl Selection {
    pub fn detail(&self) -> Detail {
        if self.all { Detail::All } else { Detail::Brief }
    }

    /// The indices of the rows to print, at most `brief` unless a flag asks for more.
    fn choose(&self, rows: &[Row], brief: usize) -> Vec<usize> {
        let depth = self.depth.unwrap_or(u32::MAX);
        let limit = self.top.unwrap_or(if self.all || self.filter.is_some() {
            usize::MAX
        } else {
            brief
        });
        let Some(text) = &self.filter else {
            return regions::heaviest(rows, limit, depth);
        };
        let found = regions::matching(rows, text);
        let subset: Vec<_> = found.iter().map(|&index| rows[index].clone()).collect();
        regions::heaviest(&subset, limit, depth)
            .into_iter()
            .map(|index| found[index])
            .collect()
    }

    /// Applies the flags to the summary itself, for formats that otherwise have every row.
    pub fn prune(&self, summary: &mut Summary) {
        if self.top.is_none() && self.depth.is_none() && self.filter.is_none() {
            return;
        }
        for profile in summary
            .figures
            .profiles
            .iter_mut()
            .chain(&mut summary.figures.totals)
        {
            let chosen: BTreeSet<_> = self
                .choose(&profile.regions, usize::MAX)
                .into_iter()
                .collect();
            let mut indices = 0..;
            profile
                .regions
                .retain(|_| indices.next().is_some_and(|index| chosen.contains(&index)));
        }
    }
}

pub fn add(page: &mut Page, summary: &Summary, selection: &Selection) {
    let overall = summary.overall();
    let profiles: Vec<_> = overall
        .iter()
        .filter(|profile| selection.all || !is_told_elsewhere(profile, summary))
        .collect();
    let brief = if profiles.len() == 1 {
        BRIEF_ROWS.0
    } else {
        BRIEF_ROWS.1
    };
    let limit = if selection.all || selection.filter.is_some() {
        usize::MAX
    } else {
        BRIEF_PROFILES
    };
    let mut shown = 0;
    for profile in profiles.iter().take(limit) {
        let chosen = selection.choose(&profile.regions, brief);
        if !chosen.is_empty() {
            add_profile(page, profile, &chosen, selection);
            shown += 1;
        }
    }
    match &selection.filter {
        Some(text) if shown == 0 => page.heading(format!("No region's name holds \"{text}\"")),
        None if overall.len() > shown && !selection.all => {
            page.note(format!(
                "{} not shown; --all shows every one.",
                counted((overall.len() - shown) as u64, "more profile")
            ));
        }
        _ => {}
    }
}

/// Whether a brief page can do without it: PETs' tables beside ESMF's own summary, or any member's but the busiest.
fn is_told_elsewhere(profile: &ProfileSummary, summary: &Summary) -> bool {
    let quieter_member = summary.clusters.iter().any(|cluster| {
        let others = cluster.members.iter().filter(|member| {
            cluster
                .busiest
                .is_some_and(|busiest| busiest != member.index)
        });
        others
            .into_iter()
            .any(|member| member.profile.as_ref() == Some(&profile.source))
    });
    let summarised = || {
        summary
            .profiles
            .iter()
            .any(|other| Some(other.format) == profile.format.summarised_by())
    };
    quieter_member || summarised()
}

fn add_profile(page: &mut Page, profile: &ProfileSummary, chosen: &[usize], selection: &Selection) {
    let over = if profile.segments > 1 {
        format!(", added over {} segments", profile.segments)
    } else {
        String::new()
    };
    page.heading(format!("{} [{}]{over}", profile.title(), profile.format));
    let rows: Vec<_> = chosen
        .iter()
        .map(|&index| &profile.regions[index])
        .collect();
    let is_flat = rows.iter().any(|row| row.flat.is_some());
    let has_means = rows
        .iter()
        .any(|row| row.flat.map_or(row.mean, |flat| flat.total).is_some());
    let has_spread = rows
        .iter()
        .any(|row| row.ranks != Some(1) && row.mean.is_some());
    let time = match (has_means, is_flat, has_spread) {
        _ if profile.format.counts_samples() => "Samples",
        (false, ..) => "Slowest (s)",
        (_, true, _) => "Total (s)",
        (_, _, true) => "Mean (s)",
        _ => "Time (s)",
    };
    let mut table = Table::new([
        Column::text("Region"),
        Column::figure(time),
        Column::figure("Share"),
        Column::figure("").optional(),
        Column::figure("Self").optional(),
        Column::figure("Balance"),
        Column::figure("Max (s)").optional(),
        Column::figure("Ranks").optional(),
        Column::figure("Calls").optional(),
        Column::figure("Rows").optional(),
    ]);
    for row in &rows {
        let figure = |value: f64| {
            if profile.format.counts_samples() && value.fract() == 0.0 {
                count(value as u64)
            } else {
                number(value)
            }
        };
        table.row([
            Cell::from(row.name.as_str()).indent(row.depth as usize),
            row.spent().map(figure).into(),
            row.share.map(percent).into(),
            Cell::bar(row.share),
            row.self_share.map(percent).into(),
            balance(row.balance),
            row.range()
                .filter(|_| has_spread)
                .map(|(_, max)| number(max))
                .into(),
            row.ranks
                .filter(|_| has_spread || !has_means)
                .map(|ranks| count(ranks.into()))
                .into(),
            row.calls.map(count).into(),
            row.flat
                .filter(|flat| flat.merged > 1)
                .map(|flat| flat.merged.to_string())
                .into(),
        ]);
    }
    page.table(table);
    add_notes(page, profile, &rows, selection);
}

fn balance(balance: Option<f64>) -> Cell {
    let tone = match balance {
        Some(balance) if balance < POOR_BALANCE.1 => Tone::Bad,
        Some(balance) if balance < POOR_BALANCE.0 => Tone::Caution,
        _ => Tone::Plain,
    };
    Cell::from(balance.map(|balance| format!("{:.0}%", balance * 100.0))).tone(tone)
}

fn add_notes(page: &mut Page, profile: &ProfileSummary, rows: &[&Row], selection: &Selection) {
    let mut notes = Vec::new();
    if rows.len() < profile.regions.len() {
        let more = if selection.filter.is_none() && !selection.all {
            "; --all, --depth or --filter shows others"
        } else {
            ""
        };
        notes.push(format!(
            "{} of {}{more}.",
            count(rows.len() as u64),
            counted(profile.regions.len() as u64, "region")
        ));
    }
    if profile.format.is_tree() && rows.windows(2).any(|pair| pair[0].ranks != pair[1].ranks) {
        notes.push("Shares are of mean × ranks.".into());
    } else if !profile.format.is_tree() && rows.len() > 1 {
        notes.push("These timers overlap, so they do not add up.".into());
    }
    if rows.iter().any(|row| row.balance.is_some()) {
        notes.push("Balance is mean / max.".into());
    }
    if !notes.is_empty() {
        page.note(notes.join(" "));
    }
}

/// One row for each region of each table, in file order.
pub fn csv(summary: &Summary) -> Csv {
    let mut csv = Csv::new(&[
        "source", "segment", "format", "label", "unit", "name", "depth", "calls", "ranks", "mean",
        "min", "max", "min_rank", "max_rank", "share", "balance", "self", "total", "merged",
    ]);
    for profile in &summary.profiles {
        let format = profile.format.to_string();
        for row in &profile.regions {
            let (total, merged) = (
                row.flat.and_then(|flat| flat.total),
                row.flat.map(|flat| flat.merged),
            );
            csv.row(&[
                &profile.source,
                &profile.segment,
                &format,
                &profile.label,
                &profile.unit,
                &row.name,
                &row.depth,
                &row.calls,
                &row.ranks,
                &row.mean,
                &row.min,
                &row.max,
                &row.min_rank,
                &row.max_rank,
                &row.share,
                &row.balance,
                &row.self_time,
                &total,
                &merged,
            ]);
        }
    }
    csv
}
