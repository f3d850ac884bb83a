//! What a special rule that is data can read and change.

use super::action::Action;
use super::profile::{Class, Facing, Type};
use crate::games::rules::{Vocabulary, terms};
use strum::VariantNames;

terms!(SituationFact {
    Action: OneOf(<self::Action as VariantNames>::VARIANTS), "What is being resolved.";
    Acting: Flag, "Whether the regiment takes that action, and is not its target.";
    Facing: OneOf(<self::Facing as VariantNames>::VARIANTS), "The target's side that is struck.";
});

terms!(UnitFact {
    Type: OneOf(<self::Type as VariantNames>::VARIANTS), "Its `type`.";
    Class: OneOf(<self::Class as VariantNames>::VARIANTS), "Its `class`.";
    Rules: Rules, "The names of its special rules.";
    Stands: Whole, "The stands that it has left.";
    EngagedStands: Whole, "Those in contact.";
    March: Whole, "As printed.";
    Volley: Whole, "As printed.";
    Clash: Whole, "As printed.";
    Attacks: Whole, "As printed.";
    Wounds: Whole, "As printed.";
    Resolve: Whole, "As printed.";
    Defence: Whole, "As printed.";
    Evasion: Whole, "As printed.";
    Broken: Flag, "Whether it is broken.";
    Inspired: Flag, "Its `inspired`.";
    Charged: Flag, "Whether it has charged this round.";
    Flanked: Flag, "Whether an enemy touches its flank or rear.";
});

terms!(Stat {
    March: Highest, "For a charge.";
    Volley: Highest, "To hit with shots.";
    Clash: Highest, "To hit with strikes and impact attacks.";
    Attacks: Highest, "Of each engaged stand or model.";
    ExtraStrikes: Highest, "Of the whole regiment, in a clash.";
    Resolve: Highest, "In morale and rally tests, unless it is a dash.";
    Defence: Highest, "Before Shield and Cleave.";
    Evasion: Highest, "Used where it is higher than Defence.";
});

pub fn vocabulary() -> Vocabulary {
    Vocabulary { situation: SituationFact::terms(), unit: UnitFact::terms(), stats: Stat::terms() }
}
