//! `umpire` with no command: it starts the log, and then the service.

use std::io::{self, IsTerminal};

use clap::CommandFactory;
use tracing_subscriber::EnvFilter;

use super::Cli;
use crate::http;
use crate::platform::settings::Flags;
use crate::trust::receipts::Keys;

pub fn run(flags: Flags) -> io::Result<()> {
    let settings = flags.check().map_err(io::Error::other)?;
    let keys = Keys::load(&settings).map_err(io::Error::other)?;
    // The HTTP client's own lines hold its requests, with the password of UMPIRE_RULESETS.
    let log =
        tracing_subscriber::fmt().with_env_filter(EnvFilter::new(format!("{},ureq=off,ureq_proto=off", settings.log)));
    if io::stdout().is_terminal() {
        log.init()
    } else {
        log.json().flatten_event(true).with_span_list(false).init()
    }
    warn_of_unknown_settings();
    if keys.lasting().is_none() {
        tracing::info!("UMPIRE_SIGNING_KEY_FILE is not set, so receipts are signed with a key that lasts this run");
    }
    actix_web::rt::System::new().block_on(http::serve(settings, keys))
}

/// Only a warning: Kubernetes itself sets variables such as UMPIRE_PORT for a Service called umpire.
fn warn_of_unknown_settings() {
    let command = Cli::command();
    let names = std::env::vars_os().map(|(name, _)| name).filter(|name| name.to_string_lossy().starts_with("UMPIRE_"));
    for name in names.filter(|name| command.get_arguments().all(|flag| flag.get_env() != Some(name))) {
        tracing::warn!(variable = ?name, "this is not a setting, and has no effect; `umpire --help` lists them");
    }
}
