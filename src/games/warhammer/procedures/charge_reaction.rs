//! A whole charge: the target's reaction, and then the charge roll.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Dice, Entry, Field, Flow, Log, Procedure, Step};
use crate::games::verdict::{ALLOWED, among, judge, reasons, refusal};
use crate::games::warhammer::combat::{
    Aim, CHARGER_AFTER, Charge, ChargeMove, Command, Cover, DeclaredReaction, Loss, MOVED, Refusal, SUCCESS,
    TargetMove, Volley, after_panic, shot_charger_test,
};
use crate::games::warhammer::edition::Edition;
use crate::games::warhammer::terms::{MoraleResult, Reaction};
use crate::games::warhammer::unit::{Facing, Unit, notice_ignored};
use crate::games::{Definition, Inches, Side};
use crate::input::Findings;
use crate::words::count;

const PASSED: Field<bool> = Field::scalar("passed", "Whether an advanced reaction passes its test.").optional();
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
}

pub struct ChargeReaction {
    charge: Charge,
    declared: DeclaredReaction,
    volley: Option<Volley>,
    refusals: Vec<Refusal>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Progress {
    passed: bool,
    /// The result of the charger's panic test, or `wiped_out`.
    panic: MoraleResult,
    defender_moved: i32,
    charge: ChargeMove,
}

impl Progress {
    fn is_stopped(self) -> bool {
        !matches!(self.panic, MoraleResult::NoTest | MoraleResult::Holds)
    }
}

impl Definition for ChargeReaction {
    type Charts = Edition;
    type Input = ChargeReactionInput;

    const NAME: &str = "charge-reaction";
    const SUMMARY: &str = "A unit reacts to a charge, and the charger then rolls to reach it";
    const OUTCOME: &[Column] = &[
        ALLOWED.column,
        reasons::<Refusal>().column,
        PASSED.column,
        WOUNDS.column,
        CASUALTIES.column,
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

    fn example() -> Value {
        json!({
            "reaction": "stand_and_shoot",
            "distance": 10,
            "charger": {"models": 8, "movement": 7, "toughness": 3, "wounds": 1, "leadership": 7, "armour": "light"},
            "defender": {"models": 10, "width": 10, "ballistic_skill": 4, "missile_weapon": {"range": 24, "strength": 3}},
        })
    }

    fn check(input: &mut ChargeReactionInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        Some(input.check(edition, findings))
    }
}

impl ChargeReactionInput {
    fn check(&mut self, edition: &Arc<Edition>, findings: &mut Findings) -> ChargeReaction {
        let charger = self.charger.check("charger", "/input/charger", edition, findings);
        let unit = self.defender.check("defender", "/input/defender", edition, findings);
        let Self { reaction, distance, facing, sees_charger, cover, shooters, .. } = *self;
        let (advanced, shoots) = (reaction.is_advanced(), reaction.shoots(true));
        let ignored = [
            ("command", self.command.is_some() && !advanced),
            ("cover", cover != Cover::None && !shoots),
            ("shooters", shooters.is_some() && !shoots),
        ];
        notice_ignored(ignored, "in this reaction", findings);
        if shoots && shooters.zip(self.defender.models).is_some_and(|(shooters, models)| shooters > models) {
            findings.fault("/input/shooters", "More models shoot than the defender has. Give at most its `models`.");
        }
        let command = if advanced { *self.command.get_or_insert(Command::Champion) } else { Command::Champion };
        let charge = Charge::new(charger, distance, self.difficult_terrain, findings);
        let declared = DeclaredReaction { unit, reaction, command, facing, sees_charger };
        let both = charge.refusals().into_iter().chain(declared.refusals(&charge));
        let refusals = among(both.map(|refusal| (true, refusal)));

        let (unit, allowed) = (&declared.unit, refusals.is_empty());
        if allowed && (declared.asks_general() || (shoots && shooters.is_none())) {
            unit.need_formation(findings);
        }
        let volley = unit.profile.missile_weapon.as_ref().filter(|_| allowed && shoots).map(|weapon| {
            let aim = Aim { distance, cover, shooters, waits: reaction == Reaction::WhitesOfTheirEyes };
            Volley::new(unit, weapon, &aim, &charge.unit, findings)
        });
        ChargeReaction { charge, declared, volley, refusals }
    }
}

impl ChargeReaction {
    fn declare(&self, dice: &mut Dice) -> Step<bool> {
        let DeclaredReaction { unit, reaction, .. } = &self.declared;
        // Editions disagree only on whether a unit may shoot at a charger that is exactly its Movement away.
        if reaction.shoots(true)
            && self.charge.distance.0 == f64::from(self.charge.movement)
            && !self.declared.is_quick()
        {
            dice.relies_on("stand_and_shoot_at_movement");
        }
        if !self.refusals.is_empty() {
            return Ok(false);
        }
        let passed = self.declared.command(dice)?;
        dice.tell(|| Entry::new("reaction", unit.side, format!("The defender {}", reaction.words(passed))))?;
        Ok(passed)
    }

    fn shoot<'r, 'a>(&self, shoots: bool, flow: Flow<'r, 'a, ()>) -> Flow<'r, 'a, Loss> {
        let charger = &self.charge.unit;
        match self.volley.as_ref().filter(|_| shoots) {
            Some(volley) => volley.fire(flow).tell(|loss| loss.entry(charger)),
            None => flow.map(|()| Loss::before(charger)),
        }
    }

