//! Numbers and users' names as text, the same in every table, plot and sentence.

use alloc::borrow::Cow;

pub use crate::model::thousands::with_commas as count;
use crate::prelude::*;

/// A count with its noun: `1 rank`, `2,432 ranks`.
pub fn counted(value: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        count(value),
        if value == 1 { "" } else { "s" }
    )
}

/// A number to three significant digits, or whole if it has more.
pub fn number(value: f64) -> String {
    let size = value.abs();
    if size == 0.0 {
        "0".into()
    } else if !(1e-4..1e15).contains(&size) {
        format!("{value:.2e}")
    } else if size >= 99.95 {
        format!(
            "{}{}",
            if value < 0.0 { "-" } else { "" },
            count(libm::round(size) as u64)
        )
    } else {
        // The factor keeps a value that rounds up to the next power of ten from gaining a digit.
        let decimals = (2.0 - libm::floor(libm::log10(size * 1.0005))) as usize;
        format!("{value:.decimals$}")
    }
}

/// A count if it is whole, as samples and days mostly are, and otherwise a number.
pub fn amount(value: f64) -> String {
    let is_count = (0.0..1e15).contains(&value) && libm::trunc(value) == value;
    if is_count {
        count(value as u64)
    } else {
        number(value)
    }
}

/// A number with its sign: `+2.50`, `-1,234`, `0`.
pub fn signed(value: f64) -> String {
    format!("{}{}", if value > 0.0 { "+" } else { "" }, number(value))
}

/// A figure in any unit that a series may have: `33.2%`, `920/s`, `512 B`, `149 MB/s`.
pub fn reading(value: f64, unit: &str) -> String {
    match unit {
        "" => number(value),
        "%" if value.abs() < 99.95 => format!("{value:.1}%"),
        "%" => format!("{}%", number(value)),
        "1/s" => format!("{}/s", number(value)),
        "B" if value.abs() < 999.5 => format!("{} B", amount(value)),
        unit => quantity(value, unit),
    }
}

/// A round [`reading`], without the zeros that would show a measured one's precision: `2.5 kW`.
pub fn round_reading(value: f64, unit: &str) -> String {
    let text = reading(value, unit);
    let is_of_number = |character: char| character.is_ascii_digit() || "-,.".contains(character);
    let suffix = text.trim_start_matches(is_of_number);
    let figure = &text[..text.len() - suffix.len()];
    if !figure.contains('.') {
        return text;
    }
    format!(
        "{}{suffix}",
        figure.trim_end_matches('0').trim_end_matches('.')
    )
}

/// Elapsed time as on a stopwatch, fine enough to tell apart times that are `step` seconds from each other. Times that
/// stand together give the same `latest`, so that all are plain seconds or none is.
pub fn stopwatch(seconds: f64, step: f64, latest: f64) -> String {
    let decimals = libm::ceil(-libm::log10(step) - 1e-9).clamp(0.0, 6.0) as usize;
    let scale = libm::exp10(decimals as f64);
    let size = libm::round(seconds.abs() * scale) / scale;
    let sign = if seconds < 0.0 && size > 0.0 { "-" } else { "" };
    if latest < 120.0 {
        return format!("{sign}{size:.decimals$} s");
    }
    let hours = size as u64 / 3600;
    let minutes = size as u64 / 60 % 60;
    let width = if decimals > 0 { decimals + 3 } else { 2 };
    let rest = format!("{:0width$.decimals$}", size % 60.0);
    if latest >= 3600.0 || hours > 0 {
        format!("{sign}{hours}:{minutes:02}:{rest}")
    } else {
        format!("{sign}{minutes}:{rest}")
    }
}

/// A quantity with an SI prefix: `1.25 kJ`, `3.20 GB`.
pub fn quantity(value: f64, unit: &str) -> String {
    let mut scaled = value;
    for prefix in ["", "k", "M", "G", "T"] {
        if scaled.abs() < 999.5 {
            return format!("{} {prefix}{unit}", number(scaled));
        }
        scaled /= 1000.0;
    }
    format!("{} P{unit}", number(scaled))
}

/// A length of time in the unit that suits it: `41.6 ms`, `12.3 s`, `5 h 11 min`.
pub fn duration(seconds: f64) -> String {
    let whole = libm::round(seconds) as u64;
    match seconds.abs() {
        _ if seconds < 0.0 => format!("-{}", duration(-seconds)),
        size if size > 0.0 && size < 0.9995 => format!("{} ms", number(seconds * 1000.0)),
        size if size < 120.0 => format!("{} s", number(seconds)),
        _ if whole < 3600 => format!("{} min {} s", whole / 60, whole % 60),
        _ => {
            let minutes = whole.saturating_add(30) / 60;
            format!("{} h {} min", count(minutes / 60), minutes % 60)
        }
    }
}

