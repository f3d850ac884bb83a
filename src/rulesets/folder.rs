//! Documents in a folder.

use std::io::{self, ErrorKind};
use std::path::Path;

use super::text::{LARGEST_DOCUMENT, decode, too_large};

/// The names of a folder's documents.
pub fn list(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in folder.read_dir()? {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(".toml").map(String::from));
    }
    Ok(names)
}

/// `None` if the folder has no such file.
pub fn read_file(folder: &Path, file: &str) -> Result<Option<String>, String> {
    let path = folder.join(file);
    let bytes = match path.metadata() {
        // If the whole folder is gone, nobody has deleted the ruleset.
        Err(error) if error.kind() == ErrorKind::NotFound => folder.read_dir().map(|_| None),
        Ok(file) if !file.is_file() || file.len() > LARGEST_DOCUMENT as u64 => return Err(too_large()),
        other => other.and_then(|_| std::fs::read(&path)).map(Some),
    };
    bytes.map_err(|error| error.to_string())?.map(decode).transpose()
}
