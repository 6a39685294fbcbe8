//! Folded stacks, as flame graph tools take them: frames joined by `;`, outermost first, then a space and a weight.

use super::rows::push_region;
use super::{Line, LineParser, Next, Reading, Sink, Spec};
use crate::formats::read::{Fault, MAX_DEPTH, MAX_REGIONS};
use crate::model::format::*;
use crate::model::{Profile, Region};
use crate::prelude::*;

pub(super) const SPEC: Spec = Spec {
    title: "folded stacks",
    reading: Reading::Lines {
        recognises,
        start: |_| Box::new(Parser::default()),
    },
    tables: &[FORMAT],
    job_folders: None,
    across_files: None,
};

const FORMAT: Format = Format(&TableSpec {
    name: "folded",
    noun: "folded profile",
    log_names: &[],
    subject: Subject::Program,
    unit: Unit::Samples,
    nesting: Nesting::Tree,
    total: Total::TopLevelRows,
    run_time: RunTime::None,
    cores: Cores::RanksOnly,
    cause_priority: 0,
    is_waiting: |_| false,
    components: Components::None,
    per_rank: PerRank::Separate,
    segments: Segments::Follows,
    tracing: None,
});

/// Any line that ends in a number has the form of a stack, so the file as a whole must look like a profile: nearly
/// all its lines stacks, and many of them of several frames that could be functions.
fn recognises(head: &str) -> bool {
    /// A Rust program's first stack can outrun the head.
    const LONG: usize = 32 << 10;
    let (mut stacks, mut nested, mut others) = (0, 0, 0);
    for line in head
        .split_inclusive('\n')
        .filter(|line| !is_comment(line))
        .take(200)
    {
        match split(line) {
            Some((stack, _)) => {
                stacks += 1;
                nested += usize::from(is_call_chain(stack));
            }
            None if line.ends_with('\n') => others += 1,
            None if stacks + others == 0 => {
                return line.len() > LONG && line.contains("::") && is_call_chain(line);
            }
            None => {}
        }
    }
    nested > 0 && nested * 3 >= stacks && (others * 10 <= stacks || others <= 4 && others < nested)
}

fn is_comment(line: &str) -> bool {
    line.trim_ascii().is_empty() || line.starts_with('#') && !line.contains(';')
}

/// Frames hold spaces, so the weight is what follows the last.
fn split(line: &str) -> Option<(&str, f64)> {
    let (stack, weight) = line.trim_ascii().rsplit_once([' ', '\t'])?;
    if !weight.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let weight: f64 = weight.parse().ok()?;
    (weight <= u64::MAX as f64).then(|| (stack.trim_ascii_end(), weight))
}

/// Whether semicolons join names here, rather than clauses of a sentence or the fields of a record.
fn is_call_chain(stack: &str) -> bool {
    let is_figure = |text: &str| {
        text.bytes()
            .all(|byte| byte.is_ascii_digit() || b" .,:+-/eETZ".contains(&byte))
    };
    let is_field = |frame: &str| {
        let is_clock = |text: &[u8]| {
            matches!(
                text,
                [
                    b'0'..=b'2',
                    b'0'..=b'9',
                    b':',
                    b'0'..=b'5',
                    b'0'..=b'9',
                    b':',
                    b'0'..=b'5'
                ]
            )
        };
        let is_setting = frame.split_once('=').is_some_and(|(name, value)| {
            !name.contains(['(', '"', '<', ':'])
                && value.contains(|c: char| c.is_ascii_digit())
                && is_figure(value)
        });
        // A bare number may be a thread or an address, but one with a point or a dash is a figure or a date.
        is_setting
            || is_figure(frame)
                && frame.contains(['.', ',', '-', '/'])
                && frame != "-"
                && frame != "..."
            || frame.as_bytes().windows(7).any(is_clock)
    };
    let mut named = stack.split(';').filter(|frame| !is_figure(frame));
    stack
        .split(';')
        .nth(1)
        .is_some_and(|second| !second.starts_with(' '))
        && named.next().is_some()
        && !stack.ends_with(['=', ':', ',', '%', '#'])
        && !stack.split(';').take(4).any(is_field)
}

