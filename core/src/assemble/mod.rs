//! Joins files into a run: drops duplicates, sorts them into segments, and combines the tables of single ranks.

mod align;
mod attempts;
mod duplicates;

pub(crate) mod launches;
#[cfg(feature = "std")]
mod missed;
mod ranks;
mod segments;

use core::ops::RangeInclusive;

pub(crate) use align::{align, merge_trees};
#[cfg(feature = "std")]
pub(crate) use missed::missed;

use crate::formats::{self, Folder};
use crate::model::Placed;
use crate::prelude::*;
use crate::{Document, Run};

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

        let documents = duplicates::drop_repeated_recordings(documents);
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

        attempts::mark_unmade_segments(&mut placed, &segments);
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
            warnings,
        }
    }

    /// Keeps the segments whose [`number`](crate::Segment::number) is in one of these ranges; none if there is none.
    pub fn select(mut self, numbers: &[RangeInclusive<u32>]) -> Option<Self> {
        let mut kept = Vec::new();
        let new_indices: Vec<_> = (self.segments.into_iter())
            .map(|segment| {
                numbers
                    .iter()
                    .any(|range| range.contains(&segment.number))
                    .then(|| {
                        kept.push(segment);
                        kept.len() - 1
                    })
            })
            .collect();
        self.placed.retain_mut(|placed| {
            placed.segment = placed.segment.and_then(|index| new_indices[index]);
            let is_wanted = || match Folder::number_of(&placed.document.origin.path) {
                Some(number) => numbers.iter().any(|range| range.contains(&number)),
                None => placed.document.is_empty(),
            };
            placed.segment.is_some() || is_wanted()
        });
        (!kept.is_empty()).then_some(Self {
            segments: kept,
            ..self
        })
    }
}
