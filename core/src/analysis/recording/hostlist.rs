//! Slurm's short way of listing nodes: `gpu[01-03,07],login1`.

use crate::prelude::*;

/// More than any machine has.
const MAX_HOSTS: usize = 200_000;
/// Longer than any host's name.
const MAX_NAME_BYTES: usize = 255;

/// Every name in the list; none if it is not one.
pub(super) fn expand(list: &str) -> Option<Vec<String>> {
    let mut hosts = Vec::new();
    let mut inside = false;
    let ends_pattern = |c: char| {
        inside = c == '[' || inside && c != ']';
        c == ',' && !inside
    };
    for pattern in list
        .split(ends_pattern)
        .filter(|pattern| !pattern.is_empty())
    {
        let mut pieces = pattern.split('[');
        let mut names = vec![
            pieces
                .next()
                .filter(|start| start.len() <= MAX_NAME_BYTES)?
                .to_owned(),
        ];
        for piece in pieces {
            let (ranges, after) = piece.split_once(']')?;
            let numbers = numbers(ranges)?;
            let longest = names[0].len() + after.len() + numbers.iter().map(String::len).max()?;
            if hosts.len() + names.len().saturating_mul(numbers.len()).min(MAX_HOSTS + 1)
                > MAX_HOSTS
                || longest > MAX_NAME_BYTES
            {
                return None;
            }
            let with_each = |name| {
                numbers
                    .iter()
                    .map(move |number| format!("{name}{number}{after}"))
            };
            names = names.iter().flat_map(with_each).collect();
        }
        hosts.append(&mut names);
    }
    Some(hosts)
}

fn numbers(ranges: &str) -> Option<Vec<String>> {
    let mut numbers = Vec::new();
    for range in ranges.split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let width = Some(first.len()).filter(|&width| width <= 20)?;
        for number in first.parse::<u32>().ok()?..=last.parse().ok()? {
            numbers.push(format!("{number:0width$}"));
            if numbers.len() > MAX_HOSTS {
                return None;
            }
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
