//! The log of `nvidia-smi --query-gpu=... --format=csv -l N`, as a recording of GPUs that have only power readings.

use jiff::civil::DateTime;

use super::recording::RecordingBuilder;
use super::rows::decimal;
use super::{Line, LineParser, Next, Reading, Sink, Spec, unix_seconds};
use crate::formats::read::{Fault, Keep};
use crate::model::recording::{
    Channel, ChunkBuilder, EnergyCounter, Entry, Owner, Part, Quantity, Role, Silicon, Start, Watch,
};
use crate::model::warning::ReadingProblem;
use crate::prelude::*;

const SOURCE: &str = "nvidia-smi";
const QUERY: &str =
    "use `nvidia-smi --query-gpu=timestamp,uuid,name,power.draw,utilization.gpu --format=csv -l 1`";
/// The columns that may give the power, the best first.
const POWER: [&str; 3] = ["power.draw", "power.draw.instant", "power.draw.average"];
const IDS: [&str; 3] = ["uuid", "pci.bus_id", "index"];
/// What is read beside the power: its column, and how many of the channel's units make one of the column's.
const OTHERS: [(Quantity, &str, f64); 2] = [
    (Quantity::GpuUtil, "utilization.gpu", 1.0),
    (Quantity::GpuFreeMemory, "memory.free", 1_048_576.0),
];
/// The comma, and what a spreadsheet may put in its place.
const DELIMITERS: [char; 3] = [',', ';', '\t'];
const MAX_GPUS: usize = 64;
const CHUNK_ROWS: usize = 1000;
/// The log was stopped in a gap of this many microseconds, if that is also this many of its usual intervals.
const STOPPED: (u64, u64) = (600_000_000, 100);
/// More failed readings in a row than a trapezoid bridges.
const BLANK_ROWS: usize = 16;
/// A pasted log may have this many lines above its header, such as the command.
const LINES_ABOVE: usize = 3;

pub(super) const SPEC: Spec = Spec {
    title: "nvidia-smi's CSV logs",
    reading: Reading::Lines {
        recognises,
        start: |keep| {
            Box::new(Parser {
                keep,
                headings: Vec::new(),
                gpus: Vec::new(),
                rows: Vec::new(),
                has_gone_back: false,
            })
        },
    },
    tables: &[],
    job_folders: None,
    across_files: None,
};

fn recognises(head: &str) -> bool {
    let mut lines = head.lines().filter(|line| !line.trim().is_empty());
    let first = lines.next().unwrap_or_default();
    let has_units = first.contains(" W") || first.contains(" MiB");
    is_header(first)
        || lines.take(LINES_ABOVE).any(is_header)
        || has_units && cells(first).next().and_then(microseconds).is_some()
}

fn cells(text: &str) -> impl Iterator<Item = &str> {
    text.split(DELIMITERS)
        .map(|cell| cell.trim().trim_matches('"').trim())
}

fn is_header(text: &str) -> bool {
    let is_field = |cell: &str| {
        ["power.draw", "utilization.gpu", "memory.used"]
            .iter()
            .any(|name| cell.starts_with(name))
    };
    cells(text).any(|cell| is_field(cell) && cell.ends_with(']'))
}

/// Reads `2026/01/03 15:36:53.507`, which has no zone.
fn microseconds(cell: &str) -> Option<u64> {
    let time = DateTime::strptime("%Y/%m/%d %H:%M:%S%.f", cell).ok()?;
    Some(libm::round(unix_seconds(time) * 1e3) as u64 * 1000)
}

/// One GPU at one time.
struct Row {
    time: u64,
    gpu: usize,
    /// Its power, and the [`OTHERS`].
    values: [Option<u64>; 3],
}

struct Parser {
    keep: Keep,
    /// Without their units.
    headings: Vec<String>,
    /// Each one's id, if the log has any, and its model.
    gpus: Vec<(Option<String>, Option<String>)>,
    rows: Vec<Row>,
    has_gone_back: bool,
}

