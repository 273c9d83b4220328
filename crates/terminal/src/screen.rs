//! Writes linear text. Colour only ever repeats what the words say.

use std::io::{self, IsTerminal, Write};

use beckon_core::action::{Details, DetailsFormat};
use beckon_core::keys::Prompt;
use beckon_core::text::{sentence, visible};
use beckon_core::tier::Tier;
use crossterm::style::{ContentStyle, Stylize};
use unicode_width::UnicodeWidthStr;

use crate::draft::Drawn;

const USUAL_SIZE: (u16, u16) = (80, 24);

pub struct Screen {
    is_raw: bool,
    has_colour: bool,
    is_mid_line: bool,
    is_closed: bool,
    /// Anything else that is written goes above it.
    draft: Option<Drawn>,
}

pub fn has_colour() -> bool {
    let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    io::stdout().is_terminal() && !is_refused && !is_dumb
}

impl Screen {
    pub fn new(is_raw: bool) -> Screen {
        Screen { is_raw, has_colour: has_colour(), is_mid_line: false, is_closed: false, draft: None }
    }

    pub fn line(&mut self, text: &str) {
        self.styled_line(text, ContentStyle::new());
    }

    pub fn lines(&mut self, lines: Vec<String>) {
        lines.iter().for_each(|line| self.line(line));
    }

    /// Adds to the line in hand.
    pub fn text(&mut self, text: &str) {
        self.write(&visible(text));
        self.is_mid_line = if text.is_empty() { self.is_mid_line } else { !text.ends_with('\n') };
    }

    pub fn erase(&mut self, character: char) {
        self.write(&"\x08 \x08".repeat(visible(&character.to_string()).width()));
    }

    pub fn end_line(&mut self) {
        if std::mem::take(&mut self.is_mid_line) {
            self.write("\n");
        }
    }

    pub fn prompt(&mut self, prompt: &Prompt, tier: Option<Tier>, preview: Option<&str>) {
        let style = match tier {
            Some(Tier::High | Tier::Critical) => ContentStyle::new().red(),
            Some(Tier::Medium) => ContentStyle::new().yellow(),
            Some(Tier::Low) | None => ContentStyle::new(),
        };
        self.line("");
        self.styled_line(&prompt.words.without_origin(), style.bold());
        self.line(&sentence(&prompt.words.origin()));
        if let Some(preview) = preview {
            self.styled_line(&format!("    {preview}"), ContentStyle::new().cyan());
        }
        for (choice, number) in prompt.choices.iter().zip(1..) {
            self.line(&format!("  {number}. {choice}"));
        }
        self.line(&prompt.hint);
    }

    /// Indented, so that no line of an agent's text can pass for one of ours.
    pub fn details(&mut self, details: &Details) {
        self.line("Details:");
        for line in details.text.lines() {
            let style = match line.chars().next().filter(|_| details.format == DetailsFormat::Diff) {
                Some('+') => ContentStyle::new().green(),
                Some('-') => ContentStyle::new().red(),
                _ => ContentStyle::new(),
            };
            self.styled_line(&format!("    {line}"), style);
        }
        details.stakes.iter().for_each(|stake| self.line(stake));
        self.line("End of details.");
    }

    /// Shows the line that is being typed, as the text before and after its cursor.
    pub fn draft(&mut self, prompt: &str, halves: (&str, &str)) {
        self.end_line();
        let size = crossterm::terminal::size().ok().filter(|(columns, _)| *columns > 0).unwrap_or(USUAL_SIZE);
        let (old, new) = (self.draft.take(), Drawn::new(prompt, halves, size));
        self.write(&new.after(old.as_ref()));
        self.draft = Some(new);
    }

    /// Makes the draft an ordinary line.
    pub fn keep_draft(&mut self) {
        if let Some(draft) = self.draft.take() {
            self.write(&(draft.leave() + "\n"));
        }
    }

    pub fn hide_draft(&mut self) {
        self.write("");
    }

    /// Whether the reader of a pipe has left.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    fn styled_line(&mut self, text: &str, style: ContentStyle) {
        self.end_line();
        let text = visible(text);
        self.write(&if self.has_colour { format!("{}\n", style.apply(text)) } else { text + "\n" });
    }

    fn write(&mut self, text: &str) {
        let erased = self.draft.take().map(|draft| draft.erase()).unwrap_or_default();
        let text = erased + &if self.is_raw { text.replace('\n', "\r\n") } else { text.to_owned() };
        let mut out = io::stdout().lock();
        self.is_closed |= out.write_all(text.as_bytes()).and_then(|()| out.flush()).is_err();
    }
}
