//! Passes a file's bytes to its [`Reader`].
//!
//! A large file is parsed on a second thread, while this one reads and unpacks what comes next.

use std::sync::mpsc;
use std::{panic, thread};

use crate::formats::read::{Error, Reader};
use crate::prelude::*;

/// Small enough to stay in the processor's cache between being read and being searched.
pub(super) const PIECE_BYTES: usize = 128 << 10;
/// A file that is shorter than this is read in a millisecond or two, and gains nothing from a second thread.
const LARGE_FILE_BYTES: usize = 4 << 20;
/// How much is handed to the second thread at once. Each handover may have to wake a thread.
const BATCH_BYTES: usize = 256 << 10;
const BATCHES: usize = 3;

/// Puts the file's next bytes in a buffer and says how many they are; 0 at the end.
type Source<'a> = dyn FnMut(&mut [u8]) -> Result<usize, Error> + 'a;

/// A buffer, and how much of it is filled.
type Batch = (Vec<u8>, usize);

/// Feeds the reader all that `source` gives.
pub(super) fn feed(reader: &mut Reader, source: &mut Source<'_>) -> Result<(), Error> {
    let has_ended = on_this_thread(reader, source, LARGE_FILE_BYTES)?;
    if has_ended {
        return Ok(());
    }
    // A browser has no threads, and login nodes limit a user's.
    if let Some(result) = on_two_threads(reader, source) {
        return result;
    }
    on_this_thread(reader, source, usize::MAX)?;
    Ok(())
}

/// Stops once it has fed more than `limit` bytes, and says whether the file has ended.
fn on_this_thread(
    reader: &mut Reader,
    source: &mut Source<'_>,
    limit: usize,
) -> Result<bool, Error> {
    let mut piece = vec![0; PIECE_BYTES];
    let mut fed = 0_usize;
    while fed <= limit {
        let length = source(&mut piece)?;
        if length == 0 {
            return Ok(true);
        }
        reader.feed(&piece[..length])?;
        fed = fed.saturating_add(length);
    }
    Ok(false)
}

/// None if no thread could be started, in which case nothing has been read.
fn on_two_threads(reader: &mut Reader, source: &mut Source<'_>) -> Option<Result<(), Error>> {
    if thread::available_parallelism().ok()?.get() < 2 {
        return None;
    }
    let (send_full, full) = mpsc::channel::<Batch>();
    let (send_empty, empty) = mpsc::channel();
    let parse = move || {
        for (batch, length) in full {
            for piece in batch[..length].chunks(PIECE_BYTES) {
                reader.feed(piece)?;
            }
            // This fails only when no more is to be read.
            let _ = send_empty.send(batch);
        }
        Ok(())
    };
    thread::scope(|scope| {
        let parser = thread::Builder::new().spawn_scoped(scope, parse).ok()?;
        let read_result = read_batches(source, empty, send_full);
        let parse_result = parser
            .join()
            .unwrap_or_else(|cause| panic::resume_unwind(cause));
        // The parser's error is about earlier bytes.
        Some(parse_result.and(read_result))
    })
}

/// When the parser fails it returns no more buffers, which ends the reading too.
fn read_batches(
    source: &mut Source<'_>,
    empty: mpsc::Receiver<Vec<u8>>,
    full: mpsc::Sender<Batch>,
) -> Result<(), Error> {
    let first_buffers = vec![vec![0; BATCH_BYTES]; BATCHES];
    for mut buffer in first_buffers.into_iter().chain(empty) {
        let length = source(&mut buffer)?;
        if length == 0 {
            break;
        }
        // This fails only when the parser has.
        let _ = full.send((buffer, length));
    }
    Ok(())
}
