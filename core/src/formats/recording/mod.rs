//! From a recording's stored entries to what they come to.
//!
//! Entries are added up as they are read, so that a summary needs little memory however long the run was.

mod first_release;
mod judge;
mod line;
mod rows;
mod series;
mod track;
mod windows;

pub(crate) use self::judge::Limits;
use self::rows::Rows;
pub(crate) use self::windows::WINDOWS;
use crate::model::Keep;
use crate::model::recording::{
    Channel, Chunk, Entry, INTEGER_LIMIT, Marks, OutOfRange, Quantity, Recording, Start,
};
use crate::prelude::*;

/// Many times what the largest node has.
const MAX_CHANNELS: usize = 1024;

/// What is wrong with an entry.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BadEntry {
    /// The start is missing or repeated.
    #[error("a recording has one start, which comes first")]
    MisplacedStart,
    /// The start's times are too large.
    #[error("the recording's start is out of range")]
    StartOutOfRange,
    /// A stored setting is impossible.
    #[error("{0}")]
    Setting(String),
    /// The channels are not distinct, or too many.
    #[error("a channel is repeated, or there are more than {MAX_CHANNELS}")]
    Channels,
    /// An energy counter has no valid description, or another channel has one.
    #[error("the channel `{0}` does not say what it measures")]
    Undescribed(String),
    /// A chunk has too many columns, or goes back in time.
    #[error("a chunk does not fit the channels or the chunk before it")]
    MisplacedChunk,
    /// A chunk's numbers are impossible.
    #[error(transparent)]
    Chunk(#[from] OutOfRange),
}

/// Makes a [`Recording`] of its entries.
#[derive(Clone, Debug)]
pub struct RecordingBuilder {
    keep: Keep,
    recording: Recording,
    rows: Rows,
    /// Whether the last row had no reading at all, as that of a mark that was seen late has not.
    last_row_is_blank: bool,
    /// For each window's name, its index and how many of its begins await their ends.
    windows: BTreeMap<String, (usize, u64)>,
}

impl RecordingBuilder {
    /// Adds a stored entry to `builder`, or begins it with the first one.
    pub(crate) fn add_to(
        builder: &mut Option<Self>,
        entry: Entry,
        keep: Keep,
    ) -> Result<(), BadEntry> {
        match builder {
            Some(builder) => builder.add(entry)?,
            None => *builder = Some(Self::from_first(entry, keep)?),
        }
        Ok(())
    }

    fn from_first(first: Entry, keep: Keep) -> Result<Self, BadEntry> {
        let Entry::Start(start) = &first else {
            return Err(BadEntry::MisplacedStart);
        };
        if start.unix_us.max(start.monotonic_us) >= INTEGER_LIMIT {
            return Err(BadEntry::StartOutOfRange);
        }
        start.settings.check().map_err(BadEntry::Setting)?;
        let mut builder = Self::starting(Start::clone(start), keep);
        builder.store(first);
        Ok(builder)
    }

    /// Begins a recording that is being made now, whose entries will not be stored.
    pub fn live(start: Start) -> Self {
        Self::starting(start, Keep::Totals)
    }

    fn starting(start: Start, keep: Keep) -> Self {
        Self {
            keep,
            rows: Rows::new(&start, keep),
            recording: Recording {
                start,
                ..Recording::default()
            },
            last_row_is_blank: false,
            windows: BTreeMap::new(),
        }
    }

    /// What is being recorded.
    pub fn start(&self) -> &Start {
        &self.recording.start
    }

    /// Takes the next entry, or says what is wrong with it and stays as it was.
    pub fn add(&mut self, entry: Entry) -> Result<(), BadEntry> {
        let recording = &mut self.recording;
        match &entry {
            Entry::Start(_) => return Err(BadEntry::MisplacedStart),
            Entry::Channels(channels) => self.set_channels(channels)?,
            Entry::Chunk(chunk) => self.add_chunk(chunk)?,
            Entry::Reset(columns) => {
                for &column in columns {
                    self.rows.reset(column);
                }
            }
            Entry::Begin(name) => self.mark(name, true),
            Entry::End(name) => self.mark(name, false),
            Entry::Joined { rank, gpus } => {
                if let Some(gpus) = gpus {
                    recording.gpu_lists.insert(*rank, gpus.clone());
                }
                recording.processes.entry(*rank).or_default();
            }
            Entry::Processes { rank, ids } => {
                for &id in ids {
                    recording.ranks_of_processes.insert(id, *rank);
                }
            }
            Entry::Exit(exit) => {
                recording.processes.insert(exit.rank, Some(exit.clone()));
            }
            Entry::Reason { part, text } => {
                recording.reasons.insert(*part, text.clone());
            }
            Entry::Warning(text) => recording.warnings.push(text.clone()),
            Entry::Finished {} => {}
        }
        self.recording.finished = matches!(entry, Entry::Finished {});
        self.store(entry);
        Ok(())
    }

    /// The recording, as far as its entries go.
    pub fn finish(mut self) -> Recording {
        self.rows.finish(&mut self.recording);
        self.recording
    }

    fn store(&mut self, entry: Entry) {
        if self.keep.has_series() {
            self.recording.entries.push(entry);
        }
    }

    fn set_channels(&mut self, stored: &[Channel]) -> Result<(), BadEntry> {
        let mut keys: BTreeSet<_> = stored.iter().map(Channel::key).collect();
        let is_repeated = keys.len() < stored.len();
        keys.extend(self.rows.tracks.iter().map(|track| track.channel().key()));
        if is_repeated || keys.len() > MAX_CHANNELS {
            return Err(BadEntry::Channels);
        }
        let mut channels = stored.to_vec();
        first_release::describe(&mut channels);
        for channel in &channels {
            let is_valid = match &channel.energy {
                Some(energy) => channel.quantity == Quantity::Energy && energy.is_valid(),
                None => channel.quantity != Quantity::Energy,
            };
            if !is_valid {
                return Err(BadEntry::Undescribed(channel.name().to_owned()));
            }
        }
        self.rows.set_columns(&channels);
        Ok(())
    }

    fn add_chunk(&mut self, chunk: &Chunk) -> Result<(), BadEntry> {
        let now = self.recording.span().end;
        let goes_back = chunk.times.first().is_some_and(|&first| first < now);
        if goes_back || chunk.columns.len() > self.rows.columns() {
            return Err(BadEntry::MisplacedChunk);
        }
        // A dry run, so that a damaged chunk adds none of its rows.
        chunk.for_each_row(|_, _| {})?;
        chunk.for_each_row(|time, values| {
            let time = time as i64;
            self.rows.push(time, !chunk.extra, values);
            self.last_row_is_blank = values.iter().all(Option::is_none);
            self.recording.rows.get_or_insert(time..time).end = time;
        })?;
        Ok(())
    }

    /// Marks of one name that overlap count as their union.
    fn mark(&mut self, name: &str, begins: bool) {
        let now = self.recording.span().end;
        let all = &mut self.recording.windows;
        let (index, depth) = self
            .windows
            .entry(name.to_owned())
            .or_insert((all.len(), 0));
        if *index == all.len() {
            all.push(Marks {
                name: name.to_owned(),
                ..Marks::default()
            });
        }
        let marks = &mut all[*index];
        marks.was_unread |= self.last_row_is_blank;
        if begins {
            *depth += 1;
            marks.open_since.get_or_insert(now);
        } else if let Some(began) = marks.open_since {
            *depth -= 1;
            if *depth == 0 {
                marks.closed.push(began..now);
                marks.open_since = None;
            }
        } else {
            marks.stray_ends += 1;
        }
        self.rows.mark();
    }
}
