//! Reports: which plots they hold, and what those say. SVG is read where the content matters, since it is text.

use std::collections::BTreeSet;

use crate::inputs::{Folder, Job, coupled, esmf, steps};
use crate::support::in_repository;

const BLUE: &str = "#0072B2";

fn recorded() -> Job {
    Job {
        gpu_watts: Some(250),
        windows: vec![("epoch", 2, 8), ("epoch", 10, 16)],
        ..Job::default()
    }
}

/// The text of each `<text>` element.
fn texts(svg: &str) -> Vec<&str> {
    svg.split("<text")
        .skip(1)
        .map(|rest| rest[rest.find('>').unwrap() + 1..rest.find("</text>").unwrap()].trim())
        .collect()
}

/// How many pixels of each row of a PNG have this colour.
fn pixels_in_each_row(png: &[u8], colour: [u8; 3]) -> Vec<usize> {
    let mut reader = png::Decoder::new(png).read_info().unwrap();
    let mut image = vec![0; reader.output_buffer_size()];
    let width = reader.next_frame(&mut image).unwrap().width as usize;
    let count = |row: &[u8]| row.chunks(3).filter(|pixel| *pixel == colour).count();
    image.chunks(width * 3).map(count).collect()
}

#[track_caller]
fn assert_shows(folder: &Folder, file: &str, wanted: &[&str]) {
    let svg = folder.text(file);
    let texts = texts(&svg);
    for words in wanted {
        assert!(
            texts.iter().any(|text| text.contains(words)),
            "`{words}` is not in {file}: {texts:?}"
        );
    }
}

/// Checks that the folder holds exactly these plots and a `report.md` that shows each.
#[track_caller]
fn assert_plots(folder: &Folder, report: &str, wanted: &[&str]) {
    let markdown = folder.text(&format!("{report}/report.md"));
    let shown = markdown
        .lines()
        .filter(|line| line.starts_with("!["))
        .map(|line| line.rsplit('(').next().unwrap());
    assert_eq!(
        shown
            .map(|rest| rest.trim_end_matches(')'))
            .collect::<Vec<_>>(),
        wanted
    );
    let files: BTreeSet<_> = wanted
        .iter()
        .chain(&["report.md"])
        .map(|name| (*name).to_owned())
        .collect();
    assert_eq!(folder.list(report), Vec::from_iter(files));
}

#[test]
fn a_runs_report_is_png_by_default_and_the_same_bytes_each_time() {
    let folder = Folder::with([
        ("run/journal", recorded().journal()),
        ("run/profile", coupled(12.0, 4.0, 15.0)),
    ]);
    folder.run("report run -o first").ok();
    folder.run("report run -o deep/second").ok();
    assert_plots(
        &folder,
        "first",
        &[
            "energy.png",
            "power.png",
            "layout.png",
            "regions.png",
            "flame.png",
            "metrics.png",
        ],
    );
    for name in folder.list("first") {
        assert!(
            folder.read(&format!("first/{name}")) == folder.read(&format!("deep/second/{name}")),
            "{name} differs"
        );
    }

    let png = folder.read("first/energy.png");
    let longest = |colour| pixels_in_each_row(&png, colour).into_iter().max();
    let (cpu, gpu) = (
        longest([0, 114, 178]).unwrap() as f64,
        longest([0, 158, 115]).unwrap() as f64,
    );
    assert!(
        (gpu / cpu - 2.5).abs() < 0.02,
        "the bars of 100 W and 250 W are {cpu} and {gpu} pixels long"
    );
    assert!(longest([26, 26, 26]).unwrap() > 50, "no text was drawn");
}

#[test]
fn plots_carry_their_figures_and_units() {
    let folder = Folder::with([
        ("run/journal", recorded().journal()),
        ("run/profile", coupled(12.0, 4.0, 15.0)),
    ]);
    folder.run("report run -o out --svg").ok();
    assert_shows(
        &folder,
        "out/energy.svg",
        &["2.00 kJ", "5.00 kJ", "Total", "7.00 kJ", "Energy (kJ)"],
    );
    assert_shows(
        &folder,
        "out/power.svg",
        &["Power (W)", "Time (s)", "CPU", "GPU", "epoch (×2)"],
    );
    assert_eq!(
        folder
            .text("out/power.svg")
            .matches("opacity=\"0.12\"")
            .count(),
        2,
        "each window is shaded"
    );
    assert_shows(
        &folder,
        "out/layout.svg",
        &["Bottleneck", "12.0 s on 12 ranks", "schematic"],
    );
    assert_shows(
        &folder,
        "out/regions.svg",
        &[
            "[ATM] RunPhase1",
            "12.0 s, 50.0%",
            "Quickest to slowest rank",
        ],
    );
    assert_shows(&folder, "out/flame.svg", &["[ESMF]", "[ATM] RunPhase1"]);
    assert_shows(&folder, "out/metrics.svg", &["CPU use of the node (%)"]);
}

