//! `sampler doctor`.

mod checks;
mod trial;

use std::process::ExitCode;

use sampler::{Finding, Status};
use sampler_core::present::table::{Builder, Tone};
use sampler_core::present::{Document, Fact};
use serde::Serialize;

use self::checks::Check;
use self::trial::Trial;
use super::settings::RootArgs;
use crate::output::{self, Format};

/// Say what can be measured on this host, what cannot, why, and how to fix it
///
/// Run it where the job will run: a login node's sensors say nothing of a compute node's.
#[derive(clap::Args)]
#[command(after_help = "Example:
  sampler doctor
  srun --exclusive sampler doctor --check
  srun --gpus 1 sampler doctor --format json")]
pub struct Args {
    /// Load the CPUs for six seconds, and check that the sensors move, are possible and agree; status 1 if not
    #[arg(long)]
    check: bool,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    roots: RootArgs,
}

#[derive(Serialize)]
struct Report {
    schema: &'static str,
    sources: Vec<Finding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    checks: Option<Vec<Check>>,
    /// The versions and the CPU that the checks were made with.
    #[serde(skip_serializing_if = "Option::is_none")]
    system: Option<String>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let roots = args.roots.roots();
    let trial = args.check.then(|| trial::run(&roots)).transpose()?;
    let report = Report {
        schema: "sampler.doctor/1",
        sources: sampler::examine(&roots),
        checks: trial.as_ref().map(checks::all),
        system: trial.as_ref().map(system),
    };
    let page = || {
        let mut page = document(&report.sources);
        if let Some((checks, system)) = report.checks.as_ref().zip(report.system.as_ref()) {
            add_checks(&mut page, checks, system);
        }
        page
    };
    let table = || {
        [report
            .checks
            .as_deref()
            .map_or_else(|| csv(&report.sources), checks_csv)]
    };
    output::print(args.format, &report, &[], page, table)?;
    let has_failed = report
        .checks
        .iter()
        .flatten()
        .any(|check| check.passed == Some(false));
    Ok(ExitCode::from(u8::from(has_failed)))
}

fn system(trial: &Trial) -> String {
    let kernel = std::fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
    let mut parts = vec![
        format!("Sampler {}", env!("CARGO_PKG_VERSION")),
        format!("Linux {}", kernel.trim()),
    ];
    parts.extend(
        trial
            .loaded
            .energy
            .hosts
            .iter()
            .filter_map(|host| host.cpu_model.clone()),
    );
    parts.extend(
        trial
            .driver
            .iter()
            .map(|version| format!("NVIDIA driver {version}")),
    );
    parts.join(", ")
}

fn add_checks(page: &mut Document, checks: &[Check], system: &str) {
    page.heading("Check");
    if checks.is_empty() {
        return page.text("This host has no energy sensor to check.", Tone::Caution);
    }
    match checks.iter().filter(|check| check.passed == Some(false)).count() {
        0 => page.text("Every sensor moves, gives possible readings, and agrees with any other of the same part.", Tone::Good),
        failed => page.text(format!("{failed} of {} checks failed, so do not trust those sensors here.", checks.len()), Tone::Bad),
    }
    let mut lines = vec![system.to_owned()];
    for Check {
        what,
        passed,
        detail,
    } in checks
    {
        let outcome = passed.map_or("unsure", |passed| if passed { "ok" } else { "FAILED" });
        lines.push(format!("{outcome:<6} {what}: {detail}"));
    }
    page.code(lines.join("\n"));
    page.note("Please send us these lines, whatever they say. They name no host, user or job.");
}

fn checks_csv(checks: &[Check]) -> String {
    let mut table = Builder::new("checks", "Checks", checks);
    table.save("what", |each| &each.what);
    table.save("passed", |each| each.passed);
    table.save("detail", |each| &each.detail);
    table.finish().csv()
}

fn word(status: Status) -> &'static str {
    match status {
        Status::Ready => "ready",
        Status::Denied => "denied",
        Status::Absent => "absent",
        _ => "broken",
    }
}

fn document(findings: &[Finding]) -> Document {
    let mut document = Document::default();
    document.title("What can be measured here");
    for Finding {
        what,
        source,
        status,
        detail,
        ..
    } in findings
    {
        document.facts([Fact::new(
            what,
            format!("{source}, {}: {detail}", word(*status)),
        )]);
    }
    document.facts([Fact::new(
        "Disk energy",
        "modelled, given --disk or the three --disk-* settings",
    )]);
    let is_measured = |what| {
        findings
            .iter()
            .any(|finding| finding.what == what && finding.status == Status::Ready)
    };
    document.heading("What that means");
    if is_measured("CPU energy") {
        document.text(
            "`record` will measure the CPU's energy, for the whole node.",
            Tone::Good,
        );
    } else if is_measured("Job energy") {
        document.text("`record` will give Slurm's figure for whole nodes, which is the job's own only if they are exclusive.", Tone::Good);
    } else {
        document.text(
            "`record` will work, but the CPU's energy will be modelled from the job's CPU time.",
            Tone::Caution,
        );
    }
    let mut fixes: Vec<_> = findings
        .iter()
        .filter(|each| !is_measured(each.what))
        .filter_map(|each| each.fix.as_deref())
        .collect();
    let mut seen = std::collections::BTreeSet::new();
    fixes.retain(|&fix| seen.insert(fix));
    if !fixes.is_empty() {
        document.heading("To send to an administrator");
        document.code(fixes.join("\n\n"));
    }
    document
}

fn csv(findings: &[Finding]) -> String {
    let mut table = Builder::new("sources", "Sources", findings);
    table.save("what", |each| each.what);
    table.save("source", |each| each.source);
    table.save("status", |each| word(each.status));
    table.save("detail", |each| &each.detail);
    table.save("fix", |each| each.fix.as_ref());
    table.finish().csv()
}
