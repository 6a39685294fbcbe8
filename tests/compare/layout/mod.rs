//! `sampler layout`, and the plots and tables that `scale` makes for a proposal.

mod made_up;
mod optimum;
mod proposal;

use serde_json::json;

use self::made_up::{Runs, cime, component, ranks};
use crate::support::assert_near;

/// An atmosphere and its coupler beside an ocean, all of which scale ideally. A run takes a tenth longer than they do.
fn ideal(atm: u32, ocn: u32) -> String {
    let (air, sea) = (2560.0 / f64::from(atm), 2560.0 / f64::from(ocn));
    let placed = [
        ("ATM", 0, atm, air * 0.9),
        ("CPL", 0, atm, air * 0.1),
        ("OCN", atm, ocn, sea),
        ("GLC", 0, atm, 0.0),
    ];
    cime(&format!("a{atm}o{ocn}"), air.max(sea) * 1.1, &placed)
}

#[test]
fn one_run_gives_advice_with_a_wide_range_and_marks_what_was_not_run() {
    let runs = Runs::of([ideal(384, 128)]);
    let advice = runs.json("layout", &[]);
    // The ocean can have no more than twice its ranks, and the others need no more than these to keep up.
    assert_eq!(
        ["ATM", "CPL", "OCN"].map(|name| ranks(&advice, name)),
        [224, 224, 256]
    );
    let ocean = component(&advice, "OCN");
    assert_eq!(
        [
            &ocean["first_rank"],
            &ocean["measured_at"],
            &ocean["extrapolated"]
        ],
        [&json!(224), &json!([128]), &json!(true)]
    );
    // With 15% serial, twice the ranks take 57.5% of 20 s, and the run a tenth more.
    let predicted = &advice["predicted"];
    assert_near(&predicted["seconds"], 12.65, 1e-6);
    assert_near(&predicted["sypd"], 86_400.0 / 365.0 / 12.65, 1e-6);
    assert_near(&predicted["chsy"], 480.0 * 12.65 * 365.0 / 3600.0, 1e-3);
    assert!(
        predicted["low"].as_f64() < Some(11.0) && predicted["high"].as_f64() > Some(15.0),
        "{predicted}"
    );
    assert_eq!(advice["next_run"], json!({"name": "OCN", "ranks": 256}));

    let text = runs.run("layout", &[]).ok().stdout;
    for wanted in [
        "*256",
        "./xmlchange NTASKS_OCN=256,ROOTPE_OCN=224\n",
        "15% of the time",
        "--set",
    ] {
        assert!(text.contains(wanted), "{wanted}: {text}");
    }
}

#[test]
fn a_balanced_layout_is_kept() {
    let advice = Runs::of([ideal(128, 128), ideal(256, 256)]).json("layout", &[]);
    assert_eq!(
        (&advice["verdict"], ranks(&advice, "OCN"), &advice["paste"]),
        (&json!("keep"), 256, &json!([]))
    );
    assert_near(&advice["predicted"]["seconds"], 11.0, 1e-6);
    assert!(
        advice["lead"]
            .as_str()
            .unwrap()
            .starts_with("Keep the present layout")
    );
}

#[test]
fn no_count_goes_beyond_a_factor_of_two_unless_it_is_set() {
    let runs = Runs::of([ideal(128, 128), ideal(256, 256)]);
    let advice = runs.json("layout", &["--budget", "100000"]);
    assert_eq!(
        (ranks(&advice, "ATM"), &advice["predicted"]["cores"]),
        (512, &json!(1024))
    );
    let set = runs.json("layout", &["--set", "atm=2048", "--set", "OCN=2048"]);
    assert_eq!(
        (&set["verdict"], ranks(&set, "CPL"), &set["budgets"]),
        (&json!("set"), 2048, &json!([]))
    );
    assert_near(&set["predicted"]["seconds"], 1.375, 1e-6);
    runs.run("layout", &["--budget", "64"])
        .refused(&["a budget of 128 or more", "--set"]);
}

