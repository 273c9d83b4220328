//! What a line at the prompt means. "delete 2" is a command, and "delete the old tests" is a prompt.

use beckon_core::text::sentence;
use beckon_store::Body;

use super::*;
use crate::error::Error;
use crate::history;
use crate::project::{SHORT_ID_LENGTH, Which};

const HELP: &str = "Type a prompt, then Enter. Alt+Enter starts a new line, Up brings back an earlier prompt, and Ctrl+T dictates one.
Ctrl+C denies a decision, interrupts a turn, or exits. Escape stops speech.
The commands are: chats; switch and a number or ID; new; history, or history all; delete, alone or with a number; and exit.";
const ENTRIES_SHOWN: u32 = 40;
const ENTRIES_RECALLED: u32 = 200;

pub(super) fn is_exit(line: &str) -> bool {
    matches!(line.trim().to_lowercase().as_str(), "exit" | "quit")
}

impl Console {
    pub(super) fn introduce(&mut self) {
        let agent = self.conversation.agent().name().to_owned();
        let chat = self.conversation.chat().cloned();
        let words = match &chat {
            Some(chat) => format!("Chat {} with {agent}: {}", chat.number, sentence(&chat.title)),
            None => format!("New chat with {agent}."),
        };
        self.tell(&format!("{words} Type help for the commands."));
        let recent = chat
            .map(|chat| self.conversation.project().store.entries_before(&chat.id, None, ENTRIES_RECALLED));
        for entry in recent.into_iter().flatten().flatten() {
            if let Body::Prompt(prompt) = entry.body {
                self.editor.remember(prompt);
            }
        }
    }

    pub(super) fn on_line(&mut self, line: &str) -> ControlFlow<()> {
        if is_exit(line) {
            return ControlFlow::Break(());
        }
        if let Err(error) = self.obey(line) {
            self.tell(&error.to_string());
        }
        ControlFlow::Continue(())
    }

    fn obey(&mut self, line: &str) -> Result<()> {
        let lowered = if line.len() < 200 { line.to_lowercase() } else { String::new() };
        let words: Vec<&str> = lowered.split_whitespace().collect();
        if let Some(chat) = self.to_delete.take() {
            return self.delete(&chat, matches!(words[..], ["y" | "yes"]));
        }
        let open = self.conversation.chat().cloned();
        match words[..] {
            ["help"] => self.tell(HELP),
            ["chats"] | ["switch"] => self
                .tell(&history::list(self.conversation.project(), open.map(|chat| chat.number))?.join("\n")),
            ["history"] | ["history", "all"] => {
                self.show_history(open, (words.len() == 1).then_some(ENTRIES_SHOWN))?
            }
            ["new"] => self.switch(&Which::New, Some(self.conversation.agent().id().to_owned()))?,
            ["switch", name] if self.names_chat(name)? => {
                self.switch(&Which::Named(name.to_owned()), None)?
            }
            ["delete"] => self.ask_to_delete(open),
            ["delete", name] if self.names_chat(name)? => {
                let chat = self.conversation.project().stored(name)?;
                self.ask_to_delete(Some(chat.ok_or_else(|| Error::NoSuchChat(name.to_owned()))?));
            }
            _ => self.conversation.prompt(line.into(), Via::Terminal)?,
        }
        Ok(())
    }

    fn names_chat(&self, name: &str) -> Result<bool> {
        let is_session_id = name.len() >= SHORT_ID_LENGTH
            && name.chars().all(|character| character.is_ascii_hexdigit() || character == '-');
        Ok(name.parse::<u64>().is_ok()
            || is_session_id
            || self.conversation.project().stored(name)?.is_some())
    }

    fn switch(&mut self, which: &Which, agent: Option<String>) -> Result<()> {
        self.conversation.switch(which, agent.as_deref())?;
        self.introduce();
        Ok(())
    }

    fn show_history(&mut self, chat: Option<Chat>, count: Option<u32>) -> Result<()> {
        let Some(chat) = chat else {
            self.tell("This chat has nothing in it yet.");
            return Ok(());
        };
        let mut last_page = String::new();
        history::transcript(self.conversation.project(), &chat, count, |lines| {
            self.panel.screen.line(lines);
            lines.clone_into(&mut last_page);
        })?;
        if !self.panel.voice.is_silent() {
            self.speak_in_turn(speech::reply(&last_page.replace("\n      ", "\n")));
        }
        Ok(())
    }

    fn ask_to_delete(&mut self, chat: Option<Chat>) {
        self.tell(&match &chat {
            Some(chat) => format!("Delete chat {}, {}? Type yes to delete it.", chat.number, chat.title),
            None => "This chat has nothing in it yet.".to_owned(),
        });
        self.to_delete = chat;
    }

    fn delete(&mut self, chat: &Chat, is_confirmed: bool) -> Result<()> {
        if is_confirmed {
            self.conversation.delete(chat)?;
        }
        self.tell(&if is_confirmed {
            format!("Chat {} is deleted.", chat.number)
        } else {
            "Nothing was deleted.".to_owned()
        });
        Ok(())
    }
}
