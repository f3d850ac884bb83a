//! One of a unit's models and the parts that it is made of, from its printed rows or from its own fields.

use super::profile::Unit;
use super::roles::role_of;
use super::rows::{Characteristics, Row};
use crate::games::Amount;
use crate::games::rules::Held;
use crate::games::warhammer::terms::{Category, Role};
use crate::input::{Findings, NoticeCode, pointer};
use crate::words::quote;

/// Something that strikes with its own profile: a rider, a champion, a mount or some crew.
#[derive(Clone)]
pub struct Part {
    /// Empty for a unit that has only its own fields.
    pub name: String,
    pub role: Role,
    /// How many each model has.
    pub count: i32,
    pub values: Characteristics,
    /// The `ap` that the caller gave it.
    pub ap: i32,
    /// The weapons that it would fight with, the preferred first.
    pub weapons: Vec<Held>,
    pub extra_weapons: Vec<Held>,
}

#[derive(Clone)]
pub struct Model {
    /// Those of the whole model, with the first part's for striking and shooting.
    pub values: Characteristics,
    /// The first is the trooper, or else the crew.
    pub parts: Vec<Part>,
    /// The place of the part whose Strength its impact hits and stomps have.
    pub body: usize,
    /// A war machine's own Toughness and Wounds, which count outside combat.
    pub machine: Option<(i32, i32)>,
    /// The rows that are not in play, to which a bracket may still refer.
    pub absent: Vec<String>,
}

impl Part {
    fn new(name: &str, role: Role, count: i32, values: Characteristics) -> Self {
        Self { name: name.into(), role, count, values, ap: 0, weapons: Vec::new(), extra_weapons: Vec::new() }
    }

    /// Whether it carries the unit's `weapon`.
    pub fn is_a_wielder(&self) -> bool {
        matches!(self.role, Role::Trooper | Role::Champion | Role::Crew)
    }
}

impl Model {
    /// Fills in the `role` of each of the unit's rows. The parts of its `split_profiles` come last.
    pub fn read(unit: &mut Unit, category: Category, shares: bool, at: &str, findings: &mut Findings) -> Self {
        let mut model = if unit.profiles.is_empty() {
            let trooper = Part::new("", Role::Trooper, 1, Characteristics::default());
            Self { values: trooper.values, parts: vec![trooper], body: 0, machine: None, absent: Vec::new() }
        } else {
            let rows = read_rows(unit, category, &pointer(at, "profiles"), findings);
            Self::printed(&rows, unit.champion, findings)
        };
        model.values = overridden(model.values, unit);
        model.parts[0].values = overridden(model.parts[0].values, unit);
        for part in model.parts.iter_mut().filter(|part| part.is_a_wielder()) {
            part.ap = unit.ap.unwrap_or(0).abs();
        }
        if shares && category == Category::Cavalry && model.body == 0 && !unit.split_profiles.is_empty() {
            model.body = model.parts.len();
        }
        for split in &unit.split_profiles {
            let values = Characteristics {
                weapon_skill: Some(split.weapon_skill),
                strength: Some(split.strength),
                initiative: Some(split.initiative),
                attacks: Some(Amount::fixed(split.attacks)),
                ..Characteristics::default()
            };
            let part = Part::new(split.name.as_deref().unwrap_or("mounts or crew"), Role::Mount, split.count, values);
            model.parts.push(Part { ap: split.ap.unwrap_or(0).abs(), ..part });
        }
        if unit.champion && model.champion().is_none() {
            let detail = "`champion` has no effect without his row in `profiles`. Add it, or give `extra_attacks`.";
            findings.notice(NoticeCode::NotApplied, detail);
        }
        model
    }

