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
    text.split('\n').map(one_line).collect::<Vec<_>>().join("\n")
}

/// The same for a name, which must not start a line of its own either. A mark of direction would reorder its line.
pub fn one_line(text: &str) -> String {
    let steers = |c: char| {
        c.is_control()
            || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.chars().map(|c| if steers(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() }).collect()
}

/// Each on a line of its own, and on no more than one.
pub fn block(lines: &[String]) -> String {
    lines.iter().map(|line| one_line(line)).collect::<Vec<_>>().join("\n")
}

pub fn print(text: String) -> io::Result<()> {
    io::stdout().write_all(escape_controls(&text).as_bytes())
}
