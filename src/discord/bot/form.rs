//! How a command's options fill in one resolution's input.

use std::convert::Infallible;
use std::sync::{Arc, LazyLock};

use quick_cache::sync::Cache;
use serde_json::{Map, Value};

use super::commands::{ATTACKER, DEFENDER, INPUT, RESOLUTION, RULESET};
use super::interaction::Interaction;
use super::named::{self, Named};
use super::pairs::{self, RULES};
use crate::answer::{Answer, Enrolled, Problem};
use crate::games::{Game, Resolution, SideRole, Slot};
use crate::input::pointer;
use crate::input::schema::{LINE, object_in, properties};
use crate::request::{ACTIVE_RULES, Roster};
use crate::rulesets::Ruleset;

const MOST_SCHEMAS: usize = 16;

/// A ruleset's digest, and the name of one of its resolutions.
type Key = (String, &'static str);

/// Input schemas. Autocomplete asks for one at each key press.
static SCHEMAS: LazyLock<Cache<Key, Arc<Value>>> = LazyLock::new(|| Cache::new(MOST_SCHEMAS));

pub struct Form {
    ruleset: Arc<Ruleset>,
    pub resolution: Arc<Resolution>,
    schema: Arc<Value>,
    is_for_a_match: bool,
}

impl Form {
    pub fn new(ruleset: Arc<Ruleset>, resolution: &str) -> Answer<Self> {
        let resolution = Arc::clone(ruleset.resolution(resolution)?);
        let make = || Ok::<_, Infallible>(Arc::new(resolution.standalone_schemas().0));
        let Ok(schema) = SCHEMAS.get_or_insert_with(&(ruleset.stamp.digest.clone(), resolution.name), make);
        Ok(Self { schema, ruleset, resolution, is_for_a_match: false })
    }

    pub fn in_a_match(self) -> Self {
        Self { is_for_a_match: true, ..self }
    }

    pub fn ruleset(&self) -> &str {
        &self.ruleset.stamp.id
    }

    pub fn game(&self) -> &Game {
        &self.ruleset.rules.game
    }

    fn slots(&self) -> &[Slot] {
        self.resolution.slots(self.game())
    }

    /// The field of the input that the option `attacker` or `defender` gives, or "" for the input itself.
    pub fn unit(&self, option: &str) -> Option<&str> {
        let [acting, opposing] =
            [SideRole::Acting, SideRole::Opposing].map(|role| self.resolution.unit_of(role, self.game()));
        let is_handed_back =
            |field: &&str| self.slots().iter().any(|slot| slot.field == *field && slot.handed_back.is_some());
        match option {
            // Where wounds come from no unit, the one that takes them is the only unit.
            ATTACKER => acting.or(opposing.filter(is_handed_back)).or(Some("")),
            DEFENDER => opposing.or(acting.filter(|field| *field == DEFENDER)),
            _ => None,
        }
    }

    fn schema_at(&self, field: &str) -> &Value {
        if field.is_empty() { &self.schema } else { &self.schema["properties"][field] }
    }

    /// The schema of the object that an option's text describes.
    pub fn schema_of(&self, option: &str) -> Option<&Value> {
        if option == INPUT { Some(&*self.schema) } else { object_in(self.schema_at(self.unit(option)?)) }
    }

    /// Their names, with those that have an effect first.
    pub fn special_rules(&self) -> Vec<&str> {
        let book = &self.ruleset.rules.rulebook;
        let mut rows: Vec<_> = book.rows().collect();
        rows.sort_by_key(|row| !(row.is_applied() && book.uses(row)));
        rows.into_iter().map(|row| row.name.as_str()).collect()
    }

    /// `roster` holds the units of the match that the command is for.
    pub fn input(&self, interaction: &Interaction, roster: Option<&Roster>) -> Answer<Map<String, Value>> {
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
            let named = roster.map(|roster| named::all(text, roster)).transpose()?.unwrap_or_default();
            let refuse = |why| Problem::refusal(&pointer("/input", field), why);
            for (field, value) in self.fields(field, text, &named, &rules).map_err(refuse)? {
                if input.insert(field.clone(), value).is_some() {
                    let other = if self.unit(ATTACKER) == self.unit(DEFENDER) && interaction.text(INPUT).is_none() {
                        ATTACKER
                    } else {
                        INPUT
                    };
                    return Err(refuse(format!("`{field}` is given in `{other}` too. Keep one.")));
                }
            }
        }
        Ok(input)
    }

    /// What a unit's text adds to the input.
    fn fields(&self, field: &str, text: &str, named: &[Named], rules: &[&str]) -> Result<Map<String, Value>, String> {
        let is_a_line = self.resolution.is_a_line(text) && !text.contains('=');
        // A side may have another field for a whole unit, and another for several.
        let side =
            self.resolution.outline.sides.iter().find(|side| side.unit == Some(field)).map(|side| side.name.to_owned());
        let fields = [Some(field.to_owned()), side, Some(format!("{field}s"))].into_iter().flatten();
        let mut slots = fields.filter_map(|field| self.slots().iter().find(|slot| slot.field == field));
        let slot = slots.find(|slot| slot.is_list || named.len() < 2).filter(|_| is_a_line || !named.is_empty());
        let field = slot.map_or(field, |slot| &slot.field);
        let schema = self.schema_at(field);
        let reference = |named: &Named| {
            named
                .reference(&self.resolution, object_in(schema).unwrap_or(schema), rules, ACTIVE_RULES)
                .map(Value::Object)
        };
        let unit = match (named, slot) {
            ([], _) if field.is_empty() && is_a_line => {
                self.resolution.read_line(text).transpose()?.unwrap_or_default().into()
            }
            ([], _) => pairs::unit(text, is_a_line, schema, rules)?,
            (_, Some(Slot { is_list: true, .. })) => named.iter().map(reference).collect::<Result<_, _>>()?,
            ([one], Some(_)) => reference(one)?,
            ([_], None) => {
                return Err(format!("`{}` takes no enrolled unit here. Give its values.", self.resolution.name));
            }
            _ => return Err(format!("`{}` takes one unit here. Name one.", self.resolution.name)),
        };
        match unit {
            Value::Object(fields) if field.is_empty() => Ok(fields),
            _ if field.is_empty() => Err("This is a list. Give one unit.".into()),
            unit => Ok(Map::from_iter([(field.into(), unit)])),
        }
    }

    /// A pointer into the request, in the command's own words: "attacker, clash".
    pub fn place(&self, at: &str) -> String {
        let mut parts: Vec<&str> = at.split('/').skip(1).filter(|part| part.parse::<usize>().is_err()).collect();
        let option = [ATTACKER, DEFENDER]
            .into_iter()
            .find(|option| self.unit(option).is_some_and(|field| parts.starts_with(&[INPUT, field])));
        if let Some(option) = option {
            parts.splice(..2, [option]);
        } else if parts.starts_with(&[INPUT]) && self.slots().iter().any(Slot::is_the_input) {
            // The field may have come from either option.
            parts.remove(0);
        }
        parts.join(", ").replace('_', " ")
    }

    /// The resolution's example, as each option would give it.
    pub fn example(&self) -> Vec<(&'static str, String)> {
        let mut input = self.resolution.examples[0].input.as_object().cloned().unwrap_or_default();
        let mut options = vec![(RULESET, self.ruleset().to_owned()), (RESOLUTION, self.resolution.name.to_owned())];
        for option in [ATTACKER, DEFENDER] {
            let Some(field) = self.unit(option).filter(|field| !field.is_empty()) else { continue };
            let schema = &self.schema["properties"][field];
            let write = |unit| self.resolution.line(&unit).unwrap_or_else(|| pairs::write_unit(&unit, schema));
            options.extend(input.shift_remove(field).map(|unit| (option, write(unit))));
        }
        options.extend((!input.is_empty()).then(|| (INPUT, pairs::write(&input, &self.schema))));
        if self.is_for_a_match {
            options.remove(0);
            let has_units = !self.game().units.is_empty();
            options
                .iter_mut()
                .filter(|(option, _)| has_units && [ATTACKER, DEFENDER].contains(option))
                .for_each(|(_, text)| *text = "its name".into());
        }
        options
    }
}

