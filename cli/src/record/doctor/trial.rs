//! Reads every sensor while the host rests and while its CPUs are loaded, and has other tools read them too.

use std::collections::BTreeMap;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use sampler::{Meter, Roots, Settings};
use sampler_core::analysis::energy::Energy;
use sampler_core::{Options, Summary};

const AT_REST: Duration = Duration::from_secs(2);
const LOADED: Duration = Duration::from_secs(4);
/// Power settles in this time, and so do the GPUs' averages.
const SETTLING: Duration = Duration::from_secs(1);
/// How long another tool may take beyond the time that it is asked to measure for.
const PATIENCE: Duration = Duration::from_secs(3);

/// What the sensors gave over some seconds.
pub struct Phase {
    pub energy: Energy,
    pub seconds: f64,
}

pub struct Trial {
    pub at_rest: Phase,
    pub loaded: Phase,
    /// Each GPU's mean watts by `nvidia-smi`, by its UUID.
    pub by_nvidia_smi: BTreeMap<String, f64>,
    pub driver: Option<String>,
    /// The mean watts of all sockets by `perf stat`.
    pub by_perf: Option<f64>,
}

pub fn run(roots: &Roots) -> anyhow::Result<Trial> {
    let at_rest = measure(roots, AT_REST)?;
    let end = Instant::now() + SETTLING + LOADED + SETTLING;
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(move || compute_until(end));
        }
        thread::sleep(SETTLING);
        let seconds = LOADED.as_secs().to_string();
        let fields = "--query-gpu=uuid,power.draw,driver_version";
        let smi = start(
            "timeout",
            &[
                "-s",
                "INT",
                &seconds,
                "nvidia-smi",
                fields,
                "--format=csv,noheader,nounits",
                "-lms",
                "200",
            ],
        );
        let perf = start(
            "perf",
            &[
                "stat",
                "-a",
                "-x",
                ";",
                "-e",
                "power/energy-pkg/",
                "--log-fd",
                "1",
                "sleep",
                &seconds,
            ],
        );
        let loaded = measure(roots, LOADED);
        let (smi, perf) = (output_of(smi), output_of(perf));
        let mut last_cells = smi.lines().filter_map(|line| line.split(',').nth(2));
        Ok(Trial {
            at_rest,
            loaded: loaded?,
            by_nvidia_smi: mean_watts(&smi),
            driver: last_cells.next().map(|version| version.trim().to_owned()),
            by_perf: perf.lines().find_map(perf_watts),
        })
    })
}

fn measure(roots: &Roots, length: Duration) -> anyhow::Result<Phase> {
    let mut settings = Settings::default();
    settings.no_model = true;
    let meter = Meter::recording("check", settings, roots, None)?;
    thread::sleep(length);
    let figures = Summary::of(&meter.finish()?, &Options::default())?.figures;
    Ok(Phase {
        seconds: figures.run.seconds.unwrap_or(length.as_secs_f64()),
        energy: figures.energy.unwrap_or_default(),
    })
}

fn compute_until(end: Instant) {
    let mut values = [1.0_f64; 64];
    while Instant::now() < end {
        for _ in 0..1000 {
            values = std::hint::black_box(values.map(|value| value * 0.999 + 0.001));
        }
    }
}

fn start(program: &str, words: &[&str]) -> Option<Child> {
    let mut command = Command::new(program);
    command.args(words).env("LC_ALL", "C");
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()
}

/// Empty if the tool is missing or hangs.
fn output_of(child: Option<Child>) -> String {
    let Some(child) = child else {
        return String::new();
    };
    let (sender, output) = std::sync::mpsc::channel();
    thread::spawn(move || sender.send(child.wait_with_output()));
    let output = output.recv_timeout(PATIENCE).ok().and_then(Result::ok);
    output
        .map(|output| String::from_utf8_lossy(&output.stdout).into_owned())
        .unwrap_or_default()
}

fn mean_watts(lines: &str) -> BTreeMap<String, f64> {
    let mut sums: BTreeMap<String, (f64, f64)> = BTreeMap::new();
    for line in lines.lines() {
        let mut cells = line.split(',').map(str::trim);
        if let (Some(uuid), Some(Ok(watts))) = (cells.next(), cells.next().map(str::parse::<f64>)) {
            let (sum, count) = sums.entry(uuid.to_owned()).or_default();
            *sum += watts;
            *count += 1.0;
        }
    }
    sums.into_iter()
        .map(|(uuid, (sum, count))| (uuid, sum / count))
        .collect()
}

/// Reads `402.51;Joules;power/energy-pkg/;...`. The time that follows is summed over the sockets, and so is not used.
fn perf_watts(line: &str) -> Option<f64> {
    let (joules, _) = line.split_once(";Joules;")?;
    Some(joules.parse::<f64>().ok()? / LOADED.as_secs_f64())
}
