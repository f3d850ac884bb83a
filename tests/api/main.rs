//! The service as its callers meet it: the real binary, over a real socket. One test binary links fastest.

mod armies;
mod batch;
mod cli;
mod compression;
mod discord;
mod docs;
mod guards;
mod input;
mod layers;
mod matchups;
mod openapi;
mod operations;
mod properties;
mod redis;
mod redis_in_use;
mod rulesets;
mod scripted;
mod support;
mod trust;
mod verify;
mod web_source;
