//! The wording of every [`Warning`].

mod assembling;
mod clusters;
mod energy;
mod extent;
mod job;
mod metrics;
mod reading;
pub(super) mod study;
mod totals;

use super::FrontEnd;
use crate::model::Warning;
use crate::prelude::*;

/// The sentence for a warning. Advice names the flag or the control that `front_end` has.
pub fn word(warning: &Warning, front_end: FrontEnd) -> String {
    match warning {
        Warning::Stored(text) => text.clone(),
        Warning::Reading(warning) => reading::word(warning, front_end),
        Warning::Assembling(warning) => assembling::word(warning, front_end),
        Warning::Extent(warning) => extent::word(warning, front_end),
        Warning::Energy(warning) => energy::word(warning, front_end),
        Warning::Job(warning) => job::word(warning),
        Warning::Metrics(warning) => metrics::word(warning),
        Warning::Cluster(warning) => clusters::word(warning),
        Warning::Study(warning) => study::word(warning, front_end),
        Warning::Totals(warning) => totals::word(warning),
    }
}

/// The sentences for these warnings in order, each only once.
pub fn word_all<'a>(
    warnings: impl IntoIterator<Item = &'a Warning>,
    front_end: FrontEnd,
) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let mut sentences = Vec::new();
    for warning in warnings {
        let sentence = word(warning, front_end);
        if !seen.contains(&sentence) {
            seen.insert(sentence.clone());
            sentences.push(sentence);
        }
    }
    sentences
}
