//! A ruleset that the command line names by its path.

use std::path::{Path, PathBuf};

use super::folder::{list, read_file};
use super::mistake::Mistake;
use super::{Ruleset, built_in, chain};
use crate::words::is_id;

pub struct File {
    folder: PathBuf,
    pub id: String,
}

impl File {
    pub fn at(path: &Path) -> Result<Self, String> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        match name.strip_suffix(".toml").filter(|id| is_id(id)) {
            Some(id) => Ok(Self { folder: path.parent().unwrap_or(path).into(), id: id.into() }),
            None if !path.exists() => Err("There is no such file or folder. Check the path.".into()),
            None => {
                Err("A ruleset's file is named for its id: up to 64 of a-z, 0-9 and -, and then .toml. Rename it."
                    .into())
            }
        }
    }

    /// A folder's files in order, or the one file.
    pub fn paths(path: &Path) -> Result<Vec<PathBuf>, String> {
        if !path.is_dir() {
            return Ok(vec![path.into()]);
        }
        let mut ids = list(path).map_err(|error| format!("It cannot be read: {error}."))?;
        if ids.is_empty() {
            return Err("This folder holds no .toml file. Name one that does.".into());
        }
        ids.sort();
        Ok(ids.iter().map(|id| path.join(format!("{id}.toml"))).collect())
    }

    /// A mistake in this file, or in one that it extends, after that file's path.
    pub fn show(&self, mistake: &Mistake) -> String {
        mistake.in_file(self.folder.join(format!("{}.toml", mistake.id)).display())
    }

    pub fn text(&self, id: &str) -> Result<Option<String>, String> {
        read_file(&Path::new(".").join(&self.folder), &format!("{id}.toml"))
    }

    /// As the service would read it: what it extends is built in, or lies beside it. An error is a line a mistake.
    pub fn load(&self) -> Result<Ruleset, Vec<String>> {
        let fetch = |id: &str| match (built_in::text(id), id == self.id) {
            (Some(own), false) => Ok(Some(own.into())),
            // A built-in ruleset's own file is the start of its text, and its folder holds the rest.
            (Some(own), true) if self.text(id)?.is_some_and(|text| text.is_empty() || !own.starts_with(&text)) => {
                Err("a built-in ruleset has its id, and a file never replaces one. Rename it, and change its `id`"
                    .into())
            }
            (Some(own), true) => Ok(self.text(id)?.map(|_| own.into())),
            (None, _) => self.text(id),
        };
        chain::read(&self.id, fetch)
            .map_err(|mistakes| mistakes.0.iter().map(|mistake| self.show(mistake)).collect::<Vec<_>>())?
            .ok_or_else(|| vec![self.show(&Mistake::of(&self.id, "There is no such file. Check the path."))])
    }
}