#[test]
fn a_smaller_job_moves_the_components_that_do_nothing() {
    let advice = Runs::of([ideal(512, 64)]).json("layout", &["--budget", "384"]);
    assert_eq!(advice["moved_idle"], json!([["GLC", 384]]));
    assert!(
        advice["paste"][0]["text"]
            .as_str()
            .unwrap()
            .contains("NTASKS_GLC=384,ROOTPE_GLC=0")
    );
}

#[test]
fn the_cheapest_layout_that_is_nearly_as_fast_drops_cores_that_barely_help() {
    let run = |atm: u32| {
        let air = 10.0 + 100.0 / f64::from(atm);
        cime(
            &format!("a{atm}"),
            air,
            &[("ATM", 0, atm, air), ("OCN", atm, 32, 4.0)],
        )
    };
    let advice = Runs::of([run(64), run(512), run(32)]).json("layout", &["--budget", "1024"]);
    assert!(ranks(&advice, "ATM") > 512);
    // Within 5% of about 10.1 s.
    assert_eq!(ranks(&advice["cheapest"], "ATM"), 160);
    let budgets = advice["budgets"].as_array().unwrap().iter();
    let times: Vec<_> = budgets
        .map(|plan| plan["predicted"]["seconds"].as_f64())
        .collect();
    assert!(
        times.len() > 3 && times.is_sorted_by(|a, b| a > b),
        "{times:?}"
    );
}

#[test]
fn a_component_that_waits_in_its_own_timer_gets_no_more_ranks() {
    let run = |atm: u32, wav: u32| {
        let air = 2560.0 / f64::from(atm);
        cime(
            &format!("a{atm}w{wav}"),
            air * 1.02,
            &[("ATM", 0, atm, air), ("WAV", atm, wav, air * 1.01)],
        )
    };
    for layouts in [[(128, 64), (256, 64)], [(256, 32), (256, 64)]] {
        let advice =
            Runs::of(layouts.map(|(atm, wav)| run(atm, wav))).json("layout", &["--budget", "576"]);
        assert_eq!(
            (ranks(&advice, "ATM"), ranks(&advice, "WAV")),
            (512, 64),
            "{advice}"
        );
        assert_eq!(
            [
                &component(&advice, "WAV")["waits"],
                &component(&advice, "ATM")["waits"]
            ],
            [true, false]
        );
    }
    let one = Runs::of([run(256, 64)]).json("layout", &[]);
    assert!(
        one["findings"][0]
            .as_str()
            .unwrap()
            .contains("may only be waiting"),
        "{one}"
    );

    let in_coupler = [
        ("ATM", 0, 384, 6.0),
        ("CPL", 0, 384, 14.0),
        ("OCN", 384, 128, 20.0),
    ];
    let advice = Runs::of([cime("c", 20.2, &in_coupler)]).json("layout", &[]);
    assert_eq!(
        (&component(&advice, "CPL")["waits"], ranks(&advice, "OCN")),
        (&json!(true), 256)
    );
}

#[test]
fn a_component_that_has_stopped_scaling_still_sets_the_pace() {
    let run = |atm: u32, ocn: u32| {
        cime(
            &format!("a{atm}"),
            20.4,
            &[
                ("ATM", 0, atm, 2048.0 / f64::from(atm)),
                ("OCN", atm, ocn, 20.0),
            ],
        )
    };
    let advice = Runs::of([run(128, 64), run(256, 128)]).json("layout", &["--budget", "2048"]);
    assert_eq!(
        (&advice["verdict"], &component(&advice, "OCN")["waits"]),
        (&json!("keep"), &json!(false))
    );
    assert_near(&advice["predicted"]["seconds"], 20.4, 1e-6);
}

