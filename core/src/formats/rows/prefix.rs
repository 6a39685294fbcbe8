//! What launchers and loggers put before each line, such as `150: `, `[1,0]<stdout>:` or a time and a level.
//!
//! There is no list of them. A table's header shows what stands before it, and its rows lose whatever has that shape.

use crate::prelude::*;

/// A greater number is a count of seconds since 1970.
const MOST_RANKS: u32 = 100_000_000;

/// What stood before a table's header.
#[derive(Clone, Default)]
pub(crate) struct Prefix(String);

impl Prefix {
    pub fn new(before_header: &str) -> Self {
        Self(before_header.trim().to_owned())
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    /// The line without a prefix of this shape: the same signs, with any numbers and words between them.
    pub fn strip<'a>(&self, line: &'a str) -> &'a str {
        self.split(line).map_or(line, |(_, rest)| rest)
    }

    /// The line's own prefix and the rest of it; none if it has no prefix of this shape.
    pub fn split<'a>(&self, line: &'a str) -> Option<(&'a str, &'a str)> {
        if self.0.is_empty() {
            return Some(("", line));
        }
        // Without a number it is no rank or time, so its words are not expected to vary.
        let varies = self.0.contains(|c: char| c.is_ascii_digit());
        let (mut shape, mut rest) = (self.0.as_str(), line);
        while let Some(first) = shape.chars().next() {
            rest = rest.trim_start();
            let kind: Option<fn(char) -> bool> = match first {
                '0'..='9' => Some(|c| c.is_ascii_digit()),
                _ if varies && first.is_alphabetic() => Some(char::is_alphabetic),
                _ => None,
            };
            (shape, rest) = match kind {
                Some(kind) if rest.starts_with(kind) => (
                    shape.trim_start_matches(kind),
                    rest.trim_start_matches(kind),
                ),
                Some(_) => return None,
                None => (&shape[first.len_utf8()..], rest.strip_prefix(first)?),
            };
            shape = shape.trim_start();
        }
        Some(line.split_at(line.len() - rest.len()))
    }

    /// The rank that a launcher's prefix names: its last number, unless that is part of a time.
    pub fn rank_in(prefix: &str) -> Option<u32> {
        let is_digit = |c: char| c.is_ascii_digit();
        let up_to_number = prefix.trim_end_matches(|c| !is_digit(c));
        let before = up_to_number.trim_end_matches(is_digit);
        let in_time = before
            .trim_end_matches([':', ',', '.'])
            .rsplit(' ')
            .next()
            .is_some_and(|word| {
                word.split(':')
                    .filter(|part| part.ends_with(is_digit) && part.len() >= 2)
                    .count()
                    >= 2
            });
        let is_fraction = before
            .strip_suffix('.')
            .is_some_and(|whole| whole.ends_with(is_digit));
        up_to_number[before.len()..]
            .parse()
            .ok()
            .filter(|&rank| rank < MOST_RANKS && !in_time && !is_fraction)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_lose_a_prefix_of_the_headers_shape() {
        for (header, line, rank) in [
            ("  0: ", "150:   row", Some(150)),
            ("[1,0]<stdout>:", "[1,12]<stdout>:   row", Some(12)),
            ("[1.5s] ", "[173.9s]   row", None),
            ("nid001.hsn 0: ", "nid204.hsn 7:   row", Some(7)),
            (
                "2024-05-06 07:08:09,010 - run - DEBUG - ",
                "2024-05-06 07:08:11,999 - run - INFO -   row",
                None,
            ),
        ] {
            let (own, rest) = Prefix::new(header).split(line).unwrap();
            assert_eq!((Prefix::rank_in(own), rest), (rank, "   row"), "{line}");
        }
    }

    #[test]
    fn a_name_is_not_taken_for_a_prefix() {
        assert_eq!(Prefix::new("   ").strip("[0] row"), "[0] row");
        assert_eq!(Prefix::new("timers:").strip("CPL: row"), "CPL: row");
    }
}
