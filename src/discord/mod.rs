//! Discord, in two parts. The service uses `messages` for `include: ["discord"]`, and `bot` is a caller of the service.

pub mod bot;
pub mod messages;
