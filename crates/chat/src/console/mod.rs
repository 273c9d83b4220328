//! A chat in the terminal: its loop, and what it prints.

mod commands;
mod keys;

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use beckon_core::answer::Via;
use beckon_core::event::Event;
use beckon_core::ids::SessionId;
use beckon_core::speech::{self, Request};
use beckon_protocol::client::Incoming;
use beckon_protocol::paths::Paths;
use beckon_store::Chat;
use beckon_terminal::{Editor, Keyboard, Panel, Press, Screen, Voice};

use crate::conversation::{self, Activity, Conversation, Ending, Options, Update};
use crate::error::Result;
use crate::project::Project;

const PROMPT: &str = "you> ";

/// What the terminal is used for.
pub struct Manner {
    /// Run this alone, then exit.
    pub prompt: Option<String>,
    pub takes_input: bool,
    /// Whether what would be spoken is printed, where nothing is.
    pub prints_speech: bool,
    pub speaks_phone_prompts: bool,
}

enum Input {
    Conversation(conversation::Input),
    Press(Press),
}

struct Console {
    conversation: Conversation,
    panel: Panel,
    editor: Editor,
    is_terminal: bool,
    /// With a prompt on the command line, keys only answer decisions.
    is_one_prompt: bool,
    speaks_phone_prompts: bool,
    /// Lines from a pipe wait until there is something for them to be.
    piped: VecDeque<String>,
    has_pipe_ended: bool,
    has_pipe_prompt: bool,
    /// Tab has given the keys to a decision, for now.
    is_draft_aside: bool,
    to_delete: Option<Chat>,
    /// Of the reply in hand: whether any is printed, and what waits for the end of its line.
    has_reply_begun: bool,
    unprinted: String,
}

/// Returns how the last turn ended, or `Finished` if the user left an interactive chat.
pub fn run(project: Project, paths: &Paths, options: Options, manner: Manner) -> Result<Ending> {
    let (sender, inputs) = mpsc::channel();
    let (waker, speech) = (sender.clone(), options.speech);
    let conversation = Conversation::open(project, paths, options, move |input| {
        drop(waker.send(Input::Conversation(input)))
    })?;
    let keyboard = manner
        .takes_input
        .then(|| Keyboard::start(move |press| drop(sender.send(Input::Press(press)))))
        .transpose()?;
    let (hub, is_terminal) = (conversation.hub().clone(), keyboard.as_ref().is_some_and(Keyboard::is_raw));
    // Piped choices are typed as numbers too, so a pipe counts as the keyboard.
    let voice = Voice::new(hub.clone(), speech, manner.takes_input, manner.prints_speech);
    let mut console = Console {
        panel: Panel::new(hub, Screen::new(is_terminal), voice, Some(SessionId::from(""))),
        conversation,
        editor: Editor::default(),
        is_terminal,
        is_one_prompt: manner.prompt.is_some(),
        speaks_phone_prompts: manner.speaks_phone_prompts,
        piped: VecDeque::new(),
        has_pipe_ended: false,
        has_pipe_prompt: !manner.takes_input,
        is_draft_aside: false,
        to_delete: None,
        has_reply_begun: false,
        unprinted: String::new(),
    };
    match manner.prompt {
        Some(prompt) => console.conversation.prompt(prompt.as_str().into(), Via::Terminal)?,
        None => console.introduce(),
    }
    while console.turn(&inputs).is_continue() {}
    console.panel.screen.keep_draft();
    console.panel.screen.end_line();
    Ok(match console.conversation.activity() {
        _ if is_terminal && !console.is_one_prompt => Ending::Finished,
        Activity::Turn => Ending::Interrupted,
        Activity::Idle | Activity::Background => console.conversation.ending(),
    })
}

impl Console {
    fn turn(&mut self, inputs: &Receiver<Input>) -> ControlFlow<()> {
        self.catch_up();
        while self.takes_piped_line()
            && let Some(line) = self.piped.pop_front()
        {
            self.on_piped_line(&line)?;
            self.catch_up();
        }
        let has_no_more_input = self.is_one_prompt || (self.has_pipe_ended && self.piped.is_empty());
        if (has_no_more_input && self.conversation.is_settled()) || self.panel.screen.is_closed() {
            return ControlFlow::Break(());
        }
        self.show_prompt();
        let next_line = self.panel.ready_in().filter(|_| !self.piped.is_empty());
        match inputs
            .recv_timeout(self.panel.patience().into_iter().chain(next_line).min().unwrap_or(Duration::MAX))
        {
            Ok(Input::Conversation(input)) => self.conversation.handle(input),
            Ok(Input::Press(press)) => self.on_press(press)?,
            Err(_) => {}
        }
        self.panel.tick();
        ControlFlow::Continue(())
    }

