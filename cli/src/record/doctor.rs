//! `sampler doctor`.

use sampler::{Finding, Status};
use sampler_core::present::table::{Builder, Tone};
use sampler_core::present::{Document, Fact};
use serde::Serialize;

use super::settings::RootArgs;
use crate::output::{self, Format};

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
        || document(&report.sources),
        || [csv(&report.sources)],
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
    fixes.dedup();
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
