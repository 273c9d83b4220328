//! Who gets each key or piped line: the draft, or a decision.

use beckon_core::keys::Key;

use super::*;

impl Console {
    /// A decision takes no key from a prompt that is being typed.
    pub(super) fn draft_has_keys(&self) -> bool {
        !self.editor.text().is_empty() && !self.is_draft_aside
    }

    pub(super) fn on_press(&mut self, press: Press) -> ControlFlow<()> {
        let has_decision = self.panel.decision().is_some();
        let is_for_draft = self.draft_has_keys() || !(has_decision || self.is_one_prompt);
        if matches!(press, Press::Key(_) | Press::Edit(_) | Press::Line(_)) {
            self.panel.voice.on_key();
        }
        match press {
            Press::Focus(has_focus) => self.panel.on_focus(has_focus),
            Press::Line(line) => self.piped.push_back(line),
            Press::EndOfPipe => self.has_pipe_ended = true,
            Press::Interrupt if has_decision => self.panel.deny(),
            Press::Interrupt if self.conversation.activity() != Activity::Idle => {
                self.panel.voice.request(Request::Stop, None);
                self.conversation.interrupt();
            }
            Press::Interrupt if self.draft_has_keys() => drop(self.editor.take()),
            Press::Quit if self.draft_has_keys() => self.editor.delete_forward(),
            Press::Interrupt | Press::Quit | Press::TerminalGone => return ControlFlow::Break(()),
            Press::Key(Key::Tab) if has_decision && is_for_draft => {
                self.is_draft_aside = true;
                self.panel.set_has_draft(false);
                self.panel.repeat();
            }
            Press::Key(key) if !is_for_draft => self.panel.press(key),
            Press::Key(Key::Escape) => drop(self.panel.voice.request(Request::Stop, None)),
            Press::Key(Key::Enter) if self.editor.text().is_empty() && self.to_delete.is_none() => {}
            Press::Key(Key::Enter) => {
                self.panel.screen.draft(PROMPT, self.editor.halves());
                self.panel.screen.keep_draft();
                let line = self.editor.take();
                self.editor.remember(line.clone());
                return self.on_line(&line);
            }
            Press::Key(key) => self.editor.press(key),
            Press::Edit(edit) if is_for_draft => self.editor.edit(edit),
            Press::NewLine if is_for_draft => self.editor.insert("\n"),
            Press::Dictate if is_for_draft => drop(self.panel.voice.request(Request::Dictate, None)),
            Press::Edit(_) | Press::NewLine | Press::Dictate => {}
        }
        ControlFlow::Continue(())
    }

    pub(super) fn takes_piped_line(&self) -> bool {
        match self.panel.decision() {
            Some(_) => self.panel.ready_in() == Some(Duration::ZERO),
            None => self.conversation.is_settled() && !self.is_one_prompt,
        }
    }

    pub(super) fn on_piped_line(&mut self, line: &str) -> ControlFlow<()> {
        if self.panel.decision().is_some() {
            if commands::is_exit(line) && !self.panel.is_typing() {
                return ControlFlow::Break(());
            }
            self.panel.enter_line(line);
            return ControlFlow::Continue(());
        }
        if line.is_empty() {
            return ControlFlow::Continue(());
        }
        let prompt = if std::mem::take(&mut self.has_pipe_prompt) { "" } else { PROMPT };
        self.panel.screen.text(&format!("{prompt}{}\n", beckon_core::text::one_line(line, 2000)));
        self.on_line(line)
    }
}
