//! What the procedures share. From the smallest part to the largest: single rolls such as `to_hit` and `defence`, the
//! `attack_sequence` against one target, an `attack_action` against all targets, and `opponents` that act in turn.

mod attack_action;
mod attack_sequence;
mod casualties;
mod charge_roll;
mod contact;
mod damage;
mod decay_roll;
mod defence;
mod hits_back;
mod matchup;
mod melee_input;
mod morale;
mod opponents;
mod refusal;
mod round;
mod shots;
mod strikes;
mod sum;
mod to_hit;

pub use attack_action::{AttackAction, ONE_TARGET, SEVERAL_TARGETS};
pub use attack_sequence::AttackSequence;
pub use casualties::{BROKEN, DESTROYED, STANDS_LOST};
pub use charge_roll::ChargeRoll;
pub use contact::Contact;
pub use damage::{DAMAGE, Damage, TOTAL_WOUNDS, WOUNDS_REMOVED};
pub use decay_roll::DecayRoll;
pub use matchup::{Matchup, SIDES, Sides};
pub use melee_input::MeleeInput;
pub use morale::{MORALE_WOUNDS, Morale, Threat, declined_duel_reroll, need_resolve, resolve_target};
pub use opponents::{Cache, CombatState, Losses, Opponents, SideAction};
pub use refusal::{AttackRefusal, VERDICT, refusals};
pub use round::{Round, When};
pub use shots::Shots;
pub use sum::Sum;
pub use to_hit::{Bonus, Hits, ToHit};
