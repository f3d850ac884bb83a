//! The time, in whole seconds since 1970.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// The end of the year 9999, past which RFC 3339 has no form.
const LATEST: u64 = 253_402_300_799;

pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

/// As 2026-01-31T18:30:00Z.
pub fn written(seconds: u64) -> String {
    humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(seconds.min(LATEST))).to_string()
}