    fn catch_up(&mut self) {
        self.panel.only = Some(self.conversation.session().cloned().unwrap_or_else(|| SessionId::from("")));
        for update in self.conversation.take_updates() {
            self.show(update);
        }
        self.is_draft_aside &= self.panel.decision().is_some();
        self.panel.set_has_draft(self.draft_has_keys());
    }

    fn show(&mut self, update: Update) {
        match update {
            Update::Prompted { text, via, is_queued } => {
                let mirrored = format!("From the phone: {text}");
                if via == Via::Phone && self.speaks_phone_prompts {
                    self.tell(&mirrored);
                } else if via == Via::Phone {
                    self.panel.screen.line(&mirrored);
                } else if is_queued {
                    self.tell("That will be sent when this turn ends.");
                }
            }
            Update::Text(text) => {
                self.unprinted.push_str(&text.replace('\r', ""));
                // Part of a line cannot be added to once the draft has been drawn below it.
                let whole_lines = self.unprinted.rfind('\n').map_or(0, |end| end + 1);
                self.print_reply(if self.editor.text().is_empty() {
                    self.unprinted.len()
                } else {
                    whole_lines
                });
            }
            Update::Replied(reply) => {
                self.print_reply(self.unprinted.len());
                self.has_reply_begun = false;
                self.panel.screen.end_line();
                self.speak_in_turn(speech::reply(&reply));
            }
            Update::Switched => self.introduce(),
            Update::Tool(line) => self.panel.screen.line(&line),
            Update::Note(note) => {
                self.panel.screen.line(&note);
                self.speak_in_turn(note);
            }
            Update::Failed(words) => self.show_failure(words),
            Update::Hub(Incoming::Event(event)) => self.on_event(&event),
            Update::Hub(_) => {}
        }
    }

    fn print_reply(&mut self, length: usize) {
        if length > 0 && !std::mem::replace(&mut self.has_reply_begun, true) {
            self.panel.screen.end_line();
            self.panel.screen.text(&format!("{}: ", self.conversation.agent().name()));
        }
        if length > 0 {
            self.panel.screen.text(self.unprinted.drain(..length).as_str());
        }
    }

    /// The hub announces a failure, so it is only printed here.
    fn show_failure(&mut self, words: String) {
        if self.is_terminal {
            self.panel.screen.line(&words);
        } else {
            self.panel.screen.end_line();
            eprintln!("{}", beckon_core::text::visible(&words));
        }
        if self.panel.voice.is_silent() {
            self.speak_in_turn(words);
        }
    }

    fn on_event(&mut self, event: &Event) {
        let had_decision = self.panel.decision().is_some();
        self.panel.on_event(event);
        match event {
            Event::Asked { .. }
                if !had_decision && self.panel.decision().is_some() && self.draft_has_keys() =>
            {
                self.panel.screen.line("Your draft still has the keys. Tab goes to the decision.");
            }
            Event::Asked { .. } if self.has_pipe_ended && self.piped.is_empty() && !had_decision => {
                let note = "The input has ended. Answer on the alert, or with `beckon watch`.";
                self.panel.decision().is_some().then(|| self.panel.screen.line(note));
            }
            Event::Dictated { text: Ok(text), .. } => {
                self.editor
                    .insert(&format!("{}{text}", if self.editor.halves().0.is_empty() { "" } else { " " }));
                self.tell(&format!("Heard: {text} Enter sends it, and Ctrl+U clears it."));
            }
            Event::Dictated { text: Err(why), .. } => self.tell(why),
            _ => {}
        }
    }

    fn show_prompt(&mut self) {
        let is_wanted = self.conversation.activity() != Activity::Turn
            && self.panel.decision().is_none()
            && !self.is_one_prompt;
        if !self.is_terminal {
            if self.takes_piped_line() && is_wanted && !std::mem::replace(&mut self.has_pipe_prompt, true) {
                self.panel.screen.text(PROMPT);
            }
        } else if is_wanted || self.draft_has_keys() {
            self.panel.screen.draft(PROMPT, self.editor.halves());
        } else {
            self.panel.screen.hide_draft();
        }
    }

    /// Printed, and spoken at once.
    fn tell(&mut self, words: &str) {
        self.panel.screen.line(words);
        self.panel.screen.lines(self.panel.voice.say(words.to_owned()));
    }

    /// After whatever is being said.
    fn speak_in_turn(&mut self, text: String) {
        let (session, speech) =
            (self.panel.only.clone().unwrap_or_else(|| SessionId::from("")), self.panel.voice.speech());
        self.panel.screen.lines(self.panel.voice.request(Request::Reply { session, text, speech }, None));
    }
}
