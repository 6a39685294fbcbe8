//! Chrome's trace events, as PyTorch's profiler, VizTracer and others write them.
//!
//! The format is described in <https://docs.google.com/document/d/1CvAClvFfyA5R-PhYUmn5OOQtYMH4h6I0nSsKchNAySU>, and
//! PyTorch's additions are in `libkineto/src/output_json.cpp` of <https://github.com/pytorch/kineto>.

mod events;
mod gpus;
mod nesting;
mod split;

use alloc::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use self::events::{Events, Kind, Track, whole};
use self::nesting::Nested;
use self::split::{Piece, Splitter};
use super::{LONGEST_NS, WALL_CLOCK_NS, attach};
use crate::formats::read::Fault;
use crate::formats::{Reading, Sink, Spec, StreamParser, json};
use crate::model::format::*;
use crate::model::warning::ReadingProblem;
use crate::model::{Clock, Document, Spans};
use crate::prelude::*;

pub(in crate::formats) const SPEC: Spec = Spec {
    title: "Chrome trace events",
    reading: Reading::Stream {
        recognises,
        start: |_| Box::<Parser>::default(),
    },
    tables: &[TRACE],
    job_folders: None,
    across_files: None,
};

const TRACE: Format = Format(&TableSpec {
    name: "chrome-trace",
    noun: "trace",
    log_names: &[],
    subject: Subject::Program,
    unit: Unit::Seconds,
    nesting: Nesting::Tree,
    total: Total::TopLevelRows,
    // A profiler is mostly on for a few steps of a run.
    run_time: RunTime::None,
    cores: Cores::RanksOnly,
    cause_priority: 10,
    is_waiting: |_| false,
    components: Components::None,
    per_rank: PerRank::Separate,
    segments: Segments::Follows,
    tracing: Some(Tracing {
        variable: None,
        files: TraceFiles::Endings(&[".json", ".json.gz"]),
        for_spans: "trace it again",
        for_all_ranks: "export a trace on every rank",
        for_a_clock: "PyTorch's and VizTracer's traces have one",
    }),
});

const EXPORTED: Fault = Fault::NoFigures(
    "Sampler exported this trace for Perfetto, and it holds results, not readings; \
     give the files that it was made from, and store runs with `sampler export --to bundle`",
);

fn recognises(head: &str) -> bool {
    let head = head.trim_start();
    let has = |key: &str| head.contains(&format!("\"{key}\""));
    match head.strip_prefix('[') {
        Some(list) => list.trim_start().starts_with('{') && has("ph") && has("pid"),
        // PyTorch's list of process groups can fill the head.
        None => {
            head.starts_with('{')
                && (has("traceEvents") || has("schemaVersion") && has("distributedInfo"))
        }
    }
}

