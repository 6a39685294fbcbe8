//! Names cut down to what tells them apart.

use crate::prelude::*;

const SEPARATORS: [char; 5] = ['/', '.', '_', '-', ' '];

/// Without the words that all of them begin with, and those that all end with. Each keeps a word at least.
pub(super) fn shortened(names: &[String]) -> Vec<String> {
    let mut rests: Vec<&str> = names.iter().map(String::as_str).collect();
    if rests.iter().all(|rest| *rest == rests[0]) {
        return names.to_vec();
    }
    // Each function gives a word with its separator, and the rest.
    let first_word: fn(&str) -> Option<(&str, &str)> =
        |name| Some(name.split_at(name.find(SEPARATORS)? + 1));
    let last_word: fn(&str) -> Option<(&str, &str)> = |name| {
        let (rest, word) = name.split_at(name.rfind(SEPARATORS)?);
        Some((word, rest))
    };
    for split in [last_word, first_word] {
        while let Some(parts) = rests
            .iter()
            .map(|rest| split(rest))
            .collect::<Option<Vec<_>>>()
            && parts
                .iter()
                .all(|(word, rest)| *word == parts[0].0 && !rest.is_empty())
        {
            rests = parts.into_iter().map(|(_, rest)| rest).collect();
        }
    }
    rests.into_iter().map(String::from).collect()
}
