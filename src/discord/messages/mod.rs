//! Rolls and odds as Discord messages and charts.

mod chart;
mod names;
mod odds;
mod roll;
pub mod text;

pub use chart::chart;
use names::Names;
pub use odds::{headline, odds};
pub use roll::roll;
use text::{abridge, escape, length};

use crate::answer::Echo;
use crate::answer::message::{Embed, Field, Message};
use crate::games::ANY_DICE;
use crate::input::{Notice, NoticeCode};
use crate::request::{Include, Job, Resolved};
use crate::words::{capital, series};

// Discord's limits.
pub const CONTENT: usize = 2000;
const TITLE: usize = 256;
pub const DESCRIPTION: usize = 4096;
const FIELD: usize = 1024;
const FIELDS: usize = 25;
const EMBEDS: usize = 6000;

const COLOUR: u32 = 0xB54A32;
const NOTICES: usize = 600;

/// A message of one embed, whose parts are filled, the most important first, until its room runs out.
struct Draft {
    message: Message,
    embed: Embed,
    room: usize,
}

impl Draft {
    fn new(echo: &Echo, names: &Names, result: &str, kind: &str) -> Self {
        let label = echo.label.as_deref().filter(|label| !label.trim().is_empty());
        let label = label.map(|label| format!("{}: ", escape(label.trim(), CONTENT / 4))).unwrap_or_default()
            + &names.heading();
        let content = format!("{label}**{}**", escape(result.trim(), CONTENT - length(&label) - 4));
        let rules =
            if echo.house_rules.as_ref().is_some_and(|rules| !rules.is_empty()) { ", with house rules" } else { "" };
        let mut title = format!("{}{kind}", capital(&echo.resolution.replace('-', " ")));
        // Plain dice are the same in every game.
        if echo.resolution != ANY_DICE.name {
            title += &format!(" · {}{rules}", echo.ruleset.id);
        }
        let embed = Embed { title: text::clip(&title, TITLE), color: COLOUR, ..Embed::default() };
        Self { room: EMBEDS - length(&embed.title), message: Message { content, ..Message::default() }, embed }
    }

    /// Both are Markdown already. `None` if it is empty or has no room.
    fn take(&mut self, name: &str, value: String) -> Option<Field> {
        self.room = self.room.checked_sub(length(name) + length(&value)).filter(|_| !value.is_empty())?;
        Some(Field { name: name.into(), value, inline: false })
    }

    /// Those that change what a result means come first, since the last may be left out.
    fn notices(&mut self, notices: &[Notice]) -> Option<Field> {
        let of = |code| notices.iter().filter(move |notice| notice.code == code).map(|notice| notice.detail.as_str());
        let stand_ins = series(notices.iter().filter_map(|notice| notice.stand_in.as_ref()));
        let stand_ins =
            (!stand_ins.is_empty()).then(|| format!("Stand-ins, not the game's own rules, were used for {stand_ins}."));
        let others =
            [NoticeCode::UnknownRule, NoticeCode::NotApplied, NoticeCode::StaleRuleset, NoticeCode::Unconfirmed];
        let details = stand_ins.as_deref().into_iter().chain(others.into_iter().flat_map(of));
        let lines: Vec<String> = details.map(|detail| escape(detail, NOTICES / 2 - 20)).collect();
        self.take("Notices", abridge(&lines, "\n", NOTICES))
    }

    fn finish(mut self, fields: impl IntoIterator<Item = Field>) -> Message {
        self.embed.fields.extend(fields);
        self.message.embeds.push(self.embed);
        self.message
    }
}

/// A short message of text alone, which is Markdown already.
pub fn plain(lines: &[String]) -> Message {
    Message { content: abridge(lines, "\n", CONTENT), ..Message::default() }
}

/// The same, with a longer text below it.
pub fn titled(lines: &[String], title: &str, description: String) -> Message {
    let embed =
        Embed { title: text::clip(title, TITLE), description: Some(description), color: COLOUR, fields: Vec::new() };
    Message { embeds: vec![embed], ..plain(lines) }
}

/// Gives an answer its message, if the request asked for one. Sign a record first: no signature covers the message.
pub fn attach(resolved: &mut Resolved, job: &Job) {
    match resolved {
        _ if !job.includes(Include::Discord) => {}
        Resolved::Record(record) => record.discord = Some(roll(record, &job.resolution.outline)),
        Resolved::Odds(answer) => answer.discord = Some(odds(answer, &job.resolution.outline)),
    }
}