/// The members of the outer object that are of use. Each is read by itself, since they may follow the events.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Member {
    base_time_nanoseconds: Value,
    #[serde(rename = "host_name")]
    host: Option<String>,
    distributed_info: Option<Distributed>,
    device_properties: Option<Vec<IgnoredAny>>,
    #[serde(rename = "viztracer_metadata")]
    viztracer: Option<VizTracer>,
    other_data: Option<BTreeMap<String, IgnoredAny>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Distributed {
    rank: Value,
    world_size: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct VizTracer {
    base_time_nanoseconds: Value,
    overflow: Option<bool>,
}

#[derive(Default)]
struct Parser {
    splitter: Splitter,
    events: Events,
    /// What the file says of its spans, but for their times.
    about: Spans,
    /// The time of day from which the stamps count.
    base_ns: Option<u64>,
    is_viztracers: bool,
    has_overflowed: bool,
    /// The line of the first event that cannot be read, why not, and how many there are.
    unread: Option<(u64, String, u64)>,
}

impl Parser {
    fn line(&self) -> u64 {
        self.splitter.lines_ended + 1
    }

    fn add_event(&mut self) {
        // PyTorch writes names as they are, in whatever encoding.
        let text = String::from_utf8_lossy(&self.splitter.text);
        let added = match serde_json::from_str(&text) {
            Ok(event) => self.events.add(event).map_err(String::from),
            Err(error) => Err(json::problem(&error)),
        };
        if let Err(cause) = added {
            let line = self.line();
            self.unread.get_or_insert((line, cause, 0)).2 += 1;
        }
    }

    fn add_member(&mut self) -> Result<(), Fault> {
        // Another tracer may use one of these names for something else.
        let member: Member = serde_json::from_slice(&self.splitter.text).unwrap_or_default();
        if member
            .other_data
            .is_some_and(|data| data.contains_key("start_unix_seconds"))
        {
            return Err(EXPORTED);
        }
        let about = &mut self.about;
        self.base_ns = whole(&member.base_time_nanoseconds).or(self.base_ns);
        about.host = member.host.or(about.host.take());
        if let Some(distributed) = member.distributed_info {
            (about.rank, about.ranks) = (whole(&distributed.rank), whole(&distributed.world_size));
        }
        if let Some(devices) = member.device_properties.filter(|all| !all.is_empty()) {
            about.visible_gpus = Some(devices.len() as u32);
        }
        if let Some(viztracer) = member.viztracer {
            self.base_ns = whole(&viztracer.base_time_nanoseconds);
            self.is_viztracers = true;
            self.has_overflowed = viztracer.overflow == Some(true);
            about.clock = Clock::Monotonic;
        }
        Ok(())
    }

    /// Sets the clock and the extent of the spans, and returns the stamp of their time 0.
    fn settle_times(&mut self, tracks: &[Track]) -> Result<i64, Fault> {
        let spans = tracks.iter().flat_map(|track| &track.spans);
        let first = spans.clone().map(|span| span.start).min().unwrap_or(0);
        let last = spans.map(|span| span.end).max().unwrap_or(0);
        // Stamps that already count from 1970 need no base.
        let base = self.base_ns.filter(|_| first < WALL_CLOCK_NS as i64);
        let on_clock = base.unwrap_or(0).checked_add_signed(first);
        let on_clock = on_clock.filter(|time| time / 1000 <= LONGEST_NS);
        let about = &mut self.about;
        match on_clock {
            Some(WALL_CLOCK_NS..) => about.clock = Clock::Wall,
            Some(_) => {}
            None => about.clock = Clock::Unknown,
        }
        let on_clock = on_clock.unwrap_or(0);
        let origin = first - (on_clock % 1000) as i64;
        about.origin_us = on_clock / 1000;
        about.length_ns = last.abs_diff(origin);
        if about.length_ns > LONGEST_NS {
            return Err(Fault::Malformed(
                "its events lie more than 104 days apart, so they are not of one clock; give each tracer's file by itself"
                    .into(),
            ));
        }
        Ok(origin)
    }

    fn warn(&mut self, file: &mut Sink, unpaired: u64, overlaps: u64) {
        if let Some((line, cause, count)) = self.unread.take() {
            file.warn(line, ReadingProblem::EventsSkipped { count, cause });
        }
        if self.about.cut_short {
            file.warn(
                self.line(),
                ReadingProblem::FileCutShort {
                    reason: "its JSON has no end, so some spans are missing, and perhaps its clock",
                },
            );
        }
        if self.has_overflowed {
            file.warn_of_file(ReadingProblem::Error(
                "VizTracer's buffer overflowed, so the earliest calls are missing; raise --tracer_entries".into(),
            ));
        }
        if unpaired > 0 {
            file.warn_of_file(ReadingProblem::UnpairedEdges(unpaired));
        }
        if overlaps > 0 {
            file.warn_of_file(ReadingProblem::OverlappingSpans(overlaps));
        }
    }
}

fn is_pytorchs(tracks: &[Track]) -> bool {
    let mut spans = tracks.iter().flat_map(|track| &track.spans);
    spans.any(|span| matches!(span.kind, Kind::Annotation | Kind::Operator | Kind::Launch))
}

/// The process that began first.
fn main_process(tracks: &[Track]) -> Option<u32> {
    let on_cpus = tracks.iter().filter(|track| track.gpu.is_none());
    let begun = on_cpus.filter_map(|track| Some((track.spans.first()?.start, track.process?)));
    begun.min().map(|(_, process)| process)
}

impl StreamParser for Parser {
    fn feed(&mut self, mut bytes: &[u8]) -> Result<(), Fault> {
        loop {
            match self.splitter.advance(&mut bytes) {
                Ok(Some(Piece::Event)) => self.add_event(),
                Ok(Some(Piece::Member)) => self.add_member()?,
                Ok(None) => return Ok(()),
                Err(fault) => return Err(fault.at(self.line())),
            }
        }
    }

    fn finish(mut self: Box<Self>, mut file: Sink) -> Result<Vec<Document>, Fault> {
        if !self.splitter.has_list {
            return Err(Fault::Unrecognised);
        }
        self.about.cut_short = !self.splitter.is_whole();
        let (mut tracks, unpaired) = self.events.take_tracks();
        let is_pytorchs = is_pytorchs(&tracks);
        if is_pytorchs {
            // Its Python frames do not nest, and it has spans of its own doings.
            for track in &mut tracks {
                track.spans.retain(|span| span.kind != Kind::Other);
            }
        }
        // Other tracers make their ids up.
        if is_pytorchs || self.is_viztracers {
            self.about.process = main_process(&tracks);
        }
        let origin = self.settle_times(&tracks)?;
        let mut cpu = Nested::default();
        for track in tracks.iter().filter(|track| track.gpu.is_none()) {
            let spans = track.spans.iter().filter(|span| span.kind != Kind::Launch);
            cpu.add(track, spans, origin)?;
        }
        let gpu = gpus::nest(&tracks, origin)?;
        if cpu.tree.is_empty() && gpu.tree.is_empty() {
            return Err(match self.unread.take() {
                _ if self.about.cut_short => Fault::CutShort("the trace has no end".into()),
                Some((line, cause, _)) => Fault::Malformed(format!(
                    "no event of this trace can be read ({cause}); export it again"
                ))
                .at(line),
                None => Fault::NoFigures(
                    "this trace has no spans; see that the profiler was on while the work ran",
                ),
            });
        }
        self.warn(&mut file, unpaired, cpu.overlaps + gpu.overlaps);
        for (mut nested, label) in [(cpu, None), (gpu, Some("GPU"))] {
            if nested.tree.is_empty() {
                continue;
            }
            nested.tree.add_time_of(&nested.threads);
            let mut table = nested
                .tree
                .into_table(TRACE, &self.events.names, &mut nested.threads);
            table.label = label.map(String::from);
            let threads = Arc::new(nested.threads);
            attach(
                &mut table,
                Spans {
                    threads,
                    ..self.about.clone()
                },
            );
            file.content.profiles.push(table);
        }
        Ok(vec![file.finish()?])
    }
}
