//! Prometheus metrics. Labels come from route patterns and known ids, never from a caller's text.

use std::collections::BTreeMap;
use std::time::Duration;

use prometheus::core::Collector;
use prometheus::{
    HistogramOpts, HistogramVec, IntCounter, IntCounterVec, IntGauge, IntGaugeVec, Opts, Registry, TextEncoder,
};

use crate::answer::{Echo, Record};

#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Layer {
    Memory,
    Redis,
    Source,
}

#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Lookup {
    Hit,
    Miss,
    Fault,
}

#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum MatchEvent {
    Opened,
    Turn,
    Retry,
    Note,
}

pub struct Metrics {
    registry: Registry,
    requests: IntCounterVec,
    latency: HistogramVec,
    resolutions: IntCounterVec,
    dice: IntCounterVec,
    lookups: IntCounterVec,
    match_events: IntCounterVec,
    pub solver_work: IntCounter,
    pub queued: IntGaugeVec,
    pub reserved: IntGaugeVec,
}

impl Metrics {
    pub fn new() -> Self {
        let registry = Registry::new();
        let counter = |name: &str, help: &str, labels: &[&str]| {
            register(&registry, IntCounterVec::new(Opts::new(name, help), labels))
        };
        let buckets = vec![0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0];
        let latency =
            HistogramOpts::new("umpire_http_request_duration_seconds", "Time to answer a request.").buckets(buckets);
        let queued = Opts::new("umpire_queued_jobs", "Long jobs that are running or waiting, by queue.");
        let reserved = Opts::new("umpire_reserved_bytes", "Memory that large requests and answers hold, by room.");
        let build = Opts::new("umpire_build_info", "The version that is running.")
            .const_label("version", env!("CARGO_PKG_VERSION"));
        register(&registry, IntGauge::with_opts(build)).set(1);
        let metrics = Self {
            requests: counter("umpire_http_requests_total", "Requests answered.", &["method", "route", "status"]),
            latency: register(&registry, HistogramVec::new(latency, &["route"])),
            resolutions: counter(
                "umpire_resolutions_total",
                "Rolls and odds answered.",
                &["ruleset", "resolution", "kind"],
            ),
            dice: counter("umpire_dice_total", "Dice in answered rolls, by face.", &["source", "sides", "face"]),
            lookups: counter(
                "umpire_ruleset_cache_lookups_total",
                "Ruleset lookups, by layer and result.",
                &["layer", "result"],
            ),
            match_events: counter(
                "umpire_match_events_total",
                "Matches opened, and their turns and notes.",
                &["event"],
            ),
            solver_work: register(
                &registry,
                IntCounter::new("umpire_solver_work_total", "Units of work spent on odds."),
            ),
            queued: register(&registry, IntGaugeVec::new(queued, &["queue"])),
            reserved: register(&registry, IntGaugeVec::new(reserved, &["room"])),
            registry,
        };
        // A series that starts at 0 lets an alert see its first fault.
        for layer in [Layer::Memory, Layer::Redis, Layer::Source] {
            for result in [Lookup::Hit, Lookup::Miss, Lookup::Fault] {
                metrics.lookups.with_label_values(&[<&str>::from(layer), result.into()]);
            }
        }
        metrics
    }

    /// Made only where Redis is set, so that its absence is no alarm.
    pub fn redis_up(&self) -> IntGauge {
        register(&self.registry, IntGauge::new("umpire_redis_up", "Whether Redis takes writes."))
    }

    /// Starts a series at 0. A rise from nothing is no rise to Prometheus, so an alert would miss the first burst.
    pub fn expect_request(&self, method: &str, route: &str, status: &str) {
        self.requests.with_label_values(&[method, route, status]);
    }

    pub fn request(&self, method: &str, route: &str, status: &str, took: Duration) {
        self.requests.with_label_values(&[method, route, status]).inc();
        self.latency.with_label_values(&[route]).observe(took.as_secs_f64());
    }

    pub fn resolution(&self, echo: &Echo, kind: &str) {
        self.resolutions.with_label_values(&[&echo.ruleset.id, echo.resolution, kind]).inc();
    }

    pub fn matchups(&self, ruleset: &str, resolution: &str) {
        self.resolutions.with_label_values(&[ruleset, resolution, "matchups"]).inc();
    }

    pub fn dice(&self, record: &Record) {
        let mut counts = BTreeMap::new();
        for die in record.trail.iter().flat_map(|entry| &entry.dice) {
            *counts.entry((die.sides, die.face)).or_default() += 1;
        }
        for ((sides, face), count) in counts {
            self.dice.with_label_values(&[record.source.into(), &*sides.to_string(), &face.to_string()]).inc_by(count);
        }
    }

    pub fn lookup(&self, layer: Layer, result: Lookup) {
        self.lookups.with_label_values(&[<&str>::from(layer), result.into()]).inc();
    }

    pub fn match_event(&self, event: MatchEvent) {
        self.match_events.with_label_values(&[<&str>::from(event)]).inc();
    }

    pub fn render(&self) -> String {
        TextEncoder::new().encode_to_string(&self.registry.gather()).expect("gathered metrics can be written as text")
    }
}

fn register<M: Collector + Clone + 'static>(registry: &Registry, metric: prometheus::Result<M>) -> M {
    let metric = metric.expect("a metric's name and labels are valid");
    registry.register(Box::new(metric.clone())).expect("a metric is registered once");
    metric
}
