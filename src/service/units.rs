//! The routes of units: one by itself, and those of a match.

use std::sync::{Arc, LazyLock};

use super::Service;
use super::armies::BYTES_AN_ITEM;
use crate::answer::{Answer, Code, Odds, Problem};
use crate::input::{Findings, Notice, Shape};
use crate::platform::caller::Caller;
use crate::platform::metrics::MatchEvent;
use crate::request::{Body, Entrants, Job, Manner, Mode, ReadUnit, Resolved, Roster, UnitRequest, names_in, parse_as};
use crate::rulesets::{Rules, Ruleset};
use crate::trust::matches::{Match, Note, RoundRequest, Speaker, Units, UnitsRequest, renewed};

impl Service {
    pub async fn read_unit(&self, bytes: &[u8]) -> Answer<ReadUnit> {
        static SHAPE: LazyLock<Shape> = LazyLock::new(|| Shape::of::<UnitRequest>(&[]));
        let request: UnitRequest = parse_as(&SHAPE, bytes)?;
        let ruleset = self.ruleset(&request.ruleset).await?;
        request.read(&ruleset)
    }

    pub async fn units(&self, id: &str) -> Answer<Units> {
        self.matches.units(&mut self.matches.load(id, None).await?, Vec::new()).await
    }

    pub async fn enrol_units(self: &Arc<Self>, id: &str, bytes: &[u8]) -> Answer<Units> {
        static SHAPE: LazyLock<Shape> = LazyLock::new(|| Shape::of::<UnitsRequest>(&[]));
        let mut game = self.matches.load(id, None).await?;
        let enrolled = self.enrol(&mut game, parse_as(&SHAPE, bytes)?).await;
        Caller::current().owe(bytes.len() / BYTES_AN_ITEM);
        let (_, notices) = enrolled?;
        self.matches.units(&mut game, notices).await
    }

    /// Gives the names of the units, and the notices on them.
    pub async fn enrol(
        self: &Arc<Self>,
        game: &mut Match,
        request: UnitsRequest,
    ) -> Answer<(Vec<String>, Vec<Notice>)> {
        let speaker = game.speaker(&request.token, "/token")?;
        let named = request.player.as_ref().map(|name| game.seat_of(name, "/player")).transpose()?.map(Speaker::Player);
        if speaker != Speaker::Referee && named.is_some_and(|named| named != speaker) {
            return Err(Problem::at(
                Code::Forbidden,
                "/player",
                "Only a referee enrols another's units. Leave it out.",
            ));
        }
        let (player, request) = (game.name_of(named.unwrap_or(speaker)).to_owned(), Arc::new(request));
        let (ruleset, rules) = self.rules_in(game).await?;
        let manner = Manner { strict: request.strict, adds: request.adds };
        loop {
            let roster = self.settled_roster(game).await?;
            let (ruleset, rules, player, request) =
                (Arc::clone(&ruleset), rules.clone(), player.clone(), Arc::clone(&request));
            let read = move || {
                Entrants::read(&request.units, "/units", &player, (&ruleset, &rules), &roster, manner)
                    .map(|read| (read, roster))
            };
            let (Entrants { units, notices }, roster) = self.aside(read).await??;
            let names = units.iter().map(|entrant| entrant.name.clone()).collect();
            if self.matches.enrol(game, speaker, units, &roster).await? {
                self.metrics.match_event(MatchEvent::Note);
                return Ok((names, notices));
            }
        }
    }

    pub async fn new_round(self: &Arc<Self>, id: &str, bytes: &[u8]) -> Answer<Note> {
        static SHAPE: LazyLock<Shape> = LazyLock::new(|| Shape::of::<RoundRequest>(&[]));
        let mut game = self.matches.load(id, None).await?;
        self.begin_round(&mut game, parse_as(&SHAPE, bytes)?).await
    }

    pub async fn begin_round(self: &Arc<Self>, game: &mut Match, request: RoundRequest) -> Answer<Note> {
        let speaker = game.speaker(&request.token, "/token")?;
        loop {
            let roster = self.settled_roster(game).await?;
            if let Some(note) = self.matches.begun(game, request.round).await? {
                return Ok(note);
            }
            let (_, rules) = self.rules_in(game).await?;
            let renewed = self.aside(move || renewed(roster, &rules)).await??;
            if let Some(note) = self.matches.begin_round(game, speaker, &renewed).await? {
                self.metrics.match_event(MatchEvent::Note);
                return Ok(note);
            }
        }
    }

    /// Odds under the match's rules, for an input that may name its units. They are no turn.
    pub async fn odds_in(self: &Arc<Self>, game: &mut Match, resolution: &str, mut body: Body) -> Answer<Box<Odds>> {
        let (found, roster) =
            (self.ruleset_of(game).await?, self.matches.roster(game, Some(&names_in(&body.input))).await?);
        let resolution = found.ruleset.resolution(resolution)?;
        let uses = roster.expand(&mut body.input, resolution, &found.ruleset.rules)?;
        let body = Body { house_rules: game.terms().house_rules.clone(), ..body };
        let job = Job::prepare(&found, resolution, Mode::Odds, body)?.with_units(uses);
        let Resolved::Odds(odds) = self.finish(Arc::new(job), Mode::Odds).await? else {
            unreachable!("odds were asked for")
        };
        self.metrics.resolution(&odds.echo, "odds");
        Ok(odds)
    }

    /// All the units, at a moment when no turn is declared: its roll would write over any change to them.
    async fn settled_roster(self: &Arc<Self>, game: &mut Match) -> Answer<Roster> {
        loop {
            self.settle(game).await?;
            let roster = self.matches.roster(game, None).await?;
            if game.declared().is_none() {
                return Ok(roster);
            }
        }
    }

    /// The match's ruleset, and its rules with the house rules.
    async fn rules_in(&self, game: &Match) -> Answer<(Arc<Ruleset>, Rules)> {
        let (ruleset, mut findings) = (self.ruleset_of(game).await?.ruleset, Findings::default());
        let rules = ruleset.rules.with_house_rules(game.terms().house_rules.as_ref(), &mut findings);
        Ok((ruleset, Problem::unless(rules, &mut findings)?))
    }
}
