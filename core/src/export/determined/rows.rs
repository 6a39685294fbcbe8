//! Gathers one trial's figures into a row for each agent, group and second, written as PostgreSQL would write it.

use core::fmt::{self, Write};

use jiff::Timestamp;

use super::second;
use crate::model::metrics::{Float4, Reading};
use crate::prelude::*;

#[derive(Clone, Copy)]
pub(super) enum Figure {
    Imported(Reading),
    Recorded(f64),
}

/// One series of a trial.
pub(super) struct Column<'a> {
    pub agent: &'a str,
    pub group: Option<&'static str>,
    /// The key of the object that it is nested in, within its agent's.
    pub device: Option<&'a str>,
    pub name: &'a str,
    /// Each with its time in microseconds.
    pub figures: Box<dyn Iterator<Item = (Option<i64>, Figure)> + 'a>,
}

/// Where a figure goes in its row's `metrics`, as JSON strings.
#[derive(PartialEq)]
struct Slot {
    device: Option<String>,
    name: String,
}

struct Cell {
    slot: usize,
    time: Option<i64>,
    figure: Figure,
}

struct Row {
    end_time: Option<i64>,
    group: Option<&'static str>,
    metrics: String,
}

pub(super) fn write_trial(
    trial: i32,
    run_id: i32,
    mut columns: Vec<Column<'_>>,
    out: &mut dyn Write,
) -> fmt::Result {
    // jsonb orders an object's keys by length, then by bytes.
    columns.sort_by_key(
        |Column {
             agent,
             group,
             device,
             name,
             ..
         }| {
            let outer = device.unwrap_or(name);
            (
                *agent,
                *group,
                outer.len(),
                outer,
                *device,
                name.len(),
                *name,
            )
        },
    );
    let mut rows = Vec::new();
    for columns in columns.chunk_by_mut(|a, b| (a.agent, a.group) == (b.agent, b.group)) {
        gather(columns, &mut rows)?;
    }
    fn order(row: &Row) -> impl Ord {
        (
            row.end_time.is_none(),
            row.end_time,
            row.group.is_none(),
            row.group,
            &row.metrics,
        )
    }
    rows.sort_by(|a, b| order(a).cmp(&order(b)));
    for Row {
        end_time,
        group,
        metrics,
    } in rows
    {
        write!(out, "{{\"trial_id\":{trial},\"end_time\":")?;
        match end_time.and_then(|micros| Timestamp::from_microsecond(micros).ok()) {
            Some(time) => write!(out, "\"{time:.6}\"")?,
            None => out.write_str("null")?,
        }
        write!(
            out,
            ",\"metrics\":{metrics},\"trial_run_id\":{run_id},\"partition_type\":\"PROFILING\","
        )?;
        match group {
            Some(group) => writeln!(out, "\"metric_group\":\"{group}\"}}")?,
            None => out.write_str("\"metric_group\":null}\n")?,
        }
    }
    Ok(())
}

/// Makes the rows of one agent and group.
fn gather(columns: &mut [Column<'_>], rows: &mut Vec<Row>) -> fmt::Result {
    let Some(&Column { agent, group, .. }) = columns.first() else {
        return Ok(());
    };
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let (agent, mut slots, mut cells) = (quoted(agent), Vec::new(), Vec::new());
    for column in columns {
        slots.push(Slot {
            device: column.device.map(quoted),
            name: quoted(column.name),
        });
        slots.dedup();
        let slot = slots.len() - 1;
        cells.extend(
            column
                .figures
                .by_ref()
                .map(|(time, figure)| Cell { slot, time, figure }),
        );
    }
    cells.sort_by_key(|cell| (cell.time.map(second), cell.slot));
    for cells in cells.chunk_by(|a, b| a.time.map(second) == b.time.map(second)) {
        let mut metrics = format!("{{{agent}: {{");
        let latest = cells.chunk_by(|a, b| a.slot == b.slot).filter_map(|tied| {
            tied.iter().max_by_key(|cell| match cell.figure {
                Figure::Imported(reading) => (cell.time, Some(reading.order())),
                Figure::Recorded(_) => (cell.time, None),
            })
        });
        write_members(
            latest.map(|cell| (&slots[cell.slot], cell.figure)),
            &mut metrics,
        )?;
        metrics.push_str("}}");
        rows.push(Row {
            end_time: cells.iter().filter_map(|cell| cell.time).max(),
            group,
            metrics,
        });
    }
    Ok(())
}

/// Writes what stands within an agent's braces.
fn write_members<'a>(
    members: impl Iterator<Item = (&'a Slot, Figure)>,
    out: &mut String,
) -> fmt::Result {
    let mut open = None;
    for (position, (slot, figure)) in members.enumerate() {
        let device = slot.device.as_ref();
        if open.is_some() && open != device {
            out.push('}');
        }
        if position > 0 {
            out.push_str(", ");
        }
        if let Some(device) = device.filter(|_| open != device) {
            out.extend([device, ": {"]);
        }
        open = device;
        out.extend([&slot.name, ": "]);
        match figure {
            Figure::Recorded(value) if value.is_finite() => write!(out, "{value}")?,
            Figure::Imported(reading) if let Some(value) = reading.value() => {
                match Float4(value).word() {
                    Some(word) => write!(out, "\"{word}\"")?,
                    None => write!(out, "{value}")?,
                }
            }
            _ => out.push_str("null"),
        }
    }
    if open.is_some() {
        out.push('}');
    }
    Ok(())
}