/// A time in the form of RFC 3339, to the minute.
pub(crate) fn minute_of(time: &str) -> String {
    let to_minute = time.rsplit_once(':').map_or(time, |(start, _)| start);
    let zone = if time.ends_with('Z') { " UTC" } else { "" };
    to_minute.replace('T', " ") + zone
}

/// A fraction of 1 as a percentage with one decimal, or whole from 1,000%.
pub fn percent(share: f64) -> String {
    if share.abs() < 9.9995 {
        format!("{:.1}%", share * 100.0)
    } else {
        number(share * 100.0) + "%"
    }
}

/// A fraction of 1 as a whole percentage.
pub fn whole_percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

/// A percentage that the user gave, with the digits that it was given with: `5%`, `2.25%`.
pub fn given_percent(share: f64) -> String {
    format!("{}%", libm::round(share * 1e8) / 1e6)
}

/// `a`, `a and b`, or `a, b and c`.
pub fn join(items: impl IntoIterator<Item = impl Into<String>>) -> String {
    let mut items: Vec<String> = items.into_iter().map(Into::into).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() {
        last
    } else {
        format!("{} and {last}", items.join(", "))
    }
}

/// The end of a sentence that suggests these names; empty if there are none.
pub(crate) fn such_as(names: &[String]) -> String {
    let quoted: Vec<_> = names.iter().map(|name| format!("`{name}`")).collect();
    match quoted.split_last() {
        None => String::new(),
        Some((only, [])) => format!(", such as {only}"),
        Some((last, others)) => format!(", such as {} or {last}", others.join(", ")),
    }
}

/// The first few of some names, and how many more there are.
pub fn first_few(names: impl IntoIterator<Item = impl Into<String>>) -> String {
    const MOST_NAMED: usize = 10;
    let mut names = names.into_iter();
    let mut named: Vec<String> = names.by_ref().take(MOST_NAMED).map(Into::into).collect();
    let more = names.count();
    if more > 0 {
        named.push(format!("{more} more"));
    }
    join(named)
}

/// A relative change as a percentage with its sign, unless it rounds to 0.
pub fn signed_percent(change: f64) -> String {
    let size = percent(change.abs());
    if size == percent(0.0) {
        size
    } else {
        format!("{}{size}", if change < 0.0 { '-' } else { '+' })
    }
}

/// Whether a character steers a terminal or reorders a line, rather than being shown.
pub fn steers(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A user's text with the characters that [`steers`] names written out as escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::new();
    for c in text.chars() {
        if steers(c) {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    Cow::Owned(safe)
}

/// The first few of `count` things: `n1, n2 and 500 more`.
pub(crate) fn named(count: usize, things: impl Iterator<Item = impl ToString>) -> String {
    const MOST_NAMED: usize = 12;
    let first: Vec<_> = things
        .take(MOST_NAMED)
        .map(|thing| thing.to_string())
        .collect();
    if count > MOST_NAMED {
        format!("{} and {} more", first.join(", "), count - MOST_NAMED)
    } else {
        first.join(", ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_three_digits_across_a_power_of_ten() {
        let texts = [0.0416, 0.99996, 9.996, 99.96, 18675.8, -1234.0, 2e-7].map(number);
        assert_eq!(
            texts,
            [
                "0.0416", "1.00", "10.0", "100", "18,676", "-1,234", "2.00e-7"
            ]
        );
        assert_eq!(quantity(999.7, "J"), "1.00 kJ");
    }

    #[test]
    fn durations_never_show_sixty() {
        let texts = [0.0, 0.0416, 12.34, 179.7, 3599.7, 7190.0].map(duration);
        assert_eq!(
            texts,
            [
                "0 s",
                "41.6 ms",
                "12.3 s",
                "3 min 0 s",
                "1 h 0 min",
                "2 h 0 min"
            ]
        );
    }

    #[test]
    fn a_stopwatch_is_as_fine_as_its_step_and_as_long_as_its_latest() {
        assert_eq!(stopwatch(2.0, 0.02, 2.0), "2.00 s");
        assert_eq!(stopwatch(-0.001, 0.1, 2.0), "0.0 s");
        assert_eq!(stopwatch(65.26, 0.1, 200.0), "1:05.3");
        assert_eq!(stopwatch(59.96, 0.1, 200.0), "1:00.0");
        assert_eq!(stopwatch(65.0, 10.0, 4000.0), "0:01:05");
    }

    #[test]
    fn round_readings_lose_only_decimal_zeros() {
        let texts = [(2500.0, "W"), (100.0, "W"), (20.0, "%"), (0.0, "1/s")];
        assert_eq!(
            texts.map(|(value, unit)| round_reading(value, unit)),
            ["2.5 kW", "100 W", "20%", "0/s"]
        );
    }

    #[test]
    fn names_stay_text() {
        assert_eq!(printable("a\u{1b}[2Jb\u{202e}"), "a\\u{1b}[2Jb\\u{202e}");
    }
}
