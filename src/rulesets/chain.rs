//! A document and those that it extends, gathered one at a time from wherever they are kept.

use sha2::{Digest, Sha256};

use super::document::Document;
use super::mistake::{Mistake, Mistakes};
use super::{Ruleset, built_in};
use crate::input::{Fault, Findings};

const LONGEST: usize = 8;

pub type Fingerprint = [u8; 32];

pub struct Chain {
    /// Each with its text. Each extends the next.
    documents: Vec<(Document, String)>,
    wanted: Option<String>,
    /// What the last document extends, where that is compiled already.
    root: Option<&'static Ruleset>,
}

impl Chain {
    pub fn new(id: &str) -> Self {
        Self { documents: Vec::new(), wanted: Some(id.into()), root: None }
    }

    /// The id to fetch next.
    pub fn wants(&self) -> Option<String> {
        self.wanted.clone()
    }

    /// Takes what was fetched: the text, `None` if there is no such document, or why it cannot be read.
    pub fn add(&mut self, fetched: Result<Option<String>, String>) -> Result<(), Mistakes> {
        let Some(id) = self.wanted.take() else { return Ok(()) };
        let text = match fetched.map_err(|why| Mistake::of(&id, format!("It cannot be read: {why}.")))? {
            Some(text) => text,
            None if self.documents.is_empty() => return Ok(()),
            None => return Err(self.bad_link(&id, "does not exist. Add it, or change `extends`.")),
        };
        self.root = built_in::compiled(&id, &text);
        if self.root.is_some() {
            return Ok(());
        }
        let document = Document::parse(&id, &text)?;
        self.wanted.clone_from(&document.extends);
        self.documents.push((document, text));
        match &self.wanted {
            Some(parent) if self.documents.iter().any(|(document, _)| document.id == *parent) => {
                Err(self.bad_link(parent, "is a cycle. Make one of them extend something else."))
            }
            Some(parent) if self.documents.len() == LONGEST => {
                Err(self.bad_link(parent, &format!("is more than {LONGEST} documents. Merge some.")))
            }
            _ => Ok(()),
        }
    }

    fn bad_link(&self, parent: &str, trouble: &str) -> Mistakes {
        let path: String = self.documents.iter().map(|(document, _)| format!("{} extends ", document.id)).collect();
        let (last, text) = self.documents.last().expect("a document has named this parent");
        Mistake::at(&last.id, text, "/extends", format!("{path}{parent}, which {trouble}")).into()
    }

    /// Tells these texts from any others. `None` where there are none to compile.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        let texts = self.documents.iter().map(|(_, text)| Sha256::digest(text));
        (!self.documents.is_empty()).then(|| texts.fold(Sha256::new(), Digest::chain_update).finalize().into())
    }

    /// `None` if the document asked for does not exist.
    pub fn resolve(self) -> Result<Option<Ruleset>, Mistakes> {
        let (mut ruleset, mut texts) = (self.root.cloned(), Vec::new());
        for (document, text) in self.documents.into_iter().rev() {
            texts.push((document.id.clone(), text));
            let mut findings = Findings::default();
            ruleset = Ruleset::resolve(document, ruleset.as_ref(), &mut findings)
                .and_then(|ruleset| findings.passed(ruleset));
            if ruleset.is_none() {
                return Err(Mistakes(findings.faults.into_iter().map(|fault| locate(fault, &texts)).collect()));
            }
        }
        let documents = texts.into_iter().filter(|(id, _)| built_in::text(id).is_none()).collect();
        Ok(ruleset.map(|mut ruleset: Ruleset| {
            ruleset.documents = documents;
            ruleset
        }))
    }
}

/// A fault's pointer starts with the id of its file.
fn locate(Fault { pointer, detail }: Fault, texts: &[(String, String)]) -> Mistake {
    let (id, text) =
        texts.iter().rfind(|(id, _)| pointer.split('/').nth(1) == Some(id)).unwrap_or(&texts[texts.len() - 1]);
    Mistake::at(id, text, pointer.strip_prefix(&format!("/{id}")).unwrap_or(&pointer), detail)
}

/// A whole chain, from a source that needs no waiting.
pub fn read(id: &str, fetch: impl Fn(&str) -> Result<Option<String>, String>) -> Result<Option<Ruleset>, Mistakes> {
    let mut chain = Chain::new(id);
    while let Some(link) = chain.wants() {
        chain.add(fetch(&link))?;
    }
    chain.resolve()
}
