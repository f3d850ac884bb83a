//! A request's body, read and checked, and the job that answers it. Nothing here does any I/O.

mod body;
mod enrolment;
mod events;
mod job;
mod list;
mod matchups;
mod naming;
mod next;
mod question;
mod ticket;
mod unit;

pub use body::{Body, Face, Include, Mode, json, parse_as, read};
pub use enrolment::{Entrant, Entrants, Manner};
pub use events::Events;
pub use job::{Job, Resolved};
pub use list::{List, Lookups};
pub use matchups::{MatchupsBody, Table};
pub use naming::{ACTIVE_RULES, Roster, Use, names_in};
pub use question::{Question, Solution};
pub use ticket::{Credential, Ticket};
pub use unit::{ReadUnit, UnitRequest};
