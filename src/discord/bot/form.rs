//! How a command's options fill in one resolution's input.

use std::convert::Infallible;
use std::sync::{Arc, LazyLock};

use quick_cache::sync::Cache;
use serde_json::{Map, Value};

use super::commands::{ATTACKER, DEFENDER, INPUT, RESOLUTION, RULESET};
use super::interaction::Interaction;
use super::pairs::{self, object_in};
use crate::answer::{Answer, Problem};
use crate::games::{Resolution, SideRole};
use crate::input::pointer;
use crate::rulesets::Ruleset;
use crate::service::Service;

const MOST_SCHEMAS: usize = 16;

/// A ruleset's digest, and the name of one of its resolutions.
type Key = (String, &'static str);

/// Input schemas. Autocomplete asks for one at each key press.
static SCHEMAS: LazyLock<Cache<Key, Arc<Value>>> = LazyLock::new(|| Cache::new(MOST_SCHEMAS));

pub struct Form {
    ruleset: Arc<Ruleset>,
    pub resolution: Arc<Resolution>,
    schema: Arc<Value>,
}

impl Form {
    pub async fn of(service: &Service, ruleset: &str, resolution: &str) -> Answer<Self> {
        let ruleset = service.ruleset(ruleset).await?;
        let resolution = Arc::clone(ruleset.resolution(resolution)?);
        let make = || Ok::<_, Infallible>(Arc::new(resolution.standalone_schemas().0));
        let Ok(schema) = SCHEMAS.get_or_insert_with(&(ruleset.stamp.digest.clone(), resolution.name), make);
        Ok(Self { schema, ruleset, resolution })
    }

    pub fn ruleset(&self) -> &str {
        &self.ruleset.stamp.id
    }

    /// The field of the input that the option `attacker` or `defender` gives.
    fn unit(&self, option: &str) -> Option<&str> {
        let (_, role) = [(ATTACKER, SideRole::Acting), (DEFENDER, SideRole::Opposing)]
            .into_iter()
            .find(|(name, _)| *name == option)?;
        self.resolution.outline.sides.iter().filter(|side| side.role == role).find_map(|side| side.unit)
    }

    /// The schema of the object that an option's text describes.
    pub fn schema_of(&self, option: &str) -> Option<&Value> {
        if option == INPUT { Some(&*self.schema) } else { object_in(&self.schema["properties"][self.unit(option)?]) }
    }

    /// Their names, with those that have an effect first.
    pub fn special_rules(&self) -> Vec<&str> {
        let book = &self.ruleset.rules.rulebook;
        let mut rows: Vec<_> = book.rows().collect();
        rows.sort_by_key(|row| !(row.is_applied() && book.uses(row)));
        rows.into_iter().map(|row| row.name.as_str()).collect()
    }

    pub fn input(&self, interaction: &Interaction) -> Answer<Map<String, Value>> {
        let (mut input, rules) = (Map::new(), self.special_rules());
        if let Some(text) = interaction.text(INPUT) {
            input = pairs::read(text, &self.schema, &rules).map_err(|why| Problem::refusal("/input", why))?;
        }
        for option in [ATTACKER, DEFENDER] {
            let Some(text) = interaction.text(option) else { continue };
            let Some(field) = self.unit(option) else {
                let detail = format!("`{}` takes no {option}. Leave it out.", self.resolution.name);
                return Err(Problem::refusal("", detail));
            };
            let refuse = |why| Problem::refusal(&pointer("/input", field), why);
            let unit = pairs::unit(text, self.resolution.is_a_line(text), &self.schema["properties"][field], &rules)
                .map_err(refuse)?;
            if input.insert(field.into(), unit).is_some() {
                return Err(refuse(format!("`{field}` is given in `input` too. Keep one.")));
            }
        }
        Ok(input)
    }

    /// A pointer into the request, in the command's own words: "attacker, clash".
    pub fn place(&self, at: &str) -> String {
        let mut parts: Vec<&str> = at.split('/').skip(1).filter(|part| part.parse::<usize>().is_err()).collect();
        let option = [ATTACKER, DEFENDER]
            .into_iter()
            .find(|option| self.unit(option).is_some_and(|field| parts.starts_with(&[INPUT, field])));
        if let Some(option) = option {
            parts.splice(..2, [option]);
        }
        parts.join(", ").replace('_', " ")
    }

    /// The resolution's example, as each option would give it.
    pub fn example(&self) -> Vec<(&'static str, String)> {
        let mut input = self.resolution.examples[0].input.as_object().cloned().unwrap_or_default();
        let mut options = vec![(RULESET, self.ruleset().to_owned()), (RESOLUTION, self.resolution.name.to_owned())];
        for option in [ATTACKER, DEFENDER] {
            let Some(field) = self.unit(option) else { continue };
            let schema = &self.schema["properties"][field];
            let write = |unit| self.resolution.line(&unit).unwrap_or_else(|| pairs::write_unit(&unit, schema));
            options.extend(input.shift_remove(field).map(|unit| (option, write(unit))));
        }
        options.extend((!input.is_empty()).then(|| (INPUT, pairs::write(&input, &self.schema))));
        options
    }
}
