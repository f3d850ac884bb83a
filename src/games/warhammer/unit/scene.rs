//! Who is doing what to whom.

use super::arms::HAND_WEAPON;
use super::checked::CheckedUnit;
use super::model::Part;
use crate::games::rules::Held;
use crate::games::warhammer::terms::{Cause, During, Facing, Purpose};

/// What a unit's tests at the start of a round have left it with.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Mood {
    pub afraid: bool,
    pub fury: bool,
    pub rage: bool,
}

/// What a unit's defences may ask about a hit.
#[derive(Clone, Copy, Default)]
pub struct Hit {
    pub strength: i32,
    pub magical: bool,
    pub flaming: bool,
    pub multiplies: bool,
}

#[derive(Clone, Copy)]
pub struct Occasion {
    pub during: During,
    pub first_round: bool,
    pub test: Option<Purpose>,
    pub cause: Option<Cause>,
    pub long_range: bool,
    pub centre: bool,
    pub hit: Hit,
}

impl Occasion {
    pub fn new(during: During) -> Self {
        Self {
            during,
            first_round: false,
            test: None,
            cause: None,
            long_range: false,
            centre: false,
            hit: Hit::default(),
        }
    }

    pub fn is_combat(self) -> bool {
        matches!(self.during, During::Round | During::Attacks | During::ImpactHits | During::Stomps)
    }
}

/// A unit, or one part of its models, as it takes part in something.
#[derive(Clone, Copy)]
pub struct View<'u> {
    pub unit: &'u CheckedUnit,
    /// Without one, it is the whole model.
    pub part: Option<usize>,
    pub weapon: Option<&'u Held>,
    /// Whether `weapon` is the unit's missile weapon.
    pub shoots: bool,
    /// The side of its enemy that it touches.
    pub facing: Facing,
    pub mood: Mood,
}

impl CheckedUnit {
    /// The whole unit, with the weapon that its troopers fight with.
    pub fn view(&self) -> View<'_> {
        let weapon = self.muster.weapons.first().and_then(Option::as_ref);
        View { unit: self, part: None, weapon, shoots: false, facing: Facing::Front, mood: Mood::default() }
    }
}

impl<'u> View<'u> {
    pub fn part(&self) -> &'u Part {
        &self.unit.model.parts[self.part.unwrap_or(0)]
    }

    pub fn has_hand_weapon(self) -> bool {
        self.weapon.is_some_and(|weapon| weapon.row.name == HAND_WEAPON)
    }
}
