//! Turns the output of `perf script` into folded stacks, and the times at which each was seen.

use std::collections::{BTreeMap, BTreeSet};
use std::io::BufRead;

use sampler_core::formats::SampleTimes;

use super::generated_code;

/// What perf saw of one rank.
pub(super) struct Folded {
    /// Each stack's frames, outermost first and joined by `;`, with its number and how many samples it had.
    pub stacks: BTreeMap<String, (u32, u64)>,
    pub times: SampleTimes,
    pub processes: BTreeSet<u32>,
}

/// The first line of a sample: `my model 41/43  1369.984755019: `.
struct Heading {
    command: String,
    process: u32,
    thread: u32,
    time_ns: u64,
}

impl Heading {
    fn of(line: &str) -> Option<Self> {
        let (rest, time) = line.trim_end().strip_suffix(':')?.rsplit_once(' ')?;
        let (command, ids) = rest.trim_end().rsplit_once(' ')?;
        let (process, thread) = ids.split_once('/')?;
        Some(Self {
            command: command.trim().to_owned(),
            process: process.parse().ok()?,
            thread: thread.parse().ok()?,
            // There are always nine decimals.
            time_ns: time.replace('.', "").parse().ok()?,
        })
    }
}

/// The name of the frame in a line such as `\t 121b hot (/bin/model)`.
fn frame(line: &str) -> String {
    let (address, rest) = line.trim().split_once(' ').unwrap_or_default();
    let file_at = rest.rfind(" (/").or_else(|| rest.rfind(" ("));
    let (symbol, file) = rest.split_at(file_at.unwrap_or(rest.len()));
    let name = Some(symbol.trim()).filter(|name| !name.is_empty());
    generated_code::placeholder(file, address)
        .unwrap_or_else(|| name.unwrap_or("[unknown]").to_owned())
}

/// Reads the output of `perf script`, less the samples of the sampler's own process.
///
/// A sample is its heading, then a line for each frame from the innermost out, then a blank.
pub(super) fn fold(text: impl BufRead, sampler: u32, period_ns: u64) -> Folded {
    let mut folded = Folded {
        stacks: BTreeMap::new(),
        times: SampleTimes::new(period_ns),
        processes: BTreeSet::new(),
    };
    let mut heading = None;
    let mut frames = Vec::new();
    for line in text.split(b'\n').map_while(Result::ok).chain([Vec::new()]) {
        let line = String::from_utf8_lossy(&line).replace(';', ":");
        if line.trim().is_empty() {
            if let Some(heading) = heading.take() {
                folded.add(heading, &mut frames);
            }
            frames.clear();
        } else if line.starts_with('\t') {
            frames.push(frame(&line));
        } else {
            heading = Heading::of(&line).filter(|heading| heading.process != sampler);
        }
    }
    folded
}

impl Folded {
    fn add(&mut self, heading: Heading, frames: &mut Vec<String>) {
        frames.push(heading.command);
        frames.reverse();
        let next = self.stacks.len() as u32;
        let (number, samples) = self.stacks.entry(frames.join(";")).or_insert((next, 0));
        *samples += 1;
        self.times.add(heading.thread, heading.time_ns, *number);
        self.processes.insert(heading.process);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn samples_fold_outermost_first_without_the_samplers_own() {
        let sample = "my model 41/43   12.000000500: \n\t  16713e f<[u8; 4]> (a) (/my (old) model (deleted))\n\t    5309 main ([unknown])\n\n";
        let text =
            format!("{sample}sampler 40/40 12.000000600: \n\t 1 poll (/libc.so)\n\n{sample}");
        let folded = super::fold(text.as_bytes(), 40, 100);
        assert_eq!(
            Vec::from_iter(folded.stacks),
            [("my model;main;f<[u8: 4]> (a)".to_owned(), (0, 2))]
        );
    }
}
