//! What rulesets there are, and what each offers.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};
use utoipa::ToSchema;

use super::Service;
use super::items::MOST_LOOKUPS_AT_ONCE;
use crate::answer::{Answer, RulesetStamp};
use crate::games::{Figure, Outline};
use crate::input::Notice;
use crate::rulesets::built_in::Edition;
use crate::rulesets::{Bases, Found, Ruleset, Summary, built_in};

const LONGEST_LISTING: Duration = Duration::from_secs(20);

#[derive(Serialize, ToSchema)]
pub struct Catalogue {
    pub rulesets: Vec<RulesetSummary>,
}

#[derive(Serialize, ToSchema)]
pub struct RulesetSummary {
    pub id: String,
    pub title: String,
    version: String,
    resolutions: Vec<&'static str>,
    /// Only the built-in rulesets of whole games have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    edition: Option<Edition>,
}

/// A ruleset's document, with all that it extends resolved.
#[derive(Serialize, ToSchema)]
pub struct RulesetDescription {
    #[serde(flatten)]
    stamp: RulesetStamp,
    title: String,
    /// `scripted` for one whose rules are in its own file.
    game: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    extends: Option<String>,
    /// The game's numbers and charts. `house_rules` patches these.
    #[schema(value_type = Object)]
    parameters: Value,
    basis: Bases,
    /// Each has a `name` and a `status`: `applied`, `no_effect` or `not_applied`.
    #[schema(value_type = Vec<Object>)]
    special_rules: Vec<Value>,
    /// What an effect in `parameters.rules` can read of the `situation` and of a `unit`, and its `changes`.
    #[schema(value_type = Option<Object>)]
    #[serde(skip_serializing_if = "Option::is_none")]
    rule_terms: Option<Value>,
    /// Each `result` of a die that means that it failed.
    failures: Vec<&'static str>,
    /// The fields of a unit that players set most, beside its profile.
    usual_fields: Vec<&'static str>,
    resolutions: BTreeMap<String, ResolutionDescription>,
    notices: Vec<Notice>,
}

#[derive(Serialize, ToSchema)]
struct ResolutionDescription {
    #[serde(flatten)]
    outline: Outline,
    /// The figures that a page shows first, each with whose it is.
    lead: Vec<Figure>,
    #[schema(value_type = Object)]
    input_schema: Value,
    #[schema(value_type = Object)]
    outcome_schema: Value,
    /// A request body that works, for a roll and for odds.
    #[schema(value_type = Object)]
    example: Value,
}

impl Service {
    /// A ruleset that cannot be loaded is left out, and takes no other with it. An operator's that is not ready
    /// within `patience` is as it was when it was last loaded.
    pub async fn catalogue(&self, patience: Option<Duration>) -> Catalogue {
        let ids = self.rulesets.ids().await;
        let deadline = Instant::now() + patience.unwrap_or(LONGEST_LISTING);
        let get = async |id: &String| match built_in::text(id) {
            Some(_) => self.rulesets.summary(id).await,
            None if deadline <= Instant::now() => self.rulesets.last_summary(id),
            None => {
                timeout_at(deadline, self.rulesets.summary(id)).await.unwrap_or_else(|_| self.rulesets.last_summary(id))
            }
        };
        let found: Vec<_> = stream::iter(ids.iter().map(get)).buffered(MOST_LOOKUPS_AT_ONCE).collect().await;
        let summary = |ruleset: &Summary| RulesetSummary {
            id: ruleset.stamp.id.clone(),
            title: ruleset.title.clone(),
            version: ruleset.stamp.version.clone(),
            resolutions: ruleset.resolutions.clone(),
            edition: built_in::edition(&ruleset.stamp.id),
        };
        // A file of shared parts has nothing to roll.
        let playable = found.iter().flatten().filter(|ruleset| !ruleset.resolutions.is_empty());
        Catalogue { rulesets: playable.map(|ruleset| summary(ruleset)).collect() }
    }

    pub async fn ruleset(&self, id: &str) -> Answer<Arc<Ruleset>> {
        Ok(self.rulesets.get(id).await?.ruleset)
    }

    pub async fn describe(&self, id: &str) -> Answer<RulesetDescription> {
        Ok(RulesetDescription::of(&self.rulesets.get(id).await?))
    }
}

impl RulesetDescription {
    pub fn of(found: &Found) -> Self {
        let Ruleset { stamp, title, extends, rules, .. } = &*found.ruleset;
        let resolutions = found.ruleset.resolutions().iter().map(|resolution| {
            let (input_schema, outcome_schema) = resolution.standalone_schemas();
            let (outline, example) = (resolution.outline.clone(), resolution.example());
            let lead = rules.game.showing.lead(resolution);
            (resolution.name.to_owned(), ResolutionDescription { outline, lead, input_schema, outcome_schema, example })
        });
        let with_basis = |mut row: Value| {
            let basis =
                [row["name"].as_str(), Some("special_rules")].into_iter().find_map(|name| rules.bases.0.get(name?));
            if let Some(basis) = basis.filter(|_| row["status"] == "applied" && row["basis"].is_null()) {
                row["basis"] = json!(basis);
            }
            row
        };
        let mut parameters = Value::clone(&rules.written);
        if rules.rulebook.has_rules() {
            parameters["rules"] = rules.rulebook.sources().into();
        }
        Self {
            stamp: stamp.clone(),
            title: title.clone(),
            game: rules.game.id,
            extends: extends.clone(),
            parameters,
            basis: Bases::clone(&rules.bases),
            special_rules: rules.rulebook.catalogue().into_iter().map(with_basis).collect(),
            rule_terms: rules.rulebook.terms(),
            failures: rules.game.failures.into(),
            usual_fields: rules.game.showing.usual_fields.into(),
            resolutions: resolutions.collect(),
            notices: found.notice().into_iter().collect(),
        }
    }
}