/// An ESMF summary of a run loop on 96 PETs. Each row is a name, PETs, calls, seconds, and two of its PETs.
fn esmf(seconds: f64, rows: &[(&str, u32, u32, f64, [u32; 2])]) -> String {
    let mut text = format!(
        "{:<40} PETs   PEs    Count    Mean (s)    Min (s)     Min PET Max (s)     Max PET\n",
        "Region"
    );
    for (index, &(name, pets, calls, time, [a, b])) in
        [("[top] RunPhase1", 96, 1, seconds, [0, 95])]
            .iter()
            .chain(rows)
            .enumerate()
    {
        let name = " ".repeat(if index == 0 { 2 } else { 4 }) + name;
        text += &format!(
            "{name:<40} {pets:<6} {pets:<6} {calls:<8} {time:<11.4} {time:<11.4} {a:<7} {time:<11.4} {b}\n"
        );
    }
    text
}

#[test]
fn an_esmf_summary_keeps_the_places_that_its_pets_show_and_gives_nuopcs_settings() {
    let run = |length: f64, calls: u32| {
        esmf(
            104.0 * length,
            &[
                ("[OCN] RunPhase1", 16, calls, 100.0 * length, [81, 90]),
                ("[ATM] RunPhase1", 80, calls, 40.0 * length, [3, 77]),
                ("[ICE] RunPhase1", 48, calls, 9.0 * length, [40, 45]),
                ("[LND] RunPhase1", 32, calls, 8.0 * length, [5, 20]),
                ("[MED] RunPhase1", 80, calls, 2.0 * length, [0, 79]),
                ("[MED-TO-OCN] RunPhase1", 96, calls, 44.0 * length, [0, 95]),
                ("[MED-TO-ATM] RunPhase1", 80, calls, 0.5, [0, 79]),
                ("[MED-TO-ICE] RunPhase1", 80, calls, 0.5, [0, 79]),
                ("[MED-TO-LND] RunPhase1", 80, calls, 0.5, [0, 79]),
            ],
        )
    };
    let advice = Runs::of([run(1.0, 24), run(2.0, 48)]).json("layout", &["--node-size", "16"]);
    let firsts =
        ["LND", "ICE", "OCN"].map(|name| &component(&advice["present"], name)["first_rank"]);
    assert_eq!(firsts, [0, 32, 80]);
    // The last run has twice the calls, and so is twice as long. Its length is the one that is used.
    assert_near(&component(&advice, "OCN")["seconds"], 115.0, 1e-6);
    assert_near(&advice["present"]["predicted"]["seconds"], 208.0, 1e-6);
    assert_eq!(advice["predicted"]["sypd"], json!(null));
    let settings = advice["paste"][1]["text"].as_str().unwrap();
    assert!(
        settings.contains("ocn_ntasks = 32\nocn_rootpe = 64")
            && settings.contains("cpl_ntasks = 64"),
        "{settings}"
    );
}

#[test]
fn a_region_that_is_named_as_a_wait_is_not_work_and_odd_names_reach_no_shell() {
    let rows = [
        ("[ATM] RunPhase1", 32, 9, 100.0, [0, 31]),
        ("[IO$X] RunPhase1", 64, 9, 99.0, [32, 95]),
        ("  MPI_Recv", 64, 9, 95.0, [32, 95]),
        ("[ATM-TO-IO$X] RunPhase1", 96, 9, 0.5, [0, 95]),
    ];
    let advice = Runs::of([esmf(101.0, &rows)]).json("layout", &["--budget", "256"]);
    assert_eq!(
        (
            ranks(&advice, "ATM"),
            ranks(&advice, "IO$X"),
            &advice["paste"]
        ),
        (64, 64, &json!([]))
    );
}

#[test]
fn components_that_take_turns_on_ranks_of_their_own_add_their_times() {
    let run = cime(
        "turns",
        20.4,
        &[("ATM", 0, 128, 10.0), ("OCN", 128, 128, 10.0)],
    );
    let set = Runs::of([run]).json("layout", &["--set", "OCN=256"]);
    assert_near(&set["predicted"]["seconds"], (10.0 + 5.75) * 1.02, 1e-6);
}

