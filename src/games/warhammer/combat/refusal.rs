//! Why the rules forbid a move, or call for no test.

use serde::Serialize;
use utoipa::ToSchema;

#[derive(Clone, Copy, PartialEq, Serialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    #[strum(to_string = "a unit is destroyed")]
    Destroyed,
    #[strum(to_string = "the unit is fleeing")]
    Fleeing,
    #[strum(to_string = "the unit is in combat")]
    InCombat,
    #[strum(to_string = "this ruleset has no such move")]
    NotInRuleset,

    #[strum(to_string = "a drawn combat has no break test")]
    Draw,
    #[strum(to_string = "the unit has tested for panic in this phase")]
    AlreadyTested,
    #[strum(to_string = "its casualties are too light for panic")]
    LightCasualties,
    #[strum(to_string = "the friend is too far away to cause panic")]
    FriendTooFar,
    #[strum(to_string = "the friend is too small to cause panic")]
    FriendTooSmall,

    #[strum(to_string = "the target is beyond the longest charge that may be declared")]
    TooFar,
    #[strum(to_string = "a fleeing unit must flee")]
    MustFlee,
    #[strum(to_string = "a unit in combat must hold")]
    MustHold,
    #[strum(to_string = "the unit has no missile weapon")]
    NoMissileWeapon,
    #[strum(to_string = "the unit cannot see the charger")]
    NoSight,
    #[strum(to_string = "the charger is too close")]
    TooClose,
    #[strum(to_string = "the unit lacks the special rule for this reaction")]
    LacksRule,
    #[strum(to_string = "only cavalry, chariots and monsters may be counter charged")]
    WrongCharger,
    #[strum(to_string = "the charge is not at its front")]
    NotFront,
    #[strum(to_string = "the unit has counter charged this turn")]
    AlreadyCounterCharged,
    #[strum(to_string = "the unit is not infantry or monstrous infantry")]
    NotInfantry,
    #[strum(to_string = "the unit is not fast cavalry")]
    NotFastCavalry,
    #[strum(to_string = "the unit has no shields")]
    NoShields,
    #[strum(to_string = "the unit has no spears")]
    NoSpears,
    #[strum(to_string = "the unit has no champion or character")]
    NoChampion,
    #[strum(to_string = "the general is dead or fleeing")]
    NoGeneral,

    #[strum(to_string = "the loser does not retreat")]
    NoRetreat,
    #[strum(to_string = "the unit did not wipe out its enemy")]
    EnemyRemains,
    #[strum(to_string = "the unit did not charge this turn")]
    NotCharged,

    #[strum(to_string = "a unit that is deeper than wide cannot charge")]
    MarchingColumn,
    #[strum(to_string = "a unit of this kind cannot charge")]
    CannotCharge,
    #[strum(to_string = "the unit's special rules forbid it to flee")]
    CannotFlee,
    #[strum(to_string = "its weapon cannot stand and shoot")]
    Cumbersome,
    #[strum(to_string = "its weapon cannot shoot after a move")]
    Moved,
    #[strum(to_string = "the target is out of range")]
    OutOfRange,
    #[strum(to_string = "the model is no wizard")]
    NotAWizard,
}
