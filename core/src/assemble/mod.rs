//! Joins files into a run: drops duplicates, sorts them into segments, and combines the tables of single ranks.

mod align;
mod duplicates;
mod retries;

pub(crate) mod launches;
mod node_names;
mod ranks;
mod segments;
#[cfg(feature = "std")]
mod unread_parts;

use core::ops::RangeInclusive;

pub(crate) use align::{align, merge_trees};
#[cfg(feature = "std")]
pub(crate) use unread_parts::unread_parts;

use crate::formats::{self, Folder};
use crate::model::{Document, Placed, Run, Warning};
use crate::prelude::*;

impl Run {
    /// Makes one run of these files. It is called `name`, unless they come from bundles that agree on another.
    pub fn assemble(name: &str, documents: Vec<Document>) -> Self {
        let stored: BTreeSet<_> = documents
            .iter()
            .filter_map(|document| document.origin.run_name.as_deref())
            .collect();
        let name = stored
            .first()
            .filter(|_| stored.len() == 1)
            .map_or(name, |stored| stored)
            .to_owned();

        let mut documents = duplicates::drop_repeated_recordings(documents);
        node_names::make_distinct(&mut documents);
        let mut warnings = Vec::new();
        let jobs = segments::Jobs::of(&documents);
        let (documents, places) = duplicates::drop_repeated_tables(documents, jobs);
        let (segments, indices) = segments::sort(&name, &documents, places, &mut warnings);
        let mut placed: Vec<_> = (documents.into_iter().zip(indices))
            .map(|(document, segment)| Placed {
                document,
                segment,
                derived: false,
            })
            .collect();

        retries::mark_missing_segments(&mut placed, &segments);
        let mut derived = ranks::combine(&placed, &mut warnings);
        let timings = formats::across_files(
            &placed
                .iter()
                .map(|placed| &placed.document)
                .collect::<Vec<_>>(),
        );
        let segment = (segments.len() == 1).then_some(0);
        derived.extend(timings.into_iter().map(|document| Placed {
            document,
            segment,
            derived: true,
        }));
        placed.extend(derived);
        Self {
            name,
            segments,
            placed,
            warnings: warnings.into_iter().map(Warning::Assembling).collect(),
        }
    }

    /// Keeps the segments whose [`number`](crate::model::Segment::number) is in one of these ranges; none if there is none.
    pub fn select(mut self, numbers: &[RangeInclusive<u32>]) -> Option<Self> {
        let is_wanted = |number| numbers.iter().any(|range| range.contains(&number));
        let mut kept = Vec::new();
        let mut new_indices = Vec::new();
        for segment in self.segments {
            if is_wanted(segment.number) {
                new_indices.push(Some(kept.len()));
                kept.push(segment);
            } else {
                new_indices.push(None);
            }
        }
        if kept.is_empty() {
            return None;
        }
        for placed in &mut self.placed {
            placed.segment = placed.segment.and_then(|index| new_indices[index]);
        }
        self.placed.retain(|placed| {
            placed.segment.is_some()
                || match Folder::number_of(&placed.document.origin.path) {
                    Some(number) => is_wanted(number),
                    None => placed.document.is_empty(),
                }
        });
        Some(Self {
            segments: kept,
            ..self
        })
    }
}
