//! `sampler doctor`.

use sampler::{Finding, Status};
use serde::Serialize;

use super::settings::RootArgs;
use crate::output::{self, Csv, Format, Page, Tone};

/// Say what can be measured on this host, what cannot, why, and how to fix it
///
/// Run it where the job will run: a login node's sensors say nothing of a compute node's.
#[derive(clap::Args)]
#[command(after_help = "Example:
  sampler doctor
  srun --gpus 1 sampler doctor --format json")]
pub struct Args {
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
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let report = Report {
        schema: "sampler.doctor/1",
        sources: sampler::examine(&args.roots.roots()),
    };
    output::print(
        args.format,
        &report,
        &[],
        || page(&report.sources),
        || csv(&report.sources),
    )
}

fn word(status: Status) -> &'static str {
    match status {
        Status::Ready => "ready",
        Status::Denied => "denied",
        Status::Absent => "absent",
        _ => "broken",
    }
}

fn page(findings: &[Finding]) -> Page {
    let mut page = Page::default();
    page.title("What can be measured here");
    for finding in findings {
        page.fact(
            finding.what,
            format!(
                "{}, {}: {}",
                finding.source,
                word(finding.status),
                finding.detail
            ),
        );
    }
    page.fact(
        "Disk energy",
        "modelled, given --disk or the three --disk-* settings",
    );
    let is_measured = |what| {
        findings
            .iter()
            .any(|finding| finding.what == what && finding.status == Status::Ready)
    };
    page.heading("So");
    if is_measured("CPU energy") {
        page.text(
            "`record` will measure the CPU's energy, for the whole node.",
            Tone::Good,
        );
    } else {
        page.text(
            "`record` will work, but the CPU's energy will be modelled from the job's CPU time.",
            Tone::Caution,
        );
    }
    let mut fixes: Vec<_> = findings
        .iter()
        .filter(|each| !is_measured(each.what))
        .filter_map(|each| each.fix.as_deref())
        .collect();
    fixes.dedup();
    if !fixes.is_empty() {
        page.heading("To send to an administrator");
        page.code(fixes.join("\n\n"));
    }
    page
}

fn csv(findings: &[Finding]) -> Csv {
    let mut csv = Csv::new(&["what", "source", "status", "detail", "fix"]);
    findings.iter().for_each(|each| {
        csv.row(&[
            &each.what,
            &each.source,
            &word(each.status),
            &each.detail,
            &each.fix,
        ])
    });
    csv
}
