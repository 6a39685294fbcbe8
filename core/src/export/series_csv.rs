//! Readings as tidy CSV: one row for each, with the columns that name its series.

use core::fmt::Write;

use jiff::Timestamp;

use super::Error;
use crate::prelude::*;
use crate::series::{self, SeriesKey};
use crate::text::csv_field;
use crate::{Options, Run};

/// Writes every reading of the run, which must have been read with [`Keep::Readings`](crate::read::Keep).
///
/// `time` is in UTC, and `seconds` count from the first reading of the recordings, or of the row's trial. A gap has an
/// empty `value`.
pub fn write(run: &Run, options: &Options, out: &mut dyn Write) -> Result<(), Error> {
    let all = series::of_run(run, options);
    if all.is_empty() {
        let advice = "give a recording or Determined's metrics; `sampler show --format csv` prints regions";
        return Err(Error::Unsuitable(format!("{} has no series; {advice}", run.name())));
    }
    let mut starts = BTreeMap::new();
    for (series, &first) in all.iter().filter_map(|series| Some((series, series.times().first()?))) {
        starts.entry(series.key().trial).and_modify(|start| *start = first.min(*start)).or_insert(first);
    }
    out.write_str("time,seconds,host,trial,group,device,name,unit,value\n")?;
    let mut row = String::new();
    for series in &all {
        let (names, start) = (names(series.key()), starts.get(&series.key().trial));
        let timed = series.times().iter().map(Some).zip(series.values());
        for (time, value) in timed.chain(series.untimed().iter().map(|value| (None, value))) {
            row.clear();
            // Readers choose a column's type from its first rows, so every row spells its figures alike.
            match time.zip(start).and_then(|(&time, &start)| Some((instant(time)?, instant(start)?))) {
                Some((time, start)) => {
                    write!(row, "{time:.6},{:?}", time.duration_since(start).as_micros() as f64 / 1e6)?
                }
                None => row.push(','),
            }
            row.push_str(&names);
            if !value.is_nan() {
                write!(row, "{value:?}")?;
            }
            row.push('\n');
            out.write_str(&row)?;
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
    let field = |text: &Option<String>| csv_field(text.as_deref().unwrap_or_default()).into_owned();
    let trial = key.trial.map(|trial| trial.to_string()).unwrap_or_default();
    let (host, group, device) = (field(&key.host), field(&key.group), field(&key.device));
    format!(",{host},{trial},{group},{device},{},{},", csv_field(&key.name), csv_field(&key.unit))
}
