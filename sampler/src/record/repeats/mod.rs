//! Records a command several times, each in a recorder of its own.
//!
//! Each repeat is saved as it ends, under the next of the output's names. Where `-o` names a file, they are then merged
//! into the first.

mod merge;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

use rustix::fs::{SeekFrom, seek};
use sampler_core::Run;
use sampler_core::load::{self, Disk, Naming};
use sampler_core::model::Keep;
use sampler_core::model::recording::Repeat;

use super::child::{Child, Ending};
use super::descriptors::Inherited;
use super::launcher::Launcher;
use super::output::Output;
use super::signals::{Relay, Signals};
use crate::header::has_journal_name;
use crate::start::random_id;
use crate::{Error, Job, Outcome};

pub(crate) fn repeat(
    job: &Job,
    count: u32,
    recorder: &dyn Fn(&Repeat) -> Vec<OsString>,
) -> Result<Outcome, Error> {
    if Launcher::from_environment(&job.roots).is_one_of_several() {
        return Err(Error::Invalid(
            "--repeat cannot start the ranks of a launch again; run the launcher in a loop, with an -o for each pass".into(),
        ));
    }
    let output = Output::new(&job.output)?;
    let series = random_id().map_err(Error::system("get a random id"))?;
    let inherited = Inherited::list();
    let signals = Signals::block_all().map_err(Error::system("take over signals"))?;
    // Where standard input is a file, every repeat reads it from the same place.
    let input_start = seek(io::stdin(), SeekFrom::Current(0)).ok();

    let mut status = 0;
    for number in 1..=count {
        if let Some(start) = input_start {
            let _ = seek(io::stdin(), SeekFrom::Start(start));
        }
        let words = recorder(&Repeat::new(series.clone(), number));
        let ending = match supervise(&words, &signals, &inherited) {
            Ok(ending) => ending,
            Err(error) if number == 1 => return Err(error),
            Err(error) => {
                (job.on_warning)(&format!("repeat {number} could not be started: {error}"));
                status = 1;
                break;
            }
        };
        status = ending.exit.status.unwrap_or(1);
        // A job that was asked to end may do so with status 0, but the series is still cut short.
        let asked_to_end = ending.exit.signal.filter(|_| status == 0 && number < count);
        status = asked_to_end.map_or(status, |signal| 128 + signal);
        if status != 0 {
            break;
        }
    }

    let mut files = output.repeats(&series);
    if !output.is_folder() && files.len() > 1 && !files.iter().any(|file| has_journal_name(file)) {
        match merge::into_first(&files) {
            Ok(()) => files.truncate(1),
            Err(error) => (job.on_warning)(&format!(
                "the repeats cannot be put into one file ({error}), so each keeps its own beside {}",
                files[0].display()
            )),
        }
    }
    let folder = output.is_folder().then(|| output.path().to_owned());
    Ok(Outcome {
        status: status as u8,
        rank: None,
        saved: files.first().map(|first| folder.unwrap_or(first.clone())),
        run: read(&files),
        signal_to_repeat: None,
    })
}

/// Runs one recorder, and passes signals on to it as it does to its job.
fn supervise(
    words: &[OsString],
    signals: &Signals,
    inherited: &Inherited,
) -> Result<Ending, Error> {
    let relay = Relay::start(words, inherited).map_err(Error::system("start a process"))?;
    let child = Child::spawn(words, &[], signals, relay.processes().collect())?;
    Ok(child.supervise(signals, relay))
}

fn read(files: &[PathBuf]) -> Option<Run> {
    files.first()?;
    let disk = Disk::list(files).ok()?;
    let loaded = load::load(&disk, Naming::WithoutParents, Keep::Totals, &|_| {});
    Some(loaded.ok()?.into_run())
}