#[test]
fn modelled_energy_is_hatched_and_dashed() {
    let folder = Folder::with([
        ("measured", Job::default().journal()),
        (
            "model",
            Job {
                cpu_watts: None,
                ..Job::default()
            }
            .journal(),
        ),
    ]);
    let strokes = |run: &str, plot: &str| {
        folder.run(&format!("report {run} -o {run}.d --svg")).ok();
        folder
            .text(&format!("{run}.d/{plot}.svg"))
            .matches(&format!("stroke=\"{BLUE}\""))
            .count()
    };
    assert_eq!(
        (strokes("measured", "energy"), strokes("measured", "power")),
        (0, 2)
    );
    assert!(strokes("model", "energy") > 50 && strokes("model", "power") > 50);
    assert_shows(&folder, "model.d/energy.svg", &["modelled"]);
    assert_shows(&folder, "model.d/power.svg", &["CPU, modelled"]);
}

#[test]
fn many_hosts_make_a_band_rather_than_a_line_each() {
    let node = |index: u64| Job {
        host: format!("n{index}"),
        cpu_watts: Some(100 + index),
        seconds: 5,
        ..Job::default()
    };
    let folder =
        Folder::with((0..500).map(|index| (format!("run/{index}"), node(index).journal())));
    folder.run("report run -o out --svg").ok();
    assert_shows(
        &folder,
        "out/power.svg",
        &["mean of 500 nodes", "Power of a node (W)"],
    );
    assert_shows(&folder, "out/metrics.svg", &["Mean of 500 nodes"]);
    assert!(folder.text("out/power.svg").matches("<polyline").count() < 40);
    assert!(folder.read("out/report.md").len() < 20_000);
}

#[test]
fn a_narrow_spike_is_drawn_in_its_own_direction_only() {
    let row = |name: &str, seconds: &[u32], values: Vec<u32>| {
        let time = |second: &u32| format!("2024-01-01T00:{:02}:{:02}Z", second / 60, second % 60);
        let row = serde_json::json!({
            "id": seconds.len(),
            "values": values,
            "batches": vec![0; seconds.len()],
            "ts": seconds.iter().map(time).collect::<Vec<_>>(),
            "labels": {"trialId": 1, "name": name, "metricType": "PROFILER_METRIC_TYPE_SYSTEM"},
        });
        format!("{row}\n")
    };
    // The last reading is so late that the others are a pixel apart.
    let seconds: Vec<_> = (0..200).chain([2000]).collect();
    let spiky = seconds
        .iter()
        .map(|second| if second % 37 == 5 { 95 } else { 50 });
    let folder = Folder::with([("rows", row("gpu_util", &seconds, spiky.collect()))]);
    folder.run("report rows -o out").ok();

    let mut rows = pixels_in_each_row(&folder.read("out/metrics.png"), [0, 114, 178]);
    rows.retain(|&pixels| pixels > 0);
    let level = rows.iter().rposition(|&pixels| pixels > 100).unwrap();
    let below = rows.len() - 1 - level;
    assert!(
        level > 300 && below < 5,
        "{level} rows above the level, {below} below"
    );
}

#[test]
fn a_cluster_shows_its_members_and_the_busiest_ones_stacks() {
    let member = |cpu: f64| format!("CPU: Total {cpu}%, User {cpu}%, System 0%\n");
    let folder = Folder::with([
        ("run/worker0.stdout", member(0.4)),
        ("run/worker0.data.folded", "main;idle 5\n".into()),
        ("run/worker1.stdout", member(0.9)),
        ("run/worker1.data.folded", "main;work 9\n".into()),
    ]);
    folder.run("report run -o out --svg").ok();
    assert_plots(&folder, "out", &["regions.svg", "flame.svg", "members.svg"]);
    assert_shows(
        &folder,
        "out/members.svg",
        &["Busiest: Member 1", "40.0%", "90.0%"],
    );
    assert_shows(&folder, "out/flame.svg", &["work"]);
}