    fn flees(&self, progress: &Progress) -> bool {
        self.refusals.is_empty() && self.declared.reaction.flees(progress.passed)
    }

    fn counters(&self) -> bool {
        self.refusals.is_empty() && self.declared.reaction == Reaction::CounterCharge
    }

    /// A counter charge stops at the charger.
    fn defender_moved(&self, progress: &Progress) -> Inches {
        let rolled = f64::from(progress.defender_moved);
        Inches(if self.counters() { rolled.min(self.charge.distance.0) } else { rolled })
    }

    fn charge(&self, progress: &Progress, dice: &mut Dice) -> Step<ChargeMove> {
        match progress.defender_moved {
            _ if progress.is_stopped() || !self.refusals.is_empty() => Ok(ChargeMove::default()),
            inches if self.flees(progress) => self.charge.roll(TargetMove::Fled(inches), dice),
            inches if self.counters() => self.charge.roll(TargetMove::Advanced(inches), dice),
            _ => self.charge.roll(TargetMove::Stands, dice),
        }
    }

    fn charger_after(&self, progress: &Progress, loss: Loss) -> Unit {
        let before = &self.charge.unit.profile;
        let now = if self.volley.is_some() { before.wounded(loss.lost()) } else { before.clone() };
        let now = match progress.panic {
            _ if !self.refusals.is_empty() => return now,
            MoraleResult::NoTest | MoraleResult::WipedOut => now,
            tested => after_panic(now, tested),
        };
        if self.flees(progress) { now.disengaged() } else { progress.charge.after(&now) }
    }

    fn defender_after(&self, progress: &Progress, loss: Loss) -> Unit {
        let DeclaredReaction { unit, reaction, .. } = &self.declared;
        // A unit that was not in combat loses what an earlier charge or reaction gave it.
        let engaged = unit.profile.in_combat || !self.refusals.is_empty();
        let before = if engaged { unit.profile.clone() } else { unit.profile.disengaged() };
        let now = Unit { counter_charged: before.counter_charged || self.counters(), ..before };
        let scored = loss.scored(&self.charge.unit);
        match (self.flees(progress), progress.charge.reached) {
            (true, true) => now.destroyed(),
            (true, false) => now.fled(),
            (false, false) => now,
            (false, true) if self.counters() => now.charged_home(self.defender_moved(progress)),
            (false, true) => Unit {
                in_combat: true,
                stance: reaction.stance(progress.passed).or(now.stance),
                shooting_wounds: Some(scored)
                    .filter(|&n| n > 0 && unit.edition.shooting_wounds_score)
                    .or(now.shooting_wounds),
                ..now
            },
        }
    }

    fn summary(&self, progress: &Progress, slain: i32) -> String {
        let end = match (progress.charge.reached, self.flees(progress)) {
            _ if !self.refusals.is_empty() => return refusal(&self.refusals),
            _ if progress.panic == MoraleResult::WipedOut => "the charger is wiped out".into(),
            _ if progress.is_stopped() => "the charger panics".into(),
            (true, true) => "it is caught and destroyed".into(),
            (true, false) => "the charge succeeds".into(),
            (false, _) => format!("the charger falls short and moves {}", progress.charge.moved),
        };
        let reaction = self.declared.reaction;
        let slain = reaction.shoots(progress.passed).then(|| format!(", slaying {}", count(slain, "model")));
        format!("The defender {}{}; {end}", reaction.words(progress.passed), slain.unwrap_or_default())
    }
}

impl Procedure for ChargeReaction {
    fn run(&self, flow: Flow<()>) {
        let (charger, allowed, shot) = (&self.charge.unit, self.refusals.is_empty(), Log::new());
        let tested = allowed && self.declared.reaction.is_advanced();
        judge(flow, self.declared.unit.side, &self.refusals)
            .step(|(), dice| self.declare(dice))
            .report(PASSED, |&passed| tested.then_some(passed))
            .call(
                |&passed| self.declared.reaction.shoots(passed),
                |&shoots, flow| self.shoot(shoots, flow),
                |&passed, &loss| (passed, loss),
            )
            .report(WOUNDS, |(_, loss)| loss.scored(charger))
            .report(CASUALTIES, |(_, loss)| loss.slain(charger))
            .step(|&(passed, loss), dice| {
                dice.log(&shot, || loss);
                Ok(Progress { passed, panic: shot_charger_test(charger, loss, dice)?, ..Progress::default() })
            })
            .report(PANICKED, |progress| progress.is_stopped() && progress.panic != MoraleResult::WipedOut)
            .step(|progress, dice| {
                let defender_moved = if allowed { self.declared.roll_move(progress.passed, dice)? } else { 0 };
                Ok(Progress { defender_moved, ..*progress })
            })
            .report(DEFENDER_MOVED, |progress| self.defender_moved(progress))
            .step(|progress, dice| Ok(Progress { charge: self.charge(progress, dice)?, ..*progress }))
            .report(SUCCESS, |progress| progress.charge.reached)
            .report(MOVED, |progress| progress.charge.moved)
            .report(CAUGHT, |progress| progress.charge.reached && self.flees(progress))
            .report(COMBAT, |progress| progress.charge.reached && !self.flees(progress))
            .show(CHARGER_AFTER, |progress| self.charger_after(progress, shot.entries()[0]))
            .show(DEFENDER_AFTER, |progress| self.defender_after(progress, shot.entries()[0]))
            .summarise(|progress, outcome| self.summary(progress, outcome.get(CASUALTIES)));
    }
}
