//! Rows of `trial_profiler_metrics` in each of their forms, and the rows that a migration gives.

use serde_json::{Value, json};

#[derive(Clone, Copy, Debug)]
pub enum Form {
    Csv,
    JsonLines,
    Copy,
    Dump,
    Rest,
}

pub const FORMS: [Form; 5] = [
    Form::Csv,
    Form::JsonLines,
    Form::Copy,
    Form::Dump,
    Form::Rest,
];

#[derive(Clone, Debug)]
pub struct Row {
    pub labels: Value,
    /// Each reading's microseconds since noon on 1 March 2024, and its value.
    pub readings: Vec<(u32, Option<f32>)>,
}

pub fn labels(name: &str, kind: &str) -> Value {
    json!({"trialId": 7, "agentId": "a", "name": name, "metricType": format!("PROFILER_METRIC_TYPE_{kind}")})
}

impl Row {
    /// System readings a tenth of a second apart.
    pub fn system(name: &str, values: &[f32]) -> Self {
        let readings = values
            .iter()
            .zip(0..)
            .map(|(&value, at)| (at * 100_000, Some(value)))
            .collect();
        Self {
            labels: labels(name, "SYSTEM"),
            readings,
        }
    }

    pub fn with(mut self, label: &str, value: impl Into<Value>) -> Self {
        self.labels[label] = value.into();
        self
    }

    fn line(&self, id: usize, form: Form) -> String {
        let is_json = matches!(form, Form::JsonLines | Form::Rest);
        let time = |micros: u32| {
            let rest = format!(
                "{:02}:{:02}.{:06}",
                micros / 60_000_000,
                micros / 1_000_000 % 60,
                micros % 1_000_000
            );
            match form {
                Form::Rest => format!("\"2024-03-01T12:{rest}Z\""),
                Form::JsonLines => format!("\"2024-02-29T23:{rest}-13:00\""),
                _ => format!(
                    "\"2024-03-01 14:{}+02\"",
                    rest.trim_end_matches('0').trim_end_matches('.')
                ),
            }
        };
        let value = |value: Option<f32>| match value {
            None => if is_json { "null" } else { "NULL" }.to_owned(),
            Some(value) if value.is_finite() => format!("{value:e}"),
            Some(value) if is_json => format!("\"{value}\"").replace("inf", "Infinity"),
            Some(value) => value.to_string().replace("inf", "Infinity"),
        };
        let values = self
            .readings
            .iter()
            .map(|reading| value(reading.1))
            .collect::<Vec<_>>()
            .join(",");
        let times = self
            .readings
            .iter()
            .map(|reading| time(reading.0))
            .collect::<Vec<_>>()
            .join(",");
        let batches = vec!["0"; self.readings.len()].join(",");
        let labels = &self.labels;
        let cells = [
            format!("{{{values}}}"),
            format!("{{{batches}}}"),
            format!("{{{times}}}"),
            labels.to_string(),
        ];
        let arrays = format!("\"values\":[{values}],\"batches\":[{batches}]");
        match form {
            Form::Csv => format!(
                "{id},{}\n",
                cells
                    .map(|cell| format!("\"{}\"", cell.replace('"', "\"\"")))
                    .join(",")
            ),
            Form::Copy | Form::Dump => {
                format!("{id}\t{}\n", cells.join("\t").replace('\\', "\\\\"))
            }
            Form::JsonLines => {
                format!("{{\"id\":{id},{arrays},\"ts\":[{times}],\"labels\":{labels}}}\n")
            }
            Form::Rest => {
                format!(
                    "{{\"result\":{{\"batch\":{{{arrays},\"timestamps\":[{times}],\"labels\":{labels}}}}}}}\n"
                )
            }
        }
    }
}

pub fn table(rows: &[Row], form: Form) -> String {
    let lines: String = rows
        .iter()
        .enumerate()
        .map(|(at, row)| row.line(at + 1, form))
        .collect();
    match form {
        Form::Csv => format!("id,values,batches,ts,labels\n{lines}"),
        Form::Dump => format!(
            "--\n-- PostgreSQL database dump\n--\nCOPY public.other (id, run_id) FROM stdin;\n7\t9\n\\.\n\
             COPY public.trial_profiler_metrics (id, \"values\", batches, ts, labels) FROM stdin;\n{lines}\\.\n"
        ),
        _ => lines,
    }
}

/// JSON lines with every number as a 32-bit float, since PostgreSQL and Rust spell some of those differently.
pub fn as_floats(lines: &str) -> Vec<Value> {
    fn narrow(value: &mut Value) {
        match value {
            Value::Number(number) => *value = json!(number.as_f64().unwrap() as f32),
            Value::Object(members) => {
                for member in members.values_mut() {
                    narrow(member);
                }
            }
            _ => {}
        }
    }
    let mut rows: Vec<Value> = lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    for row in &mut rows {
        narrow(row);
    }
    rows
}