#[test]
fn each_segment_of_a_run_is_a_layout_of_its_own() {
    let runs = Runs::of([]);
    for (job, atm) in [(1, 128), (2, 256)] {
        let case = format!(
            "one\n  LID         : {job}.26030{job}-090000\n  run type    : startup, continue_run = TRUE"
        );
        crate::support::write(
            &runs.folder,
            &format!("timing/cesm_timing.{job}"),
            ideal(atm, 64).replace(&format!("a{atm}o64"), &case),
        );
    }
    let advice = runs.json("layout", &["timing"]);
    assert_eq!(component(&advice, "ATM")["measured_at"], json!([128, 256]));
    assert_eq!(ranks(&advice["present"], "ATM"), 256);
}

#[test]
fn runs_that_no_one_curve_fits_are_refused_with_the_reason() {
    let (one, other) = (ideal(128, 128), ideal(256, 256));
    for (from, to, reason) in [
        ("hpc", "laptop", "their machine"),
        ("coarse", "fine", "their grid"),
        ("xocn", "docn", "their component OCN"),
        ("x 1 ", "x 2 ", "the threads of"),
        ("(1  ", "(2  ", "has a stride"),
    ] {
        Runs::of([one.clone(), other.replace(from, to)])
            .run("layout", &[])
            .refused(&[reason]);
    }
    let runs = Runs::of([one]);
    runs.run("layout", &["--set", "SEA=4"])
        .refused(&["no component `SEA`", "OCN"]);
    runs.run("layout", &["--set", "OCN=0"])
        .refused(&["from 1 to"]);
    runs.run("layout", &["--set", "OCN"])
        .refused(&["as in OCN=384"]);
    let alone = crate::support::in_repository("examples/scale/n128.out");
    Runs::of([])
        .run("layout", &[alone.to_str().unwrap()])
        .refused(&["two components or more"]);
}

#[test]
fn the_report_and_the_csv_have_the_advice() {
    let runs = Runs::of([ideal(384, 128)]);
    let csv = runs
        .run("layout", &["--format", "csv", "--report", "out", "--svg"])
        .ok()
        .stdout;
    assert!(
        csv.starts_with("name,ranks,first_rank,seconds,measured_at,")
            && csv.contains("\nOCN,256,224,11.5,128,true,"),
        "{csv}"
    );
    for (plot, text) in [
        ("layout", "11.5 s/day on 256 ranks"),
        ("budgets", "(SYPD)"),
        ("curves", "Ranks of OCN"),
    ] {
        let drawn =
            std::fs::read_to_string(runs.folder.path().join(format!("out/{plot}.svg"))).unwrap();
        assert!(drawn.contains(text), "{plot}");
    }
}

#[test]
fn on_few_cores_short_components_give_way_before_the_bottleneck_does() {
    let placed = [
        ("ATM", 0, 320, 5.0),
        ("LND", 0, 96, 0.2),
        ("ICE", 96, 224, 0.2),
        ("OCN", 320, 64, 20.0),
    ];
    let runs = Runs::of([cime("few", 21.0, &placed)]);
    let advice = runs.json("layout", &["--budget", "224"]);
    assert_eq!(["ATM", "OCN"].map(|name| ranks(&advice, name)), [160, 64]);
}

#[test]
fn runs_whose_times_no_ranks_can_explain_are_refused() {
    let with_ocean = |seconds: f64| {
        let placed = [("ATM", 0, 128, 10.0), ("OCN", 128, 64, seconds)];
        cime(&format!("ocean{seconds}"), 11.0, &placed)
    };
    Runs::of([with_ocean(0.05), with_ocean(10.0)])
        .run("layout", &[])
        .refused(&["the time of OCN"]);
}
