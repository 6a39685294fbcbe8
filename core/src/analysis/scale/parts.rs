//! Regions or components, each against the cores that it had itself.

use serde::Serialize;

use super::own_ranks;
use crate::analysis::Error;
use crate::analysis::compare::summaries::Summaries;
use crate::analysis::coupling;
use crate::analysis::statistics::median;
use crate::prelude::*;

/// A component that never takes this part of the run loop is left out, unless it is asked for.
const MINOR: f64 = 0.02;

/// One region or component at each count of its own cores.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "ScaledPart"))]
#[non_exhaustive]
pub struct Part {
    /// Its name.
    pub name: String,
    /// Its own cores, fewest first.
    pub cores: Vec<u32>,
    /// The median time of its slowest rank on each.
    pub seconds: Vec<f64>,
}

/// The parts of these names, or without any, a coupled model's components.
pub(super) fn of(summaries: &Summaries, chosen: &[String]) -> Result<Vec<Part>, Error> {
    let couplings: Vec<_> = summaries.each.iter().map(coupling::summarise).collect();
    let mut names: Vec<_> = chosen.iter().collect();
    for coupling in couplings.iter().flatten().filter(|_| chosen.is_empty()) {
        for component in &coupling.components {
            if component.seconds >= coupling.seconds * MINOR && !names.contains(&&component.name) {
                names.push(&component.name);
            }
        }
    }
    let mut parts = Vec::new();
    for name in names {
        let own_cores = own_ranks::of_named(&summaries.each, name);
        let mut by_cores: BTreeMap<u32, Vec<Option<f64>>> = BTreeMap::new();
        for (index, (figures, coupling)) in summaries.each.iter().zip(&couplings).enumerate() {
            let mut components = coupling.iter().flat_map(|coupling| &coupling.components);
            let (cores, seconds) = match components.find(|each| each.name == *name) {
                Some(component) => (component.ranks, Some(component.slowest_seconds)),
                None => (
                    own_cores
                        .as_ref()
                        .map_or(figures.run.cores, |own| own[index]),
                    own_ranks::longest_named(figures, name).and_then(|row| row.slowest()),
                ),
            };
            if let Some((cores, seconds)) = cores.zip(summaries.compared(index, seconds))
                && seconds > 0.0
            {
                by_cores.entry(cores).or_default().push(Some(seconds));
            }
        }
        if by_cores.is_empty() && !chosen.is_empty() {
            return Err(Error::NothingToPlot {
                region: name.clone(),
            });
        }
        parts.push(Part {
            name: name.clone(),
            cores: by_cores.keys().copied().collect(),
            seconds: by_cores.into_values().filter_map(median).collect(),
        });
    }
    Ok(parts)
}
