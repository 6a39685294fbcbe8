//! A run's bundle, a piece at a time: the whole may be longer than a string can be, and takes too long to make for the
//! charts to wait.

use std::fmt;
use std::rc::Rc;

use sampler_core::Run;
use sampler_core::export::bundle;
use sampler_core::model::Given;
use self_cell::self_cell;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::Result;
use crate::run::OpenRun;

/// A few milliseconds' work.
const PIECE_BYTES: usize = 1 << 17;

type Pieces<'a> = Box<dyn Iterator<Item = std::result::Result<String, fmt::Error>> + 'a>;

self_cell!(
    struct Unwritten {
        owner: (Rc<Run>, Given),
        #[not_covariant]
        dependent: Pieces,
    }
);

/// A bundle that is being written. It keeps its run, whatever becomes of the one that is open.
#[wasm_bindgen]
pub struct Bundle(Unwritten);

#[wasm_bindgen]
impl Bundle {
    /// Of the run as it was opened, unless it is to be `edited`.
    #[wasm_bindgen(constructor)]
    pub fn new(open: &OpenRun, edited: bool) -> Self {
        let owner = if edited {
            (Rc::clone(&open.run), open.options.given())
        } else {
            (Rc::clone(&open.whole), Given::default())
        };
        Self(Unwritten::new(owner, |(run, given)| {
            Box::new(bundle::pieces(run, given))
        }))
    }

    /// The next piece, which is empty after the last.
    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn piece(&mut self) -> Result<js_sys::Uint8Array> {
        self.0.with_dependent_mut(|_, pieces| {
            let mut text = String::new();
            while text.len() < PIECE_BYTES
                && let Some(piece) = pieces.next()
            {
                text.push_str(&piece?);
            }
            Ok(text.as_bytes().into())
        })
    }
}
