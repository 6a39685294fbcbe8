//! The output of Slurm's `sacct`, with columns of the user's choice, between delimiters or at fixed widths.
//!
//! Each job is a table. Its figures are those of its own row, since its steps overlap one another.

use core::ops::Range;

use super::rows::{decimal, number_after, push_region};
use super::times::{clock_seconds, site_time};
use super::{Line, LineParser, Next, Reading, Sink, Spec};
use crate::formats::read::Fault;
use crate::model::format::*;
use crate::model::warning::ReadingProblem;
use crate::model::{Facts, Profile, Region};
use crate::prelude::*;

const JOB: &str = "job";
/// The step that holds all of a job's nodes for all of its time.
const WHOLE_JOB_STEP: &str = "extern";
/// The command and a message may have been saved above the header.
const LINES_ABOVE: usize = 2;
/// The bar, and what `--delimiter` or a spreadsheet may put in its place.
const DELIMITERS: [char; 4] = ['|', ',', ';', '\t'];
const CORES: [&str; 2] = ["AllocCPUS", "NCPUS"];
const ENERGIES: [&str; 2] = ["ConsumedEnergyRaw", "ConsumedEnergy"];
const NO_TIME: &str = "this output of sacct has no Elapsed column; \
                       use `sacct -P -j ID -o JobID,State,Start,Elapsed,NCPUS,NNodes,ConsumedEnergyRaw`";

pub(super) const SPEC: Spec = Spec {
    title: "the output of sacct",
    reading: Reading::Lines {
        recognises,
        start: |_| Box::<Parser>::default(),
    },
    tables: &[FORMAT],
    job_folders: None,
    across_files: None,
};

const FORMAT: Format = Format(&TableSpec {
    name: "sacct",
    noun: "Slurm job",
    log_names: &[],
    subject: Subject::Workflow,
    unit: Unit::Seconds,
    nesting: Nesting::Unknown,
    total: Total::Row(JOB),
    run_time: RunTime::Timer(Timer {
        priority: 5,
        from: TimeFrom::Stated,
        description: "Slurm's elapsed time",
        includes_start_up: true,
        start_up: |_| None,
        covers: Covers::Allocation,
    }),
    cores: Cores::Allocated,
    cause_priority: 0,
    is_waiting: |_| false,
    components: Components::None,
    per_rank: PerRank::Separate,
    segments: Segments::Follows,
    tracing: None,
});

fn recognises(head: &str) -> bool {
    let lines: Vec<_> = head
        .lines()
        .filter(|line| !line.trim().is_empty())
        .take(LINES_ABOVE + 2)
        .collect();
    let has_rule = |at: usize| lines.get(at + 1).is_some_and(|next| is_rule(next));
    let is_of_sacct =
        |at: usize| lines[at].contains('|') || lines[at].contains("Elapsed") || has_rule(at);
    (0..lines.len().min(LINES_ABOVE + 1)).any(|at| is_header(lines[at]) && is_of_sacct(at))
}

fn headings(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| DELIMITERS.contains(&c) || c == '"' || c.is_whitespace())
        .filter(|heading| !heading.is_empty())
}

fn is_header(text: &str) -> bool {
    let is_heading = |word: &str| word.chars().all(|c| c.is_ascii_alphanumeric() || c == '+');
    headings(text).all(is_heading)
        && headings(text).any(|heading| matches!(heading, "JobID" | "JobIDRaw"))
}

fn is_rule(text: &str) -> bool {
    text.contains("--") && text.chars().all(|c| c == '-' || c.is_whitespace())
}

#[derive(Default)]
struct Parser {
    headings: Vec<String>,
    delimiter: char,
    /// Where each column lies; none between delimiters.
    spans: Vec<Range<usize>>,
    job: Option<Profile>,
}

/// One row's cells.
struct Row<'a> {
    headings: &'a [String],
    cells: Vec<&'a str>,
}

impl LineParser for Parser {
    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault> {
        if is_header(line.text) {
            self.headings = headings(line.text).map(String::from).collect();
            let delimiter = line.text.trim().chars().find(|c| DELIMITERS.contains(c));
            self.delimiter = delimiter.unwrap_or('|');
            self.spans.clear();
            if !self
                .headings
                .iter()
                .any(|heading| heading.starts_with("Elapsed"))
            {
                return Err(Fault::NoFigures(NO_TIME));
            }
        } else if is_rule(line.text) {
            self.spans = spans(line.text);
        } else if !self.headings.is_empty() && !line.text.trim().is_empty() {
            self.add_row(line, out)?;
        }
        Ok(Next::Line)
    }

