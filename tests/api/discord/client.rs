//! Interactions, signed as Discord signs them.

use std::time::{SystemTime, UNIX_EPOCH};

use ed25519_dalek::{Signer, SigningKey};
use serde_json::{Value, json};

use super::check_message;
use crate::support::{Reply, Server, items, with};

pub struct Bot {
    pub server: Server,
    pub key: SigningKey,
}

pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs()
}

pub fn interaction(command: &str, options: &Value) -> Value {
    let options: Value = options
        .as_object()
        .unwrap()
        .iter()
        .map(|(name, value)| json!({"name": name, "type": 3, "value": value}))
        .collect();
    json!({"type": 2, "id": "1", "token": "unseen", "member": {"user": {"id": "2"}}, "data": {"name": command, "options": options}})
}

impl Bot {
    pub fn start(settings: &[(&str, &str)]) -> Self {
        let key = SigningKey::from_bytes(&[7; 32]);
        let public = hex::encode(key.verifying_key());
        Self { server: Server::with(&[&[("UMPIRE_DISCORD_PUBLIC_KEY", public.as_str())], settings].concat()), key }
    }

    pub fn send_as(&self, time: &str, signed: &str, body: &str) -> Reply {
        let signature = hex::encode(self.key.sign(signed.as_bytes()).to_bytes());
        let headers = [("x-signature-ed25519", signature.as_str()), ("x-signature-timestamp", time)];
        self.server.send("POST", "/discord/interactions", &headers, body.as_bytes())
    }

    pub fn send(&self, body: &Value) -> Reply {
        let time = now().to_string();
        self.send_as(&time, &format!("{time}{body}"), &body.to_string())
    }

    /// The message, and its chart if it has one.
    pub fn command(&self, command: &str, options: &Value) -> (Value, Option<Vec<u8>>) {
        self.message(&interaction(command, options))
    }

    /// The same for any interaction.
    pub fn message(&self, interaction: &Value) -> (Value, Option<Vec<u8>>) {
        let reply = self.send(interaction);
        assert_eq!(reply.status, 200, "{}", reply.text);
        let (mut payload, chart) = match reply.header("content-type").strip_prefix("multipart/form-data; boundary=") {
            Some(boundary) => parts(&reply, boundary),
            None => (reply.json, None),
        };
        assert_eq!(payload["type"], 4);
        check_message(&payload["data"]);
        (payload["data"].take(), chart)
    }

    #[track_caller]
    pub fn refusal(&self, options: &Value) -> String {
        let (message, _) = self.command("roll", options);
        assert_eq!(message["flags"], 64, "{message}");
        message["content"].as_str().unwrap().into()
    }

    pub fn suggestions(&self, option: &str, typed: &str, others: Value) -> Vec<String> {
        let mut body = with(interaction("odds", &with(others, json!({option: null}))), json!({"type": 4}));
        body["data"]["options"].as_array_mut().unwrap().push(json!({"name": option, "value": typed, "focused": true}));
        self.choices(&body)
    }

    pub fn choices(&self, interaction: &Value) -> Vec<String> {
        let answer = self.send(interaction).ok();
        let choices = items(&answer["data"]["choices"]);
        let fits = |text: &Value| (1..=100).contains(&text.as_str().unwrap().encode_utf16().count());
        assert!(
            answer["type"] == 8
                && choices.len() <= 25
                && choices.iter().all(|one| fits(&one["name"]) && fits(&one["value"]))
        );
        choices.iter().map(|choice| choice["value"].as_str().unwrap().into()).collect()
    }
}

fn parts(reply: &Reply, boundary: &str) -> (Value, Option<Vec<u8>>) {
    let lines: Vec<&str> = reply.text.splitn(10, "\r\n").collect();
    let start = format!("--{boundary}");
    assert_eq!(lines[..2], [&start, "Content-Disposition: form-data; name=\"payload_json\""]);
    let file = "Content-Disposition: form-data; name=\"files[0]\"; filename=\"odds.png\"";
    assert_eq!(lines[5..9], [&start, file, "Content-Type: image/png", ""]);
    let chart = reply.bytes[reply.text.len() - lines[9].len()..].strip_suffix(format!("\r\n{start}--\r\n").as_bytes());
    (serde_json::from_str(lines[4]).unwrap(), Some(chart.unwrap().to_vec()))
}
