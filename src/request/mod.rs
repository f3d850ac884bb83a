//! A request's body, read and checked, and the job that answers it. Nothing here does any I/O.

mod body;
mod job;
mod list;
mod ticket;

pub use body::{Body, Face, Include, Mode, json, parse_as, read};
pub use job::{Job, Resolved};
pub use list::{List, Lookups};
pub use ticket::Ticket;
