//! The wound chart, which turns damage and a location into a wound.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::fighter::Wound;
use crate::input::Findings;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Location {
    Legs = 1,
    Arms,
    Abdomen,
    Chest,
    Head,
}

impl Location {
    pub fn of(lower_die: i32) -> Self {
        match lower_die {
            1 => Self::Legs,
            2 => Self::Arms,
            3 => Self::Abdomen,
            4 => Self::Chest,
            _ => Self::Head,
        }
    }
}

#[derive(Deserialize, ToSchema)]
pub struct WoundChart {
    #[schema(minimum = 0, maximum = 20)]
    per_location: i32,
    #[schema(minimum = -200, maximum = 200)]
    stunned: i32,
    #[schema(minimum = -200, maximum = 200)]
    light: i32,
    #[schema(minimum = -200, maximum = 200)]
    serious: i32,
    #[schema(minimum = -200, maximum = 200)]
    critical: i32,
    #[schema(minimum = -200, maximum = 200)]
    killed: i32,
    /// The real chart, by rising damage. With it, the stand-in's scores are not used.
    #[schema(max_items = 60)]
    #[serde(default)]
    rows: Vec<WoundRow>,
}

#[derive(Deserialize, ToSchema)]
pub struct WoundRow {
    /// The least damage. The first row has none.
    #[schema(minimum = -200, maximum = 200)]
    from: Option<i32>,
    /// The most damage. The last row has none.
    #[schema(minimum = -200, maximum = 200)]
    to: Option<i32>,
    /// For legs, arms, abdomen, chest and head.
    #[schema(min_items = 5, max_items = 5)]
    results: Vec<Wound>,
}

impl WoundChart {
    pub fn is_stand_in(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn read(&self, damage: i32, location: Location) -> Wound {
        match self.row(damage) {
            Some(row) => row.results[location as usize - 1],
            None => self.band(damage, location).map_or(Wound::None, |(_, wound)| wound),
        }
    }

    /// Explains, for the trail, how `read` found its result.
    pub fn working(&self, damage: i32, location: Location) -> String {
        let Some(row) = self.row(damage) else {
            let band = match self.band(damage, location) {
                Some((from, _)) => format!("which reaches {from}"),
                None => format!("which is under {}", self.stunned),
            };
            let (weight, score) = (self.per_location, self.score(damage, location));
            return format!("stand-in chart: {damage} + {weight} × {} = {score}, {band}", location as i32);
        };
        match (row.from, row.to) {
            (Some(from), Some(to)) => format!("chart row {from} to {to}"),
            (Some(from), None) => format!("chart row {from} or more"),
            (None, Some(to)) => format!("chart row {to} or less"),
            (None, None) => "the chart's only row".into(),
        }
    }

    fn row(&self, damage: i32) -> Option<&WoundRow> {
        self.rows.iter().find(|row| row.to.is_none_or(|to| damage <= to))
    }

    fn score(&self, damage: i32, location: Location) -> i32 {
        damage + self.per_location * location as i32
    }

    fn bands(&self) -> [(i32, Wound); 5] {
        [
            (self.stunned, Wound::Stunned),
            (self.light, Wound::Light),
            (self.serious, Wound::Serious),
            (self.critical, Wound::Critical),
            (self.killed, Wound::Killed),
        ]
    }

    fn band(&self, damage: i32, location: Location) -> Option<(i32, Wound)> {
        self.bands().into_iter().rfind(|&(from, _)| self.score(damage, location) >= from)
    }

    pub fn check(&self, at: &str, findings: &mut Findings) {
        if !self.bands().is_sorted_by(|a, b| a.0 < b.0) {
            findings.fault(at, "The results overlap. Make the scores rise from `stunned` to `killed`.");
        }
        for (index, row) in self.rows.iter().enumerate() {
            let mut fault = |field: &str, detail: &str| findings.fault(&format!("{at}/rows/{index}/{field}"), detail);
            match (index.checked_sub(1).map(|before| self.rows[before].to), row.from) {
                (None, Some(_)) => fault("from", "Less damage than this has no row. Leave out the first `from`."),
                (Some(Some(end)), from) if from != Some(end + 1) => {
                    let flaw = if from > Some(end) { "leaves a gap after" } else { "overlaps" };
                    fault("from", &format!("This row {flaw} the one before. Start it at {}.", end + 1));
                }
                _ => {}
            }
            match (index + 1 == self.rows.len(), row.to) {
                (true, Some(_)) => fault("to", "More damage than this has no row. Leave out the last `to`."),
                (false, None) => fault("to", "This row overlaps the next. Give it a `to`."),
                (false, to) if to < row.from => fault("to", "This row ends before it starts. Raise `to`."),
                _ => {}
            }
        }
    }
}
