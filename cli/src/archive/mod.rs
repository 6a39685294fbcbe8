//! `sampler archive`: packs an experiment in access-profiling's layout.

mod lost_logs;
mod pattern;
mod plan;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use flate2::read::GzDecoder;
use sampler_core::present::text::{counted, quantity};

use self::pattern::Pattern;
use self::plan::{Entry, Kind, Rules};
use crate::input::{Progress, ReadAs};
use crate::output::{self, Written, overwrite};

const EXPERIMENT: &str = "experiment";
const RUNS: &str = "runs";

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
    /// Store what links lead to outside the experiment; needed if there are logs there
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
    let mut roots = vec![(EXPERIMENT, args.experiment.as_path())];
    roots.extend(args.runs.as_deref().map(|folder| (RUNS, folder)));
    let rules = Rules {
        folders: &args.exclude_dir,
        files: &args.exclude_file,
        follow_links: args.follow_symlinks,
        own_output: args.output.canonicalize().ok(),
    };
    // Listed before the output is begun, so that it cannot be among them.
    let plan = plan::make(&roots, &rules)?;
    if args.output.is_file() && !is_earlier_archive(&args.output) {
        let read_as = || plan.met_own_output.then_some(ReadAs::Named);
        overwrite::check_as(&args.output, read_as, None)?;
    }
    output::warn_all(&plan.warnings);
    let entries = plan.entries;

    let compress = args.output.extension().is_none_or(|ending| ending != "tar");
    let written = Written::new(&args.output, compress, |out| pack(&entries, out))?;
    if args.overwrite {
        written.replace()?;
    } else {
        written.insert()?;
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

/// Whether this command wrote the file, whose first member is then the experiment's folder.
fn is_earlier_archive(path: &Path) -> bool {
    let begins_so = |input: &mut dyn Read| {
        let mut header = tar::Header::new_old();
        input.read_exact(header.as_mut_bytes()).is_ok()
            && header
                .path()
                .is_ok_and(|name| name == Path::new(EXPERIMENT))
    };
    File::open(path).is_ok_and(|mut file| begins_so(&mut file))
        || File::open(path).is_ok_and(|file| begins_so(&mut GzDecoder::new(file)))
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
                let content = Content {
                    file: open(&entry.path)?.take(entry.metadata.len()),
                    progress: &progress,
                };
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
struct Content<'a> {
    file: io::Take<File>,
    progress: &'a Progress,
}

impl Read for Content<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        if length == 0 && self.file.limit() > 0 && !buffer.is_empty() {
            return Err(io::Error::other(
                "it shrank meanwhile; try again when its job has ended",
            ));
        }
        self.progress.advance(length as u64);
        Ok(length)
    }
}
