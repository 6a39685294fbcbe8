//! The files of one run, sorted into its segments.

use super::{Document, Profile, Warning};
use crate::model::recording::Recording;
use crate::prelude::*;

/// One job of a run that may have been restarted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Segment {
    /// Its folder, file or recording.
    pub name: String,
    /// What selects it: the number of its `outputNNN` folder, else its position from 0.
    pub number: u32,
}

/// A document's place in its run.
#[derive(Clone, Debug)]
pub(crate) struct Placed {
    pub document: Document,
    /// An index into the run's segments; none if it belongs to no one of them.
    pub segment: Option<usize>,
    /// Worked out from other documents, and so never stored.
    pub derived: bool,
}

/// Everything known of one run. [`Run::assemble`] makes it.
#[derive(Clone, Debug)]
pub struct Run {
    pub(crate) name: String,
    pub(crate) segments: Vec<Segment>,
    pub(crate) placed: Vec<Placed>,
    pub(crate) warnings: Vec<Warning>,
}

impl Run {
    /// The run's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Gives the run another name.
    pub fn rename(&mut self, name: &str) {
        if let [only] = &mut self.segments[..]
            && only.name == self.name
        {
            name.clone_into(&mut only.name);
        }
        name.clone_into(&mut self.name);
    }

    /// Its segments in order. There is always at least one.
    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// The files that it was assembled from, without duplicates.
    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.placed
            .iter()
            .filter(|placed| !placed.derived)
            .map(|placed| &placed.document)
    }

    /// The recordings of each segment: one for each node, or for each process that sampled it.
    pub fn recordings(&self) -> Vec<Vec<&Recording>> {
        let mut by_segment = vec![Vec::new(); self.segments.len()];
        for placed in &self.placed {
            if let Some(list) = placed
                .segment
                .and_then(|segment| by_segment.get_mut(segment))
            {
                list.extend(&placed.document.content.recording);
            }
        }
        by_segment
    }

    /// Every table, with the place of its file.
    pub(crate) fn profiles(&self) -> impl Iterator<Item = (&Placed, &Profile)> {
        self.placed.iter().flat_map(|placed| {
            placed
                .document
                .content
                .profiles
                .iter()
                .map(move |profile| (placed, profile))
        })
    }
}
