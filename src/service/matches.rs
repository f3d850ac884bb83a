//! The routes of a match other than its rolls.

use std::sync::{Arc, LazyLock};

use super::Service;
use crate::answer::{Answer, Problem};
use crate::input::Shape;
use crate::platform::metrics::MatchEvent;
use crate::request::{Mode, parse_as};
use crate::trust::matches::{Log, MatchRequest, Note, NoteRequest, Opened, Standing};

impl Service {
    pub async fn open_match(&self, bytes: &[u8]) -> Answer<Opened> {
        static SHAPE: LazyLock<Shape> = LazyLock::new(|| Shape::of::<MatchRequest>(&[]));
        let request: MatchRequest = parse_as(&SHAPE, bytes)?;
        let ruleset = self.ruleset(&request.ruleset).await?;
        if ruleset.resolutions().is_empty() {
            let detail = "This ruleset holds only parts for others, and has nothing to roll. Name one that extends it.";
            return Err(Problem::refusal("/ruleset", detail));
        }
        self.matches.open(request, &ruleset).await.inspect(|_| self.metrics.match_event(MatchEvent::Opened))
    }

    pub async fn standing(&self, id: &str) -> Answer<Standing> {
        Ok(self.matches.standing(&self.matches.load(id, None).await?))
    }

    pub async fn export(self: &Arc<Self>, id: &str) -> Answer<Log> {
        let mut game = self.matches.load(id, None).await?;
        // A player who hangs up must not keep a turn out of the log. Where it cannot be rolled, the head stays open.
        if game.declared().is_some() {
            self.roll_declared(&mut game, None, async |job| self.finish(job, Mode::Roll).await).await.ok();
            game = self.matches.load(id, None).await?;
        }
        let _place = self.bulk.enter().await?;
        self.matches.export(game, &self.keys).await
    }

    pub async fn note(&self, id: &str, bytes: &[u8]) -> Answer<Note> {
        static SHAPE: LazyLock<Shape> = LazyLock::new(|| Shape::of::<NoteRequest>(&[]));
        let game = self.matches.load(id, None).await?;
        self.matches.note(game, parse_as(&SHAPE, bytes)?).await.inspect(|_| self.metrics.match_event(MatchEvent::Note))
    }
}
