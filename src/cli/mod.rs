//! The `umpire` command.

mod check;
mod health;
mod keys;
mod play;
mod print;
mod verify;

use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use tracing_subscriber::EnvFilter;

use crate::settings::Flags;
use crate::{bot, http, rulesets};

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
    /// Report each mistake in ruleset files, and run their examples
    Check {
        /// Files, or folders of them
        #[arg(required = true)]
        paths: Vec<PathBuf>,
    },
    /// Check a match's exported log, records or receipts, with no server
    Verify(verify::Verify),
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
        Some(Command::Check { paths }) => check::run(&paths),
        Some(Command::Verify(verify)) => verify.run(),
        Some(Command::Keygen(keygen)) => keygen.run(),
        Some(Command::Jwks { files }) => keys::print_public(&files),
        Some(Command::DiscordCommands) => print(format!("{:#}\n", bot::commands())),
        Some(Command::Health) => flags.listen().map_err(io::Error::other).and_then(health::run),
        Some(Command::Schema) => print(rulesets::schema()),
        Some(Command::Openapi) => print(http::spec()),
        None => serve(flags),
    };
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprintln!("umpire: {}", harmless(&error.to_string()));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// A file's bytes, or else those of standard input. `cure` is for a terminal, where it would only seem to hang.
fn input(file: Option<&Path>, cure: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match file.filter(|&path| path != Path::new("-")) {
        Some(path) => std::fs::read(path).map_err(|error| format!("{}: {error}", path.display())),
        None if io::stdin().is_terminal() => Err(cure.into()),
        None => io::stdin().read_to_end(&mut bytes).map(|_| bytes).map_err(|error| error.to_string()),
    }
}

/// A file's or a caller's text must not steer the terminal.
fn harmless(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() && c != '\n' { format!("\\u{:04x}", u32::from(c)) } else { c.into() })
        .collect()
}

fn print(text: String) -> io::Result<()> {
    io::stdout().write_all(harmless(&text).as_bytes())
}

fn serve(flags: Flags) -> io::Result<()> {
    let settings = flags.check().map_err(io::Error::other)?;
    // The HTTP client's own lines hold its requests, with the password of UMPIRE_RULESETS.
    let log =
        tracing_subscriber::fmt().with_env_filter(EnvFilter::new(format!("{},ureq=off,ureq_proto=off", settings.log)));
    if io::stdout().is_terminal() {
        log.init()
    } else {
        log.json().flatten_event(true).with_span_list(false).init()
    }
    warn_of_unknown_settings();
    if settings.keys.lasting().is_none() {
        tracing::info!("UMPIRE_SIGNING_KEY_FILE is not set, so receipts are signed with a key that lasts this run");
    }
    actix_web::rt::System::new().block_on(http::serve(settings))
}

/// Only a warning: Kubernetes itself sets variables such as UMPIRE_PORT for a Service called umpire.
fn warn_of_unknown_settings() {
    let command = Cli::command();
    let names = std::env::vars_os().map(|(name, _)| name).filter(|name| name.to_string_lossy().starts_with("UMPIRE_"));
    for name in names.filter(|name| command.get_arguments().all(|flag| flag.get_env() != Some(name))) {
        tracing::warn!(variable = ?name, "this is not a setting, and has no effect; `umpire --help` lists them");
    }
}
