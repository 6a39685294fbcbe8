//! `sampler record`.

pub mod doctor;
pub mod mark;
mod repeats;
pub mod settings;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Duration;

use sampler::{Job, Outcome};
use sampler_core::model::recording::Repeat;
use sampler_core::present::text::counted;
use sampler_core::present::{Fact, show};
use sampler_core::{Options, Run, Summary};

use self::settings::{ModelArgs, RootArgs};
use crate::output;

/// The status for a failure of the sampler's own.
pub const OWN_FAILURE: u8 = 125;

/// The warnings given while the job ran, which the summary need not repeat.
static PRINTED_WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Run a command, and record its time, its energy and its timing logs
///
/// The command keeps its streams and its exit status. For a job on several nodes, put `record` inside the launcher and
/// give it a folder. Status 125 means that `record` itself failed, and 126 or 127 that the command could not be run.
#[derive(clap::Args)]
#[command(after_help = "Example:
  sampler record -o run.json -- mpiexec -n 4 ./model
  sampler record -o run.tar.gz --log model.out --disk nvme -- ./run.sh
  sampler record -o base.json --repeat 5 -- ./benchmark
  sampler record -o part.json --pid 4242
  srun sampler record --trace -o run/ -- ./model")]
pub struct Args {
    /// The bundle to write; .gz compresses it, .tar.gz adds the raw logs, and DIR/ gets one for each node
    #[arg(short, long, value_name = "FILE", default_value = "sampler.json")]
    output: PathBuf,
    /// The run's name [default: the program's]
    #[arg(long)]
    name: Option<String>,
    /// The time between samples, as in 100ms or 5s; auto begins at 100ms and slows as the run grows
    #[arg(long, value_name = "TIME", default_value = "auto", value_parser = interval)]
    interval: Interval,
    /// A timing log that the job writes, or a folder of them; well-known ones are found without this
    #[arg(long = "log", value_name = "PATH")]
    logs: Vec<PathBuf>,
    /// Measure each region's joules: turn on ESMF's trace, read every 100ms, and collect ESMF's, PyTorch's or VizTracer's trace
    #[arg(long)]
    trace: bool,
    /// Also sample call stacks with perf, for a flame graph of each rank and each function's joules
    #[arg(long)]
    stacks: bool,
    /// Run the command this many times, or until it fails; the result reads as that many runs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=repeats::MOST))]
    repeat: Option<u32>,
    /// Record this running process and its children, until it ends or Ctrl-C
    #[arg(long, conflicts_with_all = ["command", "logs", "trace", "stacks", "repeat"])]
    pid: Option<u32>,
    /// Given by `--repeat` to the recorder of each repeat
    #[arg(long, hide = true, value_parser = repeats::parse)]
    repeat_of: Option<Repeat>,
    /// Print no summary at the end
    #[arg(short, long)]
    quiet: bool,
    /// The command and its arguments
    #[arg(
        required_unless_present = "pid",
        trailing_var_arg = true,
        value_name = "COMMAND"
    )]
    command: Vec<OsString>,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    roots: RootArgs,
}

/// None is automatic.
#[derive(Clone)]
pub struct Interval(pub Option<Duration>);

pub fn interval(text: &str) -> Result<Interval, String> {
    if text == "auto" {
        return Ok(Interval(None));
    }
    let (number, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    let units = [
        ("us", 1e-6),
        ("ms", 1e-3),
        ("s", 1.0),
        ("m", 60.0),
        ("min", 60.0),
        ("h", 3600.0),
    ];
    let unit = units
        .iter()
        .find(|(name, _)| *name == unit)
        .map(|(_, seconds)| seconds);
    let seconds = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(unit)
        .map(|(number, unit)| number * unit);
    let seconds = seconds.filter(|seconds| (0.99e-5..=86_400.0).contains(seconds));
    seconds
        .map(|seconds| Interval(Some(Duration::from_secs_f64(seconds))))
        .ok_or_else(|| {
            "give auto, or a time from 10us to 24h with its unit, as in 100ms, 5s or 1min".into()
        })
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut job = Job::new(args.command, args.output);
    job.pid = args.pid;
    job.name = args.name;
    job.interval = args.interval.0;
    job.logs = args.logs;
    job.stacks = args.stacks;
    job.trace = args.trace;
    job.roots = args.roots.roots();
    job.settings = args.model.settings();
    job.on_warning = |warning| {
        if let Ok(mut printed) = PRINTED_WARNINGS.lock() {
            printed.push(warning.to_owned());
        }
        output::warn(warning);
    };
    job.repeat = args.repeat_of;
    let count = args.repeat.filter(|_| job.repeat.is_none());
    let outcome = match count {
        Some(count) => sampler::record_repeats(&job, count, &repeats::recorder()?),
        None => sampler::record(&job),
    };
    let outcome = match outcome {
        Ok(outcome) => outcome,
        Err(error) => {
            let Some(status) = error.command_status() else {
                return Err(error.into());
            };
            output::error(&error.to_string());
            return Ok(status.into());
        }
    };
    if !args.quiet {
        // The job's status is what matters now, whatever becomes of the summary.
        let report = || match (&job.repeat, args.repeat) {
            (Some(repeat), Some(count)) => repeats::report_one(repeat, count, &outcome),
            (None, Some(_)) => repeats::report_all(&outcome),
            (_, None) => report(&job, &outcome),
        };
        let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(report));
    }
    outcome.exit()
}

fn report(job: &Job, outcome: &Outcome) {
    match (outcome.rank, &outcome.saved) {
        (Some((0, ranks)), Some(saved)) => {
            let ranks = ranks.map_or("the ranks".into(), |ranks| counted(ranks.into(), "rank"));
            output::note(&if job.output.is_dir() {
                format!(
                    "sampler: when {ranks} have ended, `sampler show {}` reads all their nodes",
                    job.output.display()
                )
            } else {
                let advice = "any other node writes a file of its own beside it";
                format!(
                    "sampler: this node's part of {ranks} goes to {}; {advice}",
                    shown(saved)
                )
            });
        }
        (Some(_), _) => {}
        (None, saved) => {
            let mut document = outcome
                .run
                .as_ref()
                .and_then(summary)
                .map(|summary| show::after_recording(&summary))
                .unwrap_or_default();
            document.facts([saved_fact(saved.as_deref())]);
            output::print_aside(&document);
        }
    }
}

fn saved_fact(saved: Option<&Path>) -> Fact {
    let place = match saved {
        Some(saved) => format!("{0}; `sampler show {0}` has the rest", shown(saved)),
        None => "nothing could be saved".into(),
    };
    Fact::new("Saved", place)
}

/// A path from the working folder, if it lies within that.
fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    match path.strip_prefix(&here) {
        Ok(within) if within.as_os_str().is_empty() => ".".into(),
        within => within.unwrap_or(path).display().to_string(),
    }
}

/// Prints the run's warnings, and returns its summary.
fn summary(run: &Run) -> Option<Summary> {
    let mut summary = Summary::of(run, &Options::default()).ok()?;
    if let Ok(printed) = PRINTED_WARNINGS.lock() {
        summary
            .warnings
            .retain(|warning| !printed.contains(warning));
    }
    output::warn_all(&summary.warnings);
    Some(summary)
}
