//! Turns the output of `perf script` into folded stacks.

use std::collections::BTreeMap;
use std::io::BufRead;

/// Counts the stacks in the output of `perf script`, less those of the sampler's own process.
///
/// A sample is a line with its command and process id, then a line for each frame from the innermost out, then a blank.
pub(super) fn fold(text: impl BufRead, sampler: u32) -> BTreeMap<String, u64> {
    let mut stacks = BTreeMap::new();
    let mut command = None;
    let mut frames = Vec::new();
    for line in text.split(b'\n').map_while(Result::ok).chain([Vec::new()]) {
        let line = String::from_utf8_lossy(&line).replace(';', ":");
        if line.trim().is_empty() {
            if let Some(command) = command.take() {
                frames.push(command);
                frames.reverse();
                *stacks.entry(frames.join(";")).or_default() += 1;
            }
            frames.clear();
        } else if line.starts_with('\t') {
            frames.push(
                line.trim()
                    .split_once(' ')
                    .map_or("[unknown]", |(_, symbol)| symbol.trim())
                    .to_owned(),
            );
        } else if let Some((name, pid)) = line.trim().rsplit_once(' ') {
            command = (pid.parse() != Ok(sampler)).then(|| name.trim().to_owned());
        }
    }
    stacks
}

#[cfg(test)]
mod tests {
    #[test]
    fn samples_fold_outermost_first_without_the_samplers_own() {
        let sample = "my model 41 \n\t  16713e f<[u8; 4]>\n\t    5309 main\n\n";
        let stacks = super::fold(
            format!("{sample}sampler 40 \n\t 1 poll\n\n{sample}").as_bytes(),
            40,
        );
        assert_eq!(
            Vec::from_iter(stacks),
            [("my model;main;f<[u8: 4]>".to_owned(), 2)]
        );
    }
}
