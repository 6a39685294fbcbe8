//! The journal that `record` appends to: a header, then one [`Entry`](crate::model::recording::Entry) on each line.

use super::{Line, LineParser, Next, Reading, Sink, Spec};
use crate::formats::read::{Fault, Keep};
use crate::formats::recording::RecordingBuilder;
use crate::prelude::*;

const VERSION: u32 = 1;

pub(super) const SPEC: Spec = Spec {
    title: "Sampler journals",
    reading: Reading::Lines {
        recognises: |head| version(head).is_some(),
        start: |keep| {
            Box::new(Parser {
                keep,
                builder: None,
            })
        },
    },
    tables: &[],
    job_folders: None,
    across_files: None,
};

/// The version that the first line states.
fn version(head: &str) -> Option<u32> {
    let rest = head
        .trim_start()
        .lines()
        .next()?
        .strip_prefix('{')?
        .trim_start()
        .strip_prefix("\"schema\"")?;
    let rest = rest
        .trim_start()
        .strip_prefix(':')?
        .trim_start()
        .strip_prefix("\"sampler.journal/")?;
    rest.split_once('"')?.0.parse().ok()
}

struct Parser {
    keep: Keep,
    builder: Option<RecordingBuilder>,
}

impl LineParser for Parser {
    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault> {
        match version(line.text) {
            Some(version) if version > VERSION => {
                return Err(Fault::Newer(format!("sampler.journal/{version}")));
            }
            Some(_) if self.builder.is_some() => {
                return Err(Fault::Malformed(
                    "a second journal begins here; give each as a file of its own".into(),
                ));
            }
            None if !line.text.trim().is_empty() => {}
            _ => return Ok(Next::Line),
        }
        let applied = match serde_json::from_str(line.text) {
            Ok(entry) => RecordingBuilder::add_to(&mut self.builder, entry, self.keep)
                .map_err(|error| error.to_string()),
            // The sampler is writing this line now, or was killed while it did; the summary says that it has no end.
            Err(_) if !line.ended => Ok(()),
            Err(error) => Err(error
                .to_string()
                .split(" at line ")
                .next()
                .unwrap_or_default()
                .to_owned()),
        };
        if let Err(cause) = applied {
            out.warn_or_fail(
                line.number,
                format_args!("this line of the journal is damaged, and is left out ({cause})"),
            );
        }
        Ok(Next::Line)
    }

    fn finish(&mut self, last_line: u64, out: &mut Sink) -> Result<(), Fault> {
        match self.builder.take() {
            Some(builder) => {
                out.origin.run_name = Some(builder.start().name.clone());
                out.content.recording = Some(builder.finish());
            }
            None => out.warn_or_fail(
                last_line,
                "the journal ends before its first reading; record the job again",
            ),
        }
        Ok(())
    }
}
