//! Writes traces, and the recordings of nodes that draw known watts.

use std::path::Path;

use serde_json::{Value, json};

use crate::support;

/// When every made-up recording begins, in seconds since 1970.
pub const EPOCH: f64 = 1_780_000_000.0;

/// A path of names joined by `/`, its start and its end. Spans are given in order of starting, outer ones first.
pub type Span = (&'static str, f64, f64);

/// One PET's stream, as ESMF writes it.
pub struct Stream {
    pub pet: u32,
    pub host: &'static str,
    /// What its clock reads when the recording begins.
    pub zero: f64,
    pub spans: Vec<Span>,
    pub has_spans: bool,
    /// It was killed after this many events.
    pub killed_after: Option<usize>,
}

fn push_aligned(packet: &mut Vec<u8>, number: &[u8]) {
    // ESMF leaves stale bytes in its padding.
    packet.resize(packet.len().next_multiple_of(number.len()), 0xAA);
    packet.extend(number);
}

/// An event's kind, time, numbers and text.
type Event = (u8, u64, Vec<Vec<u8>>, Option<&'static str>);

impl Stream {
    pub fn new(pet: u32, host: &'static str, spans: &[Span]) -> Self {
        Self {
            pet,
            host,
            zero: EPOCH,
            spans: spans.to_vec(),
            has_spans: true,
            killed_after: None,
        }
    }

    fn events(&self) -> Vec<Event> {
        let stamp = |time: f64| (self.zero * 1e3) as u64 * 1_000_000 + (time * 1e9).round() as u64;
        let id_bytes = |id: usize| (id as u16 + 2).to_le_bytes().to_vec();
        let mut events: Vec<Event> = Vec::new();
        // Each path, with its nanoseconds and its calls.
        let mut paths: Vec<(&str, u64, u32)> = Vec::new();
        let mut open: Vec<(usize, f64)> = Vec::new();
        for &(path, start, end) in self.spans.iter().chain([&("", 0.0, 0.0)]) {
            let depth = path.matches('/').count();
            for (id, end) in open.split_off(depth).into_iter().rev() {
                events.push((8, stamp(end), vec![id_bytes(id)], None));
            }
            if path.is_empty() {
                break;
            }
            let id = paths
                .iter()
                .position(|known| known.0 == path)
                .unwrap_or(paths.len());
            if id == paths.len() {
                paths.push((path, 0, 0));
                let fields = vec![
                    id_bytes(id),
                    vec![1],
                    vec![0; 2],
                    vec![0; 2],
                    vec![0],
                    vec![0],
                ];
                events.push((6, stamp(start), fields, path.rsplit('/').next()));
            }
            paths[id].1 += stamp(end) - stamp(start);
            paths[id].2 += 1;
            events.push((7, stamp(start), vec![id_bytes(id)], None));
            open.push((id, end));
        }
        let last = events.last().unwrap().1;
        events.retain(|event| self.has_spans || event.0 == 6);
        for (id, &(path, total, calls)) in paths.iter().enumerate() {
            let above = path
                .rsplit_once('/')
                .and_then(|(above, _)| paths.iter().position(|known| known.0 == above));
            let mut fields = vec![
                id_bytes(id),
                above.map_or(vec![1, 0], id_bytes),
                total.to_le_bytes().to_vec(),
                vec![0; 8],
            ];
            fields.push(calls.to_le_bytes().to_vec());
            fields.extend(vec![vec![0; 8]; 4]);
            events.push((13, last, fields, None));
        }
        events.truncate(self.killed_after.unwrap_or(usize::MAX));
        events
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut all = Vec::new();
        for events in self.events().chunks(10) {
            let mut packet = 0xC1FC_1FC1_u32.to_le_bytes().to_vec();
            packet.extend(0x21c4e078_a5c7_11e8_8529_34f39aeaad30_u128.to_be_bytes());
            packet.resize(48, 0);
            packet.extend(self.host.bytes().chain([0]));
            push_aligned(&mut packet, &self.pet.to_le_bytes());
            for (kind, time, numbers, text) in events {
                packet.resize(packet.len().next_multiple_of(8), 0xAA);
                packet.push(*kind);
                push_aligned(&mut packet, &time.to_le_bytes());
                numbers
                    .iter()
                    .for_each(|number| push_aligned(&mut packet, number));
                packet.extend(text.iter().flat_map(|text| text.bytes().chain([0])));
            }
            let used = packet.len() as u32 * 8;
            packet.resize(1024, 0xAA);
            packet[40..44].copy_from_slice(&8192_u32.to_le_bytes());
            packet[44..48].copy_from_slice(&used.to_le_bytes());
            all.extend(packet);
        }
        all
    }

    pub fn write(&self, folder: &Path) {
        support::write(
            folder,
            &format!("traceout/esmf_stream_{:04}", self.pet),
            self.bytes(),
        );
    }
}

/// An energy counter.
pub struct Counter {
    pub channel: Value,
    /// It draws 10 W, and these watts more from each start to each end.
    pub loads: Vec<(f64, f64, f64)>,
    pub update: f64,
    /// At first it is 100 J short of its range.
    pub first_reading: i64,
    /// It cannot be read from one time to another.
    pub silent: (f64, f64),
}

pub const IDLE_WATTS: f64 = 10.0;

impl Counter {
    fn new(role: &str, number: u32, update: f64, loads: Vec<(f64, f64, f64)>) -> Self {
        let counter = json!({
            "units_per_joule": 1e6, "update_us": (update * 1e6) as u64, "max_watts": 1000, "priority": 1, "owner": "job",
            "covers": { "role": role, "place": ["number", number.to_string()] },
        });
        let channel = json!({
            "quantity": "energy", "source": "made-up", "device": format!("{role}-{number}"), "number": number,
            "range": 262_143_328_850_u64, "energy": counter,
        });
        Self {
            channel,
            loads,
            update,
            first_reading: 262_043_328_850,
            silent: (0.0, 0.0),
        }
    }

    pub fn cpu(loads: Vec<(f64, f64, f64)>) -> Self {
        Self::new("cpu", 0, 0.001, loads)
    }

    pub fn gpu(number: u32, loads: Vec<(f64, f64, f64)>) -> Self {
        Self::new("gpu", number, 0.1, loads)
    }

    pub fn joules_by(&self, time: f64) -> f64 {
        let drawn =
            |&(start, end, watts): &(f64, f64, f64)| watts * (time.clamp(start, end) - start);
        IDLE_WATTS * time + self.loads.iter().map(drawn).sum::<f64>()
    }

    /// It is half an update behind.
    fn reading(&self, time: f64) -> Option<i64> {
        let microjoules =
            (self.joules_by((time - self.update / 2.0).max(0.0)) * 1e6).round() as i64;
        let is_silent = self.silent.0 < time && time < self.silent.1;
        (!is_silent).then_some((microjoules + self.first_reading) % 262_143_328_850)
    }
}

/// One node's recording, read every 100 ms.
pub struct Node {
    pub start: Value,
    pub seconds: f64,
    pub counters: Vec<Counter>,
    /// The `joined` entry of each process.
    pub processes: Vec<Value>,
    /// The `processes` entries of `--trace`.
    pub seen: Vec<Value>,
    pub clock_step_us: Option<i64>,
}

impl Node {
    /// One on which `record` was around the whole job.
    pub fn new(host: &str, seconds: f64, counters: Vec<Counter>) -> Self {
        let start = json!({ "id": host, "name": "model", "host": host, "unix_us": (EPOCH * 1e6) as u64, "monotonic_us": 5_000_000_000_u64 });
        Self {
            start,
            seconds,
            counters,
            processes: vec![json!({ "rank": null })],
            seen: Vec::new(),
            clock_step_us: None,
        }
    }

    /// The same node, with these of the `all` ranks that a launcher started.
    pub fn with_ranks(mut self, ranks: &[u32], all: u32) -> Self {
        self.start["launch"] = json!({ "job": "7", "step": "0", "rank": ranks[0], "ranks": all });
        self.processes = ranks.iter().map(|rank| json!({ "rank": rank })).collect();
        self
    }

    /// What its counters rose by in all.
    pub fn joules(&self) -> f64 {
        let rise = |counter: &Counter| counter.joules_by(self.seconds - counter.update / 2.0);
        self.counters.iter().map(rise).sum()
    }

    pub fn write(&self, folder: &Path) {
        let times: Vec<_> = (0..=(self.seconds * 10.0).round() as i64)
            .map(|row| row * 100_000)
            .collect();
        let differences = |values: Vec<Option<i64>>| {
            let mut last = 0;
            let step =
                |value: Option<i64>| value.map(|value| value - std::mem::replace(&mut last, value));
            Vec::from_iter(values.into_iter().map(step))
        };
        let column = |counter: &Counter| {
            differences(
                times
                    .iter()
                    .map(|&time| counter.reading(time as f64 / 1e6))
                    .collect(),
            )
        };
        let mut entries = vec![
            json!({ "start": self.start }),
            json!({ "channels": Vec::from_iter(self.counters.iter().map(|counter| &counter.channel)) }),
            json!({ "chunk": {
                "times": differences(times.iter().copied().map(Some).collect()),
                "columns": Vec::from_iter(self.counters.iter().map(column)),
            } }),
        ];
        entries.extend(self.seen.iter().map(|seen| json!({ "processes": seen })));
        for process in &self.processes {
            entries.push(json!({ "joined": process }));
            entries.push(json!({ "exit": {
                "rank": process["rank"], "status": 0, "elapsed_us": times.last(), "clock_step_us": self.clock_step_us,
            } }));
        }
        entries.push(json!({ "finished": {} }));
        let name = format!("{}.json", self.start["id"].as_str().unwrap());
        let mut sections = vec![json!({ "file": { "source": name, "path": name } })];
        sections.extend(
            entries
                .into_iter()
                .map(|entry| json!({ "recording": entry })),
        );
        let sections = Value::from(sections);
        support::write(
            folder,
            &name,
            format!(r#"{{"schema":"sampler.bundle/1","sections":{sections}}}"#),
        );
    }
}

/// A minute of a model: 12 steps of 2 s of `dynamics` at 90 W a rank, and 3 s of `output` at `output_watts`.
/// Returns its spans, and one rank's loads.
pub fn model(output_watts: f64) -> (Vec<Span>, Vec<(f64, f64, f64)>) {
    let mut spans = vec![("[ESMF]", 1.03, 61.03)];
    let mut loads = Vec::new();
    for step in 0..12 {
        let start = 1.03 + 5.0 * f64::from(step);
        spans.push(("[ESMF]/dynamics", start, start + 2.0));
        spans.push(("[ESMF]/dynamics/halo", start + 1.0, start + 1.01));
        spans.push(("[ESMF]/output", start + 2.0, start + 5.0));
        loads.extend([
            (start, start + 2.0, 90.0),
            (start + 2.0, start + 5.0, output_watts),
        ]);
    }
    (spans, loads)
}

/// That model on one node with two ranks, whose `dynamics` has 4,560 J and whose `output` has 1,800 J at 20 W a rank.
pub fn two_ranks(output_watts: f64) -> (Node, [Stream; 2]) {
    let (spans, loads) = model(output_watts);
    let node = Node::new("n1", 62.0, vec![Counter::cpu(loads.repeat(2))]);
    (
        node,
        [0, 1].map(|pet| Stream::new(pet, "n1.example.org", &spans)),
    )
}

/// Writes a node and some streams into a new folder.
pub fn folder_of(nodes: &[&Node], streams: &[Stream]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    nodes.iter().for_each(|node| node.write(folder.path()));
    streams
        .iter()
        .for_each(|stream| stream.write(folder.path()));
    folder
}

/// A complete event of Chrome's format. Times are seconds.
pub fn event(category: &str, name: &str, (pid, tid): (u32, u32), start: f64, end: f64) -> Value {
    json!({ "ph": "X", "cat": category, "name": name, "pid": pid, "tid": tid, "ts": start * 1e6, "dur": (end - start) * 1e6 })
}

/// A trace as PyTorch writes it, whose stamps count from the start of the recordings.
pub fn pytorch(events: Vec<Value>) -> Value {
    json!({ "traceEvents": events, "baseTimeNanoseconds": EPOCH as u64 * 1_000_000_000 })
}