impl LineParser for Parser {
    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault> {
        let has_time = || cells(line.text).any(|cell| microseconds(cell).is_some());
        let is_header = is_header(line.text);
        let is_other_output = match self.headings.is_empty() {
            true => !is_header && !has_time(),
            false => !line.text.contains(DELIMITERS),
        };
        if line.text.trim().is_empty() || is_other_output || self.has_gone_back {
            return Ok(Next::Line);
        }
        if is_header {
            let name = |cell: &str| cell.split(' ').next().unwrap_or(cell).to_owned();
            self.headings = cells(line.text).map(name).collect();
        }
        if self
            .column(&["timestamp"])
            .zip(self.column(&POWER))
            .is_none()
        {
            return Err(Fault::NoFigures(
                "this log of nvidia-smi needs a header with timestamp and power.draw; \
                 use `nvidia-smi --query-gpu=timestamp,uuid,name,power.draw,utilization.gpu --format=csv -l 1`",
            ));
        }
        if !is_header && self.add_row(line, out).is_none() {
            out.skip_line(line.number, "it is not a whole row of the header's columns");
        }
        Ok(Next::Line)
    }

    fn finish(&mut self, _last_line: u64, out: &mut Sink) -> Result<(), Fault> {
        if !self
            .rows
            .iter()
            .skip(self.gpus.len())
            .any(|row| row.values[0].is_some())
        {
            return Err(Fault::NoFigures(
                "this log of nvidia-smi has fewer than two readings of a GPU's power; add `-l 1` to its command",
            ));
        }
        let mut gaps: Vec<_> = self
            .rows
            .windows(2)
            .map(|pair| pair[1].time - pair[0].time)
            .collect();
        gaps.sort_unstable();
        let (short, usual) = (gaps[gaps.len() / 3], gaps[gaps.len() * 19 / 20]);
        // The rows of one sample come together, long before those of the next.
        if self.gpus[0].0.is_none() && (short == 0 || short * 5 < usual && usual < STOPPED.0) {
            return Err(Fault::Malformed(format!(
                "its rows seem to be of several GPUs, and no column tells them apart; {QUERY}"
            )));
        }
        let stopped = usual.saturating_mul(STOPPED.1).max(STOPPED.0);
        let mut recording = None;
        for entry in self.entries(out.origin.file_name(), stopped) {
            RecordingBuilder::add_to(&mut recording, entry, self.keep)
                .map_err(|error| Fault::Malformed(error.to_string()))?;
        }
        out.content.recording = recording.map(RecordingBuilder::finish);
        Ok(())
    }
}

impl Parser {
    /// The first of these that it has.
    fn column(&self, names: &[&str]) -> Option<usize> {
        names
            .iter()
            .find_map(|name| self.headings.iter().position(|own| own == name))
    }

    fn add_row(&mut self, line: Line<'_>, out: &mut Sink) -> Option<()> {
        let cells: Vec<_> = cells(line.text).collect();
        let cell = |names: &[&str]| cells.get(self.column(names)?).copied();
        let is_power_last = self.column(&POWER) == Some(cells.len() - 1);
        let has_decimals = cell(&POWER)?
            .split_once('.')
            .is_some_and(|(_, decimals)| decimals.len() >= 2);
        let may_be_cut =
            cells.len() != self.headings.len() || !line.ended && is_power_last && !has_decimals;
        let time = microseconds(cell(&["timestamp"])?).filter(|_| !may_be_cut)?;
        if self.rows.last().is_some_and(|last| time < last.time) {
            self.has_gone_back = true;
            out.warn(
                line.number,
                ReadingProblem::RestSkipped {
                    reason: "the time goes back here",
                },
            );
            return Some(());
        }
        let figure = |names: &[&str], scale: f64| {
            let figure = decimal(cell(names)?.split(' ').next()?).filter(|&figure| figure >= 0.0);
            Some(libm::round(figure? * scale) as u64)
        };
        let [first, second] = OTHERS.map(|(_, name, scale)| figure(&[name], scale));
        let values = [figure(&POWER, 1e3), first, second];
        let (id, model) = (cell(&IDS), cell(&["name"]));
        let known = self.gpus.iter().position(|(own, _)| own.as_deref() == id);
        let gpu = known.or(Some(self.gpus.len()).filter(|&next| next < MAX_GPUS))?;
        if known.is_none() {
            self.gpus
                .push((id.map(String::from), model.map(String::from)));
        }
        self.rows.push(Row { time, gpu, values });
        Some(())
    }

