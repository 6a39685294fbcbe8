//! Times as PostgreSQL and the REST stream print them: `2024-03-01 05:31:20.035+05:30`, with `T` or `Z` too.
//!
//! An export has millions, nearly all in the same minute as the one before, so jiff is called only when the minute
//! changes. Parsing each with it took 0.40 s for two million readings, beside 0.47 s for the whole migration.

use jiff::civil::DateTime;
use jiff::tz::Offset;

use super::row::excerpt;
use crate::model::metrics::Reading;
use crate::prelude::*;

const MILLION: i64 = 1_000_000;

#[derive(Default)]
pub(super) struct Clock {
    /// The last minute that was read, as text and in seconds since 1970 by its own zone.
    minute: Option<([u8; 16], i64)>,
}

impl Clock {
    /// Microseconds since 1970.
    pub(super) fn read(&mut self, text: &str) -> Result<i64, String> {
        self.micros(text.as_bytes())
            .filter(|micros| micros.abs() < Reading::TIME_LIMIT)
            .ok_or_else(|| {
                let advice = "export with `set datestyle = iso`";
                format!(
                    "`{}` is not a time like 2024-03-01 05:31:20+00; {advice}",
                    excerpt(text)
                )
            })
    }

    fn micros(&mut self, text: &[u8]) -> Option<i64> {
        let (minute, &[b':', tens, ones, ref rest @ ..]) = text.split_first_chunk()? else {
            return None;
        };
        let start = match self.minute {
            Some((known, start)) if known == *minute => start,
            _ => {
                let civil: DateTime = str::from_utf8(minute).ok()?.parse().ok()?;
                self.minute
                    .insert((*minute, Offset::UTC.to_timestamp(civil).ok()?.as_second()))
                    .1
            }
        };
        let (micros, zone) = rest.strip_prefix(b".").map_or((0, rest), fraction);
        Some((start + sixtieths(tens, ones)? - offset(zone)?) * MILLION + micros)
    }
}

/// The microseconds that some decimals stand for, and what follows them.
fn fraction(mut text: &[u8]) -> (i64, &[u8]) {
    const PLACES: [i64; 6] = [100_000, 10_000, 1000, 100, 10, 1];
    let (mut micros, mut places) = (0, PLACES.iter());
    while let [digit @ b'0'..=b'9', rest @ ..] = text {
        micros += i64::from(digit - b'0') * places.next().unwrap_or(&0);
        text = rest;
    }
    (micros, text)
}

fn sixtieths(tens: u8, ones: u8) -> Option<i64> {
    matches!((tens, ones), (b'0'..=b'5', b'0'..=b'9'))
        .then(|| i64::from((tens - b'0') * 10 + ones - b'0'))
}

/// A zone's seconds east of Greenwich.
fn offset(zone: &[u8]) -> Option<i64> {
    let (sign, hours, rest) = match *zone {
        [b'Z' | b'z'] => return Some(0),
        [sign @ (b'+' | b'-'), tens, ones, ref rest @ ..] => (sign, sixtieths(tens, ones)?, rest),
        _ => return None,
    };
    let minutes = match *rest {
        [] => 0,
        [b':', tens, ones] | [tens, ones] => sixtieths(tens, ones)?,
        _ => return None,
    };
    Some((hours * 3600 + minutes * 60) * if sign == b'-' { -1 } else { 1 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_an_instant_is_that_instant() {
        let mut clock = Clock::default();
        for text in [
            "2024-03-01 00:00:50.035+00",
            "2024-03-01 05:30:50.035+05:30",
            "2024-02-29T20:30:50.035000-03:30",
            "2024-03-01T00:00:50.035000000Z",
            "2024-03-01T01:00:50.035+0100",
        ] {
            assert_eq!(clock.read(text), Ok(1_709_251_250_035_000), "{text}");
        }
    }

    #[test]
    fn a_time_with_no_zone_or_no_such_day_is_refused() {
        for text in [
            "2024-03-01 00:00:50",
            "2023-02-29 00:00:50+00",
            "03/01/2024 00:00:50 UTC",
            "infinity",
            "",
        ] {
            assert!(Clock::default().read(text).is_err(), "{text}");
        }
    }
}
