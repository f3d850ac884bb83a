//! A document's bytes as text, wherever they come from.

pub const LARGEST_DOCUMENT: usize = 256 * 1024;

pub fn too_large() -> String {
    format!("it must be a file of up to {} KiB", LARGEST_DOCUMENT / 1024)
}

/// UTF-8, or the UTF-16 with a byte order mark that Windows tools write.
pub fn decode(bytes: Vec<u8>) -> Result<String, String> {
    let units = |unit: fn([u8; 2]) -> u16| bytes[2..].as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>();
    let text = match bytes[..] {
        [0xff, 0xfe, ..] => String::from_utf16(&units(u16::from_le_bytes)).ok(),
        [0xfe, 0xff, ..] => String::from_utf16(&units(u16::from_be_bytes)).ok(),
        _ => String::from_utf8(bytes).ok(),
    };
    text.map(mend).ok_or_else(|| "it is not UTF-8 text. Save it as UTF-8".into())
}

/// Text that is pasted from a web page has no-break spaces, and an old Mac's has bare returns. TOML takes neither.
fn mend(text: String) -> String {
    if text.contains(['\u{a0}', '\r']) && toml::de::DeTable::parse(&text).is_err() {
        text.replace('\u{a0}', " ").replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    }
}
