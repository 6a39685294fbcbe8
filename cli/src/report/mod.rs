//! `sampler report`, and the `--report` of the commands that study several runs: plots, and a `report.md` that shows them.

pub mod draw;

use std::path::{Path, PathBuf};

use anyhow::Context;
use sampler_core::Summary;
use sampler_core::formats::read::Keep;
use sampler_core::load::Naming;
use sampler_core::present::charts::{self, Chart};

use crate::input::RunArgs;
use crate::output;
use sampler_core::present::show::{self, Selection};
use sampler_core::present::table::Tone;
use sampler_core::present::{Document, methods};

/// Draw a run's plots, with a report.md that shows them
#[derive(clap::Args)]
#[command(after_help = "Example:
  sampler report run.json -o report/
  sampler report archive/ --segments 1.. --svg -o figures/")]
pub struct Args {
    /// Logs, bundles, journals, folders or archives, read together; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder to write to, which is made if need be
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Draw the plots as SVG rather than PNG
    #[arg(long)]
    svg: bool,
    #[command(flatten)]
    run: RunArgs,
}

/// The flags by which other commands write a report too.
#[derive(clap::Args)]
pub struct ReportArgs {
    /// Also write plots and a report.md to this folder
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Draw the report's plots as SVG rather than PNG
    #[arg(long, requires = "report")]
    svg: bool,
}

impl ReportArgs {
    /// A report is passed on, so it must not name the folders above its runs.
    pub fn naming(&self) -> Naming {
        match self.report {
            Some(_) => Naming::WithoutParents,
            None => Naming::AsGiven,
        }
    }

    /// Writes the report, if one was asked for.
    pub fn write(
        &self,
        page: impl FnOnce() -> Document,
        warnings: &[String],
        plots: impl FnOnce() -> Vec<Chart>,
    ) -> anyhow::Result<()> {
        self.report.as_ref().map_or(Ok(()), |folder| {
            write(
                folder,
                self.svg,
                page(),
                warnings,
                &charts::with_caveats(plots(), warnings),
            )
        })
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let run = args.run.load(&args.paths, Keep::Readings)?;
    let options = args.run.options();
    let summary = Summary::of(&run, &options)?;
    let mut page = show::document(&summary, &Selection::default());
    if let Some(paragraph) = methods::paragraph(&summary) {
        page.heading("For a paper");
        page.text(paragraph, Tone::Plain);
    }
    output::warn_all(&summary.warnings);
    write(
        &args.output,
        args.svg,
        page,
        &summary.warnings,
        &charts::of_run(&run, &options, &summary),
    )
}

/// Everything is drawn before anything is written, and `report.md` comes last, so it never shows a missing plot.
fn write(
    folder: &Path,
    svg: bool,
    mut page: Document,
    warnings: &[String],
    plots: &[Chart],
) -> anyhow::Result<()> {
    let mut files = Vec::new();
    if !plots.is_empty() {
        page.heading("Plots");
    }
    for plot in plots {
        let name = format!("{}.{}", plot.name, if svg { "svg" } else { "png" });
        let bytes = if svg {
            draw::svg(plot)
        } else {
            draw::png(plot)
        };
        page.image(&plot.title, &name);
        files.push((
            folder.join(&name),
            bytes.with_context(|| format!("cannot draw {name}"))?,
        ));
    }
    let listed = output::first_warnings(warnings);
    let index = folder.join("report.md");
    files.push((
        index.clone(),
        output::markdown(&page.with_warnings(&listed)).into_bytes(),
    ));

    std::fs::create_dir_all(folder).with_context(|| {
        format!(
            "cannot make the folder {}; choose one that you may write to",
            folder.display()
        )
    })?;
    for (path, _) in &files {
        output::overwrite::check(path, None)?;
    }
    for (path, bytes) in files {
        output::write(Some(&path), |out| Ok(out.write_all(&bytes)?))?;
    }
    let plots = sampler_core::present::text::counted(plots.len() as u64, "plot");
    output::note(&format!("Wrote {} and {plots}.", index.display()));
    Ok(())
}
