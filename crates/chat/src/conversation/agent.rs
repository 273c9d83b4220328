//! The agent's side of a conversation: its process, and what each of its events means.

use std::path::Path;

use beckon_agents::driver::{Event, Launch, Outcome, Running};
use beckon_core::action::Action;
use beckon_core::request::AgentEvent;
use beckon_core::text::{counted, one_line};
use beckon_core::wording;
use beckon_store::Body;

use super::{Activity, Conversation, Ending, Input, Source, Update};
use crate::error::{Error, Result};

const TOOL_LINE_LIMIT: usize = 100;

impl Conversation {
    pub(super) fn start_agent(&mut self, resume: bool) -> Result<()> {
        self.run += 1;
        let (run, wake) = (self.run, self.wake.clone());
        let launch = Launch {
            folder: Path::new(&self.project.folder),
            resume: self.chat().and_then(|chat| chat.agent_session.as_deref()).filter(|_| resume),
            mode: self.options.mode.as_deref(),
        };
        let deliver = move |output| wake(Input(Source::Agent { run, output }));
        let (running, events) = Running::start(&*self.agent, &launch, deliver)
            .map_err(|failure| Error::Agent(failure.words(self.agent.name())))?;
        self.running = Some(running);
        events.into_iter().try_for_each(|event| self.on_agent_event(event))
    }

    /// Returns once the process has gone.
    pub(super) fn stop_agent(&mut self) {
        self.end_reply();
        self.seat.withdraw_all();
        (self.running, self.session, self.interrupted, self.activity) = (None, None, None, Activity::Idle);
    }

    pub(super) fn send_next(&mut self) {
        if self.activity == Activity::Turn || self.queued.is_empty() {
            return;
        }
        if self.running.is_none()
            && let Err(error) = self.start_agent(true)
        {
            return self.give_up(error.to_string());
        }
        let (Some(running), Some(prompt)) = (&mut self.running, self.queued.pop_front()) else { return };
        let events = running.prompt(&prompt);
        (self.unstarted, self.transcript.has_failed) = (Some(prompt), false);
        self.last_reply.clear();
        self.begin_turn();
        self.on_agent_events(events);
    }

    pub(super) fn on_agent_events(&mut self, events: Vec<Event>) {
        for event in events {
            match self.on_agent_event(event) {
                Ok(()) => {}
                Err(Error::Store(error)) => self.on_store_failure(&error),
                Err(error) => self.give_up(error.to_string()),
            }
        }
    }

