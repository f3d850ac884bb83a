//! Every special rule that the service knows. A new rule is a row here and a few lines where it acts.

use serde_json::{Value, json};

/// What may follow a rule's name.
#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Nothing,
    Number,
    /// The roll that saves, so lower is better.
    Save,
    /// A number, or one die and a number.
    Die,
    /// A number, or dice and a number.
    Dice,
}

pub struct Row {
    pub rule: Rule,
    pub name: &'static str,
    /// Other spellings.
    pub also: &'static [&'static str],
    pub takes: Takes,
    effect: &'static str,
}

macro_rules! rules {
    ($($rule:ident $name:literal $(| $also:literal)*, $takes:ident, $effect:literal;)*) => {
        #[derive(Clone, Copy, PartialEq)]
        pub enum Rule {
            $($rule),*
        }

        /// In the order of [`Rule`].
        pub const TABLE: &[Row] =
            &[$(Row { rule: Rule::$rule, name: $name, also: &[$($also),*], takes: Takes::$takes, effect: $effect }),*];
    };
}

rules! {
    AlwaysStrikesFirst "Always Strikes First", Nothing, "Strikes before all others. Re-rolls misses if its Initiative is at least the enemy's, unless the enemy has the rule too.";
    AlwaysStrikesLast "Always Strikes Last", Nothing, "Strikes after all others. With Always Strikes First, it strikes by Initiative.";
    StrikeFirst "Strike First", Nothing, "Initiative 10.";
    StrikeLast "Strike Last", Nothing, "Initiative 1. With Strike First, neither acts.";
    ImpactHits "Impact Hits", Dice, "After a charge, X automatic hits from each of its models that touches the enemy.";
    FightInExtraRank "Fight in Extra Rank", Nothing, "One more rank supports.";
    Hatred "Hatred", Nothing, "Re-rolls misses in the first round.";
    PoisonedAttacks "Poisoned Attacks" | "Poison", Nothing, "A natural 6 to hit wounds more easily: see the parameter `poison_bonus`.";
    KillingBlow "Killing Blow", Nothing, "A natural 6 to wound in combat allows only a ward save, and slays the model.";
    MultipleWounds "Multiple Wounds", Die, "Each unsaved wound becomes X, on one model.";
    ArmourPiercing "Armour Piercing", Nothing, "Armour saves against it are 1 worse.";
    ArmourBane "Armour Bane", Number, "Armour saves are X worse against a natural 6 to wound.";
    FlamingAttacks "Flaming Attacks", Nothing, "Allows no Regeneration.";
    WardSave "Ward Save" | "Ward", Save, "A save after armour that nothing modifies.";
    Regeneration "Regeneration", Save, "One more save: see the parameter `regeneration`.";
    Frenzy "Frenzy", Nothing, "No ward save from parrying. Add its extra attack to `attacks` yourself.";
    CloseOrder "Close Order", Nothing, "Adds to the combat score of a unit that is strong enough and no deeper than wide.";
    Stubborn "Stubborn", Nothing, "Always steadfast; or, where units give ground, falls back in place of its first break test.";
    Unbreakable "Unbreakable", Nothing, "Has the best result of a break test with no roll.";
    ColdBlooded "Cold-blooded", Nothing, "Tests on the lowest two of three dice: see the parameter `cold_blooded_tests`.";
    Swiftstride "Swiftstride", Nothing, "A third die to charge, flee, pursue and overrun: see the parameter `swiftstride`.";
    QuickToFire "Quick to Fire", Nothing, "May stand and shoot however near the charger is.";
    QuickShot "Quick Shot", Nothing, "May stand and shoot however near the charger is.";
    CounterCharge "Counter Charge", Nothing, "May react by counter charging.";
    FireAndFlee "Fire & Flee" | "Fire and Flee", Nothing, "May react by shooting and then fleeing.";
    FastCavalry "Fast Cavalry", Nothing, "May try to fire and fade.";
    Elven "Elven" | "Elf" | "Elves", Nothing, "As fast cavalry, it fires and fades with no test.";
    WhitesOfTheirEyes "Whites of Their Eyes" | "Shoot for the Whites of Their Eyes", Nothing, "Makes this reaction with no test.";
    Brace "Brace!", Nothing, "Makes this reaction with no test.";
    AtTheReady "At the Ready!", Nothing, "Makes this reaction with no test.";
    FormSquare "Form Square!", Nothing, "Makes this reaction with no test.";
    FireAndFade "Fire and Fade", Nothing, "Makes this reaction with no test.";
}

impl Rule {
    pub fn name(self) -> &'static str {
        TABLE[self as usize].name
    }

    pub fn names() -> impl Iterator<Item = &'static str> + Clone {
        TABLE.iter().map(|row| row.name)
    }

    /// Whether it belongs to a model's attacks, and so may stand on a mount or a weapon.
    pub fn is_for_attacks(self) -> bool {
        use Rule::*;
        (self.is_for_shots() && !matches!(self, QuickToFire | QuickShot))
            || matches!(
                self,
                AlwaysStrikesFirst | AlwaysStrikesLast | StrikeFirst | StrikeLast | ImpactHits | Hatred | KillingBlow
            )
    }

    pub fn is_for_shots(self) -> bool {
        use Rule::*;
        matches!(
            self,
            PoisonedAttacks | MultipleWounds | ArmourPiercing | ArmourBane | FlamingAttacks | QuickToFire | QuickShot
        )
    }
}

/// Rules that change no dice here.
pub const NO_EFFECT: &[&str] =
    &["Ambushers", "Drilled", "Magic Resistance", "Magical Attacks", "Move or Fire", "Scouts", "Vanguard"];

/// Rules that the service does not apply, as it lacks the facts that they need or does not roll their dice.
#[rustfmt::skip]
pub const NOT_APPLIED: &[&str] = &[
    "Breath Weapon", "Devastating Charge", "Ethereal", "Extra Attack", "Fear", "First Charge", "Flammable", "Fly",
    "Furious Charge", "Heroic Killing Blow", "Horde", "Immune to Psychology", "Impetuous", "Large Target",
    "Monster Slayer", "Multiple Shots", "Open Order", "Random Attacks", "Random Movement", "Scaly Skin", "Shieldwall",
    "Skirmishers", "Stomp", "Stomp Attacks", "Stupidity", "Terror", "Thunderstomp", "Unstable", "Veteran", "Warband",
];

pub fn catalogue() -> Vec<Value> {
    let rows = TABLE.iter().map(|row| {
        json!({"name": row.name, "status": "applied", "takes_number": row.takes != Takes::Nothing, "effect": row.effect})
    });
    let named = |names: &'static [&str], status: &'static str| {
        names.iter().map(move |name| json!({"name": name, "status": status}))
    };
    rows.chain(named(NO_EFFECT, "no_effect")).chain(named(NOT_APPLIED, "not_applied")).collect()
}
