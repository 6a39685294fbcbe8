//! Gathers a trace's events by thread. They come in any order.

use alloc::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;

use crate::formats::traces::call_tree::Names;
use crate::prelude::*;

/// Stamps stay within this many microseconds of 0, so that sums of their nanoseconds cannot overflow.
const LATEST_US: f64 = 4e15;
/// PyTorch numbers its steps, which would make a region of each.
const STEP: &str = "ProfilerStep";

#[derive(Deserialize)]
pub(super) struct Event<'a> {
    #[serde(default, borrow)]
    ph: Cow<'a, str>,
    #[serde(default, borrow)]
    name: Cow<'a, str>,
    #[serde(default)]
    cat: Value,
    #[serde(default)]
    pid: Value,
    #[serde(default)]
    tid: Value,
    #[serde(default)]
    ts: Value,
    #[serde(default)]
    dur: Value,
    #[serde(default)]
    args: Option<Arguments>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments {
    /// PyTorch gives a launch and the work that it puts on a GPU the same number.
    correlation: Value,
    device: Value,
    name: Value,
}

/// What a span is of, by PyTorch's categories.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A region that the user named.
    Annotation,
    Operator,
    /// A call that gives a GPU work.
    Launch,
    /// A kernel, a copy or a fill.
    GpuWork,
    /// A user's region, as the GPU went through it.
    GpuAnnotation,
    /// Any span of another tracer.
    Other,
}

impl Kind {
    fn of(category: &str) -> Self {
        match category {
            "user_annotation" => Self::Annotation,
            "cpu_op" | "Operator" => Self::Operator,
            "cuda_runtime" | "cuda_driver" | "Runtime" => Self::Launch,
            "kernel" | "gpu_memcpy" | "gpu_memset" | "Kernel" | "Memcpy" | "Memset" => {
                Self::GpuWork
            }
            "gpu_user_annotation" => Self::GpuAnnotation,
            _ => Self::Other,
        }
    }
}

/// Times are nanoseconds.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub start: i64,
    pub end: i64,
    pub name: u32,
    pub kind: Kind,
    pub correlation: Option<u64>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Id {
    Number(u64),
    Text(String),
}

impl Id {
    fn of(value: &Value) -> Self {
        match (whole(value), value.as_str()) {
            (Some(number), _) => Self::Number(number),
            (_, Some(text)) => Self::Text(text.into()),
            _ => Self::Text(value.to_string()),
        }
    }
}

/// A whole number, which a tracer or a program that wrote its file again may have spelled `7.0` or `"7"`.
pub(super) fn whole<T: TryFrom<u64>>(value: &Value) -> Option<T> {
    let exact = value.as_u64().or_else(|| value.as_str()?.parse().ok());
    let with_point = || {
        value
            .as_f64()
            .filter(|&number| number >= 0.0 && libm::trunc(number) == number)
    };
    exact
        .or_else(|| Some(with_point()? as u64))?
        .try_into()
        .ok()
}

/// The spans of one thread, or of one stream of a GPU.
#[derive(Default)]
pub(super) struct Track {
    pub name: String,
    pub process: Option<u32>,
    pub gpu: Option<u32>,
    pub spans: Vec<Span>,
    /// The times at which spans begin or, without a name, end.
    edges: Vec<(i64, Option<(u32, Kind)>)>,
}

#[derive(Default)]
pub(super) struct Events {
    pub names: Names,
    tracks: BTreeMap<(Id, Id), Track>,
}

/// A number of microseconds as nanoseconds. The parts are converted apart, since a time of day has too many digits.
fn nanoseconds(value: &Value) -> Option<i64> {
    let time = value.as_f64().or_else(|| value.as_str()?.parse().ok())?;
    let whole = libm::trunc(time);
    (time.abs() < LATEST_US).then(|| whole as i64 * 1000 + libm::round((time - whole) * 1e3) as i64)
}

impl Events {
    /// Says what is wrong with an event that should be a span.
    pub(super) fn add(&mut self, event: Event<'_>) -> Result<(), &'static str> {
        let is_span = matches!(&*event.ph, "X" | "B" | "E");
        if !is_span && event.name != "thread_name" {
            return Ok(());
        }
        let arguments = event.args.unwrap_or_default();
        let key = (Id::of(&event.pid), Id::of(&event.tid));
        let track = self.tracks.entry(key).or_default();
        if !is_span {
            track.name = arguments.name.as_str().unwrap_or_default().trim().into();
            return Ok(());
        }
        let start = nanoseconds(&event.ts).ok_or("its `ts` is no time")?;
        if event.ph == "E" {
            track.edges.push((start, None));
            return Ok(());
        }
        let kind = Kind::of(event.cat.as_str().unwrap_or_default());
        let name = match event.name.split_once('#') {
            Some((STEP, _)) => STEP,
            _ if event.name.is_empty() => "[unnamed]",
            _ => &event.name,
        };
        let name = self.names.number(name);
        if event.ph == "B" {
            track.edges.push((start, Some((name, kind))));
            return Ok(());
        }
        let length = nanoseconds(&event.dur).filter(|&length| length >= 0);
        track.spans.push(Span {
            start,
            end: start + length.ok_or("its `dur` is no length")?,
            name,
            kind,
            correlation: whole(&arguments.correlation),
        });
        if matches!(kind, Kind::GpuWork | Kind::GpuAnnotation) {
            track.gpu = whole(&arguments.device).or(whole(&event.pid)).or(track.gpu);
        }
        Ok(())
    }

    /// The tracks, each with its spans in order of starting and the outer ones first. Also how many edges had no partner.
    pub(super) fn take_tracks(&mut self) -> (Vec<Track>, u64) {
        let mut tracks = Vec::new();
        let mut unpaired = 0;
        for ((process, id), mut track) in core::mem::take(&mut self.tracks) {
            if let Id::Number(number) = process {
                track.process = number.try_into().ok();
            }
            unpaired += track.pair_edges();
            track.spans.sort_by_key(|span| (span.start, -span.end));
            if track.name.is_empty() {
                track.name = match id {
                    Id::Number(number) if track.gpu.is_some() => format!("stream {number}"),
                    Id::Number(number) => format!("thread {number}"),
                    Id::Text(text) => text,
                };
            }
            tracks.push(track);
        }
        (tracks, unpaired)
    }
}

impl Track {
    /// Makes spans of its edges. One that never ends lasts to the last edge. Returns how many had no partner.
    fn pair_edges(&mut self) -> u64 {
        let mut edges = core::mem::take(&mut self.edges);
        edges.sort_by_key(|&(time, _)| time);
        let last = edges.last().map_or(0, |&(time, _)| time);
        let mut open = Vec::new();
        let mut stray_ends = 0;
        for (time, begun) in edges {
            if let Some((name, kind)) = begun {
                open.push(self.spans.len());
                self.spans.push(Span {
                    start: time,
                    end: last,
                    name,
                    kind,
                    correlation: None,
                });
            } else if let Some(index) = open.pop() {
                self.spans[index].end = time;
            } else {
                stray_ends += 1;
            }
        }
        stray_ends + open.len() as u64
    }
}