    fn on_agent_event(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Session(session) => {
                self.session = Some(session);
                self.join_board()?;
            }
            Event::TurnStarted => {
                self.unstarted = None;
                self.begin_turn();
                // Not before: an agent keeps no session that has had no prompt.
                self.transcript.remember_session(&self.project.store, self.session.as_ref())?;
            }
            Event::Text(text) => {
                if !self.transcript.has_failed && self.transcript.add_text(&self.project.store, &text)? {
                    self.updates.push(Update::Text(text));
                }
            }
            Event::TextEnded => self.end_reply(),
            Event::Tool { name, action, from_subagent } => {
                self.end_reply();
                self.updates.push(Update::Tool(tool_line(&name, &action, from_subagent)));
            }
            Event::Asked { request, tool } => {
                self.end_reply();
                self.seat.ask(request, tool);
            }
            Event::Report(event) => self.seat.send(event),
            Event::Withdrawn(decision) => self.seat.withdraw(&decision),
            Event::Note(note) => self.updates.push(Update::Note(note)),
            Event::TurnEnded(outcome) => self.on_turn_ended(outcome),
            Event::Idle => self.on_idle(),
            Event::ContextLost => self.start_afresh()?,
            Event::Broke(failure) => self.give_up(failure.words(self.agent.name())),
        }
        Ok(())
    }

    fn begin_turn(&mut self) {
        self.activity = Activity::Turn;
        self.seat.report(AgentEvent::Working);
    }

    fn on_turn_ended(&mut self, outcome: Outcome) {
        self.end_reply();
        (self.activity, self.unstarted, self.interrupted) = (Activity::Background, None, None);
        match outcome {
            _ if self.transcript.has_failed => self.ending = Ending::Failed,
            Outcome::Finished => self.ending = Ending::Finished,
            Outcome::Interrupted => self.on_interrupted(),
            Outcome::Failed(failure) => self.fail(failure.words(self.agent.name())),
        }
        self.send_next();
    }

    fn on_idle(&mut self) {
        // During a turn, this is the last word on the one before.
        if self.activity != Activity::Background {
            return;
        }
        self.activity = Activity::Idle;
        if self.interrupted.take().is_some() && self.ending == Ending::Finished {
            self.on_interrupted();
        }
        match self.ending {
            Ending::Finished => {
                self.seat.report(AgentEvent::Finished { reply: self.last_reply.clone() });
                // The reply may say that all is well when a command has failed.
                self.updates.extend(self.seat.deeds().map(Update::Note));
            }
            Ending::Interrupted => self.seat.report(AgentEvent::Idle),
            Ending::Failed => {}
        }
    }

    fn on_interrupted(&mut self) {
        self.ending = Ending::Interrupted;
        self.note("Interrupted.".to_owned());
    }

    fn start_afresh(&mut self) -> Result<()> {
        let unstarted = self.unstarted.take().filter(|_| self.interrupted.is_none());
        self.stop_agent();
        let agent = self.agent.name();
        self.note(format!(
            "{agent} no longer has this chat's context, so it starts afresh. The transcript is kept."
        ));
        self.start_agent(false)?;
        if let Some(prompt) = unstarted {
            self.queued.push_front(prompt);
        }
        self.send_next();
        Ok(())
    }

    fn end_reply(&mut self) {
        if let Some(reply) = self.transcript.end_reply(&self.project.store) {
            self.last_reply.clone_from(&reply);
            self.updates.push(Update::Replied(reply));
        }
    }

    fn give_up(&mut self, words: String) {
        self.stop_agent();
        self.fail(words);
    }

    fn fail(&mut self, words: String) {
        // If this cannot be stored either, it still has to be told.
        let _ = self.transcript.add(&self.project.store, &Body::Note(words.clone()));
        self.ending = Ending::Failed;
        self.seat.report(AgentEvent::Failed { cause: words.clone() });
        self.updates.push(Update::Failed(words));
        self.drop_queued();
    }

    /// The turn stops, since what it went on to say would be lost.
    pub(super) fn on_store_failure(&mut self, error: &beckon_store::Error) {
        if !std::mem::replace(&mut self.transcript.has_failed, true) {
            self.end_reply();
            self.fail(error.to_string());
            self.interrupt();
        }
    }

    pub(super) fn drop_queued(&mut self) {
        let count = self.queued.drain(..).count();
        if count > 0 {
            self.note(format!("Not sent: {}.", counted(count, "waiting prompt")));
        }
    }

    pub(super) fn note(&mut self, words: String) {
        match self.transcript.add(&self.project.store, &Body::Note(words.clone())) {
            Ok(()) => self.updates.push(Update::Note(words)),
            Err(error) => self.on_store_failure(&error),
        }
    }
}

/// "Tool: Bash, cargo test". It does not say that the tool runs, since the agent may yet have to ask.
fn tool_line(name: &str, action: &Action, from_subagent: bool) -> String {
    let lead = if from_subagent { "Subagent's tool" } else { "Tool" };
    let preview = Some(action)
        .filter(|action| !matches!(action, Action::Tool { .. }))
        .and_then(wording::action_preview);
    let detail = preview.map(|preview| format!(", {}", one_line(&preview, TOOL_LINE_LIMIT)));
    format!("{lead}: {}{}", one_line(name, TOOL_LINE_LIMIT), detail.unwrap_or_default())
}