#[test]
fn a_failed_gate_still_gets_its_report() {
    let folder = Folder::with([
        ("base", coupled(60.0, 18.0, 80.0)),
        ("new", coupled(60.0, 18.0, 100.0)),
    ]);
    assert_eq!(
        folder
            .run("compare base new --fail-over 5% --report out --svg")
            .status,
        Some(1)
    );
    assert_plots(&folder, "out", &["run.svg", "changes.svg", "flame.svg"]);
    assert!(
        folder
            .text("out/report.md")
            .contains("**Failed the gate of 5%")
    );
    assert_shows(
        &folder,
        "out/changes.svg",
        &[
            "[OCN] RunPhase1",
            "80.0",
            "100, +25.0%",
            "(waiting)",
            "failing the gate",
        ],
    );
}

#[test]
fn a_scaling_report_has_the_ideal_line_efficiency_and_cost() {
    let folder = Folder::with([1, 2, 4].map(|cores| {
        (
            format!("n{cores}"),
            steps(cores, &[("solve", 80.0 / f64::from(cores)), ("io", 20.0)]),
        )
    }));
    folder
        .run("scale n1 n2 n4 --simulated 1d --report out --svg")
        .ok();
    assert_plots(
        &folder,
        "out",
        &[
            "throughput.svg",
            "speedup.svg",
            "efficiency.svg",
            "cost.svg",
            "regions.svg",
        ],
    );
    assert_shows(
        &folder,
        "out/speedup.svg",
        &["Ideal", "20.0% serial", "Cores"],
    );
    assert_shows(
        &folder,
        "out/efficiency.svg",
        &["Target of 70%", "Parallel efficiency (%)"],
    );
    assert_shows(&folder, "out/cost.svg", &["(CHSY)"]);
}

#[test]
fn names_stay_text_and_long_ones_keep_both_ends() {
    let long = format!("start {} finish", "middle ".repeat(40));
    let folder = Folder::with([(
        "log",
        steps(2, &[("<script>&\u{1b}\u{ffff}](x)", 5.0), (&long, 4.0)]),
    )]);
    folder.run("report log -o out --svg").ok();
    for name in folder.list("out") {
        let text = folder.text(&format!("out/{name}"));
        assert!(
            !text.contains("<script>") && !text.contains('\u{1b}'),
            "{name}"
        );
    }
    assert!(!folder.text("out/regions.svg").contains('\u{ffff}'));
    assert_shows(
        &folder,
        "out/regions.svg",
        &["&lt;script&gt;&amp;", "start middle", "finish"],
    );
}

#[test]
fn zero_and_vast_times_can_be_drawn() {
    let run = |pets, time| {
        esmf(&[
            ("all", pets, time, time),
            ("  [A] Run", pets, time / 2.0, time),
            ("  [B] Run", pets, time / 4.0, time),
        ])
    };
    let folder = Folder::with([
        ("zero", run(2, 0.0)),
        ("tiny", run(2, 0.0004)),
        ("vast", run(4_000_000_000, 1e14)),
    ]);
    for command in [
        "report zero -o",
        "report vast -o",
        "compare zero vast --report",
        "compare vast zero --report",
        "scale tiny vast --report",
    ] {
        folder.run(&format!("{command} out")).ok();
        let markdown = folder.text("out/report.md");
        assert!(
            !markdown.contains("NaN") && !markdown.contains("inf"),
            "{command}: {markdown}"
        );
    }
}

#[test]
fn bad_input_or_a_bad_folder_is_refused_with_nothing_written() {
    let folder = Folder::with([("empty", String::new()), ("file", "kept".into())]);
    folder.run("report empty -o out").refused(&["empty"]);
    let example = in_repository("examples/ESMF_Profile.summary")
        .display()
        .to_string()
        .replace(' ', "~");
    folder
        .run(&format!("report {example} -o file --svg"))
        .refused(&["cannot make the folder file"]);
    assert_eq!(
        (folder.list("."), folder.text("file")),
        (vec!["empty".to_owned(), "file".into()], "kept".into())
    );
}

#[test]
fn a_plot_of_part_of_a_run_says_so() {
    let cut = Job {
        status: None,
        ..recorded()
    };
    let folder = Folder::with([("cut", cut.journal()), ("whole", recorded().journal())]);
    for run in ["cut", "whole"] {
        folder
            .run(&format!("report {run} -o {run}-plots --svg"))
            .ok();
    }
    for plot in ["energy", "power"] {
        assert_shows(
            &folder,
            &format!("cut-plots/{plot}.svg"),
            &["Incomplete: these figures cover only"],
        );
        assert!(
            !folder
                .text(&format!("whole-plots/{plot}.svg"))
                .contains("Incomplete")
        );
    }
}
