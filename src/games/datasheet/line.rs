//! A unit with its weapons as one line: `10x Intercessors T4 Sv3+ W2, A2 BS3+ S4 AP-1 D1, Lethal Hits`.

use serde_json::{Map, Value};

use super::abilities::with_its_number_first;
use super::printed::{Cell, Heading, parts};
use crate::games::Amount;
use crate::games::line::{Lexicon, number_and_name, set_once, tokens};
use crate::games::rules::{RowKind, Rulebook, name_key};
use crate::input::{is_blank, measure, same};
use crate::words::{list, quote};

type Object = Map<String, Value>;

pub struct Grammar {
    pub lexicon: Lexicon,
    pub unit: &'static [Heading],
    pub weapon: &'static [Heading],
    /// The keywords that a line can name. Any other words are a special rule.
    pub keywords: &'static [&'static str],
    /// Words that give a field a name: the words, the field and the name.
    pub phrases: &'static [(&'static str, &'static str, &'static str)],
    /// The letters that a ranged weapon has in place of others, as BS for WS.
    pub ranged_letters: &'static [(&'static str, &'static str)],
    /// Players' short forms, as in `4++`: each ending, with the letters that it stands for.
    pub endings: &'static [(&'static str, &'static str)],
    /// Whether a second row of a unit's characteristics is another group of its models.
    pub has_groups: bool,
    /// A line is read before its ruleset is known, so only the game's own rows tell it what belongs to a weapon.
    pub rulebook: &'static Rulebook,
}

/// The models that share a profile.
#[derive(Default)]
struct Group {
    fields: Object,
    weapons: Vec<Object>,
    has_row: bool,
}

