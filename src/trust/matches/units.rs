//! A match's units: enrolling them, reading them, and beginning a new round for all.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::seats::Speaker;
use super::shares::Addition;
use super::storage::{Fields, decode, encode};
use super::{Match, Matches, Note, NoteKind, field};
use crate::answer::{Answer, Code, Enrolled, Problem};
use crate::input::{Findings, Notice, fold};
use crate::request::{Credential, Entrant, Roster};
use crate::rulesets::Rules;
use crate::words::quote;

const MOST_UNITS: usize = 200;
/// Less than all, so that the first to enrol leaves room for the other.
const MOST_UNITS_OF_A_PLAYER: usize = 100;

#[derive(Deserialize, ToSchema)]
pub struct UnitsRequest {
    /// The secret of the units' player, or of the referee.
    #[schema(value_type = String, max_length = 200)]
    pub token: Credential,
    /// Each unit under its name, a list of units that have names, or the answer of /v1/armies. A name that the match
    /// has is replaced: by a whole unit, by `{"unit": "@name", …}` with the fields that change, or with `null` by none.
    #[schema(value_type = Value)]
    pub units: Value,
    /// For the referee: the player of the units that are new.
    #[schema(max_length = 100)]
    pub player: Option<String>,
    /// Whether an unknown special rule is an error, not a notice.
    #[serde(default)]
    pub strict: bool,
    /// Whether a list's unit is always a new one.
    #[serde(skip)]
    pub adds: bool,
}

#[derive(Deserialize, ToSchema)]
pub struct RoundRequest {
    /// The secret of any player, or of the referee.
    #[schema(value_type = String, max_length = 200)]
    pub token: Credential,
    /// The round that is to begin. By default the next, unless nothing has been rolled since the last was begun.
    #[schema(minimum = 2, maximum = 1000000)]
    pub round: Option<u32>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = MatchUnits)]
pub struct Units {
    /// By name.
    pub units: BTreeMap<String, Enrolled>,
    pub round: u32,
    pub notices: Vec<Notice>,
}

impl Match {
    /// Each enrolled unit's name and player.
    pub fn listed(&self) -> &[(String, String)] {
        &self.state.units
    }

    /// Puts the entrants into the state, and gives the fields that hold them and their note: none if nothing changes.
    /// `roster` has read every unit.
    pub(super) fn enrol(&mut self, speaker: Speaker, entrants: Vec<Entrant>, roster: &Roster) -> Answer<Fields> {
        let (mut note, mut fields) = (self.next_note(speaker, NoteKind::Enrol), Fields::new());
        for Entrant { name, at, mut unit } in entrants {
            let owner = self.state.units.iter().find(|(known, _)| *known == name).map(|(_, owner)| owner.clone());
            match (&owner, &mut unit) {
                (Some(owner), _) if speaker != Speaker::Referee && owner != self.name_of(speaker) => {
                    let detail = format!("{} is a unit of {}. Choose another name.", quote(&name), quote(owner));
                    return Err(Problem::at(Code::Forbidden, &at, detail));
                }
                (Some(owner), Some(unit)) => unit.player.clone_from(owner),
                (None, Some(unit)) if !self.players().any(|player| *player == unit.player) => {
                    return Err(Problem::refusal("/player", format!("{} is new. Name its `player`.", quote(&name))));
                }
                _ => {}
            }
            if roster.read.iter().find(|(known, _)| *known == name).map(|(_, before)| before) == unit.as_ref() {
                continue;
            }
            match &unit {
                Some(unit) if owner.is_none() => self.list(&name, &unit.player, &at)?,
                Some(_) => {}
                None => self.state.units.retain(|(known, _)| *known != name),
            }
            fields.push((field::unit(&name), unit.as_ref().map(encode).unwrap_or_default()));
            note.edited.extend(owner.map(|_| name.clone()));
            note.units.extend(unit.map(|unit| (name, unit)));
        }
        if !fields.is_empty() {
            self.state.edits += 1;
            self.state.bytes += fields.iter().map(|(_, unit)| unit.len()).sum::<usize>();
            fields.push(self.add_note(speaker, &note)?);
        }
        Ok(fields)
    }

    fn list(&mut self, name: &str, player: &str, at: &str) -> Answer<()> {
        let own = self.state.units.iter().filter(|(_, owner)| owner == player).count();
        if own >= MOST_UNITS_OF_A_PLAYER || self.state.units.len() >= MOST_UNITS {
            let detail =
                format!("A match has up to {MOST_UNITS} units, and a player {MOST_UNITS_OF_A_PLAYER}. Take some out.");
            return Err(Problem::refusal(at, detail));
        }
        self.state.units.push((name.into(), player.into()));
        Ok(())
    }
}

