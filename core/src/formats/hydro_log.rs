//! What a Hydro member prints: `_counter(5): 600` at intervals, and `CPU: Total 0.9312%, User ...` as it exits.

use super::{Line, LineParser, Next, Reading, Sink, Spec};
use crate::formats::read::Fault;
use crate::model::hydro::{MAX_OPERATORS, MemberLog};
use crate::prelude::*;

const CPU: &str = "CPU: Total ";
const COUNTER: &str = "_counter(";
/// The greatest integer that a bundle may hold.
const MAX_COUNT: u64 = 1 << 53;

pub(super) const SPEC: Spec = Spec {
    title: "the output of Hydro's members",
    reading: Reading::Cued {
        cues: &[CPU, COUNTER],
        start: |_| Box::new(Parser::default()),
    },
    tables: &[],
    job_folders: None,
    across_files: None,
};

/// Whether some text holds a member's CPU or counter lines.
pub(super) fn is_in(text: &str) -> bool {
    text.lines()
        .any(|line| cpu_line(line).is_some() || counter_line(line).is_some())
}

/// What stands before a CPU line, and its total.
fn cpu_line(line: &str) -> Option<(&str, f64)> {
    let (before, rest) = line.split_once(CPU)?;
    let (total, rest) = rest.split_once('%')?;
    let total = total
        .parse()
        .ok()
        .filter(|total: &f64| total.is_finite() && *total >= 0.0)?;
    let before = before
        .strip_suffix("HYDRO_OPTIMIZE_")
        .unwrap_or(before)
        .trim();
    (before.is_empty() || rest.starts_with(", User ")).then_some((before, total))
}

/// What stands before a counter line, its tag and its count.
fn counter_line(line: &str) -> Option<(&str, &str, u64)> {
    let (before, rest) = line.split_once(COUNTER)?;
    let before = before.strip_suffix("_optimize").unwrap_or(before);
    let (tag, count) = rest.rsplit_once("): ")?;
    let count = count
        .trim()
        .parse()
        .ok()
        .filter(|&count| count <= MAX_COUNT)?;
    // Any program may have a `loop_counter(3)`, and any text may quote a line. A logger adds a time or a [name].
    let is_word = before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
    let is_prose = !before.trim().is_empty()
        && !before.contains(|c: char| c.is_ascii_digit() || c == ']' || c == '|');
    (!is_word && !is_prose).then_some((before.trim(), tag, count))
}

#[derive(Default)]
struct Parser {
    /// The lines that begin as Hydro prints them, and those that a logger put something before. The second kind
    /// count only where there are none of the first, since beside those they are only echoes.
    bare: Option<MemberLog>,
    prefixed: Option<MemberLog>,
    /// The bracketed name that Hydro's console gave the first prefixed line.
    console_name: Option<String>,
    /// A line at which the prefixed lines proved to be those of several members.
    mixed_at: Option<u64>,
}

impl Parser {
    fn log(&mut self, before: &str, line: u64) -> &mut MemberLog {
        if before.is_empty() {
            return self.bare.get_or_insert_default();
        }
        if before.starts_with('[') && before.contains(" / ") {
            let first = self.console_name.get_or_insert_with(|| before.into());
            if first != before {
                self.mixed_at.get_or_insert(line);
            }
        }
        self.prefixed.get_or_insert_default()
    }
}

impl LineParser for Parser {
    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault> {
        if let Some((before, total)) = cpu_line(line.text) {
            let log = self.log(before, line.number);
            if line.text.contains("Total 100.0000%, User 100.0000%") {
                let reason = "Hydro prints this fixed figure where it cannot measure one";
                out.leave_out(line.number, "the CPU use", reason);
            } else if log.cpu.is_none() {
                log.cpu = Some(total);
            } else if !before.is_empty() {
                self.mixed_at.get_or_insert(line.number);
            }
        } else if let Some((before, tag, count)) = counter_line(line.text) {
            let counts = &mut self.log(before, line.number).counts;
            // Counts only grow, so a smaller one on an unfinished line has lost digits.
            if !line.ended && counts.get(tag).is_some_and(|&earlier| count < earlier) {
                out.skip_line(line.number, "its count is cut short");
            } else {
                counts.insert(tag.to_owned(), count);
            }
            if counts.len() > MAX_OPERATORS {
                return Err(Fault::Malformed(format!(
                    "it has more than {MAX_OPERATORS} different counters"
                )));
            }
        } else if self.bare.is_some()
            && (line.text.starts_with(COUNTER) || line.text.starts_with(CPU))
        {
            out.skip_line(
                line.number,
                " it begins like a CPU or counter line, but has no figure",
            );
        }
        Ok(Next::Cue)
    }

    fn finish(&mut self, _last_line: u64, out: &mut Sink) -> Result<(), Fault> {
        match self.mixed_at.filter(|_| self.bare.is_none()) {
            Some(line) => out.warn_or_fail(
                line,
                "the CPU and counter lines of several members are mixed here; \
                 put each member's in a file of its own, named like worker0.stdout",
            ),
            None => out.content.member = self.bare.take().or(self.prefixed.take()),
        }
        Ok(())
    }
}