    fn channels(&self) -> Vec<Channel> {
        let mut channels = Vec::new();
        for (number, (id, model)) in self.gpus.iter().enumerate() {
            let device = id.as_deref().unwrap_or("0");
            let counter = EnergyCounter {
                units_per_joule: 1e3,
                update_us: 100_000,
                max_watts: 5000.0,
                covers: Silicon::new(Role::Gpu, &["uuid", device]),
                module: None,
                priority: 10,
                owner: Owner::Node,
            };
            let [mut energy, power] = Channel::of_power(SOURCE, device, counter);
            energy.label = Some(format!("GPU {number}"));
            energy.model.clone_from(model);
            channels.extend([energy, power]);
            channels
                .extend(OTHERS.map(|(quantity, ..)| Channel::new(quantity, SOURCE, Some(device))));
        }
        channels
    }

    /// The rows of each sample become one, at the time of the first. Nothing is known of a gap longer than `stopped`.
    fn entries(&self, file_name: &str, stopped: u64) -> Vec<Entry> {
        const WIDTH: usize = 4;
        let (first, last) = (self.rows[0].time, self.rows[self.rows.len() - 1].time);
        let sum = self
            .rows
            .iter()
            .filter_map(|row| row.values[0])
            .fold(0, u64::wrapping_add);
        let start = Start {
            id: format!(
                "{SOURCE}-{first}-{last}-{sum}-{}",
                self.gpus[0].0.as_deref().unwrap_or_default()
            ),
            name: file_name.to_owned(),
            host: "unnamed host".to_owned(),
            unix_us: first,
            watch: Watch::Imported,
            ..Start::default()
        };
        let mut entries = vec![
            Entry::Start(Box::new(start)),
            Entry::Channels(self.channels()),
        ];
        for part in [Part::Cpu, Part::Dram] {
            entries.push(Entry::Reason {
                part,
                text: "nvidia-smi reads only GPUs".into(),
            });
        }
        let mut chunks = ChunkBuilder::default();
        let mut rest = &self.rows[..];
        let mut before = first;
        while let Some(time) = rest.first().map(|row| row.time) {
            let mut values = vec![None; self.gpus.len() * WIDTH];
            let mut seen = BTreeSet::new();
            while let Some((row, later)) =
                rest.split_first().filter(|(row, _)| seen.insert(row.gpu))
            {
                values[row.gpu * WIDTH + 1..][..row.values.len()].copy_from_slice(&row.values);
                rest = later;
            }
            if values.iter().skip(1).step_by(WIDTH).all(Option::is_none) {
                continue;
            }
            for _ in (0..BLANK_ROWS).filter(|_| time - before > stopped) {
                entries.extend(chunks.push(before - first, true, &[]).map(Entry::Chunk));
            }
            entries.extend(chunks.push(time - first, false, &values).map(Entry::Chunk));
            before = time;
            if chunks.rows() >= CHUNK_ROWS {
                entries.extend(chunks.take().map(Entry::Chunk));
            }
        }
        if last > before {
            entries.extend(chunks.push(last - first, true, &[]).map(Entry::Chunk));
        }
        entries.extend(chunks.take().map(Entry::Chunk));
        entries.push(Entry::Finished {});
        entries
    }
}