impl Matches {
    /// Reads the units with these names, or with `None` all. `game` then has the state of the same moment.
    pub async fn roster(&self, game: &mut Match, names: Option<&[String]>) -> Answer<Roster> {
        let folded: Option<Vec<String>> = names.map(|names| names.iter().map(|name| fold(name)).collect());
        let wanted = |game: &Match| {
            let names = game.listed().iter().map(|(name, _)| name.clone());
            Vec::from_iter(names.filter(|name| folded.as_ref().is_none_or(|folded| folded.contains(&fold(name)))))
        };
        let (mut names, mut read) = (wanted(game), Vec::new());
        while !names.is_empty() {
            let fields: Vec<String> =
                [field::STATE.into()].into_iter().chain(names.iter().map(|name| field::unit(name))).collect();
            let mut texts = self.storage.read(&game.terms().id, &fields).await?.into_iter();
            game.state = decode(texts.next().flatten())?;
            if wanted(game) == names {
                read = names
                    .into_iter()
                    .zip(texts)
                    .map(|(name, text)| Ok((name, decode(text)?)))
                    .collect::<Answer<_>>()?;
                break;
            }
            names = wanted(game);
        }
        Ok(Roster { listed: game.listed().into(), read })
    }

    pub async fn units(&self, game: &mut Match, notices: Vec<Notice>) -> Answer<Units> {
        let units = self.roster(game, None).await?.read.into_iter().collect();
        Ok(Units { units, round: game.round(), notices: [self.notices(), notices].concat() })
    }

    /// Gives whether it came first. If not, `game` has been read again. No turn may be declared, as that holds units
    /// which its roll is still to store.
    pub async fn enrol(
        &self,
        game: &mut Match,
        speaker: Speaker,
        entrants: Vec<Entrant>,
        roster: &Roster,
    ) -> Answer<bool> {
        self.check_is_open(game, "")?;
        let fields = game.enrol(speaker, entrants, roster)?;
        if fields.is_empty() || self.save(game, Addition::Other, fields).await? {
            return Ok(true);
        }
        self.reload(game).await.map(|()| false)
    }

    /// The note of the present round, if this request is one for that round: both players may ask for the same.
    pub async fn begun(&self, game: &Match, asked: Option<u32>) -> Answer<Option<Note>> {
        let next = game.round() + 1;
        if let Some((round, note)) = game.state.round.filter(|_| asked != Some(next)) {
            let note: Note = self.storage.field(&game.terms().id, field::note(note)).await?;
            if asked.map_or(note.after_turn == game.state.rolls.count, |asked| asked == round) {
                return Ok(Some(note));
            }
        }
        match asked.filter(|&asked| asked != next) {
            Some(asked) => {
                Err(Problem::refusal("/round", format!("Round {asked} is not the next. The next is {next}.")))
            }
            None => Ok(None),
        }
    }

    /// As `enrol`. `renewed` are the units that the new round changes.
    pub async fn begin_round(
        &self,
        game: &mut Match,
        speaker: Speaker,
        renewed: &[(String, Enrolled)],
    ) -> Answer<Option<Note>> {
        self.check_is_open(game, "")?;
        let (round, mut note) = (game.round() + 1, game.next_note(speaker, NoteKind::Round));
        note.round = Some(round);
        (game.state.round, game.state.edits) = (Some((round, note.number)), game.state.edits + 1);
        let fields = unit_fields(renewed).chain([game.add_note(speaker, &note)?]).collect();
        if self.save(game, Addition::Other, fields).await? {
            return Ok(Some(note));
        }
        self.reload(game).await.map(|()| None)
    }
}

pub(super) fn unit_fields(units: &[(String, Enrolled)]) -> impl Iterator<Item = (String, String)> {
    units.iter().map(|(name, unit)| (field::unit(name), encode(unit)))
}

/// Those of the units that a new round changes. One that today's rules refuse is named, so that none is passed over.
pub fn renewed(roster: Roster, rules: &Rules) -> Answer<Vec<(String, Enrolled)>> {
    let mut renewed = Vec::new();
    for (name, before) in roster.read.into_iter().filter(|(_, unit)| !unit.out_of_play) {
        let (Some(kind), mut findings) = (rules.game.kind(before.kind.as_deref()), Findings::default()) else {
            continue;
        };
        let unit = kind.in_the_next_round(&before.unit, &rules.parameters, &mut findings).ok_or_else(|| {
            let why = findings.faults.first().map_or("", |fault| &fault.detail);
            Problem::refusal("", format!("{} cannot be read, so enrol it again. {why}", quote(&name)))
        })?;
        if unit != before.unit {
            renewed.push((name, Enrolled { summary: kind.summary(&unit), unit, ..before }));
        }
    }
    Ok(renewed)
}
