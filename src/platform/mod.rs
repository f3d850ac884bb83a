//! What a running service needs from its surroundings: settings, metrics, the Redis connection and the clock.

pub mod caller;
pub mod clock;
pub mod metrics;
pub mod settings;
pub mod store;
