//! Slurm's short way of listing nodes: `gpu[01-03,07],login1`.

use crate::prelude::*;

/// More than any machine has.
const MAX_HOSTS: usize = 200_000;
/// Longer than any host's name.
const MAX_NAME_BYTES: usize = 255;

/// Every name in the list; none if it is not one.
pub(super) fn expand(list: &str) -> Option<Vec<String>> {
    let mut hosts = Vec::new();
    for pattern in patterns(list) {
        hosts.extend(expand_pattern(pattern, MAX_HOSTS - hosts.len())?);
    }
    Some(hosts)
}

/// Splits a list at the commas that are outside brackets.
fn patterns(list: &str) -> Vec<&str> {
    let mut patterns = Vec::new();
    let mut start = 0;
    let mut in_brackets = false;
    for (index, character) in list.char_indices() {
        match character {
            '[' => in_brackets = true,
            ']' => in_brackets = false,
            ',' if !in_brackets => {
                patterns.push(&list[start..index]);
                start = index + 1;
            }
            _ => {}
        }
    }
    patterns.push(&list[start..]);
    patterns.retain(|pattern| !pattern.is_empty());
    patterns
}

/// The names of a pattern such as `r[1-2]n[0-1]`; none if there are more than `most`.
fn expand_pattern(pattern: &str, most: usize) -> Option<Vec<String>> {
    let mut pieces = pattern.split('[');
    let prefix = pieces.next()?;
    if prefix.len() > MAX_NAME_BYTES || most == 0 {
        return None;
    }
    let mut names = vec![prefix.to_owned()];
    for piece in pieces {
        let (ranges, suffix) = piece.split_once(']')?;
        let numbers = numbers(ranges)?;
        let mut longer = Vec::new();
        for name in &names {
            for number in &numbers {
                let name = format!("{name}{number}{suffix}");
                if longer.len() == most || name.len() > MAX_NAME_BYTES {
                    return None;
                }
                longer.push(name);
            }
        }
        names = longer;
    }
    Some(names)
}

/// The numbers of `01-03,07`, each as wide as the first of its range.
fn numbers(ranges: &str) -> Option<Vec<String>> {
    let mut numbers = Vec::new();
    for range in ranges.split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let width = first.len();
        let range = first.parse::<u32>().ok()?..=last.parse().ok()?;
        if range.is_empty() || width > MAX_NAME_BYTES {
            return None;
        }
        for number in range {
            if numbers.len() == MAX_HOSTS {
                return None;
            }
            numbers.push(format!("{number:0width$}"));
        }
    }
    Some(numbers)
}

#[cfg(test)]
mod tests {
    use super::expand;

    #[test]
    fn lists_expand_as_slurm_expands_them() {
        assert_eq!(
            expand("gpu[08-10,13],login1").unwrap(),
            ["gpu08", "gpu09", "gpu10", "gpu13", "login1"]
        );
        assert_eq!(
            expand("r[1-2]n[0-1]x").unwrap(),
            ["r1n0x", "r1n1x", "r2n0x", "r2n1x"]
        );
        assert_eq!(
            [expand("n[1-"), expand("n[2-1]"), expand("n[0-4000000000]")],
            [None, None, None]
        );
    }
}
