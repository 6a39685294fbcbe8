//! What `sampler record` read on one node.
//!
//! A recording is a list of [`Entry`]. It is folded as it is read, so that a summary needs little memory however long
//! the run was.

mod choice;
mod counter;
mod hostlist;
mod job;
mod node;
mod plots;
mod series;
mod trace;
mod track;
mod usage;

use core::ops::Range;

pub use self::choice::Role;
pub(crate) use self::choice::choose;
pub use self::counter::PEAK_WATTS;
pub(crate) use self::job::{Job, named};
pub(crate) use self::node::{Node, Resolution, Sensor};
use self::plots::Plots;
pub(crate) use self::series::series;
pub(crate) use self::trace::Trace;
use self::track::{Kind, Track};
pub use self::usage::Usage;
pub(crate) use self::usage::{ranks, usage};
use crate::formats::read::Keep;
use crate::model::recording::{
    Channel, Chunk, Entry, Exit, INTEGER_LIMIT, Launch, Part, Quantity, Source, Start,
};
use crate::prelude::*;

/// Many times what the largest node has.
const MAX_CHANNELS: usize = 1024;

/// The readings taken on one node during one job.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    pub(crate) start: Start,
    applied: u64,
    /// Unless only totals are kept.
    entries: Vec<Entry>,
    tracks: Vec<Track>,
    /// For each column, its track and that of its GPU's utilisation.
    layout: Vec<(usize, Option<usize>)>,
    plots: Plots,
    /// The times of the first and the last row.
    rows: Option<Range<i64>>,
    /// Whether the last row had no reading at all, as that of a mark that was seen late has not.
    is_blank: bool,
    windows: Vec<Marks>,
    window_indices: BTreeMap<String, usize>,
    /// The processes that were started, by rank, and how those that have ended did.
    pub(crate) processes: BTreeMap<Option<u32>, Option<Exit>>,
    reasons: BTreeMap<Part, String>,
    warnings: Vec<String>,
    finished: bool,
}

/// The marks of one name in one recording.
#[derive(Clone, Debug, Default)]
pub(crate) struct Marks {
    pub name: String,
    /// The spans in which more had begun than ended.
    pub closed: Vec<Range<i64>>,
    /// When the span that is still open began, and how many ends it awaits.
    pub open: Option<(i64, u64)>,
    /// How many ends came with nothing to end.
    pub strays: u64,
    /// Whether nothing was read at one of them.
    pub was_unread: bool,
}

impl Recording {
    /// Takes the next stored entry, or says what is wrong with it and stays as it was.
    pub fn apply(&mut self, entry: Entry, keep: Keep) -> Result<(), String> {
        if (self.applied == 0) != matches!(entry, Entry::Start(_)) {
            return Err("a recording has one start, which comes first".into());
        }
        match &entry {
            Entry::Start(start) => {
                if start.unix_us.max(start.monotonic_us) >= INTEGER_LIMIT {
                    return Err("the recording's start is out of range".into());
                }
                start.settings.check()?;
                self.start = Start::clone(start);
            }
            Entry::Channels(channels) => self.lay_out(channels, keep)?,
            Entry::Chunk(chunk) => self.fold(chunk, keep)?,
            Entry::Reset(columns) => {
                for &(track, _) in columns.iter().filter_map(|&column| self.layout.get(column)) {
                    self.tracks[track].was_reset = true;
                }
            }
            Entry::Begin(name) => self.mark(name, true),
            Entry::End(name) => self.mark(name, false),
            Entry::Joined { rank } => drop(self.processes.entry(*rank).or_default()),
            Entry::Exit(exit) => drop(self.processes.insert(exit.rank, Some(exit.clone()))),
            Entry::Reason { part, text } => drop(self.reasons.insert(*part, text.clone())),
            Entry::Warning(text) => self.warnings.push(text.clone()),
            Entry::Finished {} => {}
        }
        self.finished = matches!(entry, Entry::Finished {});
        self.applied += 1;
        if keep != Keep::Totals {
            self.entries.push(entry);
        }
        Ok(())
    }

