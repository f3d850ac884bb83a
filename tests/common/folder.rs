//! A folder of the test's own, for rulesets and other files.

use tempfile::TempDir;

pub struct Folder(pub TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self) -> &str {
        self.0.path().to_str().unwrap()
    }

    /// Writes a ruleset and then renames it, so that a server never reads half a file.
    pub fn write(&self, id: &str, text: &str) {
        let draft = self.0.path().join("draft");
        std::fs::write(&draft, text).unwrap();
        std::fs::rename(draft, self.0.path().join(format!("{id}.toml"))).unwrap();
    }

    /// Writes any file, and gives its path.
    pub fn save(&self, name: &str, text: impl ToString) -> String {
        let path = format!("{}/{name}", self.path());
        std::fs::write(&path, text.to_string()).unwrap();
        path
    }

    pub fn extend(&self, id: &str, parent: &str, parameters: &str) {
        self.write(id, &extending(id, parent, parameters));
    }

    pub fn remove(&self, id: &str) {
        std::fs::remove_file(self.0.path().join(format!("{id}.toml"))).unwrap();
    }
}

pub fn extending(id: &str, parent: &str, parameters: &str) -> String {
    format!("id = {id:?}\ntitle = \"A club's rules\"\nversion = 1\nextends = {parent:?}\n[parameters]\n{parameters}")
}
