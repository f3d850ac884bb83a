//! `umpire keygen` and `umpire jwks`.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::json;

use super::terminal::print;
use crate::trust::receipts::{PublicKeys, Signer};

#[derive(clap::Args)]
pub struct Keygen {
    /// A new file, which only its owner may read. By default standard output
    file: Option<PathBuf>,
}

impl Keygen {
    pub fn run(self) -> io::Result<()> {
        let key = Signer::generate().private_jwk();
        let Some(path) = self.file else { return print(key) };
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        // Writing over a key would leave its receipts with nothing to be checked against.
        let written =
            options.write(true).create_new(true).open(&path).and_then(|mut file| file.write_all(key.as_bytes()));
        written.map_err(|error| io::Error::other(format!("{}: {error}. Name a new file.", path.display())))
    }
}

pub fn public(files: &[PathBuf]) -> Result<PublicKeys, String> {
    let mut keys = PublicKeys::default();
    for path in files {
        let read = std::fs::read(path).map_err(|error| error.to_string()).and_then(|file| PublicKeys::read(&file));
        keys.extend(read.map_err(|why| format!("{}: {why}", path.display()))?);
    }
    Ok(keys)
}

pub fn print_public(files: &[PathBuf]) -> io::Result<()> {
    print(format!("{:#}\n", json!(public(files).map_err(io::Error::other)?.jwks())))
}
