//! The service as its callers meet it: the real binary, over a real socket. One test binary links fastest.

mod batch;
mod cases;
mod clash_of_armor;
mod cli;
mod confrontation;
mod conquest;
mod discord;
mod docs;
mod every_resolution;
mod guards;
mod input;
mod layers;
mod openapi;
mod operations;
mod properties;
mod redis;
mod rulesets;
mod scripted;
mod support;
mod trust;
mod verify;
mod warhammer;
mod web_source;
