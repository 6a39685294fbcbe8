//! Dates and lengths of time, as models and schedulers print them.

use jiff::civil::{Date, DateTime};

use crate::prelude::*;

/// In seconds.
pub(super) const DAY: f64 = 86_400.0;

/// A time with no zone as seconds since 1970, which is enough to order and subtract those of one site.
pub(super) fn unix_seconds(time: DateTime) -> f64 {
    time.duration_since(jiff::civil::datetime(1970, 1, 1, 0, 0, 0, 0))
        .as_secs_f64()
}

/// A model time as days from some origin, in one of the CF conventions' calendars.
pub(super) fn day(time: &str, calendar: &str) -> Option<f64> {
    const DAYS_BEFORE_MONTH: [f64; 12] = [
        0.0, 31.0, 59.0, 90.0, 120.0, 151.0, 181.0, 212.0, 243.0, 273.0, 304.0, 334.0,
    ];
    // Not a `DateTime`: the 360-day calendar has a 30 February, and spin-ups pass the year 9999.
    let (date, clock) = time.split_once(['T', ' ']).unwrap_or((time, ""));
    let date: Option<Vec<u32>> = date.split('-').map(|part| part.parse().ok()).collect();
    let [year, month, day @ 1..=31] = date?[..] else {
        return None;
    };
    let clock = clock.split([':', '.', 'Z', '+', '-']);
    let fraction: f64 = clock
        .map_while(|part| part.parse::<u32>().ok())
        .zip([24.0, 1440.0, 86_400.0])
        .map(|(part, in_day)| f64::from(part) / in_day)
        .sum();
    let without_leaps = f64::from(year) * 365.0
        + DAYS_BEFORE_MONTH.get(month.checked_sub(1)? as usize)?
        + f64::from(day);
    let leap_years_begun = f64::from(year) + f64::from(u8::from(month > 2));
    let days = match calendar.to_lowercase().as_str() {
        "360_day" => f64::from(year) * 360.0 + f64::from(month) * 30.0 + f64::from(day),
        "noleap" | "no_leap" | "365_day" => without_leaps,
        "all_leap" | "366_day" => without_leaps + leap_years_begun,
        "julian" => without_leaps + libm::ceil(leap_years_begun / 4.0),
        "gregorian" | "proleptic_gregorian" | "standard" => {
            // The calendar repeats every 400 years, which are 146,097 days.
            let date = Date::new((year % 400) as i16, month as i8, i8::try_from(day).ok()?).ok()?;
            f64::from(year / 400) * 146_097.0 + unix_seconds(DateTime::from(date)) / 86_400.0
        }
        _ => return None,
    };
    Some(days + fraction)
}

/// A time of the site's clock in this layout, as seconds since 1970.
pub(super) fn site_time(layout: &str, text: &str) -> Option<f64> {
    DateTime::strptime(layout, text.trim())
        .ok()
        .map(unix_seconds)
}

/// A length such as `26:03:10`, `1-02:03:10` or `03:10`.
pub(super) fn clock_seconds(text: &str) -> Option<f64> {
    let (days, clock) = text.split_once('-').unwrap_or(("0", text));
    let parts: Option<Vec<u32>> = clock.split(':').map(|part| part.parse().ok()).collect();
    let (hours, minutes, seconds) = match parts?[..] {
        [hours, minutes, seconds] => (hours, minutes, seconds),
        [minutes, seconds] => (0, minutes, seconds),
        _ => return None,
    };
    let hours = f64::from(days.parse::<u32>().ok()?) * 24.0 + f64::from(hours);
    Some(hours * 3600.0 + f64::from(minutes) * 60.0 + f64::from(seconds))
}

/// The model time of steps that each print their date, and are shorter than a day.
///
/// Only the time of day is read, so the model's calendar does not matter.
#[derive(Default)]
pub(super) struct Steps {
    last_clock: Option<f64>,
    /// From the first date to the last.
    seconds: f64,
    first_step: Option<f64>,
    last_step: Option<f64>,
}

impl Steps {
    /// Takes a date such as `2010-10-23_00:06:00`.
    pub(super) fn add(&mut self, date: &str) {
        let whole_seconds = date
            .rsplit('_')
            .next()
            .and_then(|clock| clock.split('.').next());
        let Some(clock) = whole_seconds.and_then(clock_seconds) else {
            return;
        };
        if let Some(last) = self.last_clock.replace(clock) {
            let step = if clock < last {
                clock + DAY - last
            } else {
                clock - last
            };
            self.seconds += step;
            self.first_step.get_or_insert(step);
            self.last_step = Some(step);
        }
    }

    /// The days that they cover, if each date is of a step's beginning.
    pub(super) fn days_if_beginnings(&self) -> Option<f64> {
        Some((self.seconds + self.last_step?) / DAY).filter(|&days| days > 0.0)
    }

    /// The same, if each is of a step's end.
    pub(super) fn days_if_ends(&self) -> Option<f64> {
        Some((self.seconds + self.first_step?) / DAY).filter(|&days| days > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_follows_its_calendar() {
        let days = |start, finish, calendar| Some(day(finish, calendar)? - day(start, calendar)?);
        let year_1900 = [
            "gregorian",
            "julian",
            "noleap",
            "all_leap",
            "360_day",
            "martian",
        ]
        .map(|calendar| days("1900-01-01T00:00:00", "1901-01-01T00:00:00", calendar));
        assert_eq!(
            year_1900,
            [
                Some(365.0),
                Some(366.0),
                Some(365.0),
                Some(366.0),
                Some(360.0),
                None
            ]
        );
        assert_eq!(
            days(
                "11999-12-31T12:00:00",
                "12000-03-01T00:00:00",
                "proleptic_gregorian"
            ),
            Some(60.5)
        );
        assert_eq!(
            days("0001-02-30T00:00:00", "0001-03-01T00:00:00", "360_day"),
            Some(1.0)
        );
    }
}
