//! The one fuzz target. Formats are recognised by content, so its seeds decide which parser is fuzzed.

#![no_main]

mod exercise;

libfuzzer_sys::fuzz_target!(|content: &[u8]| exercise::everything(content));
