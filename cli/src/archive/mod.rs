//! `sampler archive`: packs an experiment in access-profiling's layout.

mod pattern;
mod plan;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use sampler_core::present::text::{counted, quantity};

use self::pattern::Pattern;
use self::plan::{Entry, Kind, Rules};
use crate::input::Progress;
use crate::output::{self, Written};

/// Pack an experiment into one file that every command reads
#[derive(clap::Args)]
#[command(after_help = "Example:
  sampler archive my-experiment -o my-experiment.tar.gz --follow-symlinks \\
    --exclude-dir .git --exclude-dir 'restart*' --exclude-file '*.nc'")]
pub struct Args {
    /// The experiment's folder, stored as experiment/
    #[arg(value_name = "DIR")]
    experiment: PathBuf,
    /// A separate folder of its runs, stored as runs/
    #[arg(long, value_name = "DIR")]
    runs: Option<PathBuf>,
    /// The archive to write; a name that ends in .tar is not compressed
    #[arg(short, long, value_name = "FILE.tar.gz")]
    output: PathBuf,
    /// Leave out the folders whose paths end in this pattern
    #[arg(long, value_name = "PATTERN")]
    exclude_dir: Vec<Pattern>,
    /// Leave out the files whose paths end in this pattern
    #[arg(long, value_name = "PATTERN")]
    exclude_file: Vec<Pattern>,
    /// Store what links lead to, where that is outside the experiment
    #[arg(long)]
    follow_symlinks: bool,
    /// Replace the archive if it exists
    #[arg(long)]
    overwrite: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let name = args.output.display();
    if let Ok(metadata) = args.output.symlink_metadata() {
        ensure!(
            args.overwrite,
            "{name} exists; give --overwrite to replace it"
        );
        ensure!(
            metadata.is_file() || args.output.is_file(),
            "{name} is not a plain file; give -o another name"
        );
    }
    let roots = [
        ("experiment", Some(&args.experiment)),
        ("runs", args.runs.as_ref()),
    ];
    let roots: Vec<_> = roots
        .into_iter()
        .filter_map(|(name, folder)| Some((name, folder?.as_path())))
        .collect();
    let rules = Rules {
        folders: &args.exclude_dir,
        files: &args.exclude_file,
        follow_links: args.follow_symlinks,
        own_output: args.output.canonicalize().ok(),
    };
    // Listed before the output is begun, so that it cannot be among them.
    let (entries, warnings) = plan::list(&roots, &rules)?;
    output::warn_all(&warnings);

    let compress = args.output.extension().is_none_or(|ending| ending != "tar");
    let written = Written::new(&args.output, compress, |out| pack(&entries, out))?;
    if args.overwrite {
        written.replace()?;
    } else {
        written.add()?;
    }
    let size = args.output.metadata()?.len();
    let files = entries
        .iter()
        .filter(|entry| entry.kind == Kind::File)
        .count();
    output::note(&format!(
        "Wrote {name}: {}, {}",
        counted(files as u64, "file"),
        quantity(size as f64, "B")
    ));
    Ok(())
}

fn pack(entries: &[Entry], out: &mut dyn Write) -> anyhow::Result<()> {
    let files = entries.iter().filter(|entry| entry.kind == Kind::File);
    let progress = Progress::new("packing", files.map(|entry| entry.metadata.len()).sum());
    let mut archive = tar::Builder::new(out);
    for entry in entries {
        let mut header = tar::Header::new_gnu();
        header.set_metadata(&entry.metadata);
        let appended = match &entry.kind {
            Kind::Folder => archive.append_data(&mut header, &entry.name, io::empty()),
            Kind::Link(target) => {
                header.set_entry_type(tar::EntryType::Symlink);
                header.set_size(0);
                archive.append_link(&mut header, &entry.name, target)
            }
            Kind::File => {
                let size = entry.metadata.len();
                let content = Exact(progress.watch(open(&entry.path)?, size).take(size));
                archive.append_data(&mut header, &entry.name, content)
            }
        };
        appended.with_context(|| format!("cannot pack {}", entry.path.display()))?;
    }
    Ok(archive.finish()?)
}

/// People delete what they have archived, so a file that cannot be read is an error, not a warning.
fn open(path: &Path) -> anyhow::Result<File> {
    File::open(path).with_context(|| {
        format!(
            "cannot read {}; leave it out with --exclude-file",
            path.display()
        )
    })
}

/// Gives exactly the size that the header states: any other would garble the rest of the archive.
struct Exact<R>(io::Take<R>);

impl<R: Read> Read for Exact<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if self.0.limit() > 0 && !buffer.is_empty() => Err(io::Error::other(
                "it shrank meanwhile; try again when its job has ended",
            )),
            length => Ok(length),
        }
    }
}
