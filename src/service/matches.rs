//! The routes of a match other than its rolls and its units.

use std::sync::{Arc, LazyLock};

use futures_util::{Stream, stream};

use super::Service;
use super::armies::BYTES_AN_ITEM;
use crate::answer::{Answer, Problem};
use crate::input::Shape;
use crate::platform::caller::Caller;
use crate::platform::metrics::MatchEvent;
use crate::request::{Mode, parse_as};
use crate::rulesets::{Found, Ruleset};
use crate::trust::matches::{
    Draft, Export, IdempotencyKey, Match, MatchRequest, Member, Note, NoteRequest, Opened, Standing,
};

/// An export counts against the rate limit as one item for each so many bytes.
const EXPORTED_AN_ITEM: usize = 256 << 10;

impl Service {
    pub async fn open_match(&self, bytes: &[u8], key: Option<IdempotencyKey>) -> Answer<Opened> {
        static SHAPE: LazyLock<Shape> = LazyLock::new(|| Shape::of::<MatchRequest>(&[]));
        let request: MatchRequest = parse_as(&SHAPE, bytes)?;
        let (ruleset, is_slow, own) = (self.playable(&request.ruleset).await?, request.has_units(), key.clone());
        let check = move || Draft::new(request, &ruleset, own.as_ref());
        let draft = if is_slow { self.aside(check).await? } else { check() };
        Caller::current().owe(bytes.len() / BYTES_AN_ITEM);
        let draft = draft?;
        self.matches.open(draft, key.as_ref()).await.inspect(|_| self.metrics.match_event(MatchEvent::Opened))
    }

    /// With `None`, the channel has an open match.
    pub async fn open_in(
        &self,
        channel: &str,
        ruleset: &str,
        opener: Member<'_>,
        seats: u32,
        label: Option<String>,
    ) -> Answer<Option<Match>> {
        let opened = self.matches.open_in(channel, &*self.playable(ruleset).await?, opener, seats, label).await?;
        Ok(opened.inspect(|_| self.metrics.match_event(MatchEvent::Opened)))
    }

    async fn playable(&self, id: &str) -> Answer<Arc<Ruleset>> {
        let ruleset = self.ruleset(id).await?;
        if ruleset.resolutions().is_empty() {
            let detail = "This ruleset holds only parts for others, and has nothing to roll. Name one that extends it.";
            return Err(Problem::refusal("/ruleset", detail));
        }
        Ok(ruleset)
    }

    /// The rules that the match's next turn is rolled under, but for its house rules.
    pub async fn ruleset_of(&self, game: &Match) -> Answer<Found> {
        self.rules_of(game, &self.rulesets.get(&game.terms().ruleset.id).await).await
    }

    pub async fn standing(&self, id: &str) -> Answer<Standing> {
        Ok(self.matches.standing(&self.matches.load(id, None).await?))
    }

    /// A log as JSON, with all that came after the turn `after`: its first part, and any that are still to be read.
    pub async fn export(
        self: &Arc<Self>,
        id: &str,
        after: u32,
    ) -> Answer<(String, Option<impl Stream<Item = Answer<String>> + use<>>)> {
        let mut game = self.matches.load(id, None).await?;
        // Where it cannot be rolled, the head stays open.
        if self.settle(&mut game).await.is_err() {
            game = self.matches.load(id, None).await?;
        }
        let (mut export, caller) = (self.matches.export(game, after, &self.keys).await?, Caller::current());
        let first = self.read_part(&mut export, &caller).await?;
        let is_whole = export.is_done();
        let rest = stream::try_unfold((Arc::clone(self), export, caller), async |(service, mut export, caller)| {
            let part = if export.is_done() { None } else { Some(service.read_part(&mut export, &caller).await?) };
            Ok(part.map(|part| (part, (service, export, caller))))
        });
        Ok((first, (!is_whole).then_some(rest)))
    }

    async fn read_part(&self, export: &mut Export, caller: &Caller) -> Answer<String> {
        let _place = self.bulk.enter(caller).await?;
        self.matches.next_part(export).await.inspect(|part| caller.owe(part.len() / EXPORTED_AN_ITEM))
    }

    /// Rolls the turn that is declared, if one is. A player who hangs up must not keep a turn out of the log.
    pub(super) async fn settle(self: &Arc<Self>, game: &mut Match) -> Answer<()> {
        if game.declared().is_some() {
            self.roll_declared(game, None, async |job| self.finish(job, Mode::Roll).await).await?;
        }
        Ok(())
    }

    pub async fn note(&self, id: &str, bytes: &[u8]) -> Answer<Note> {
        static SHAPE: LazyLock<Shape> = LazyLock::new(|| Shape::of::<NoteRequest>(&[]));
        let mut game = self.matches.load(id, None).await?;
        self.add_note(&mut game, parse_as(&SHAPE, bytes)?).await
    }

    pub async fn add_note(&self, game: &mut Match, request: NoteRequest) -> Answer<Note> {
        self.matches.note(game, request).await.inspect(|_| self.metrics.match_event(MatchEvent::Note))
    }
}
