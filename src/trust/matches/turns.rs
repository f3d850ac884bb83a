//! Taking a turn: in order, once, declared before its dice are drawn, and stored before anyone sees them.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::link::{LAST_TURN, Link};
use super::luck::Sides;
use super::seats::Speaker;
use super::shares::Addition;
use super::state::End;
use super::storage::{self, damaged};
use super::units::unit_fields;
use super::{Match, Matches, field};
use crate::answer::{Answer, Code, Echo, Enrolled, Problem, Record, Source, Turn};
use crate::platform::clock;
use crate::request::{Ticket, Use};
use crate::trust::receipts::{covered, digest};

/// An entry of a match's log.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
#[schema(as = LoggedRoll)]
pub enum Roll {
    #[schema(value_type = Record)]
    Record(Box<Record>),
    #[schema(value_type = FailedTurn)]
    Failed(Box<FailedTurn>),
}

/// A turn that failed after its first die. The failure reveals something about the dice, so the turn is spent.
#[derive(Serialize, ToSchema)]
pub struct FailedTurn {
    #[serde(flatten)]
    pub echo: Echo,
    pub source: Source,
    pub seed: String,
    #[serde(rename = "match")]
    pub turn: Turn,
    pub error: Failure,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[schema(as = TurnFailure)]
pub struct Failure {
    pub code: Code,
    pub detail: String,
}

/// A player's right to one turn, which may have been taken already.
#[derive(Clone, Deserialize, Serialize)]
pub struct Admitted {
    /// All but `sides`, which the trail settles. Its link is a secret until the turn is stored.
    pub turn: Turn,
    pub seed: String,
    pub sides: Sides,
    /// The name that its caller gave it.
    #[serde(default)]
    pub once: Option<String>,
}

/// A turn that is fixed but not yet rolled, with all that any instance needs to roll it.
#[derive(Clone, Deserialize, Serialize)]
pub struct Declaration {
    pub admitted: Admitted,
    pub resolution: String,
    pub request: Value,
    #[serde(default)]
    pub uses: Vec<Use>,
}

pub enum Declared {
    First,
    /// The match has had the turn, or holds another's declaration of it.
    Overtaken,
    /// Its units or its round have changed since the turn was made ready.
    Outdated,
}

impl Match {
    pub fn has_had(&self, turn: u32) -> bool {
        (1..self.next_turn()).contains(&turn)
    }

    /// It is always of the next turn.
    pub fn declared(&self) -> Option<&Declaration> {
        self.state.declared.as_ref()
    }

    /// A turn that was declared before the close is still rolled.
    pub fn is_closed(&self) -> bool {
        self.state.closed && self.declared().is_none()
    }

    pub fn wrong_turn(&self, turn: u32) -> Box<Problem> {
        let next = self.next_turn();
        let why = if self.has_had(turn) { "was taken with another player, input or nonce" } else { "is not the next" };
        let detail = format!("Turn {turn} {why}. The next is {next}.");
        Problem::at(Code::WrongTurn, "/match/turn", detail).before_turn(next)
    }

    /// `owners` are the players of the acting and the opposing side's units. They count unless the ticket names a player.
    pub fn sides(&self, ticket: &Ticket, owners: [Option<String>; 2]) -> Answer<Sides> {
        let (seat, players) = (self.seat(ticket)?, self.state.players.len());
        let given = [ticket.acting.clone(), ticket.opposing.clone()];
        let [acting, opposing] = if given == [None, None] { owners } else { given };
        let named = |name: Option<String>, at| name.map(|name| self.seat_of(&name, at)).transpose();
        let (acting, opposing) = (named(acting, "/match/acting")?, named(opposing, "/match/opposing")?);
        // Whoever is not named is the one who rolls, or else the other of two players.
        let against = |known: usize| if known == seat { (players == 2).then(|| 1 - seat) } else { Some(seat) };
        let acting = acting.or_else(|| opposing.map_or(Some(seat), against));
        let opposing = opposing.or_else(|| against(acting?));
        let name = |seat: Option<usize>| seat.map(|seat| self.name_of(Speaker::Player(seat)).into());
        Ok(Sides { acting: name(acting), opposing: name(opposing) })
    }

