//! Files that are taken to be of one job, and what they say of it.

use crate::assemble::evidence::{can_be_one_job, is_evidence, outlasts, ranks_fit};
use crate::assemble::places::File;
use crate::assemble::recorded::Recorded;
use crate::model::format::Segments;
use crate::model::{Format, Profile};
use crate::prelude::*;

/// Another table is compared with this many of each kind, so that thousands of ranks cost no more than a few.
const MOST_COMPARED: usize = 4;

#[derive(Clone)]
pub(in crate::assemble) struct Job<'a> {
    pub files: Vec<usize>,
    /// The folder of its first file.
    pub directory: &'a str,
    /// Which recorded job it is.
    pub recorded: Option<Recorded>,
    /// The length of its recording, if that went on to the job's end.
    recorded_seconds: Option<f64>,
    /// The first few tables of each kind, each with its folder.
    tables: BTreeMap<Format, Vec<(&'a Profile, &'a str)>>,
    /// The ranks that it has tables of.
    ranks: BTreeSet<(Format, u32)>,
}

impl<'a> Job<'a> {
    /// One file as a job.
    pub fn of(files: &'a [File], index: usize) -> Self {
        let file = &files[index];

        let mut job = Self {
            files: vec![index],
            directory: file.directory(),
            recorded: file.recorded,
            recorded_seconds: file.recorded_seconds(),
            tables: BTreeMap::new(),
            ranks: BTreeSet::new(),
        };
        for table in file.tables().iter().filter(|table| is_evidence(table)) {
            job.add_table(table, file.directory());
            job.ranks
                .extend(table.facts.rank.map(|rank| (table.format, rank)));
        }
        job
    }

    fn add_table(&mut self, table: &'a Profile, directory: &'a str) {
        let of_kind = self.tables.entry(table.format).or_default();
        if of_kind.len() < MOST_COMPARED {
            of_kind.push((table, directory));
        }
    }

    fn all_tables(&self) -> impl Iterator<Item = &'a Profile> {
        self.tables.values().flatten().map(|&(table, _)| table)
    }

    /// Whether nothing in it could tell it from another job.
    pub fn is_silent(&self) -> bool {
        self.recorded.is_none() && self.tables.is_empty()
    }

    /// Whether it has only the tables of single ranks.
    pub fn is_of_ranks(&self) -> bool {
        self.all_tables().all(|table| table.facts.rank.is_some())
    }

    /// The table that times it best.
    pub fn leading_table(&self) -> Option<&'a Profile> {
        let priority = |table: &&Profile| table.format.timer().map(|timer| timer.priority);
        self.all_tables().max_by_key(priority)
    }

    /// Its first table whose format takes this part in segments.
    pub fn table(&self, role: Segments) -> Option<&'a Profile> {
        self.all_tables()
            .find(|table| table.format.spec().segments == role)
    }

    /// Its length, with start-up.
    pub fn seconds(&self) -> Option<f64> {
        self.recorded_seconds
            .or_else(|| self.leading_table()?.whole_seconds())
    }

    /// Whether the ranks of another's tables fit those that this job is known to have.
    pub fn has_ranks_of(&self, other: &Self) -> bool {
        self.all_tables()
            .all(|own| other.all_tables().all(|table| ranks_fit(own, table)))
    }

    /// Whether the folder of one holds the other, at any depth.
    pub fn is_in_one_folder_with(&self, other: &Self) -> bool {
        one_holds_other(self.directory, other.directory)
    }

    /// Whether nothing says that the two are different jobs.
    pub fn can_take(&self, other: &Self) -> bool {
        let outlasts_recording = |tables: &Self, recorded: &Self| {
            let seconds = recorded.recorded_seconds;
            seconds.is_some_and(|seconds| tables.all_tables().any(|table| outlasts(table, seconds)))
        };
        let fits = |&(table, folder): &(&Profile, &str)| {
            let mut own = self.tables.values().flatten();
            own.all(|(own, own_folder)| {
                can_be_one_job(own, table, one_holds_other(own_folder, folder))
            })
        };
        (self.recorded.is_none() || other.recorded.is_none())
            && !other.ranks.iter().any(|rank| self.ranks.contains(rank))
            && !outlasts_recording(self, other)
            && !outlasts_recording(other, self)
            && other.tables.values().flatten().all(fits)
    }

    pub fn take(&mut self, other: Self) {
        for &(table, directory) in other.tables.values().flatten() {
            self.add_table(table, directory);
        }
        self.files.extend(other.files);
        self.ranks.extend(other.ranks);
        self.recorded = self.recorded.or(other.recorded);
        if other.recorded_seconds > self.recorded_seconds {
            self.recorded_seconds = other.recorded_seconds;
        }
    }
}

fn one_holds_other(a: &str, b: &str) -> bool {
    a.starts_with(b) || b.starts_with(a)
}
