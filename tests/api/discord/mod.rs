//! Discord messages and the bot. No test reaches Discord: they hold its published limits against signed interactions.

mod bot;
mod client;
mod matches;
mod messages;

use serde_json::{Value, json};

use crate::support::items;

/// Checks each of Discord's limits, and gives all the message's text.
#[track_caller]
fn check_message(message: &Value) -> String {
    let (mut all, mut in_embeds) = (Vec::new(), 0);
    let mut check = |text: &Value, most: usize| {
        let text = text.as_str().unwrap().to_owned();
        let length = text.encode_utf16().count();
        assert!(!text.trim().is_empty() && length <= most, "{length} of {most}: {text}");
        all.push(text);
        length
    };
    check(&message["content"], 2000);
    assert!(items(&message["embeds"]).len() <= 10);
    for embed in items(&message["embeds"]) {
        in_embeds += check(&embed["title"], 256) + embed.get("description").map_or(0, |text| check(text, 4096));
        assert!(items(&embed["fields"]).len() <= 25);
        for field in items(&embed["fields"]) {
            in_embeds += check(&field["name"], 256) + check(&field["value"], 1024);
        }
    }
    for button in message["components"].as_array().into_iter().flatten().flat_map(|row| items(&row["components"])) {
        assert!(button["label"].as_str().unwrap().len() <= 80 && button["custom_id"].as_str().unwrap().len() <= 100);
    }
    assert!(in_embeds <= 6000, "{in_embeds}");
    assert_eq!(message["allowed_mentions"], json!({"parse": []}));
    all.join("\n")
}