    fn lay_out(&mut self, channels: &[Channel], keep: Keep) -> Result<(), String> {
        let distinct: BTreeSet<_> = channels.iter().map(Channel::key).collect();
        let known: BTreeSet<_> = self
            .tracks
            .iter()
            .map(|track| track.channel.key())
            .collect();
        if distinct.len() < channels.len() || distinct.union(&known).count() > MAX_CHANNELS {
            return Err(format!(
                "a channel is repeated, or there are more than {MAX_CHANNELS}"
            ));
        }
        let new = channels
            .iter()
            .filter(|channel| !known.contains(&channel.key()));
        let new: Vec<_> = new
            .map(|channel| Track::new(channel.clone(), keep))
            .collect();
        self.tracks.extend(new);
        let indices: BTreeMap<_, _> = self
            .tracks
            .iter()
            .zip(0..)
            .map(|(track, at)| (track.channel.key(), at))
            .collect();
        let find = |quantity, like: &Channel| {
            indices
                .get(&(quantity, like.source, like.device.as_deref()))
                .copied()
        };
        self.plots.extend(&self.start.host, &self.tracks, find);
        let columns = channels
            .iter()
            .map(|channel| (indices[&channel.key()], find(Quantity::GpuUtil, channel)));
        self.layout = columns.collect();
        for (channel, &(track, _)) in channels.iter().zip(&self.layout) {
            // A rank that comes later may have been given a GPU that was only assumed before.
            self.tracks[track]
                .channel
                .caveats
                .clone_from(&channel.caveats);
        }
        Ok(())
    }

    fn fold(&mut self, chunk: &Chunk, keep: Keep) -> Result<(), String> {
        let follows = chunk.times.first().is_none_or(|&first| first >= self.now());
        if chunk.columns.len() > self.layout.len() || !follows {
            return Err("a chunk does not fit the channels or the chunk before it".into());
        }
        chunk
            .for_each_row(|_, _| {})
            .map_err(|error| error.to_string())?;
        let folded = chunk.for_each_row(|time, values| {
            let time = time as i64;
            // Utilisation comes first, since it says whether the interval's energy was active.
            for levels in [true, false] {
                for (column, &(track, utilisation)) in self.layout.iter().enumerate() {
                    if (self.tracks[track].kind == Kind::Level) == levels {
                        let busy = utilisation
                            .and_then(|at| self.tracks[at].last)
                            .is_some_and(|last| last.raw > 0);
                        self.tracks[track].read(time, values.get(column).copied().flatten(), busy);
                    }
                }
            }
            if !chunk.extra {
                self.plots
                    .sample(self.start.unix_us as i64, time, &self.tracks, keep);
            }
            self.is_blank = values.iter().all(Option::is_none);
            self.rows.get_or_insert(time..time).end = time;
        });
        folded.map_err(|error| error.to_string())
    }

    fn now(&self) -> i64 {
        self.rows.as_ref().map_or(0, |rows| rows.end)
    }

    /// Marks of one name that overlap count as their union.
    fn mark(&mut self, name: &str, begins: bool) {
        let now = self.now();
        let index = *self
            .window_indices
            .entry(name.to_owned())
            .or_insert_with(|| {
                self.windows.push(Marks {
                    name: name.to_owned(),
                    ..Marks::default()
                });
                self.windows.len() - 1
            });
        let marks = &mut self.windows[index];
        marks.was_unread |= self.is_blank;
        match (&mut marks.open, begins) {
            (None, true) => marks.open = Some((now, 1)),
            (None, false) => marks.strays += 1,
            (Some((_, depth)), true) => *depth += 1,
            (Some((_, depth @ 2..)), false) => *depth -= 1,
            (Some((began, _)), false) => {
                marks.closed.push(*began..now);
                marks.open = None;
            }
        }
        self.tracks.iter_mut().for_each(|track| track.pin(now));
    }

    /// What was recorded, where and when.
    pub fn start(&self) -> &Start {
        &self.start
    }

    /// The entries that would make this recording again.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        self.entries.iter().cloned()
    }

    /// The same in every copy of this recording.
    pub(crate) fn id(&self) -> &str {
        &self.start.id
    }

    /// Of two copies, the greater holds more: a bundle outranks its journal.
    pub(crate) fn progress(&self) -> (bool, u64) {
        (self.finished, self.now() as u64)
    }

    /// From the first row to the last, in its own time.
    pub(crate) fn span(&self) -> Range<i64> {
        self.rows.clone().unwrap_or(0..0)
    }

    pub(crate) fn windows(&self) -> &[Marks] {
        &self.windows
    }

    pub(crate) fn reason(&self, part: Part) -> Option<&str> {
        self.reasons.get(&part).map(String::as_str)
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.finished
    }

    fn track(&self, quantity: Quantity) -> Option<&Track> {
        self.tracks
            .iter()
            .find(|track| track.channel.quantity == quantity)
    }

    fn exits(&self) -> impl Iterator<Item = &Exit> {
        self.processes.values().flatten()
    }
}
