//! `--run`: some of the runs that a path holds, by name.

use std::collections::BTreeSet;

use anyhow::{Context, bail};
use sampler_core::Run;

/// Keeps the runs that these names mean: each the run of that name or case, else the only one whose name holds it.
pub fn pick(all: Run, names: &[String]) -> anyhow::Result<Run> {
    if names.is_empty() {
        return Ok(all);
    }
    let runs = match all.runs() {
        [] => std::slice::from_ref(&all),
        several => several,
    };
    let mut wanted = BTreeSet::new();
    for name in names {
        let is_meant = |run: &&Run| {
            run.name().contains(name) || run.case().is_some_and(|case| case.contains(name))
        };
        let exact = runs.iter().find(|run| run.name() == name);
        let found: Vec<_> = match exact {
            Some(run) => vec![run],
            None => runs.iter().filter(is_meant).collect(),
        };
        match found[..] {
            [run] => wanted.insert(run.name().to_owned()),
            [] => bail!(
                "{} holds no run named `{name}`; it holds {}",
                all.name(),
                list_of(runs)
            ),
            _ => bail!(
                "`{name}` fits several runs: {}; give more of one's name",
                list_of(found)
            ),
        };
    }
    all.pick(|name| wanted.contains(name))
        .context("--run picks nothing")
}

/// The names of the first few runs.
pub fn list_of<'a>(runs: impl IntoIterator<Item = &'a Run>) -> String {
    sampler_core::present::text::first_few(runs.into_iter().map(Run::name))
}