/// The names in a stack, outermost first.
pub(super) fn frames(stack: &str) -> impl Iterator<Item = &str> {
    let names = stack.trim_matches(';').split(';').map(str::trim_ascii);
    names.map(|name| if name.is_empty() { "[unknown]" } else { name })
}

struct Node {
    name: String,
    weight: f64,
    line: u64,
    /// In the order that they were first met.
    children: Vec<usize>,
}

#[derive(Default)]
struct Parser {
    nodes: Vec<Node>,
    roots: Vec<usize>,
    /// Each node by its parent and its name.
    known: BTreeMap<(Option<usize>, String), usize>,
    /// The nodes of the last stack. Files are mostly sorted, so the next begins with many of the same.
    path: Vec<usize>,
    /// The line, stack and last weight of each line so far, while every one has two weights.
    with_two_weights: Vec<(u64, String, f64)>,
}

impl Parser {
    fn add(&mut self, line: u64, stack: &str, weight: f64) -> Result<(), Fault> {
        for (depth, name) in frames(stack).enumerate() {
            if depth >= MAX_DEPTH {
                return Err(Fault::TooDeep);
            }
            if self
                .path
                .get(depth)
                .is_none_or(|&node| self.nodes[node].name != name)
            {
                self.path.truncate(depth);
                let node = self.node(name, line);
                self.path.push(node);
            }
            self.nodes[self.path[depth]].weight += weight;
        }
        if self.nodes.len() > MAX_REGIONS {
            Err(Fault::TooManyRegions)
        } else {
            Ok(())
        }
    }

    fn node(&mut self, name: &str, line: u64) -> usize {
        let parent = self.path.last().copied();
        let next = self.nodes.len();
        let index = *self.known.entry((parent, name.to_owned())).or_insert(next);
        if index == next {
            self.nodes.push(Node {
                name: name.to_owned(),
                weight: 0.0,
                line,
                children: Vec::new(),
            });
            match parent {
                Some(parent) => self.nodes[parent].children.push(index),
                None => self.roots.push(index),
            }
        }
        index
    }
}

impl LineParser for Parser {
    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault> {
        if is_comment(line.text) {
            return Ok(Next::Line);
        }
        let Some((stack, weight)) = split(line.text) else {
            out.skip_line(
                line.number,
                "a folded stack ends with a space and its weight",
            );
            return Ok(Next::Line);
        };
        // A name may end in a number too, so only the whole file tells whether that is a first weight.
        if self.nodes.is_empty() && split(stack).is_some() {
            self.with_two_weights
                .push((line.number, stack.to_owned(), weight));
            return Ok(Next::Line);
        }
        for (line, stack, weight) in core::mem::take(&mut self.with_two_weights) {
            self.add(line, &stack, weight)?;
        }
        self.add(line.number, stack, weight)?;
        Ok(Next::Line)
    }

    fn finish(&mut self, _last_line: u64, out: &mut Sink) -> Result<(), Fault> {
        let pending = core::mem::take(&mut self.with_two_weights);
        let is_differential = pending.len() > 1;
        for (line, stack, weight) in pending {
            match split(&stack) {
                Some((frames, _)) if is_differential => self.add(line, frames, weight)?,
                _ => self.add(line, &stack, weight)?,
            }
        }
        if is_differential {
            let reason = "every line has two weights, as in a differential profile";
            out.leave_out(1, "the first weight", reason);
        }
        self.known.clear();
        let mut profile = Profile::new(FORMAT);
        let mut pending: Vec<_> = self.roots.iter().rev().map(|&root| (root, 0)).collect();
        while let Some((index, depth)) = pending.pop() {
            let Node {
                name,
                weight,
                line,
                children,
            } = &mut self.nodes[index];
            let region = Region {
                depth,
                line: Some(*line),
                ..Region::of_one_rank(&core::mem::take(name), Some(*weight))
            };
            push_region(&mut profile, region)?;
            pending.extend(children.iter().rev().map(|&child| (child, depth + 1)));
        }
        if !profile.regions.is_empty() {
            out.content.profiles.push(profile);
        }
        Ok(())
    }
}
