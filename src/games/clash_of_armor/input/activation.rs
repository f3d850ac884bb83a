//! The input of an activation roll, and when the rules forbid one.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::element::{Action, Element};
use crate::games::Inches;
use crate::games::verdict::among;
use crate::input::{Findings, pointer};

const MOST_ACTIONS: usize = 3;

#[derive(Clone, Deserialize, Serialize, ToSchema)]
pub struct ActivationRollInput {
    /// Needs `activation_level`.
    pub element: Element,
    pub action: Action,
    /// Leave it out for the element's own initiative.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<Order>,
    /// More elements that take the same action on the same order.
    #[schema(max_items = 30)]
    #[serde(default)]
    pub coordinated_with: Vec<Element>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bystander: Option<Bystander>,
    #[serde(skip_serializing_if = "Option::is_none")]
    barrage: Option<Barrage>,
}

#[derive(Clone, Deserialize, Serialize, ToSchema)]
pub struct Order {
    /// The leader's bonus.
    #[schema(minimum = -20, maximum = 20)]
    pub bonus: i32,
    /// The leader's span points left.
    #[schema(minimum = 0, maximum = 100)]
    pub span: i32,
    /// How many points to spend, at most, on trying again.
    #[schema(minimum = 1, maximum = 100, default = 1)]
    pub max_attempts: i32,
}

/// For a reaction to fire at another unit.
#[derive(Clone, Deserialize, Serialize, ToSchema)]
pub struct Bystander {
    /// Inches from that unit.
    #[schema(value_type = f64, minimum = 0, maximum = 1000)]
    pub distance: Inches,
    #[schema(default = false)]
    pub other_formation: bool,
}

/// For artillery.
#[derive(Clone, Copy, Default, Deserialize, Serialize, ToSchema)]
struct Barrage {
    /// Its template on the table.
    #[schema(default = "none")]
    template: Template,
    #[schema(default = false)]
    target_visible: bool,
    /// Whether it moves a barrage that is in play.
    #[schema(default = false)]
    adjust: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Template {
    #[default]
    None,
    Plot,
    Barrage,
}

#[derive(Clone, PartialEq, Serialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum ActivationRefusal {
    #[strum(to_string = "an element has taken its three actions")]
    MaxActions,
    #[strum(to_string = "an element is broken")]
    Broken,
    #[strum(to_string = "an element has failed on its own initiative this round")]
    InitiativeLost,
    #[strum(to_string = "a suppressed element cannot take opportunity fire")]
    Suppressed,
    #[strum(to_string = "the leader has no span left")]
    NoSpan,
    #[strum(to_string = "a coordinated action needs an order")]
    NeedsOrder,
    #[strum(to_string = "the artillery has no plot to fire on")]
    NoPlot,
}

impl ActivationRollInput {
    pub fn check(&mut self, findings: &mut Findings) {
        let partners = self.coordinated_with.iter_mut().enumerate();
        let partners = partners.map(|(index, partner)| (pointer("/input/coordinated_with", index), partner));
        for (at, element) in [("/input/element".to_owned(), &mut self.element)].into_iter().chain(partners) {
            element.check_in_play(&at, findings);
            findings.need(element.activation_level, &at, "activation_level");
        }
        if self.bystander.is_some() && !self.action.is_reaction() {
            findings.fault("/input/bystander", "Only a reaction has a bystander. Leave it out, or change `action`.");
        }
    }

    pub fn elements(&self) -> impl Iterator<Item = &Element> {
        std::iter::once(&self.element).chain(&self.coordinated_with)
    }

    pub fn refusals(&self) -> Vec<ActivationRefusal> {
        use ActivationRefusal::*;
        let any = |test: fn(&Element) -> bool| self.elements().any(test);
        let Barrage { template, target_visible, .. } = self.barrage.unwrap_or_default();
        let no_plot = match self.action {
            Action::FireBarrage => template == Template::None && !target_visible,
            Action::OpportunityFire => self.barrage.is_some() && template != Template::Plot,
            _ => false,
        };
        among([
            (any(|element| element.actions_taken.len() >= MOST_ACTIONS), MaxActions),
            (any(|element| element.broken), Broken),
            (any(|element| element.failed_own_initiative) && !self.action.is_reaction(), InitiativeLost),
            (any(|element| element.suppressed) && self.action == Action::OpportunityFire, Suppressed),
            (self.order.as_ref().is_some_and(|order| order.span == 0), NoSpan),
            (!self.coordinated_with.is_empty() && self.order.is_none(), NeedsOrder),
            (no_plot, NoPlot),
        ])
    }

    /// A barrage in play goes on by itself, unless it is moved or has already fired this round.
    pub fn is_automatic(&self) -> bool {
        self.action == Action::FireBarrage
            && self.barrage.is_some_and(|barrage| barrage.template == Template::Barrage && !barrage.adjust)
            && self.elements().all(|element| !element.actions_taken.contains(&Action::FireBarrage))
    }
}
