//! The `umpire` command.

mod army;
mod check;
mod health;
mod keys;
mod matches;
mod matchups;
mod play;
mod serve;
mod terminal;
mod text;
mod verify;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use terminal::{escape_controls, print};

use crate::discord::bot;
use crate::platform::settings::Flags;
use crate::{http, rulesets};

/// Resolves the dice procedures of tabletop wargames over HTTP. With no command, it serves.
#[derive(Parser)]
#[command(name = "umpire", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Roll a resolution, and print its trail
    Roll(play::Roll),
    /// Print a resolution's exact odds
    Odds(play::Odds),
    /// Print an army list's units, their weapons and what was not applied
    Army(army::Army),
    /// Print the odds of each unit of one list against each of another
    Matchups(matchups::Matchups),
    /// Report each mistake in ruleset files, and run their examples
    Check {
        /// Files, or folders of them
        #[arg(required = true)]
        paths: Vec<PathBuf>,
    },
    /// Check a match's exported log, records or receipts, with no server
    Verify(verify::Verify),
    /// List the matches in UMPIRE_REDIS_URL, or remove some
    Matches(matches::Matches),
    /// Make a key for UMPIRE_SIGNING_KEY_FILE
    Keygen(keys::Keygen),
    /// Print the public halves of keys, for UMPIRE_VERIFY_KEYS_FILE or `umpire verify`
    Jwks {
        /// Key files and JWKS files
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// Print the slash commands to register with Discord
    DiscordCommands,
    /// Exit with 0 if the service at UMPIRE_LISTEN is ready
    Health,
    /// Print the JSON Schema of a ruleset file
    Schema,
    /// Print the OpenAPI document
    Openapi,
}

/// Runs the `umpire` program on this process's arguments and environment.
pub fn run() -> ExitCode {
    let Cli { command, flags } = Cli::parse();
    let result = match command {
        Some(Command::Roll(roll)) => roll.run().map_err(io::Error::other).and_then(print),
        Some(Command::Odds(odds)) => odds.run().map_err(io::Error::other).and_then(print),
        Some(Command::Army(army)) => army.run().map_err(io::Error::other).and_then(print),
        Some(Command::Matchups(matchups)) => matchups.run(),
        Some(Command::Check { paths }) => check::run(&paths),
        Some(Command::Verify(verify)) => verify.run(),
        Some(Command::Matches(matches)) => matches.run(flags),
        Some(Command::Keygen(keygen)) => keygen.run(),
        Some(Command::Jwks { files }) => keys::print_public(&files),
        Some(Command::DiscordCommands) => print(format!("{:#}\n", bot::commands())),
        Some(Command::Health) => flags.listen().map_err(io::Error::other).and_then(health::run),
        Some(Command::Schema) => print(rulesets::schema()),
        Some(Command::Openapi) => print(http::spec()),
        None => serve::run(flags),
    };
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprintln!("umpire: {}", escape_controls(&error.to_string()));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