    fn finish(&mut self, _last_line: u64, out: &mut Sink) -> Result<(), Fault> {
        close(self.job.take(), out);
        out.explain_absence("this output of sacct lists no job; check the job's id, and give --starttime for an older one");
        Ok(())
    }
}

impl Parser {
    fn add_row(&mut self, line: Line<'_>, out: &mut Sink) -> Result<(), Fault> {
        let row = Row {
            headings: &self.headings,
            cells: match self.spans.is_empty() {
                true => delimited_cells(line.text, self.delimiter),
                false => fixed_cells(line.text, &self.spans),
            },
        };
        // `-p` ends each row with a delimiter.
        let extra_cells = row.cells.len().checked_sub(self.headings.len());
        let is_whole =
            extra_cells == Some(0) || extra_cells == Some(1) && row.cells.last() == Some(&"");
        let id = row
            .get(&["JobID", "JobIDRaw"])
            .filter(|id| id.starts_with(|c: char| c.is_ascii_digit()));
        let seconds = row
            .get(&["ElapsedRaw"])
            .and_then(decimal)
            .or_else(|| clock_seconds(row.get(&["Elapsed"])?));
        let Some((id, seconds)) = id.zip(seconds).filter(|_| is_whole) else {
            // A line with neither is no row, but perhaps the shell's prompt.
            if id.is_some() || seconds.is_some() {
                out.warn(line.number, ReadingProblem::UnreadableRow(FORMAT));
            }
            return Ok(());
        };
        let name = match id.split_once('.') {
            None => {
                let facts = row.facts(id, seconds);
                row.warn_of_unread(&facts, line.number, out);
                close(
                    self.job.replace(Profile {
                        facts,
                        ..Profile::new(FORMAT)
                    }),
                    out,
                );
                JOB.to_owned()
            }
            Some((_, step)) if step.starts_with(char::is_numeric) => format!("step {step}"),
            Some((_, step)) if step.starts_with("ex") => WHOLE_JOB_STEP.to_owned(),
            Some((_, step)) => step.to_owned(),
        };
        let own_job =
            |job: &&mut Profile| job.facts.identity.job.as_deref() == id.split('.').next();
        let Some(job) = self.job.as_mut().filter(own_job) else {
            out.skip_line(
                line.number,
                "it is a step of a job whose own row is not above it",
            );
            return Ok(());
        };
        push_region(
            job,
            Region {
                name,
                line: Some(line.number),
                max: Some(seconds),
                ..Region::default()
            },
        )
    }
}

fn close(job: Option<Profile>, out: &mut Sink) {
    let Some(job) = job else { return };
    if job.facts.joules.is_some() && job.regions.len() > 1 && job.region(WHOLE_JOB_STEP).is_none() {
        let reason = "the job has no extern step, so its energy is the sum of its srun steps: \
                      that misses the time between them, and counts twice any that share a node";
        out.warn(
            job.regions[0].line.unwrap_or(1),
            ReadingProblem::Doubt { reason },
        );
    }
    out.content.profiles.push(job);
}

