//! Journals written by hand, for cases that would take minutes to record.

#![allow(dead_code)]

use serde_json::{Value, json};

use crate::support;

pub struct Stored {
    pub text: String,
}

pub fn rapl(zone: &str, range: u64) -> Value {
    json!({"quantity": "energy", "source": "rapl", "device": zone, "range": range})
}

pub fn gpu(quantity: &str) -> Value {
    json!({"quantity": quantity, "source": "nvml", "device": "GPU-0"})
}

pub fn system(quantity: &str) -> Value {
    json!({"quantity": quantity, "source": "system"})
}

impl Stored {
    pub fn new(channels: &[Value]) -> Self {
        Self::starting(json!({}), channels)
    }

    /// `more` replaces or adds fields of the start.
    pub fn starting(more: Value, channels: &[Value]) -> Self {
        let mut start = json!({"id": more.to_string(), "name": "case", "host": "n1", "unix_us": 1_700_000_000_000_000u64});
        start
            .as_object_mut()
            .unwrap()
            .extend(more.as_object().unwrap().clone());
        let rank = start["launch"]["rank"].clone();
        let stored = Self {
            text: "{\"schema\":\"sampler.journal/1\"}\n".into(),
        };
        stored
            .add(json!({"start": start}))
            .add(json!({"joined": {"rank": rank}}))
            .add(json!({"channels": channels}))
    }

    pub fn add(mut self, entry: Value) -> Self {
        self.text += &format!("{entry}\n");
        self
    }

    /// A negative value is a failed reading.
    pub fn row(self, seconds: f64, values: &[i64]) -> Self {
        let columns: Vec<_> = values
            .iter()
            .map(|&value| [(value >= 0).then_some(value)])
            .collect();
        self.add(json!({"chunk": {"times": [(seconds * 1e6).round() as i64], "columns": columns}}))
    }

    /// Rows a fixed time apart, from time 0.
    pub fn rows<const N: usize>(self, step: f64, rows: impl IntoIterator<Item = [i64; N]>) -> Self {
        rows.into_iter()
            .zip(0..)
            .fold(self, |stored, (values, index)| {
                stored.row(f64::from(index) * step, &values)
            })
    }

    pub fn finished(self) -> Self {
        let joined: Value = serde_json::from_str(self.text.lines().nth(2).unwrap()).unwrap();
        self.add(json!({"exit": {"rank": joined["joined"]["rank"], "status": 0}}))
            .add(json!({"finished": {}}))
    }

    pub fn summary(self, flags: &[&str]) -> Value {
        together(&[self.finished()], flags)
    }
}

/// The summary of a folder that holds these.
pub fn together(journals: &[Stored], flags: &[&str]) -> Value {
    let folder = tempfile::tempdir().unwrap();
    for (index, journal) in journals.iter().enumerate() {
        support::write(&folder, &format!("{index}.partial"), &journal.text);
    }
    support::show(folder.path(), flags)
}