    fn printed(rows: &[(Role, Row)], has_champion: bool, findings: &mut Findings) -> Self {
        use Role::{Champion, Chariot, Crew, Handler, Machine, Mount, Trooper};
        let of = |roles: &'static [Role]| {
            roles.iter().flat_map(|role| rows.iter().filter(move |(one, _)| one == role)).map(|(_, row)| row)
        };
        let machine = of(&[Machine]).next().and_then(|row| row.values.toughness.zip(row.values.wounds));
        let mut parts = Vec::new();
        for role in [Trooper, Crew, Champion, Handler, Mount, Chariot]
            .into_iter()
            .filter(|&role| role != Champion || has_champion)
        {
            for (_, row) in rows.iter().filter(|(one, _)| *one == role) {
                // A war machine's row for its crew already has the Wounds and Attacks of them all.
                let count = row.count.filter(|_| machine.is_none() && role != Trooper).unwrap_or(1);
                parts.push(Part::new(&row.name, role, count, row.values));
            }
        }
        if parts.is_empty() {
            parts.push(Part::new("", Trooper, 1, Characteristics::default()));
        }
        let bonus = |place: usize| of(&[Mount, Chariot]).map(|row| row.bonus[place]).sum::<i32>();
        let values = Characteristics {
            movement: of(&[Mount, Chariot, Trooper, Crew]).find_map(|row| row.values.movement),
            weapon_skill: of(&[Trooper, Crew])
                .filter_map(|row| row.values.weapon_skill)
                .max()
                .or(parts[0].values.weapon_skill),
            toughness: of(&[Chariot, Trooper, Mount])
                .filter_map(|row| row.values.toughness)
                .max()
                .or(parts[0].values.toughness)
                .map(|own| (own + bonus(0)).min(10)),
            wounds: of(&[Chariot, Trooper, Mount, Crew])
                .find_map(|row| row.values.wounds)
                .map(|own| (own + bonus(1)).min(20)),
            leadership: of(&[Trooper, Crew, Handler, Mount]).filter_map(|row| row.values.leadership).max(),
            ..parts[0].values
        };
        let place = |role: Role| parts.iter().position(|part| part.role == role);
        if place(Champion).is_some_and(|at| parts[at].values.wounds > values.wounds) {
            findings.notice(
                NoticeCode::NotApplied,
                "A champion's extra Wounds are not counted. Send such a model among `characters`.",
            );
        }
        let is_absent = |role: Role| role == Role::Other || (role == Champion && !has_champion);
        let absent = rows.iter().filter(|(role, _)| is_absent(*role)).map(|(_, row)| row.name.clone()).collect();
        Self { values, body: place(Chariot).or(place(Mount)).unwrap_or(0), parts, machine, absent }
    }

    pub fn champion(&self) -> Option<&Part> {
        self.parts.iter().find(|part| part.role == Role::Champion)
    }

    pub fn has(&self, role: Role) -> bool {
        self.parts.iter().any(|part| part.role == role)
    }
}

/// Reads the rows at the pointer `at`, each with its role.
fn read_rows(unit: &mut Unit, category: Category, at: &str, findings: &mut Findings) -> Vec<(Role, Row)> {
    let rows: Vec<Row> =
        unit.profiles.iter().enumerate().map(|(index, row)| row.read(&pointer(at, index), findings)).collect();
    let mut known: Vec<(Role, &Row)> = Vec::new();
    for (index, (row, profile)) in rows.iter().zip(&mut unit.profiles).enumerate() {
        let at = || pointer(&pointer(at, index), "role");
        let told = || role_of(row, &known, &rows[index + 1..], category);
        let role = match profile.role.map_or_else(told, Ok) {
            Ok(role @ (Role::Trooper | Role::Champion | Role::Chariot | Role::Machine))
                if known.iter().any(|(one, _)| *one == role) =>
            {
                findings.fault(
                    &at(),
                    format!("A unit has one row for its {}. Give the rest the role `other`.", <&str>::from(role)),
                );
                Role::Other
            }
            Ok(Role::Other) if profile.role.is_none() => {
                let detail = format!(
                    "The row {} is taken for an option, and left out. To use it, give it a `role`.",
                    quote(&row.name)
                );
                findings.notice(NoticeCode::NotApplied, detail);
                Role::Other
            }
            Ok(role) => role,
            Err(why) => {
                findings.fault(&at(), why);
                Role::Other
            }
        };
        profile.role = Some(role);
        known.push((role, row));
    }
    known.into_iter().map(|(role, row)| (role, row.clone())).collect()
}

/// `printed`, with each characteristic that the unit has a field for in its place.
fn overridden(printed: Characteristics, unit: &Unit) -> Characteristics {
    Characteristics {
        movement: unit.movement.map(Amount::fixed).or(printed.movement),
        weapon_skill: unit.weapon_skill.or(printed.weapon_skill),
        ballistic_skill: unit.ballistic_skill.or(printed.ballistic_skill),
        strength: unit.strength.or(printed.strength),
        toughness: unit.toughness.or(printed.toughness),
        wounds: unit.wounds.or(printed.wounds),
        initiative: unit.initiative.or(printed.initiative),
        leadership: unit.leadership.or(printed.leadership),
        attacks: unit.attacks.map(Amount::fixed).or(printed.attacks),
    }
}
