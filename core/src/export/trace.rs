//! Chrome's trace events, for Perfetto: series as counters, windows and spans as slices, and totals as a flame graph.

use core::fmt::{self, Write};

use serde::Serialize;
use serde_json::json;

use super::Error;
use super::speedscope::nesting::{Span, lanes, microseconds};
use super::speedscope::{json, summarise};
use crate::analysis::attribution::timeline::{self, Timed};
use crate::analysis::energy;
use crate::analysis::regions::parents;
use crate::analysis::series::{self, Series, SeriesKey};
use crate::analysis::summary::{Options, ProfileSummary, file_tables};
use crate::model::format::Unit;
use crate::model::{Profile, Run};
use crate::prelude::*;
use crate::present::charts::flame_layout::{Measure, widths};

/// Samples have no length, so each is drawn as this many seconds.
const SAMPLE_SECONDS: f64 = 0.001;

/// Writes the run. Its files must have been read with [`Keep::Readings`](crate::formats::read::Keep).
pub fn write(run: &Run, options: &Options, out: &mut dyn Write) -> Result<(), Error> {
    let summary = summarise(run, options)?;
    let series = series::to_draw(run, options);
    let lanes = lanes(&summary);
    let tables = summary.overall();
    let first_reading = series::span(&series).map(|span| *span.start());
    if first_reading.is_none() && lanes.is_empty() && tables.is_empty() {
        return Err(Error::Unsuitable(format!(
            "{} has no series, windows or timed regions",
            run.name()
        )));
    }
    let recorded = energy::origin(run);
    let origin = recorded.into_iter().chain(first_reading).reduce(f64::min);
    let about = json!({ "run": run.name(), "start_unix_seconds": origin });
    write!(
        out,
        r#"{{"displayTimeUnit":"ms","otherData":{about},"traceEvents":["#
    )?;
    let mut trace = Trace {
        out,
        separator: "\n",
        processes: 0,
    };
    let shift = recorded
        .zip(origin)
        .map_or(0.0, |(recorded, origin)| recorded - origin);
    if !lanes.is_empty() {
        trace.windows(&lanes, microseconds(shift))?;
    }
    let mut places: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for each in &series {
        let place = (each.key().trial, &each.key().host);
        places.entry(place).or_default().push(each);
    }
    for ((trial, host), series) in places {
        let name: Vec<_> = trial
            .map(|trial| format!("trial {trial}"))
            .into_iter()
            .chain(host.clone())
            .collect();
        trace.process(&if name.is_empty() {
            "Metrics".into()
        } else {
            name.join(", ")
        })?;
        for each in series {
            trace.counter(each, origin.unwrap_or(0.0))?;
        }
    }
    for table in file_tables(run)
        .into_iter()
        .filter(|table| table.counts && !table.is_in_combined)
    {
        trace.spans(run, table.placed.segment, table.profile, shift)?;
    }
    for table in tables {
        trace.regions(table)?;
    }
    Ok(trace.out.write_str("\n]}\n")?)
}

struct Trace<'a> {
    out: &'a mut dyn Write,
    separator: &'static str,
    /// Also the id of the process that events now go to.
    processes: u32,
}

