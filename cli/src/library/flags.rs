//! Reads flags as a command would, for a caller that has no command line.

use anyhow::anyhow;
use clap::error::{ContextKind, ErrorKind};
use clap::{Args, Command};
use sampler::Meter;

use crate::record::settings::{ModelArgs, RootArgs};
use crate::record::{Interval, interval};

/// A flag that the command does not have, with the one that may have been meant.
#[derive(Debug, thiserror::Error)]
#[error("there is no option {flag}{}", .meant.as_ref().map_or(String::new(), |meant| format!("; try {meant}")))]
pub struct UnknownFlag {
    flag: String,
    meant: Option<String>,
}

pub(super) fn parse<T: Args>(flags: &[String]) -> anyhow::Result<T> {
    let command = Command::new("sampler")
        .no_binary_name(true)
        .disable_help_flag(true);
    let matches = T::augment_args(command).try_get_matches_from(flags);
    matches
        .and_then(|matches| T::from_arg_matches(&matches))
        .map_err(explain)
}

/// Clap's own text has the usage of a command after its first paragraph.
fn explain(error: clap::Error) -> anyhow::Error {
    let named = |kind| error.get(kind).map(ToString::to_string);
    if error.kind() == ErrorKind::UnknownArgument {
        return anyhow!(UnknownFlag {
            flag: named(ContextKind::InvalidArg).unwrap_or_default(),
            meant: named(ContextKind::SuggestedArg),
        });
    }
    let mut text = error.to_string();
    if let Some(usage) = named(ContextKind::InvalidArg)
        && let Some((flag, _placeholder)) = usage.split_once(' ')
    {
        text = text.replace(&usage, flag);
    }
    let first = text.split("\n\n").next().unwrap_or_default();
    let words: Vec<_> = first
        .trim_start_matches("error: ")
        .split_whitespace()
        .collect();
    anyhow!(words.join(" "))
}

/// The flags of `record` that a meter has too.
#[derive(Args)]
struct MeterArgs {
    #[arg(long, default_value = "auto", value_parser = interval)]
    interval: Interval,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    roots: RootArgs,
}

/// Checks the flags, and gives what starts a meter with them.
pub fn recording_meter(
    name: String,
    flags: &[String],
) -> anyhow::Result<impl Fn() -> Result<Meter, sampler::Error> + use<>> {
    let args: MeterArgs = parse(flags)?;
    let (settings, roots) = (args.model.settings(), args.roots.roots());
    Ok(move || Meter::recording(&name, settings.clone(), &roots, args.interval.0))
}
