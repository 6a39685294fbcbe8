//! Seeded properties of the core, over the fixtures and over generated trees.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use sampler_core::export::bundle;
use sampler_core::formats::read::Keep;
use sampler_core::load;
use sampler_core::{Options, Run, Summary};
use serde_json::{Value, json};

use crate::support::{files_under, fixture};

#[path = "../../fuzz/exercise.rs"]
mod exercise;

/// The fixtures, and the bundle of each that can be read.
static SEEDS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let files = files_under(&fixture(""))
        .into_iter()
        .filter(|path| !path.starts_with(fixture("snapshots")));
    let mut seeds: Vec<_> = files.map(|path| std::fs::read(path).unwrap()).collect();
    seeds.iter_mut().for_each(|seed| seed.truncate(20_000));
    let bundles: Vec<_> = seeds
        .iter()
        .filter_map(|seed| Some(bundled(&assemble(&[("input", seed)])?).into_bytes()))
        .collect();
    [seeds, bundles].concat()
});

fn assemble(files: &[(&str, &[u8])]) -> Option<Run> {
    let documents = files
        .iter()
        .map(|(name, content)| load::read(name, name, *content, Keep::Readings).ok());
    Some(Run::assemble(
        "run",
        documents.collect::<Option<Vec<_>>>()?.concat(),
    ))
}

fn bundled(run: &Run) -> String {
    let mut text = String::new();
    bundle::write(run, &mut text).unwrap();
    text
}

fn summary(run: &Run, flat: bool) -> Value {
    let mut options = Options::default();
    options.flat = flat;
    json!(Summary::of(run, &options).unwrap())
}

/// A top-level region and its children, each as a name's number, calls, and a mean in quarters: sums of those are exact.
type Branch = Vec<(u8, u32, u32)>;

fn branches() -> impl Strategy<Value = Vec<Branch>> {
    prop::collection::vec(
        prop::collection::vec((0..5_u8, 1..50_u32, 1..4000_u32), 1..5),
        1..6,
    )
}

fn esmf(branches: &[Branch]) -> Vec<u8> {
    let mut text = "Region PETs PEs Count Mean (s) Min (s) Min PET Max (s) Max PET\n".to_owned();
    for branch in branches {
        for (nth, &(name, calls, quarters)) in branch.iter().enumerate() {
            let (indent, mean) = (
                if nth == 0 { "  " } else { "    " },
                f64::from(quarters) / 4.0,
            );
            text += &format!(
                "{indent}r{name} 4 4 {calls} {mean:.4} {:.4} 1 {:.4} 2\n",
                mean / 2.0,
                mean * 2.0
            );
        }
    }
    text.into_bytes()
}

fn sorted_figures(regions: &Value) -> Vec<String> {
    let figures = |region: &Value| {
        json!(
            [
                "name", "depth", "calls", "mean", "min", "max", "total", "merged"
            ]
            .map(|field| &region[field])
        )
        .to_string()
    };
    let mut rows: Vec<_> = regions.as_array().unwrap().iter().map(figures).collect();
    rows.sort();
    rows
}

/// Words that make a parser take another path.
const INSERTS: [&str; 14] = [
    "\n",
    " ",
    "-",
    "0",
    "99999999999999999999",
    "1e308",
    "4294967295",
    "nan",
    "null",
    "\"",
    "é",
    "*",
    "(",
    "\0",
];

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_cut_or_altered_file_never_panics_and_its_bundle_changes_nothing(
        seed: Index,
        cut: Option<Index>,
        edits in prop::collection::vec((any::<Index>(), 0..4_usize, prop::sample::select(&INSERTS[..])), 0..4),
    ) {
        let mut content = seed.get(&SEEDS).clone();
        for (at, removed, insert) in edits {
            let at = at.index(content.len() + 1);
            content.splice(at..(at + removed).min(content.len()), insert.bytes());
        }
        content.truncate(cut.map_or(usize::MAX, |cut| cut.index(content.len() + 1)));
        exercise::everything(&content);
    }

    #[test]
    fn merging_does_not_depend_on_the_order_of_rows(orders in branches().prop_flat_map(|all| (Just(all.clone()), Just(all).prop_shuffle()))) {
        let flat = |branches: &[Branch]| sorted_figures(&summary(&assemble(&[("a", &esmf(branches))]).unwrap(), true)["profiles"][0]["regions"]);
        prop_assert_eq!(flat(&orders.0), flat(&orders.1));
    }

    #[test]
    fn adding_segments_does_not_depend_on_the_order_of_files(first in branches(), second in branches(), third in branches()) {
        let contents = [&first, &second, &third].map(|branches| esmf(branches));
        let mut files = [("output000/a", &contents[0][..]), ("output001/a", &contents[1][..]), ("output002/a", &contents[2][..])];
        let forwards = summary(&assemble(&files).unwrap(), false);
        files.reverse();
        let backwards = summary(&assemble(&files).unwrap(), false);
        prop_assert_eq!(&forwards["run"], &backwards["run"]);
        prop_assert_eq!(sorted_figures(&forwards["totals"][0]["regions"]), sorted_figures(&backwards["totals"][0]["regions"]));
    }
}

/// Inputs that once made a fuzz target fail.
#[test]
fn what_fuzzing_found_stays_fixed() {
    let findings = files_under(&crate::support::in_repository("fuzz/findings"));
    assert!(!findings.is_empty());
    findings
        .iter()
        .for_each(|path| exercise::everything(&std::fs::read(path).unwrap()));
}
