//! `umpire matches`: what the store holds, for its operator.

use std::cmp::Reverse;
use std::io;

use super::terminal::{one_line, print};
use crate::answer::Code;
use crate::platform::clock;
use crate::platform::settings::Flags;
use crate::platform::store::Store;
use crate::trust::matches::Matches as Stored;
use crate::words::{list, quote};

#[derive(clap::Args)]
pub struct Matches {
    /// Remove these matches for good, and list nothing
    #[arg(long, value_name = "ID", num_args = 1..)]
    remove: Vec<String>,
}

impl Matches {
    pub fn run(self, flags: Flags) -> io::Result<()> {
        let settings = flags.check().map_err(io::Error::other)?;
        let redis = settings.redis.ok_or_else(|| {
            io::Error::other("Set UMPIRE_REDIS_URL. Matches in an instance's memory end when it stops.")
        })?;
        actix_web::rt::System::new().block_on(async {
            let store =
                Store::connect(&redis).await.map_err(|why| io::Error::other(format!("cannot reach Redis: {why}")))?;
            let stored = Stored::new(Some(store), settings.matches);
            if self.remove.is_empty() { show(&stored).await } else { remove(&stored, &self.remove).await }
        })
    }
}

/// A line for each, the largest first.
async fn show(stored: &Stored) -> io::Result<()> {
    let mut rows = Vec::new();
    for id in stored.ids().await.map_err(|problem| io::Error::other(problem.detail))? {
        rows.push(match stored.load(&id, None).await {
            Ok(game) => {
                let (owner, turns, expires) =
                    (game.owner().unwrap_or("-"), game.next_turn() - 1, clock::written(game.expires()));
                let players = one_line(&list(game.players().map(|name| quote(name))));
                (
                    game.size(),
                    format!("{id}  {:>7}  {turns:>5}  {expires}  {owner:32}  {players}\n", game.size().div_ceil(1024)),
                )
            }
            Err(problem) if problem.code == Code::UnknownMatch => continue,
            Err(problem) => (usize::MAX, format!("{id}  {}\n", problem.detail)),
        });
    }
    rows.sort_by_key(|&(size, _)| Reverse(size));
    let heading = format!("{:32}  {:>7}  {:>5}  {:20}  {:32}  players\n", "id", "KiB", "turns", "expires", "opened by");
    print(rows.into_iter().fold(heading, |text, (_, row)| text + &row))
}

async fn remove(stored: &Stored, ids: &[String]) -> io::Result<()> {
    let mut unknown = Vec::new();
    for id in ids {
        match stored.remove(id).await.map_err(|problem| io::Error::other(problem.detail))? {
            true => print(format!("Removed {}\n", id.trim()))?,
            false => unknown.push(quote(id)),
        }
    }
    if unknown.is_empty() { Ok(()) } else { Err(io::Error::other(format!("there is no match {}", list(unknown)))) }
}
