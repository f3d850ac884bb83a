//! A document's bytes as text, wherever they come from.

use crate::input;

pub const LARGEST_DOCUMENT: usize = 256 * 1024;

pub fn too_large() -> String {
    format!("it must be a file of up to {} KiB", LARGEST_DOCUMENT / 1024)
}

pub fn decode(bytes: Vec<u8>) -> Result<String, String> {
    input::decode(&bytes)
        .map(normalise)
        .map_err(|line| format!("it is not UTF-8 text at line {line}. Save it as UTF-8"))
}

/// Text that is pasted from a web page has no-break spaces, and an old Mac's has bare returns. TOML takes neither.
fn normalise(text: String) -> String {
    if text.contains(['\u{a0}', '\r']) && toml::de::DeTable::parse(&text).is_err() {
        text.replace('\u{a0}', " ").replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    }
}
