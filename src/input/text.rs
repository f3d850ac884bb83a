//! Bytes to text, for every body and file that the program reads, and text to its plainest characters.

use std::borrow::Cow;

use encoding_rs::{DecoderResult, UTF_8};
use unicode_normalization::UnicodeNormalization;

/// Text with the usual form of each character: a phone's or a Chinese keyboard's `２` and `，` become `2` and `,`.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfkc().collect::<String>().into() }
}

/// UTF-8, or whatever a byte order mark names: Windows tools write one, and PowerShell writes UTF-16. An unfinished
/// character at the very end is left out, as when a shell appends a one-byte line break to a UTF-16 file.
///
/// The error is the number of the first line that is not text.
pub fn decode(bytes: &[u8]) -> Result<String, usize> {
    let mut decoder = UTF_8.new_decoder();
    let mut text = String::with_capacity(decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or(0));
    match decoder.decode_to_string_without_replacement(bytes, &mut text, false).0 {
        DecoderResult::InputEmpty => Ok(text),
        _ => Err(1 + text.matches('\n').count()),
    }
}
