//! What a component's rows show beyond its time: where it ran, and how much of that time was work.

use crate::analysis::regions::Row;

/// A region with one of these in its name, in any case, is taken to wait.
const WAITING_WORDS: [&str; 3] = ["wait", "barrier", "recv"];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Clues {
    /// The lowest and the highest of the ranks that its rows name as their quickest or slowest.
    pub seen_on: Option<(u32, u32)>,
    /// The most by which the slowest rank is behind the average one in any of its phases.
    pub lag: f64,
    /// Its time in regions that are named as waits.
    pub named_waits: f64,
    /// The calls of the phase that has most.
    pub calls: Option<u64>,
}

impl Clues {
    /// Takes in a phase, which is one of `rows`, and the regions within it.
    pub(super) fn add_phase(&mut self, phase: &Row, rows: &[Row]) {
        if let Some((slowest, typical)) = phase.slowest().zip(phase.typical()) {
            self.lag = self.lag.max(slowest - typical);
        }
        self.calls = self.calls.max(phase.calls);
        self.note_ranks(phase);

        let after = rows.element_offset(phase).map_or(rows.len(), |at| at + 1);
        let mut depth_of_wait = u32::MAX;
        for row in rows[after..]
            .iter()
            .take_while(|row| row.depth > phase.depth)
        {
            self.note_ranks(row);
            if row.depth > depth_of_wait {
                continue;
            }
            depth_of_wait = u32::MAX;
            let name = row.name.to_ascii_lowercase();
            if WAITING_WORDS.iter().any(|word| name.contains(word)) {
                depth_of_wait = row.depth;
                let ranks = f64::from(phase.ranks.unwrap_or(1).max(1));
                self.named_waits += row.rank_seconds().unwrap_or(0.0) / ranks;
            }
        }
    }

    fn note_ranks(&mut self, row: &Row) {
        for rank in [row.min_rank, row.max_rank].into_iter().flatten() {
            let (lowest, highest) = self.seen_on.unwrap_or((rank, rank));
            self.seen_on = Some((lowest.min(rank), highest.max(rank)));
        }
    }
}
