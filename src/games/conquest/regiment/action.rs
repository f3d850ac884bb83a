//! What a regiment can be doing. The rule table says in which of these each special rule applies.

use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, strum::IntoStaticStr, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Clash,
    Duel,
    Impact,
    Volley,
    Spell,
    Trample,
    AuraOfDeath,
    HitsBack,
    Morale,
    Charge,
    Rally,
    Decay,
}
