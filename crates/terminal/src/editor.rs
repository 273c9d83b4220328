//! The prompt that is being typed. A library that reads the line itself could not give way to a decision.

use beckon_core::keys::Key;
use tui_input::{Input, InputRequest};

#[derive(Default)]
pub struct Editor {
    input: Input,
    /// Oldest first.
    history: Vec<String>,
    /// While an earlier prompt is shown: which, and the draft that it stands in front of.
    browsing: Option<(usize, String)>,
}

impl Editor {
    pub fn text(&self) -> &str {
        self.input.value()
    }

    /// The text before the cursor, and from it on.
    pub fn halves(&self) -> (&str, &str) {
        let text = self.text();
        text.split_at(text.char_indices().nth(self.input.cursor()).map_or(text.len(), |(at, _)| at))
    }

    pub fn press(&mut self, key: Key) {
        match key {
            Key::Char(character) => self.insert(&character.to_string()),
            Key::Paste(text) => self.insert(&text.replace("\r\n", "\n").replace('\r', "\n")),
            Key::Backspace => self.edit(InputRequest::DeletePrevChar),
            Key::Up => self.browse(-1),
            Key::Down => self.browse(1),
            Key::Enter | Key::Escape | Key::Tab => {}
        }
    }

    pub fn edit(&mut self, request: InputRequest) {
        self.input.handle(request);
    }

    pub fn delete_forward(&mut self) {
        self.edit(InputRequest::DeleteNextChar);
    }

    pub fn insert(&mut self, text: &str) {
        let ((before, after), cursor) = (self.halves(), self.input.cursor() + text.chars().count());
        self.input = Input::new([before, text, after].concat()).with_cursor(cursor);
    }

    pub fn take(&mut self) -> String {
        self.browsing = None;
        std::mem::take(&mut self.input).into()
    }

    pub fn remember(&mut self, prompt: String) {
        if !prompt.trim().is_empty() && self.history.last() != Some(&prompt) {
            self.history.push(prompt);
        }
    }

    fn browse(&mut self, by: isize) {
        let (shown, draft) =
            self.browsing.take().unwrap_or_else(|| (self.history.len(), self.text().to_owned()));
        let shown = shown.saturating_add_signed(by);
        self.input = Input::new(self.history.get(shown).unwrap_or(&draft).clone());
        self.browsing = (shown < self.history.len()).then_some((shown, draft));
    }
}
