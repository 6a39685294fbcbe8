//! Turns a file with a byte-order mark into UTF-8.
//!
//! As in ripgrep, any other file is searched as it is, and only the lines that are used are decoded.

use encoding_rs::Encoding;

use crate::prelude::*;

pub(super) struct Decoder {
    marked: Option<encoding_rs::Decoder>,
    decoded: String,
}

impl Decoder {
    pub(super) fn for_head(head: &[u8]) -> Self {
        Self {
            marked: Encoding::for_bom(head)
                .map(|(encoding, _)| encoding.new_decoder_with_bom_removal()),
            decoded: String::new(),
        }
    }

    pub(super) fn decode<'a>(&'a mut self, piece: &'a [u8]) -> &'a [u8] {
        let Some(decoder) = &mut self.marked else {
            return piece;
        };
        self.decoded.clear();
        self.decoded
            .reserve(decoder.max_utf8_buffer_length(piece.len()).unwrap_or(0));
        // With that much room, the whole piece is taken.
        let _ = decoder.decode_to_string(piece, &mut self.decoded, false);
        self.decoded.as_bytes()
    }
}
