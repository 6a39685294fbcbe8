//! Sorts the runs of a study into configurations, which are never fitted as one.

use super::Settings;
use super::short_names::shortened;
use crate::analysis::Error;
use crate::model::Run;
use crate::prelude::*;

/// A configuration's name, unless it is the only one, and the indices of its runs.
pub(super) type Configuration = (Option<String>, Vec<usize>);

/// By the names that were given, or else by what the files say. `cores` are each run's.
pub(super) fn of(
    runs: &[&Run],
    cores: &[Option<u32>],
    settings: &Settings,
) -> Result<Vec<Configuration>, Error> {
    let mut groups = match settings.configurations.len() {
        0 => stated(runs, cores, settings.weak),
        1 => Vec::new(),
        given if given == runs.len() => grouped(settings.configurations.clone()),
        given => {
            return Err(Error::UnevenConfigurations {
                given,
                runs: runs.len(),
            });
        }
    };
    if groups.len() < 2 {
        return Ok(vec![(None, (0..runs.len()).collect())]);
    }
    // The first gives the study's own figures, and so must have some.
    let Some(first) = groups
        .iter()
        .position(|(_, members)| scales(members, cores))
    else {
        return Err(Error::LoneConfigurations(
            groups.into_iter().map(|(name, _)| name).collect(),
        ));
    };
    groups[..=first].rotate_right(1);
    Ok(groups
        .into_iter()
        .map(|(name, members)| (Some(name), members))
        .collect())
}

fn scales(members: &[usize], cores: &[Option<u32>]) -> bool {
    members
        .iter()
        .any(|&member| cores[member] != cores[members[0]])
}

fn stated(runs: &[&Run], cores: &[Option<u32>], is_weak: bool) -> Vec<(String, Vec<usize>)> {
    let mut names = vec![Vec::new(); runs.len()];
    let tell_apart = |names: &mut [Vec<String>], fact: &dyn Fn(&Run) -> Option<String>| {
        let stated: Option<Vec<_>> = runs.iter().map(|run| fact(run)).collect();
        // A fact is named only if it parts runs that the earlier ones do not.
        let parts_more = |all: &Vec<String>| {
            BTreeSet::from_iter(names.iter().zip(all)).len()
                > BTreeSet::from_iter(names.iter()).len()
        };
        if let Some(stated) = stated.filter(parts_more) {
            for (name, short) in names.iter_mut().zip(shortened(&stated)) {
                name.push(short);
            }
        }
    };
    tell_apart(&mut names, &|run| run.identity().machine);
    tell_apart(&mut names, &|run| run.stated(|facts| facts.models.clone()));
    if !is_weak {
        tell_apart(&mut names, &|run| run.stated(|facts| facts.grid.clone()));
    }
    // People make a case for each core count, so a case is a configuration only where each has several.
    let cases = grouped(
        runs.iter()
            .map(|run| run.case().unwrap_or_default())
            .collect(),
    );
    if cases.iter().all(|(_, members)| scales(members, cores)) {
        tell_apart(&mut names, &Run::case);
    }
    grouped(names.iter().map(|parts| parts.join(", ")).collect())
}

/// The indices that have each name, in the order in which the names first come.
fn grouped(names: Vec<String>) -> Vec<(String, Vec<usize>)> {
    let mut places = BTreeMap::new();
    let mut groups: Vec<(String, Vec<usize>)> = Vec::new();
    for (index, name) in names.into_iter().enumerate() {
        let place = *places.entry(name.clone()).or_insert(groups.len());
        match groups.get_mut(place) {
            Some((_, members)) => members.push(index),
            None => groups.push((name, vec![index])),
        }
    }
    groups
}
