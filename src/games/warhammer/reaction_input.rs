//! A charge reaction's input, and its checks.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::charge::Charge;
use super::charge_reaction::ChargeReaction;
use super::checked::notice_idle;
use super::edition::Edition;
use super::reaction::{Command, Declared, Reaction};
use super::shooting::{Aim, Cover, Volley};
use super::troops::Facing;
use super::unit::Unit;
use crate::games::inches::Inches;
use crate::games::verdict::among;
use crate::input::Findings;

#[derive(Deserialize, Serialize, ToSchema)]
pub struct ChargeReactionInput {
    /// Needs `movement`. To be shot at, it needs `models`, `toughness`, `wounds` and, if it can panic, `leadership`.
    charger: Unit,
    defender: Unit,
    reaction: Reaction,
    /// For an advanced reaction. By default the champion.
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<Command>,
    /// Inches between the two as the charge is declared.
    #[schema(value_type = f64, minimum = 0, maximum = 1000)]
    distance: Inches,
    /// The defender's side that is charged.
    #[schema(default = "front")]
    facing: Facing,
    #[schema(default = false)]
    difficult_terrain: bool,
    #[schema(default = true)]
    sees_charger: bool,
    /// The charger's cover against shots.
    #[schema(default = "none")]
    cover: Cover,
    /// The models that shoot. By default those in the ruleset's `shooting_ranks`.
    #[schema(minimum = 0, maximum = 200)]
    #[serde(skip_serializing_if = "Option::is_none")]
    shooters: Option<i32>,
}

impl ChargeReactionInput {
    pub fn check(&mut self, edition: &Arc<Edition>, findings: &mut Findings) -> ChargeReaction {
        let charger = self.charger.check("charger", "/input/charger", edition, findings);
        let unit = self.defender.check("defender", "/input/defender", edition, findings);
        let Self { reaction, distance, facing, sees_charger, cover, shooters, .. } = *self;
        let (advanced, shoots) = (reaction.is_advanced(), reaction.shoots(true));
        let idle = [
            ("command", self.command.is_some() && !advanced),
            ("cover", cover != Cover::None && !shoots),
            ("shooters", shooters.is_some() && !shoots),
        ];
        notice_idle(idle, "in this reaction", findings);
        if shoots && shooters.zip(self.defender.models).is_some_and(|(shooters, models)| shooters > models) {
            findings.fault("/input/shooters", "More models shoot than the defender has. Give at most its `models`.");
        }
        let command = if advanced { *self.command.get_or_insert(Command::Champion) } else { Command::Champion };
        let charge = Charge::new(charger, distance, self.difficult_terrain, findings);
        let declared = Declared { unit, reaction, command, facing, sees_charger };
        let both = charge.refusals().into_iter().chain(declared.refusals(&charge));
        let refusals = among(both.map(|refusal| (true, refusal)));

        let (unit, allowed) = (&declared.unit, refusals.is_empty());
        if allowed && (declared.asks_general() || (shoots && shooters.is_none())) {
            unit.need_block(findings);
        }
        let volley = unit.profile.missile_weapon.as_ref().filter(|_| allowed && shoots).map(|weapon| {
            unit.need(&[("ballistic_skill", unit.profile.ballistic_skill)], findings);
            charge.unit.need_body(findings);
            if edition.shots_panic_charger {
                charge.unit.need_leadership(findings);
            }
            let aim = Aim { distance, cover, shooters, waits: reaction == Reaction::WhitesOfTheirEyes };
            Volley::new(unit, weapon, &aim, &charge.unit)
        });
        ChargeReaction { charge, declared, volley, refusals }
    }
}
