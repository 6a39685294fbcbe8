//! The order and the names of files, copies of them, and an unrelated run beside them change no run's figures.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sampler_core::read::{Keep, Reader};
use sampler_core::{Options, Run, Summary};
use serde_json::{Value, json};

use crate::fields;
use crate::made_up::{Cime, cylc_log, esmf, fms, ice, payu, pet_log};

/// A file, by the folders that it must be in to mean the same, and its text.
type File = (String, String);

const KINDS: usize = 7;

/// The files of a run of one kind, and the time that it must be given.
fn made_up(kind: usize, case: &'static str, seconds: f64, parts: u32) -> (Vec<File>, f64) {
    let loose = |text: String| (String::new(), text);
    let length = |part: u32| seconds + f64::from(part) * 40.0;
    let sum = (0..parts).map(length).sum();
    let mut files = Vec::new();
    let total = match kind {
        0 => {
            for part in 0..parts {
                let job = Cime {
                    is_restart: part > 0,
                    ..Cime::cold(case, part + 1, length(part))
                };
                files.extend([loose(job.text()), loose(esmf(length(part) + 20.0, 64))]);
            }
            sum
        }
        1 => {
            files
                .extend((0..parts).map(|member| loose(Cime::cold(case, 1, length(member)).text())));
            length(parts - 1)
        }
        2 => {
            files.extend(
                [
                    esmf(seconds, 96),
                    fms(seconds - 1.0, 32),
                    ice(seconds - 2.0),
                ]
                .map(loose),
            );
            seconds
        }
        3 => {
            for part in 0..parts {
                files.push((
                    format!("{case}/output{part:03}/"),
                    fms(length(part) - 5.0, 64),
                ));
                files.push((format!("{case}/payu_jobs/{part}/run/"), payu(length(part))));
            }
            sum
        }
        4 => {
            files.extend((0..parts).map(|part| {
                (
                    format!("{case}/log/job/{part}/model/01/"),
                    fms(length(part), 8),
                )
            }));
            sum
        }
        5 => {
            let clock = format!("{:02}0000", (seconds / 3600.0) as u32 + 1);
            files.extend((0..=parts).map(|pet| loose(pet_log(pet, &clock, seconds))));
            seconds
        }
        _ => {
            let log = |start, rollover, hours, is_last| {
                loose(cylc_log(start, rollover, hours, is_last).replace("demo", case))
            };
            let last_hour = 7 + (seconds / 3600.0) as u32;
            files.extend([
                log(1, 1, [0, 1], false),
                log(1, 2, [1, 3], true),
                log(2, 1, [6, last_hour], true),
            ]);
            f64::from(3 + last_hour - 6) * 3600.0
        }
    };
    (files, total)
}

/// The figures of each run that these files hold.
fn figures(files: &[(String, &str)]) -> Vec<Value> {
    let mut documents = Vec::new();
    for (path, text) in files {
        let mut reader = Reader::new(path, Keep::Totals);
        reader.feed(text.as_bytes()).unwrap();
        documents.extend(reader.finish().unwrap());
    }
    let of_run = |run: Run| {
        let summary = json!(Summary::of(&run, &Options::default()).unwrap());
        let names = [
            "seconds",
            "seconds_from",
            "init_seconds",
            "cores",
            "started",
            "case",
            "complete",
        ];
        let tables = summary["profiles"].as_array().unwrap().len();
        json!([
            fields(&summary["run"], &names),
            summary["throughput"],
            summary["coupling"]["components"],
            tables
        ])
    };
    Run::assemble("run", documents)
        .split()
        .into_iter()
        .map(of_run)
        .collect()
}

/// The files under these names, with copies of some, in the order of the names.
fn disguised<'a>(files: &'a [File], names: &[(String, bool)], top: &str) -> Vec<(String, &'a str)> {
    let mut named = Vec::new();
    for (index, ((folder, text), (name, is_copied))) in files.iter().zip(names).enumerate() {
        named.push((
            name.clone(),
            format!("{top}{folder}{name}-{index}"),
            text.as_str(),
        ));
        if *is_copied {
            let reversed: String = name.chars().rev().collect();
            named.push((
                reversed.clone(),
                format!("{top}{folder}{reversed}-{index}.bak"),
                text,
            ));
        }
    }
    named.sort();
    named
        .into_iter()
        .map(|(_, path, text)| (path, text))
        .collect()
}

fn names() -> impl Strategy<Value = Vec<(String, bool)>> {
    prop::collection::vec(("[a-z_]{1,8}", any::<bool>()), 8)
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..Config::default() })]

    #[test]
    fn nothing_but_its_own_files_decides_a_runs_figures(
        (kind, seconds, parts) in (0..KINDS, 500..3000_u32, 1..5_u32),
        (other_kind, longer_by, other_parts) in (0..KINDS, 450..4000_u32, 1..5_u32),
        (own_names, other_names) in (names(), names()),
        other_folder in prop::sample::select(vec!["", "other/"]),
        other_comes_first in any::<bool>(),
    ) {
        let (files, total) = made_up(kind, "own", seconds.into(), parts);
        let plain = Vec::from_iter((0..8).map(|index| (format!("file{index}"), false)));
        let alone = figures(&disguised(&files, &plain, ""));
        prop_assert_eq!(alone.len(), 1);
        prop_assert_eq!(&alone[0][0][0], &json!(total));

        let own = disguised(&files, &own_names, "");
        prop_assert_eq!(&figures(&own), &alone);

        let (other_files, _) = made_up(other_kind, "other", (seconds + longer_by).into(), other_parts);
        let mut other = disguised(&other_files, &other_names, other_folder);
        for (path, _) in &mut other {
            path.push('o');
        }
        let both = if other_comes_first { [other, own] } else { [own, other] };
        let found = figures(&both.concat());
        prop_assert_eq!(found.len(), 2, "{:?}", found);
        prop_assert!(found.contains(&alone[0]), "{:?} is not among {:?}", alone, found);
    }
}
