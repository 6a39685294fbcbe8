//! Readings as tidy CSV: one row for each, with the columns that name its series.

use alloc::collections::BinaryHeap;
use core::cmp::Reverse;
use core::fmt::{self, Write};

use jiff::Timestamp;

use super::Error;
use crate::analysis::series::{self, Series, SeriesKey};
use crate::analysis::summary::Options;
use crate::model::Run;
use crate::prelude::*;
use crate::present::csv;

/// Writes every reading of the run, which must have been read with [`Keep::Readings`](crate::formats::read::Keep).
///
/// `time` is in UTC, and `seconds` count from the first reading of the recordings, or of the row's trial. A gap has an
/// empty `value`.
pub fn write(run: &Run, options: &Options, out: &mut dyn Write) -> Result<(), Error> {
    let all = series::of_run(run, options);
    if all.is_empty() {
        let advice =
            "give a recording or Determined's metrics; `sampler show --format csv` prints regions";
        return Err(Error::Unsuitable(format!(
            "{} has no series; {advice}",
            run.name()
        )));
    }
    out.write_str("time,seconds,host,trial,group,device,name,unit,value\n")?;
    for trial in all.chunk_by(|a, b| a.key().trial == b.key().trial) {
        write_trial(trial, out)?;
    }
    Ok(())
}

/// Readers choose a column's type from a stretch of rows. So series are interleaved by time, which puts a device in
/// every stretch, and every figure is written with a decimal point.
fn write_trial(all: &[Series], out: &mut dyn Write) -> fmt::Result {
    let names: Vec<_> = all.iter().map(|series| names(series.key())).collect();
    let upcoming = |series: usize, at: usize| {
        Some(Reverse((
            instant(*all[series].times().get(at)?),
            series,
            at,
        )))
    };
    let mut queue: BinaryHeap<_> = (0..all.len())
        .filter_map(|series| upcoming(series, 0))
        .collect();
    let (mut row, mut start) = (String::new(), None);
    while let Some(Reverse((time, series, at))) = queue.pop() {
        queue.extend(upcoming(series, at + 1));
        row.clear();
        match time {
            Some(time) => {
                let start = *start.get_or_insert(time);
                let micros = time.duration_since(start).as_micros() as u64;
                write!(
                    row,
                    "{time:.6},{}.{:06}",
                    micros / 1_000_000,
                    micros % 1_000_000
                )?;
            }
            None => row.push(','),
        }
        row.push_str(&names[series]);
        if let Some(value) = all[series].values().get(at).filter(|value| !value.is_nan()) {
            write!(row, "{value:?}")?;
        }
        row.push('\n');
        out.write_str(&row)?;
    }
    for (series, names) in all.iter().zip(&names) {
        for value in series.untimed() {
            writeln!(out, ",{names}{value:?}")?;
        }
    }
    Ok(())
}

/// The instant that is so many seconds after 1970, to the microsecond.
pub(super) fn instant(seconds: f64) -> Option<Timestamp> {
    Timestamp::from_microsecond(libm::round(seconds * 1e6) as i64).ok()
}

/// The columns from `host` to `unit`, with a comma on each side.
fn names(key: &SeriesKey) -> String {
    let writer = csv::Writer::default();
    let field = |text: &Option<String>| {
        writer
            .field(text.as_deref().unwrap_or_default())
            .into_owned()
    };
    let trial = key.trial.map(|trial| trial.to_string()).unwrap_or_default();
    let (host, group, device) = (field(&key.host), field(&key.group), field(&key.device));
    format!(
        ",{host},{trial},{group},{device},{},{},",
        writer.field(&key.name),
        writer.field(&key.unit)
    )
}
