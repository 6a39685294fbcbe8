//! What `sampler record` read on one node.

mod channel;
mod chunk;
mod entry;
mod set_aside;
mod start;

pub use self::channel::{Caveat, Channel, Quantity, Source};
pub use self::chunk::{Chunk, ChunkBuilder, OutOfRange};
pub use self::entry::{Entry, Exit, INTEGER_LIMIT, JOURNAL_HEADER, Part};
pub use self::set_aside::{SET_ASIDE_MARK, is_set_aside};
pub use self::start::{Launch, Start};
pub use crate::analysis::recording::{Recording, Role};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