/// How a unit is typed by itself, to be enrolled.
pub struct UnitForm {
    /// That of the first resolution that takes one.
    form: Form,
    /// With the fields of every kind of unit that the ruleset has.
    schema: Value,
}

impl UnitForm {
    pub fn of(ruleset: &Arc<Ruleset>) -> Answer<Self> {
        let (mut whole, mut kinds) = (None::<Self>, Vec::new());
        for resolution in ruleset.resolutions() {
            for slot in
                resolution.slots(&ruleset.rules.game).iter().filter(|slot| !slot.is_the_input() && slot.inner.is_none())
            {
                if slot.kind.is_some() && kinds.contains(&slot.kind) {
                    continue;
                }
                kinds.push(slot.kind);
                let form = Form::new(Arc::clone(ruleset), resolution.name)?;
                let schema = object_in(form.schema_at(&slot.field)).cloned().unwrap_or_default();
                match &mut whole {
                    Some(whole) => {
                        properties(&schema).for_each(|(field, own)| whole.schema["properties"][field] = own.clone())
                    }
                    None => whole = Some(Self { form, schema }),
                }
            }
        }
        whole.ok_or_else(|| {
            Problem::refusal("", "This ruleset has no units to enrol. Give the values in each roll's `input`.")
        })
    }

    pub fn unit(&self, text: &str) -> Result<Value, String> {
        pairs::unit(text, self.form.resolution.is_a_line(text), &self.schema, &self.form.special_rules())
    }

    /// An enrolled unit with some other values.
    pub fn change(&self, name: &str, unit: &Enrolled, text: &str) -> Result<Map<String, Value>, String> {
        Named { name, unit, rest: text }.reference(
            &self.form.resolution,
            &self.schema,
            &self.form.special_rules(),
            RULES,
        )
    }

    pub fn example(&self) -> Option<String> {
        let from_a_roll =
            || self.form.example().into_iter().find(|(option, _)| *option == ATTACKER).map(|(_, text)| text);
        self.schema[LINE].as_str().map(String::from).or_else(from_a_roll)
    }
}
