//! A Discord message, as its API takes one.

use serde::Serialize;
use utoipa::ToSchema;

/// Ready to post. It fits Discord's limits, shows callers' text as text, and pings nobody.
#[derive(Clone, Default, Serialize, ToSchema)]
#[schema(as = DiscordMessage)]
pub struct Message {
    /// The result.
    pub content: String,
    pub embeds: Vec<Embed>,
    pub allowed_mentions: Mentions,
}

#[derive(Clone, Default, Serialize, ToSchema)]
#[schema(as = DiscordEmbed)]
pub struct Embed {
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    pub color: u32,
    pub fields: Vec<Field>,
}

#[derive(Clone, Serialize, ToSchema)]
#[schema(as = DiscordField)]
pub struct Field {
    pub name: String,
    pub value: String,
    pub inline: bool,
}

#[derive(Clone, Default, Serialize, ToSchema)]
#[schema(as = DiscordMentions)]
pub struct Mentions {
    /// Always empty.
    #[schema(max_items = 0)]
    parse: Vec<String>,
}