impl Trace<'_> {
    fn event(&mut self, fields: fmt::Arguments<'_>) -> fmt::Result {
        let separator = self.separator;
        self.separator = ",\n";
        write!(
            self.out,
            r#"{separator}{{"pid":{},{fields}}}"#,
            self.processes
        )
    }

    fn name(&mut self, kind: &str, thread: usize, name: &str) -> fmt::Result {
        self.event(format_args!(
            r#""tid":{thread},"ph":"M","name":"{kind}","args":{{"name":{}}}"#,
            json(name)?
        ))
    }

    fn process(&mut self, name: &str) -> fmt::Result {
        self.processes += 1;
        self.name("process_name", 0, name)
    }

    fn slice(
        &mut self,
        thread: usize,
        name: &str,
        (start, end): (u64, u64),
        args: &impl Serialize,
    ) -> fmt::Result {
        let (name, args, length) = (json(name)?, json(args)?, end - start);
        self.event(format_args!(
            r#""tid":{thread},"ph":"X","name":{name},"ts":{start},"dur":{length},"args":{args}"#
        ))
    }

    fn windows(&mut self, lanes: &[Vec<Span<'_>>], shift: u64) -> fmt::Result {
        self.process("Windows")?;
        for (thread, lane) in (1..).zip(lanes) {
            self.name(
                "thread_name",
                thread,
                if thread == 1 {
                    "marks"
                } else {
                    "marks that overlap others"
                },
            )?;
            for Span {
                name,
                start,
                end,
                occurrence,
            } in lane
            {
                self.slice(
                    thread,
                    name,
                    (start.saturating_add(shift), end.saturating_add(shift)),
                    occurrence,
                )?;
            }
        }
        Ok(())
    }

    /// A process for each of a table's traces. `shift` is when the run's first recording began.
    fn spans(
        &mut self,
        run: &Run,
        segment: Option<usize>,
        table: &Profile,
        shift: f64,
    ) -> fmt::Result {
        if table.spans.is_empty() {
            return Ok(());
        }
        let parents = parents(table.regions.iter().map(|region| region.depth));
        let names: Vec<_> = table
            .regions
            .iter()
            .map(|region| json(&region.name))
            .collect::<Result<_, _>>()?;
        let mut traces = timeline::recorded(run, segment, table);
        let mut remark = "";
        if traces.is_empty() {
            traces = timeline::unrecorded(table);
            remark = " (from the trace's own start)";
        }
        for Timed {
            spans,
            host,
            origin,
        } in traces
            .into_iter()
            .filter(|each| !each.spans.threads.is_empty())
        {
            let rank = spans
                .rank
                .map(|rank| format!("{} {rank}", table.format.rank_noun()));
            let what = if spans.is_on_gpus() {
                "GPU work"
            } else {
                table.format.spec().noun
            };
            let name = [Some(what.to_owned()), rank, host.map(String::from)]
                .into_iter()
                .flatten();
            self.process(&(Vec::from_iter(name).join(", ") + remark))?;
            let zero = libm::round((origin + shift) * 1e9) as i64;
            for (id, thread) in (1..).zip(spans.threads.iter()) {
                let gpu = thread
                    .gpu
                    .map(|gpu| format!("GPU {gpu}, "))
                    .unwrap_or_default();
                let name = if thread.name.is_empty() {
                    "regions"
                } else {
                    &thread.name
                };
                self.name("thread_name", id, &(gpu + name))?;
                timeline::for_each_span(spans, thread, &parents, |row, start, end| {
                    let (name, length) = (&names[row], (end - start) as f64 / 1e3);
                    let start = zero.saturating_add_unsigned(start) as f64 / 1e3;
                    self.event(format_args!(
                        r#""tid":{id},"ph":"X","name":{name},"ts":{start:.3},"dur":{length:.3}"#
                    ))
                })?;
            }
        }
        Ok(())
    }

    /// A counter has no way to show a gap, so it holds its last value through one.
    fn counter(&mut self, series: &Series, origin: f64) -> fmt::Result {
        let SeriesKey {
            name, device, unit, ..
        } = series.key();
        let device = device
            .as_ref()
            .map(|device| format!(" {device}"))
            .unwrap_or_default();
        let unit = if unit.is_empty() {
            String::new()
        } else {
            format!(" ({unit})")
        };
        let name = json(&format!("{name}{device}{unit}"))?;
        // A counter holds its value until the next, so a step needs only its start.
        let points = series.times().iter().zip(series.values());
        let known = points.filter(|(_, value)| value.is_finite());
        for (time, value) in known.step_by(if series.is_stepped() { 2 } else { 1 }) {
            let at = microseconds(time - origin);
            self.event(format_args!(
                r#""tid":0,"ph":"C","name":{name},"ts":{at},"args":{{"value":{value:?}}}"#
            ))?;
        }
        Ok(())
    }

    /// Logs hold totals, not times of day. A tree is drawn as a flame graph as long as the run; the timers of a list
    /// may overlap in any way, so each gets a track.
    fn regions(&mut self, table: &ProfileSummary) -> fmt::Result {
        self.process(&format!("{} (totals, not a timeline)", table.title()))?;
        if !table.tree {
            for (thread, row) in (1..).zip(&table.regions) {
                let Some(seconds) = row.typical() else {
                    continue;
                };
                self.name("thread_name", thread, &row.name)?;
                self.slice(thread, &row.name, (0, microseconds(seconds)), row)?;
            }
            return Ok(());
        }
        let ranks = table
            .regions
            .iter()
            .filter_map(|row| Some(row.rank_seconds()? / row.typical()?))
            .fold(1.0, f64::max);
        let (scale, what) = match table.format.spec().unit {
            Unit::Seconds => (1.0 / ranks, "time averaged over all ranks"),
            Unit::Samples => (SAMPLE_SECONDS, "samples, each drawn as 1 ms"),
        };
        self.name("thread_name", 1, what)?;
        // For each row and then the whole, where its next child starts and where it ends.
        let mut free = vec![(0, u64::MAX); table.regions.len() + 1];
        for (index, (row, width)) in table
            .regions
            .iter()
            .zip(widths(&table.regions, Measure::Time))
            .enumerate()
        {
            let parent = width.parent.unwrap_or(table.regions.len());
            let (start, limit) = free[parent];
            let end = microseconds(width.total * scale)
                .saturating_add(start)
                .min(limit);
            free[parent].0 = end;
            free[index] = (start, end);
            if end > start {
                self.slice(1, &row.name, (start, end), row)?;
            }
        }
        Ok(())
    }
}
