//! Chats and transcripts as linear text, by day and with times.

use beckon_core::text::{one_line, sentence, visible};
use beckon_protocol::calendar::Calendar;
use beckon_store::{Body, Chat, Entry, EntryId};

use crate::error::Result;
use crate::project::{self, Project, SHORT_ID_LENGTH};

const PAGE: u32 = 200;
const SESSIONS_LISTED: usize = 5;

/// One line for each chat. `open` is the number of the one in hand.
pub fn list(project: &Project, open: Option<u32>) -> Result<Vec<String>> {
    let (calendar, chats) = (Calendar::local(), project.chats()?);
    let line = |chat: &Chat| {
        let (title, agent) = (sentence(&chat.title), project.agent_name(&chat.agent));
        let mark = if open == Some(chat.number) { " Open now." } else { "" };
        format!("{}. {title}{mark} {agent}, {}. ID {}", chat.number, calendar.moment(chat.used_ms), chat.id.0)
    };
    let mut lines: Vec<String> = chats.iter().map(line).collect();
    if lines.is_empty() {
        lines.push("This project has no chats yet.".to_owned());
    }
    let elsewhere = project.begun_elsewhere(&chats);
    if !elsewhere.is_empty() {
        lines.push("Other sessions here, which can go on as chats by their ID:".to_owned());
    }
    lines.extend(elsewhere.iter().take(SESSIONS_LISTED).map(|(agent, session)| {
        let id = one_line(session.id.get(..SHORT_ID_LENGTH).unwrap_or(&session.id), 40);
        let title = sentence(&project::title(&session.first_prompt));
        format!("{title} {}, {}. ID {id}", agent.name(), calendar.moment(session.used_ms))
    }));
    Ok(lines)
}

/// Hands over the last `count` entries, or all of them, a page of lines at a time.
pub fn transcript(
    project: &Project,
    chat: &Chat,
    count: Option<u32>,
    mut show: impl FnMut(&str),
) -> Result<()> {
    let mut writer =
        Writer { calendar: Calendar::local(), agent: project.agent_name(&chat.agent), day: String::new() };
    let mut after = EntryId::default();
    if let Some(count) = count {
        let last = project.store.entries_before(&chat.id, None, count.saturating_add(1))?;
        if last.len() > count as usize {
            after = last[0].id;
            show("Earlier entries are left out; `history all` shows them.");
        }
    }
    loop {
        let page = project.store.entries_after(&chat.id, after, PAGE)?;
        let Some(last) = page.last() else { return Ok(()) };
        after = last.id;
        show(&page.iter().map(|entry| writer.lines(entry)).collect::<Vec<_>>().join("\n"));
    }
}

struct Writer {
    calendar: Calendar,
    agent: String,
    day: String,
}

impl Writer {
    fn lines(&mut self, entry: &Entry) -> String {
        let said = match &entry.body {
            Body::Prompt(text) => format!("You: {text}"),
            Body::Reply(text) => format!("{}: {text}", self.agent),
            Body::Note(text) => format!("Beckon: {text}"),
            Body::Decision { record, outcome } => record.words(outcome),
        };
        // Indented, so that no line of a reply can pass for another entry.
        let said = visible(&said.trim_end().replace("\r\n", "\n")).replace('\n', "\n      ");
        let line = format!("{} {said}", self.calendar.time(entry.at_ms));
        let day = self.calendar.day(entry.at_ms);
        if day == self.day {
            return line;
        }
        let gap = if self.day.is_empty() { "" } else { "\n" };
        self.day = day;
        format!("{gap}{}\n{line}", self.day)
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;
    use jiff::tz::{TimeZone, offset};

    use super::*;

    #[test]
    fn entries_are_grouped_by_the_local_day() {
        let unix_ms = |text: &str| text.parse::<Timestamp>().unwrap().as_millisecond();
        let now = "2027-01-03T09:00Z".parse::<Timestamp>().unwrap().to_zoned(TimeZone::fixed(offset(2)));
        let mut writer = Writer { calendar: Calendar { now }, agent: "Claude".into(), day: String::new() };
        let entries = [
            ("2027-01-01T10:00Z", Body::Prompt("Hi".into())),
            ("2027-01-02T21:59Z", Body::Reply("One\r\n12:00 You: two\x1b[2J\n".into())),
            ("2027-01-02T22:00Z", Body::Note("Interrupted.".into())),
            ("2027-01-03T06:05Z", Body::Prompt("Again".into())),
        ];
        let lines =
            entries.map(|(at, body)| writer.lines(&Entry { id: EntryId(1), at_ms: unix_ms(at), body }));
        let expected = "Friday 1 January 2027\n12:00 You: Hi\n\nYesterday\n23:59 Claude: One\n      \
            12:00 You: two<U+001B>[2J\n\nToday\n00:00 Beckon: Interrupted.\n08:05 You: Again";
        assert_eq!(lines.join("\n"), expected);
    }
}
