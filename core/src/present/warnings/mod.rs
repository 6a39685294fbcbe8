//! The wording of every [`Warning`].

use super::FrontEnd;
use crate::model::Warning;
use crate::prelude::*;

/// The sentence for a warning. Advice names the flag or the control that `front_end` has.
pub fn word(warning: &Warning, _front_end: FrontEnd) -> String {
    match warning {
        Warning::Stored(text) => text.clone(),
    }
}
