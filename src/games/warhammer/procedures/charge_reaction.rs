//! A whole charge: the target's reaction, and then the charge roll.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Field, Flow, Procedure};
use crate::games::verdict::{ALLOWED, judge, reasons, refusal};
use crate::games::warhammer::combat::Refusal;
use crate::games::warhammer::combat::charges::{
    AFRAID, CHARGER_AFTER, Command, Declaration, MOVED, Progress, SUCCESS, WholeCharge,
};
use crate::games::warhammer::combat::shooting::{Aim, Cover};
use crate::games::warhammer::edition::Edition;
use crate::games::warhammer::terms::{Facing, MoraleResult, Reaction};
use crate::games::warhammer::unit::{LAYOUTS, Unit, notice_ignored};
use crate::games::{Definition, Inches, Points, Side};
use crate::input::{Findings, Layout};
use crate::words::count;

const PASSED: Field<bool> = Field::scalar("passed", "Whether an advanced reaction passes its test.").optional();
const TERRIFIED: Field<bool> =
    Field::scalar("defender_terrified", "If it must test for Terror: whether it fails, and flees.").optional();
const POINTS_LOST: Field<Points> =
    Field::scalar("points_lost", "If the charger has `points`: their share for its `wounds`.").optional();
const WOUNDS: Field<i32> = Field::scalar("wounds", "The Wounds that the charger loses to shots.");
const CASUALTIES: Field<i32> = Field::scalar("casualties", "The charger's models that are shot down.");
const PANICKED: Field<bool> =
    Field::scalar("charger_panicked", "Whether the shots panic the charger, and end its charge.");
const DEFENDER_MOVED: Field<Inches> = Field::scalar("defender_moved", "The inches that it flees or counter charges.");
const CAUGHT: Field<bool> = Field::scalar("caught", "Whether the defender is caught as it flees, and so destroyed.");
const COMBAT: Field<bool> = Field::scalar("combat", "Whether a clash follows.");
const DEFENDER_AFTER: Field<Unit> =
    Field::object("defender_after", "The clash's `defender`, with what its reaction gave it.");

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
    /// Whether they use Multiple Shots. By default they do if that gives more hits.
    #[serde(skip_serializing_if = "Option::is_none")]
    multiple_shots: Option<bool>,
}

pub struct ChargeReaction(WholeCharge);

impl Definition for ChargeReaction {
    type Charts = Edition;
    type Input = ChargeReactionInput;

    const NAME: &str = "charge-reaction";
    const SUMMARY: &str = "A unit reacts to a charge, and the charger then rolls to reach it";
    const OUTCOME: &[Column] = &[
        ALLOWED.column,
        reasons::<Refusal>().column,
        AFRAID.column,
        TERRIFIED.column,
        PASSED.column,
        WOUNDS.column,
        CASUALTIES.column,
        POINTS_LOST.column,
        PANICKED.column,
        DEFENDER_MOVED.column,
        SUCCESS.column,
        MOVED.column,
        CAUGHT.column,
        COMBAT.column,
        CHARGER_AFTER.column,
        DEFENDER_AFTER.column,
    ];
    const SIDES: &[Side] = &[Side::acting("charger"), Side::opposing("defender")];
    const HEADLINE: &[&str] = &["success", "caught", "passed", "casualties"];
    const LAYOUTS: &[Layout] = &LAYOUTS;

    fn example() -> Value {
        json!({
            "reaction": "stand_and_shoot",
            "distance": 10,
            "charger": {
                "models": 8, "width": 4, "movement": 7, "weapon_skill": 4, "strength": 3, "toughness": 3, "wounds": 1,
                "initiative": 3, "attacks": 1, "leadership": 7, "armour": "light",
            },
            "defender": {
                "models": 10, "width": 10, "weapon_skill": 3, "ballistic_skill": 4, "strength": 3, "toughness": 3, "wounds": 1,
                "initiative": 3, "attacks": 1, "leadership": 7, "missile_weapon": {"range": 24, "strength": 3},
            },
        })
    }

    fn check(input: &mut ChargeReactionInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        Some(Self(input.check(edition, findings)))
    }
}

