//! What a game tells a page, so that the page can put first what players look for without knowing the game.

use serde::Serialize;
use utoipa::ToSchema;

use super::Resolution;

const MOST_FIGURES: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct Showing {
    /// The fields of a unit that players set most, beside its profile.
    pub usual_fields: &'static [&'static str],
    /// The figures of each group of resolutions. One that is not here leads with its headline.
    pub leads: &'static [(&'static [&'static str], &'static [Figure])],
}

/// An outcome field to lead with. None adds the fates of two sides together.
#[derive(Clone, Copy, Serialize, ToSchema)]
#[schema(as = LeadFigure)]
pub struct Figure {
    field: &'static str,
    /// The side that it tells of.
    #[serde(skip_serializing_if = "Option::is_none")]
    side: Option<&'static str>,
    /// Where the field says when something happened: the words before a value, for the chance that it has by then.
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<&'static str>,
}

impl Figure {
    pub const fn plain(field: &'static str) -> Self {
        Self { field, side: None, by: None }
    }

    pub const fn of(side: &'static str, field: &'static str) -> Self {
        Self { field, side: Some(side), by: None }
    }

    pub const fn by(self, words: &'static str) -> Self {
        Self { by: Some(words), ..self }
    }
}

impl Showing {
    pub fn lead(&self, resolution: &Resolution) -> Vec<Figure> {
        if let Some((_, figures)) = self.leads.iter().find(|(names, _)| names.contains(&resolution.name)) {
            return figures.to_vec();
        }
        let side = match resolution.outline.sides[..] {
            [only] if only.unit.is_some() => Some(only.name),
            _ => None,
        };
        resolution.outline.headline.iter().take(MOST_FIGURES).map(|&field| Figure { field, side, by: None }).collect()
    }
}
