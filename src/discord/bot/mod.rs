//! The service as a Discord bot: it answers the interactions that Discord posts to it.

mod button;
mod commands;
mod complete;
mod form;
mod interaction;
mod matches;
mod named;
pub mod pairs;
mod refusal;
mod reply;
mod rolls;
mod turns;

use std::sync::Arc;
use std::time::Duration;

use button::Button;
pub use commands::commands;
use commands::{DICE, MATCH, ODDS, ROLL};
pub use interaction::authenticate;
use interaction::{Interaction, Purpose};
pub use reply::Reply;
use tokio::task::spawn_local;
use tokio::time::timeout;

use crate::answer::{Answer, Code, Problem};
use crate::service::Service;
use crate::words::quote;

/// Discord gives up after three seconds, and the way there and back takes some of them.
const TIMEOUT: Duration = Duration::from_millis(1800);

/// Answers an interaction whose signature holds. A player's mistake is a reply, not an error.
pub async fn answer(service: &Arc<Service>, bytes: &[u8]) -> Answer<Reply> {
    let interaction = Interaction::parse(bytes)?;
    Ok(match interaction.purpose() {
        Purpose::Ping => Reply::pong(),
        Purpose::Autocomplete => {
            Reply::choices(timeout(TIMEOUT, complete::choices(service, &interaction)).await.unwrap_or_default())
        }
        // A task of its own goes on past the deadline, so that no turn is left half taken.
        Purpose::Command | Purpose::Button => {
            match timeout(TIMEOUT, spawn_local(interaction.caller().scope(act(Arc::clone(service), interaction)))).await
            {
                Ok(Ok(reply)) => reply.unwrap_or_else(|problem| refusal::reply(&problem, None)),
                _ => {
                    let detail = "That took too long, so nothing is shown. Try again. In a match it may still have been \
                              logged, so look at /match units first.";
                    refusal::reply(&Problem::new(Code::Unavailable, detail), None)
                }
            }
        }
    })
}

async fn act(service: Arc<Service>, mut interaction: Interaction) -> Answer<Reply> {
    match (Button::read(interaction.button()), interaction.command()) {
        (Some(Button::Next { game, turn, place }), _) => {
            turns::follow(&service, &interaction, &game, turn, place).await
        }
        (Some(Button::Join { game }), _) => {
            matches::join(&service, &interaction, service.matches.load(&game, None).await?).await
        }
        (Some(Button::WithoutUnknownRules), _) => {
            let quoted = refusal::quoted(&interaction.message)?;
            interaction.repeat(&quoted);
            rolls::command(&service, &interaction).await
        }
        (None, ROLL | ODDS | DICE) => rolls::command(&service, &interaction).await,
        (None, MATCH) => matches::command(&service, &interaction).await,
        (None, other) => Err(no_such_command(other)),
    }
}

fn no_such_command(name: &str) -> Box<Problem> {
    Problem::new(
        Code::NotFound,
        format!("There is no command {}. Register those of `umpire discord-commands`.", quote(name)),
    )
}
