//! What goes back to Discord.

use serde::Serialize;
use serde_json::{Value, json};

use super::button::Button;
use crate::discord::messages::CONTENT;
use crate::discord::messages::text::{clip, length};
use crate::engine::draw_seed;

const MOST_CHOICES: usize = 25;
const LONGEST_CHOICE: usize = 100;
/// The flag of a message that only its asker sees.
const EPHEMERAL: u32 = 64;
const CHART: &str = "odds.png";

// Discord's types of response.
const PONG: u8 = 1;
const MESSAGE: u8 = 4;
const CHOICES: u8 = 8;

// Discord's types of component, and the style of a button.
const ROW: u8 = 1;
const BUTTON: u8 = 2;
const PRIMARY: u8 = 1;
const MOST_BUTTONS: usize = 5;

pub struct Reply {
    payload: Value,
    chart: Option<Vec<u8>>,
}

#[derive(Serialize)]
pub struct Choice {
    pub name: String,
    pub value: String,
}

impl Choice {
    pub fn of(text: impl Into<String>) -> Self {
        let value: String = text.into();
        Self { name: value.clone(), value }
    }
}

impl Reply {
    pub(super) fn pong() -> Self {
        Self { payload: json!({"type": PONG}), chart: None }
    }

    /// A value is never cut, since the player would send the cut one.
    pub(super) fn choices(all: Vec<Choice>) -> Self {
        let fit = all.into_iter().filter(|choice| (1..=LONGEST_CHOICE).contains(&length(&choice.value)));
        let choices: Vec<Choice> = fit
            .take(MOST_CHOICES)
            .map(|choice| Choice { name: clip(&choice.name, LONGEST_CHOICE), ..choice })
            .collect();
        Self { payload: json!({"type": CHOICES, "data": {"choices": choices}}), chart: None }
    }

    pub(super) fn message(message: &impl Serialize, private: bool) -> Self {
        let mut payload = json!({"type": MESSAGE, "data": message});
        if private {
            payload["data"]["flags"] = EPHEMERAL.into();
        }
        Self { payload, chart: None }
    }

    /// Each comes with its label.
    pub(super) fn with_buttons<'a>(mut self, buttons: impl IntoIterator<Item = (&'a str, Button)>) -> Self {
        let button = |(label, button): (&str, Button)| json!({"type": BUTTON, "style": PRIMARY, "label": label, "custom_id": button.id()});
        let buttons: Vec<Value> = buttons.into_iter().take(MOST_BUTTONS).map(button).collect();
        if !buttons.is_empty() {
            self.payload["data"]["components"] = json!([{"type": ROW, "components": buttons}]);
        }
        self
    }

    /// Adds each line of Markdown below the message's text, as long as there is room.
    pub(super) fn with_lines(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        if let Value::String(content) = &mut self.payload["data"]["content"] {
            for line in lines {
                if length(content) + length(&line) < CONTENT {
                    content.extend(["\n", &line]);
                }
            }
        }
        self
    }

    pub(super) fn with_chart(mut self, chart: Option<Vec<u8>>) -> Self {
        if chart.is_some() {
            self.payload["data"]["attachments"] = json!([{"id": 0, "filename": CHART}]);
            self.payload["data"]["embeds"][0]["image"] = json!({"url": format!("attachment://{CHART}")});
        }
        Self { chart, ..self }
    }

    /// The content type and the body. The boundary is random, so no caller's text can hold it.
    pub fn encode(self) -> (String, Vec<u8>) {
        let Some(chart) = self.chart else { return ("application/json".into(), self.payload.to_string().into()) };
        let boundary = draw_seed();
        let part = |name: &str, kind: &str| {
            format!("--{boundary}\r\nContent-Disposition: form-data; name={name}\r\nContent-Type: {kind}\r\n\r\n")
        };
        let (json, file) = (
            part("\"payload_json\"", "application/json"),
            part(&format!("\"files[0]\"; filename=\"{CHART}\""), "image/png"),
        );
        let body =
            [format!("{json}{}\r\n{file}", self.payload).into(), chart, format!("\r\n--{boundary}--\r\n").into()];
        (format!("multipart/form-data; boundary={boundary}"), body.concat())
    }
}