impl Grammar {
    /// The letters of `headings` that a line can use.
    pub fn letters(headings: [&[Heading]; 2]) -> Vec<&'static str> {
        let rows = headings.into_iter().flatten().filter(|heading| heading.1 != Cell::List);
        rows.flat_map(|heading| heading.2).copied().collect()
    }

    pub fn is_a_value(text: &str) -> bool {
        let bare = text.trim_start_matches(['-', '−', '–']).trim_end_matches(['+', '"', '”']);
        Amount::parse(bare).is_some() || is_blank(&text.into())
    }

    pub fn read(&self, line: &str) -> Result<Object, String> {
        self.lexicon.titled(line, |line| self.read_parts(line))
    }

    fn read_parts(&self, line: &str) -> Result<Object, String> {
        let (mut unit, mut groups) = (Object::new(), vec![Group::default()]);
        let line = line
            .replace("N/A", "-")
            .replace("n/a", "-")
            .replace(", led by ", " led by ")
            .replace(" led by ", ", led by ");
        for (place, part) in parts(line.trim().trim_end_matches('.')).enumerate() {
            let part = part.as_str();
            let is_a_rule = self.rulebook.find(&with_its_number_first(part)).is_some()
                && !self.lexicon.words_and_row(part).is_ok_and(|(_, row)| row.len() > 1);
            let (words, row) = if is_a_rule {
                (part.into(), Object::new())
            } else {
                self.lexicon.words_and_row(&self.spelt_out(part)?)?
            };
            if !row.is_empty() {
                self.add_row(&mut groups, &words, row, place == 0)?;
            } else if let Some(field) = self.lexicon.flag(part) {
                unit.insert(field.into(), true.into());
            } else if let Some(&(_, field, name)) = self.phrases.iter().find(|(phrase, ..)| same(phrase, part)) {
                set_once(&mut unit, field, name, part)?;
            } else if let Some((field, number)) = self.lexicon.counted(part) {
                set_once(&mut unit, field, number, part)?;
            } else {
                let last = groups.len() - 1;
                self.add_words(&mut groups[last], part, place == 0 && !is_a_rule)?;
            }
        }
        let mut groups: Vec<Object> = groups.into_iter().map(Group::into_object).collect();
        match &mut groups[..] {
            [only] => only.iter().try_for_each(|(field, value)| set_once(&mut unit, field, value.clone(), field))?,
            [first, ..] => {
                first.extend(unit.remove_entry("wounds_taken"));
                unit.insert("groups".into(), groups.into());
            }
            [] => {}
        }
        Ok(unit)
    }

    /// A part with its short forms written as characteristics.
    fn spelt_out(&self, part: &str) -> Result<String, String> {
        let (mut spelt, mut awaits_value) = (Vec::new(), false);
        for token in tokens(part) {
            let ending = self.endings.iter().find_map(|(ending, letters)| Some((token.strip_suffix(ending)?, letters)));
            let is_a_die = token.starts_with(['d', 'D']) && Amount::parse(token).is_some();
            spelt.push(match ending.filter(|(number, _)| measure(&(*number).into()).is_some()) {
                _ if awaits_value => token.into(),
                Some((number, letters)) => format!("{letters}{number}"),
                None if is_a_die && token.contains('+') => format!("D{token}"),
                None if is_a_die => {
                    let sides = &token[1..];
                    return Err(format!("{} could be Damage {sides} or a die. Write `Dmg{sides}` for the number, or `D D{sides}` for the die.", quote(token)));
                }
                None => token.into(),
            });
            awaits_value =
                !awaits_value && self.lexicon.letters.iter().any(|letters| letters.eq_ignore_ascii_case(token));
        }
        Ok(spelt.join(" "))
    }

    /// `words` stand before the row. They count and name the models if it has any of theirs, and else the weapon.
    fn add_row(&self, groups: &mut Vec<Group>, words: &str, row: Object, is_first: bool) -> Result<(), String> {
        let (of_weapon, of_models): (Object, Object) =
            row.into_iter().partition(|(letters, _)| Heading::find(letters, self.weapon).is_some());
        let names_models = is_first || !of_models.is_empty();
        if names_models && !words.is_empty() && groups[groups.len() - 1].has_row && self.has_groups {
            groups.push(Group::default());
        }
        let last = groups.len() - 1;
        let group = &mut groups[last];
        if names_models {
            let leader =
                words.split_at_checked(6).filter(|(head, _)| self.has_groups && head.eq_ignore_ascii_case("led by"));
            if leader.is_some() {
                group.fields.extend(["character", "leader"].map(|field| (field.into(), true.into())));
            }
            add_name(&mut group.fields, "models", leader.map_or(words, |(_, name)| name.trim()))?;
            group.has_row |= !of_models.is_empty();
            of_models
                .into_iter()
                .try_for_each(|(letters, value)| set_once(&mut group.fields, &letters, value, &letters))?;
        }
        match group.weapons.last_mut() {
            _ if of_weapon.is_empty() => {}
            // Commas may stand between the characteristics of one weapon.
            Some(last) if words.is_empty() && !of_weapon.keys().any(|letters| last.contains_key(letters)) => {
                last.extend(of_weapon)
            }
            _ => {
                let mut weapon = of_weapon;
                add_name(&mut weapon, "count", if names_models { "" } else { words })?;
                group.weapons.push(weapon);
            }
        }
        Ok(())
    }

    fn add_words(&self, group: &mut Group, words: &str, may_be_a_name: bool) -> Result<(), String> {
        let row = self.rulebook.find(&with_its_number_first(words)).map(|(row, _)| row.kind);
        let using = words.split_at_checked(6).filter(|(head, _)| head.eq_ignore_ascii_case("using "));
        let (object, field, text) = match (group.weapons.last_mut(), using) {
            _ if may_be_a_name => return add_name(&mut group.fields, "models", words),
            _ if self.keywords.iter().any(|keyword| name_key(keyword) == name_key(words)) => {
                (&mut group.fields, "keywords", words)
            }
            (_, Some((_, rule))) => (&mut group.fields, "active_rules", rule),
            (Some(weapon), _) if row == Some(RowKind::WeaponAbility) => (weapon, "special_rules", words),
            _ => (&mut group.fields, "special_rules", words),
        };
        if let Value::Array(items) = object.entry(field).or_insert(Value::Array(Vec::new())) {
            items.push(text.into());
        }
        Ok(())
    }

    /// `None` for a unit that has more than a line can say.
    pub fn write(&self, unit: &Object) -> Option<String> {
        let mut parts = self.parts(unit, "models", self.unit)?;
        for weapon in unit.get("weapons").and_then(Value::as_array).into_iter().flatten() {
            parts.extend(self.parts(weapon.as_object()?, "count", self.weapon)?);
        }
        Some(list(parts.into_iter().filter(|part| !part.is_empty())))
    }

    /// The count, name and row of a unit or a weapon, and then all else that it has.
    fn parts(&self, object: &Object, count: &str, headings: &[Heading]) -> Option<Vec<String>> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        let mut row: Vec<_> = object
            .get(count)
            .map(|count| format!("{count}x"))
            .into_iter()
            .chain(object.get("name").map(text))
            .collect();
        let mut rest = Vec::new();
        for (field, value) in object.iter().filter(|(field, _)| ![count, "name", "weapons"].contains(&field.as_str())) {
            let named =
                |words: &[(&'static str, &str)]| words.iter().find(|(_, own)| own == field).map(|&(words, _)| words);
            match (Heading::find(field, headings), value) {
                (_, Value::Array(items)) if field == "special_rules" || field == "keywords" => {
                    rest.extend(items.iter().map(text))
                }
                (Some(&Heading(_, cell, &[letters, ..])), _) => {
                    let ranged =
                        self.ranged_letters.iter().find(|(usual, _)| *usual == letters && object.contains_key("range"));
                    let letters = ranged.map_or(letters, |(_, letters)| letters);
                    row.push(match (cell, text(value).trim_end_matches('+')) {
                        (Cell::Need, need) => format!("{letters}{need}+"),
                        (_, value) if value.contains('D') => format!("{letters} {value}"),
                        (_, value @ ("3" | "6")) if letters == "D" => format!("Dmg{value}"),
                        (_, value) => format!("{letters}{value}"),
                    });
                }
                (_, Value::Bool(true)) => rest.push(named(self.lexicon.flags)?.into()),
                (_, Value::Number(number)) => rest.push(format!("{number} {}", named(self.lexicon.counts)?)),
                _ => return None,
            }
        }
        Some([row.join(" ")].into_iter().chain(rest).collect())
    }
}

impl Group {
    /// Models that have no number are one model, as a character is.
    fn into_object(mut self) -> Object {
        self.fields.entry("models").or_insert(1.into());
        self.fields.extend((!self.weapons.is_empty()).then(|| ("weapons".into(), self.weapons.into())));
        self.fields
    }
}

/// Reads "2x Meltagun" into `count` and `name`.
fn add_name(object: &mut Object, count: &str, words: &str) -> Result<(), String> {
    let (number, name) = number_and_name(words).map_or((None, words), |(number, name)| (Some(number), name));
    number.into_iter().try_for_each(|number| set_once(object, count, number, words))?;
    Some(name).filter(|name| !name.is_empty()).into_iter().try_for_each(|name| set_once(object, "name", name, words))
}
