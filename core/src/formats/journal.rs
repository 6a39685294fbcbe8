//! The journal that `record` appends to: a header, then one [`Entry`](crate::model::recording::Entry) on each line.

use super::{Line, LineParser, Next, Reading, Sink, Spec};
use crate::formats::read::{Fault, Keep};
use crate::model::recording::Recording;
use crate::prelude::*;

const VERSION: u32 = 1;

pub(super) const SPEC: Spec = Spec {
    title: "Sampler journals",
    reading: Reading::Lines {
        recognises: |head| version(head).is_some(),
        start: |keep| Box::new(Parser { keep }),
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
}

impl LineParser for Parser {
    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault> {
        match version(line.text) {
            Some(version) if version > VERSION => {
                return Err(Fault::Newer(format!("sampler.journal/{version}")));
            }
            Some(_) if out.content.recording.is_some() => {
                return Err(Fault::Malformed(
                    "a second journal begins here; give each as a file of its own".into(),
                ));
            }
            None if !line.text.trim().is_empty() => {}
            _ => return Ok(Next::Line),
        }
        let applied = match (serde_json::from_str(line.text), &mut out.content.recording) {
            (Ok(entry), Some(recording)) => recording.apply(entry, self.keep),
            (Ok(entry), None) => {
                let mut recording = Recording::default();
                recording
                    .apply(entry, self.keep)
                    .map(|()| out.content.recording = Some(recording))
            }
            // The sampler is writing this line now, or was killed while it did; the summary says that it has no end.
            (Err(_), _) if !line.ended => Ok(()),
            (Err(error), _) => Err(error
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
        match &out.content.recording {
            Some(recording) => out.origin.run_name = Some(recording.start().name.clone()),
            None => out.warn_or_fail(
                last_line,
                "the journal ends before its first reading; record the job again",
            ),
        }
        Ok(())
    }
}