    fn seat(&self, ticket: &Ticket) -> Answer<usize> {
        match self.speaker(&ticket.token, "/match/token")? {
            Speaker::Player(seat) => Ok(seat),
            Speaker::Referee => {
                Err(Problem::at(Code::Forbidden, "/match/token", "A referee does not roll. Send a player's token."))
            }
        }
    }
}

impl Matches {
    /// Admits the next turn, or an earlier one that may be a retry. A later link would give away those before it.
    pub fn admit(&self, game: &Match, ticket: &Ticket) -> Answer<Admitted> {
        let seat = game.seat(ticket)?;
        if !game.has_had(ticket.turn) {
            self.check_next(game, ticket.turn)?;
        }
        let link = Link::read(&game.opening.secret).ok_or_else(damaged)?.back(LAST_TURN - ticket.turn);
        let turn = Turn {
            id: game.terms().id.clone(),
            turn: ticket.turn,
            player: game.name_of(Speaker::Player(seat)).into(),
            nonce: ticket.nonce.clone(),
            link: link.hex(),
            commitment: game.terms().commitment.clone(),
            previous: game.state.rolls.digest.clone(),
            at: clock::written(clock::now()),
            sides: Default::default(),
            round: Some(game.round()).filter(|&round| round > 1),
            units: Vec::new(),
            request: None,
        };
        Ok(Admitted {
            turn,
            seed: link.seed(&ticket.nonce),
            sides: game.sides(ticket, [None, None])?,
            once: ticket.once.clone(),
        })
    }

    fn check_next(&self, game: &Match, turn: u32) -> Answer<()> {
        self.check_is_open(game, "/match/id")?;
        if turn == game.next_turn() { Ok(()) } else { Err(game.wrong_turn(turn)) }
    }

    /// A new roll's size is not counted: a refusal that depended on it would reveal something about its dice. Nor is a
    /// declared turn stopped by what came after it.
    pub(super) fn check_is_open(&self, game: &Match, at: &str) -> Answer<()> {
        let why = if game.declared().is_some() {
            return Ok(());
        } else if game.is_closed() {
            if game.terms().referee { "It has been closed" } else { "A player has closed it" }.into()
        } else if game.has_had(LAST_TURN) {
            format!("It has had all its {LAST_TURN} turns")
        } else if game.state.bytes >= self.limits.bytes {
            format!("Its log has reached {} KiB", self.limits.bytes / 1024)
        } else {
            return Ok(());
        };
        Err(Problem::at(Code::MatchOver, at, format!("The match is over. {why}. Open a new one.")))
    }

    pub async fn declare(&self, game: &mut Match, declaration: Declaration) -> Answer<Declared> {
        let (turn, edits) = (declaration.admitted.turn.turn, game.state.edits);
        // Most notes that come between change nothing in a turn, so it is tried again. Notes are capped, so this ends.
        while !game.has_had(turn) && game.declared().is_none() {
            if game.state.edits != edits {
                return Ok(Declared::Outdated);
            }
            self.check_next(game, turn)?;
            game.state.declared = Some(declaration.clone());
            if self.save(game, Addition::Other, Vec::new()).await? {
                return Ok(Declared::First);
            }
            self.reload(game).await?;
        }
        Ok(Declared::Overtaken)
    }

    /// Logs the roll of the declared turn, in one write with the `units` that its outcome leaves, and gives its entry.
    /// With `None`, another instance logged it first.
    pub async fn commit(
        &self,
        game: &mut Match,
        turn: u32,
        roll: &Roll,
        units: impl FnOnce(&Value) -> Vec<(String, Enrolled)>,
    ) -> Answer<Option<Value>> {
        let entry = json!(roll);
        let once = game.declared().and_then(|declared| declared.admitted.once.as_deref()).map(field::once);
        let beside: Vec<_> =
            unit_fields(&units(&entry["outcome"])).chain(once.map(|once| (once, turn.to_string()))).collect();
        let (text, end) = (entry.to_string(), End { count: turn, digest: digest(&covered(entry.clone())) });
        while !game.has_had(turn) {
            game.state.declared = None;
            game.state.rolls = end.clone();
            game.state.bytes += text.len();
            if let Roll::Record(record) = roll {
                game.add_luck(record);
            }
            let fields = vec![(field::roll(turn), text.clone()), (field::digest(turn), end.digest.clone())];
            if self.save(game, Addition::Roll, [fields, beside.clone()].concat()).await? {
                return Ok(Some(entry));
            }
            self.reload(game).await?;
        }
        Ok(None)
    }

    pub async fn roll(&self, game: &Match, turn: u32) -> Answer<Value> {
        self.storage.field(&game.terms().id, field::roll(turn)).await
    }

    /// The turn that its caller gave this name, if the match has had it.
    pub async fn named_turn(&self, game: &Match, once: &str) -> Answer<Option<u32>> {
        let text = self.storage.read(&game.terms().id, &[field::once(once)]).await?.pop().flatten();
        text.map(|text| storage::decode(Some(text))).transpose()
    }

    /// The digest that the log holds for a turn. With `None`, the match is there and has not had it.
    pub async fn digest(&self, id: &str, turn: u32) -> Answer<Option<String>> {
        let unknown = || Problem::new(Code::UnknownMatch, "The service has no such match, or it has expired.");
        let fields = [field::digest(0), field::digest(turn)];
        let mut found = self.storage.read(&storage::id(id).ok_or_else(unknown)?, &fields).await?.into_iter();
        let (terms, turn) = (found.next().flatten(), found.next().flatten());
        if terms.is_some() { Ok(turn) } else { Err(unknown()) }
    }
}
