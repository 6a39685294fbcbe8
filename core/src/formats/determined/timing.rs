//! Timing rows as regions: a profile for each trial, whose ranks are its agents.

use super::FORMAT;
use crate::formats::metrics::{Scale, Tables};
use crate::model::metrics::{Kind, Totals};
use crate::model::warning::MetricsWarning;
use crate::model::{Details, Document, Profile, Region, Warning};
use crate::prelude::*;

/// What is worked out from all these files together: each trial's timing rows as a profile, and warnings.
pub(super) fn across_files(documents: &[&Document]) -> Vec<Document> {
    let tables = Tables::of(documents.iter().copied());
    let mut derived = trial_profiles(&tables);
    let mut warnings = tables.overlaps();
    warnings.extend(tables.unknown_units());
    if tables.tracks.is_empty() && !tables.restarts.is_empty() {
        warnings.push(MetricsWarning::OnlyTrials);
    }
    derived.extend(
        warnings
            .into_iter()
            .map(|warning| Document::of_warning("", Warning::Metrics(warning))),
    );
    derived
}

fn trial_profiles(tables: &Tables<'_>) -> Vec<Document> {
    type ByAgent<'a> = BTreeMap<Option<&'a str>, Totals>;
    let mut trials: BTreeMap<_, (&Document, BTreeMap<&str, ByAgent<'_>>)> = BTreeMap::new();
    for (labels, parts) in tables
        .tracks
        .iter()
        .filter(|(labels, _)| labels.kind == Kind::Timing)
    {
        for (document, track) in parts {
            let (_, timers) = trials
                .entry(labels.trial)
                .or_insert((document, BTreeMap::new()));
            let totals = timers
                .entry(&labels.name)
                .or_default()
                .entry(labels.agent.as_deref())
                .or_default();
            *totals = totals.clone().and(&track.totals);
        }
    }
    (trials.into_iter())
        .map(|(trial, (file, timers))| {
            let regions = timers
                .iter()
                .map(|(name, agents)| region(name, agents.values()))
                .collect();
            let label = trial.map(|trial| format!("trial {trial}"));
            let mut document = Document::new(&file.origin.source);
            document.origin.path.clone_from(&file.origin.path);
            document.content.profiles.push(Profile {
                label,
                regions,
                ..Profile::new(FORMAT)
            });
            document
        })
        .collect()
}

fn region<'a>(name: &str, agents: impl Iterator<Item = &'a Totals>) -> Region {
    let agents: Vec<_> = agents.filter(|totals| totals.count > 0).collect();
    let Some(first) = agents.first() else {
        return Region {
            name: name.to_owned(),
            ..Region::default()
        };
    };
    let all = agents
        .iter()
        .fold(Totals::default(), |all, totals| all.and(totals));
    let sums = || agents.iter().map(|totals| totals.sum());
    let region = Region {
        name: name.to_owned(),
        calls: agents
            .iter()
            .all(|totals| totals.count == first.count)
            .then_some(first.count),
        ranks: agents.len().try_into().ok(),
        mean: Some(all.sum() / agents.len() as f64),
        min: sums().reduce(f64::min),
        max: sums().reduce(f64::max),
        ..Region::default()
    };
    let (shortest, longest) = (Scale::NONE.reading(all.min), Scale::NONE.reading(all.max));
    region.with(Details {
        call_mean: Some((all.sum() / all.count as f64).max(shortest).min(longest)),
        call_min: Some(shortest),
        call_max: Some(longest),
        ..Details::default()
    })
}
