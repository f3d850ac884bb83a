//! The tests of Leadership: break, panic and rally tests, and those for Fear and Terror.

mod break_test;
mod instability;
mod leadership_test;
mod panic_and_rally;

pub use break_test::{BreakTest, Defeat, Remaining, Verdict, result_words};
pub use leadership_test::{Footing, LeadershipTest};
pub use panic_and_rally::{PanicTest, panic_exemptions, rally_test};
