//! A bottleneck is named only where the layout fits the file, and something is always pointed at.

use serde_json::{Value, json};

use crate::made_up::{Cime, esmf_with};
use crate::{fields, rows, show};

fn coupling(pets: u32, rows: &[(&str, u32, f64, f64)]) -> Value {
    show(&[("a", esmf_with(1000.0, pets, rows))])["coupling"].clone()
}

#[test]
fn a_component_that_lies_partly_on_anothers_ranks_leaves_the_bottleneck_unnamed() {
    let with_connector_to_ice = |pets| {
        coupling(
            136,
            &[
                ("[ATM] RunPhase1", 120, 850.0, 853.0),
                ("[OCN] RunPhase1", 16, 690.0, 950.0),
                ("[ICE] RunPhase1", 120, 36.0, 47.0),
                ("[MED] post", 120, 50.0, 58.0),
                ("[OCN-TO-MED] RunPhase1", 136, 84.0, 310.0),
                ("[MED-TO-ICE] RunPhase1", pets, 3.0, 4.0),
                ("[ATM-TO-MED] RunPhase1", 120, 6.0, 12.0),
            ],
        )
    };
    assert_eq!(with_connector_to_ice(120)["bottleneck"], json!(["ATM"]));
    for pets in [128, 100] {
        let found = with_connector_to_ice(pets);
        assert_eq!(found["bottleneck"], json!([]));
        assert!(
            found["lead"]
                .as_str()
                .unwrap()
                .contains("Look first at OCN"),
            "{found}"
        );
        assert!(
            found["evidence"][0]
                .as_str()
                .unwrap()
                .starts_with("[MED-TO-ICE]"),
            "{found}"
        );
    }
}

#[test]
fn where_all_wait_the_lead_names_those_that_wait_longest() {
    let found = coupling(
        128,
        &[
            ("[OCN] RunPhase1", 80, 640.0, 650.0),
            ("[MED] post", 16, 680.0, 690.0),
            ("[WAV] RunPhase1", 32, 60.0, 70.0),
            ("[MED-TO-OCN] RunPhase1", 96, 350.0, 360.0),
            ("[MED-TO-WAV] RunPhase1", 48, 630.0, 940.0),
        ],
    );
    let lead = found["lead"].as_str().unwrap();
    assert!(
        lead.ends_with("Look first at WAV: its 32 ranks wait for 94% of the run loop."),
        "{lead}"
    );
}

#[test]
fn a_cime_file_and_the_esmf_summary_of_its_job_are_both_used() {
    let with_ocean_on = |pets| {
        let phases = [
            ("[ATM] RunPhase1", 48, 850.0, 900.0),
            ("[OCN] RunPhase1", pets, 500.0, 600.0),
            ("[MED] post", 48, 50.0, 50.0),
            ("[MED-TO-OCN] RunPhase1", 64, 125.0, 490.0),
        ];
        let files = [
            ("a", Cime::cold("demo", 1, 1000.0).text()),
            ("b", esmf_with(1000.0, 64, &phases)),
        ];
        show(&files)["coupling"].clone()
    };
    let both = with_ocean_on(16);
    assert_eq!(
        rows(
            &both["components"],
            &["name", "first_rank", "seconds", "mean_seconds"]
        ),
        json!([
            ["ATM", 0, 900.0, 850.0],
            ["OCN", 48, 600.0, 500.0],
            ["CPL", 0, 50.0, 50.0]
        ])
    );
    assert_eq!(
        fields(&both, &["bottleneck", "waiting_share"]),
        json!([["ATM"], 0.125])
    );
    assert_eq!(
        with_ocean_on(8)["components"][0]["mean_seconds"],
        Value::Null
    );
}

#[test]
fn the_couplers_gptl_timers_give_the_run_and_its_components() {
    let mut text =
        "name  on  processes  threads  count  walltotal  wallmax (proc thrd) wallmin (proc thrd)\n"
            .to_owned();
    for (name, ranks, seconds) in [
        ("CPL:INIT", 64, 2000.0),
        ("CPL:RUN_LOOP", 64, 1000.0),
        ("CPL:RUN", 64, 30.0),
        ("CPL:FRACSET", 48, 1.0),
        ("CPL:ATM_RUN", 48, 900.0),
        ("CPL:OCN_RUN", 16, 500.0),
        ("CPL:C2A", 48, 5.0),
        ("CPL:O2CT", 64, 490.0),
        ("a:DATM_RUN", 48, 890.0),
    ] {
        let total = seconds * f64::from(ranks);
        text += &format!(
            "\"{name}\" - {ranks} {ranks} {ranks}.0 {total:.1} {seconds:.3} ( 0 0) {seconds:.3} ( 1 0)\n"
        );
    }
    let summary = show(&[("stats", text)]);
    assert_eq!(
        fields(&summary["run"], &["seconds", "init_seconds"]),
        json!([1000.0, 2000.0])
    );
    assert_eq!(
        rows(
            &summary["coupling"]["components"],
            &["name", "ranks", "seconds"]
        ),
        json!([["ATM", 48, 900.0], ["OCN", 16, 500.0], ["CPL", 48, 40.0]])
    );
    assert_eq!(summary["coupling"]["bottleneck"], json!(["ATM"]));
}