impl Row<'_> {
    /// The first of these columns that has a value. One that ends in `+` was cut, which only a name or an id survives.
    fn get(&self, headings: &[&str]) -> Option<&str> {
        headings.iter().find_map(|heading| {
            let cell = *self
                .cells
                .get(self.headings.iter().position(|own| own == heading)?)?;
            (!cell.is_empty()).then_some(cell)
        })
    }

    /// One of the resources in `billing=4,cpu=4,energy=10298`.
    fn resource(&self, name: &str) -> Option<&str> {
        let mut all = self.get(&["AllocTRES"])?.split(',');
        all.find_map(|each| each.strip_prefix(name)?.strip_prefix('='))
    }

    /// Warns of the figures that are there, but not as `sacct` writes them.
    fn warn_of_unread(&self, facts: &Facts, line: u64, out: &mut Sink) {
        let figures = [
            (CORES, facts.cores.is_some()),
            (ENERGIES, facts.joules.is_some()),
        ];
        for (headings, is_read) in figures {
            let cell = self.get(&headings).filter(|_| !is_read);
            if let Some(cell) = cell.filter(|cell| !is_unmeasured(cell)) {
                let problem = ReadingProblem::FigureLeftOut {
                    figure: format!("the figure {cell}"),
                    reason: "it is not a number as sacct writes one; save the output of `sacct -P` unchanged",
                };
                out.warn(line, problem);
            }
        }
    }

    fn facts(&self, id: &str, seconds: f64) -> Facts {
        let count = |headings, resource| {
            self.get(headings)
                .or(self.resource(resource))?
                .parse::<u32>()
                .ok()
                .filter(|&count| count > 0)
        };
        let energies = [
            self.get(&["ConsumedEnergyRaw"])
                .filter(|whole| !whole.contains('.')),
            self.get(&["ConsumedEnergy"]),
            self.resource("energy"),
        ];
        let state = self.get(&["State"]);
        let status =
            self.get(&["ExitCode"])
                .and_then(|code| match number_after::<i32>(code, ":")? {
                    0 => code.split(':').next()?.parse().ok(),
                    signal => signal.checked_add(128),
                });
        let has_completed = state.is_none_or(|state| state.starts_with("COMPLETE"));
        let mut facts = Facts {
            seconds: Some(seconds).filter(|&seconds| seconds > 0.0),
            cores: count(&CORES, "cpu"),
            joules: energies.into_iter().find_map(|cell| joules(cell?)),
            exit_status: status
                .filter(|&status| status != 0)
                .or((has_completed && state.is_some()).then_some(0)),
            ..Facts::default()
        };
        facts.has_not_ended = state.is_some_and(|state| {
            ["RUNNING", "COMPLETING", "PENDING", "SUSPENDED"].contains(&state)
        });
        facts.cut_short =
            !has_completed && (facts.exit_status.is_none() || state != Some("FAILED"));
        let nodes = count(&["NNodes", "AllocNodes"], "node").filter(|&nodes| nodes > 1);
        facts.node_size = facts
            .cores
            .zip(nodes)
            .filter(|(cores, nodes)| cores.is_multiple_of(*nodes))
            .map(|(cores, nodes)| cores / nodes);
        facts.identity.job = Some(id.to_owned());
        facts.identity.machine = self.get(&["Cluster"]).map(String::from);
        facts.identity.started = self
            .get(&["Start"])
            .and_then(|start| site_time("%Y-%m-%dT%H:%M:%S", start));
        facts
    }
}

/// Reads `10298` or `10.30K`.
fn amount(cell: &str) -> Option<f64> {
    let digits = cell.trim_end_matches(['K', 'M', 'G', 'T', 'P']);
    let power = ["", "K", "M", "G", "T", "P"]
        .iter()
        .position(|unit| *unit == &cell[digits.len()..])?;
    Some(decimal(digits)? * libm::exp10(3.0 * power as f64))
}

/// Slurm writes 0, or nearly 2⁶⁴, for what it did not measure.
fn is_unmeasured(cell: &str) -> bool {
    let amount = amount(cell).or(cell.parse().ok());
    amount.is_some_and(|amount| amount <= 0.0 || amount >= 1e15)
}

fn joules(cell: &str) -> Option<f64> {
    amount(cell).filter(|_| !is_unmeasured(cell))
}

/// The runs of dashes in a rule.
fn spans(rule: &str) -> Vec<Range<usize>> {
    let mut start = 0;
    let mut spans = Vec::new();
    for dashes in rule.split(' ') {
        spans.extend((!dashes.is_empty()).then_some(start..start + dashes.len()));
        start += dashes.len() + 1;
    }
    spans
}

fn delimited_cells(text: &str, delimiter: char) -> Vec<&str> {
    let cells = text.split(delimiter);
    cells.map(|cell| cell.trim().trim_matches('"')).collect()
}

/// A number that is too long for its column pushes the later ones to the right.
fn fixed_cells<'a>(text: &'a str, spans: &[Range<usize>]) -> Vec<&'a str> {
    let mut shift = 0;
    let mut cells = Vec::new();
    for span in spans {
        let (start, end) = (
            (span.start + shift).min(text.len()),
            (span.end + shift).min(text.len()),
        );
        let overflow = text.as_bytes()[end..]
            .iter()
            .take_while(|&&byte| byte != b' ')
            .count();
        cells.push(text.get(start..end + overflow).unwrap_or_default().trim());
        shift += overflow;
    }
    cells
}
