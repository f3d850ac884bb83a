//! What the commands read and print.

use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

/// A file's bytes, or else those of standard input. `cure` is for a terminal, where it would only seem to hang.
pub fn read(file: Option<&Path>, cure: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match file.filter(|&path| path != Path::new("-")) {
        Some(path) => std::fs::read(path).map_err(|error| format!("{}: {error}", path.display())),
        None if io::stdin().is_terminal() => Err(cure.into()),
        None => io::stdin().read_to_end(&mut bytes).map(|_| bytes).map_err(|error| error.to_string()),
    }
}

/// A file's or a caller's text must not steer the terminal.
pub fn escape_controls(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() && c != '\n' { format!("\\u{:04x}", u32::from(c)) } else { c.into() })
        .collect()
}

pub fn print(text: String) -> io::Result<()> {
    io::stdout().write_all(escape_controls(&text).as_bytes())
}
