//! The rules that procedures are built from: charges and reactions, fighting and shooting, and Leadership tests.

mod attack_group;
pub mod break_test;
mod challenge;
mod charge_roll;
mod combat_result;
mod damage;
mod declared_reaction;
mod fight;
mod fighting_ranks;
mod hits;
mod leadership_test;
mod loss;
mod panic_and_rally;
mod refusal;
mod saves;
mod stand_and_shoot;
mod to_hit;
mod to_wound;
mod two_dice;
mod wounding;

pub use break_test::{Defeat, Remaining};
pub use challenge::Challenge;
pub use charge_roll::{CHARGER_AFTER, Charge, ChargeMove, MOVED, SUCCESS, TargetMove};
pub use combat_result::{CombatResult, Winner, total};
pub use declared_reaction::{Command, DeclaredReaction};
pub use fight::{ATTACKER, DEFENDER, Fight, Losses};
pub use leadership_test::{LeadershipTest, restrain};
pub use loss::Loss;
pub use panic_and_rally::{after_panic, panic_exemptions, panic_test, rally_test, shot_charger_test};
pub use refusal::Refusal;
pub use stand_and_shoot::{Aim, Cover, Volley};
pub use two_dice::{Rolled, TwoDice};