impl ChargeReactionInput {
    fn check(&mut self, edition: &Arc<Edition>, findings: &mut Findings) -> WholeCharge {
        let charger = self.charger.check("charger", "/input/charger", edition, findings);
        let unit = self.defender.check("defender", "/input/defender", edition, findings);
        let Self {
            reaction, distance, facing, sees_charger, cover, shooters, multiple_shots, difficult_terrain, ..
        } = *self;
        let (advanced, shoots) = (reaction.is_advanced(), reaction.shoots(true));
        let ignored = [
            ("command", self.command.is_some() && !advanced),
            ("cover", cover != Cover::None && !shoots),
            ("shooters", shooters.is_some() && !shoots),
            ("multiple_shots", multiple_shots.is_some() && !shoots),
        ];
        notice_ignored(ignored, "in this reaction", findings);
        if shoots && shooters.zip(self.defender.models).is_some_and(|(shooters, models)| shooters > models) {
            findings.fault("/input/shooters", "More models shoot than the defender has. Give at most its `models`.");
        }
        let command = if advanced { *self.command.get_or_insert(Command::Champion) } else { Command::Champion };
        let waits = reaction == Reaction::WhitesOfTheirEyes;
        let aim = Aim {
            distance,
            cover,
            facing: Facing::Front,
            shooters,
            multiple_shots,
            template: None,
            stands_and_shoots: true,
            waits,
        };
        WholeCharge::new(
            charger,
            unit,
            &Declaration { reaction, command, facing, difficult_terrain, sees_charger, aim },
            findings,
        )
    }
}

impl ChargeReaction {
    fn summary(&self, progress: &Progress) -> String {
        let whole = &self.0;
        let Some(reaction) = whole.reaction(progress) else {
            return if progress.afraid {
                "The charger is afraid, and stays where it is".into()
            } else {
                refusal(&whole.refusals)
            };
        };
        let end = match (progress.charge.reached, whole.flees(progress)) {
            _ if progress.panic == MoraleResult::WipedOut => "the charger is wiped out".into(),
            _ if progress.is_stopped() => "the charger panics".into(),
            (true, true) => "it is caught and destroyed".into(),
            (true, false) => "the charge succeeds".into(),
            (false, _) => format!("the charger falls short and moves {}", progress.charge.moved),
        };
        let slain = count(progress.loss.slain(&whole.charge.unit), "model");
        let slain = if reaction.shoots(progress.passed) { format!(", slaying {slain}") } else { String::new() };
        format!("The defender {}{slain}; {end}", reaction.words(progress.passed))
    }
}

impl Procedure for ChargeReaction {
    fn run(&self, flow: Flow<()>) {
        let whole = &self.0;
        let (charger, defender) = (&whole.charge.unit, &whole.declared.unit);
        let is_tested = |progress: &Progress| whole.reaction(progress).is_some_and(Reaction::is_advanced);
        whole
            .run(judge(flow, defender.side, &whole.refusals))
            .report(AFRAID, |progress| whole.charge.tests_for_fear().then_some(progress.afraid))
            .report(TERRIFIED, |progress| whole.tests_for_terror().then_some(progress.terrified))
            .report(PASSED, |progress| is_tested(progress).then_some(progress.passed))
            .report(WOUNDS, |progress| progress.loss.scored(charger))
            .report(CASUALTIES, |progress| progress.loss.slain(charger))
            .report(POINTS_LOST, |progress| charger.points_lost(progress.loss.of(charger)))
            .report(PANICKED, |progress| progress.is_stopped() && progress.panic != MoraleResult::WipedOut)
            .report(DEFENDER_MOVED, |progress| whole.defender_moved(progress))
            .report(SUCCESS, |progress| progress.charge.reached)
            .report(MOVED, |progress| progress.charge.moved)
            .report(CAUGHT, |progress| progress.charge.reached && whole.flees(progress))
            .report(COMBAT, |progress| progress.charge.reached && !whole.flees(progress))
            .show(CHARGER_AFTER, |progress| charger.after(whole.charger_after(progress)))
            .show(DEFENDER_AFTER, |progress| defender.after(whole.defender_after(progress)))
            .summarise(|progress, _| self.summary(progress));
    }
}
