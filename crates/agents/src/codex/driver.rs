//! Codex, driven as an app server of the chat's own.

use std::path::Path;
use std::process::Command;

use beckon_core::ids::DecisionId;
use beckon_core::request::Reply;
use serde_json::{Value, json};

use super::thread::Thread;
use super::{Codex, greeting, past, request, responds_to};
use crate::driver::{
    self, Drivable, Driver, Event, Failure, Launch, Outbox, Outcome, PastMessage, PastSession, Prompt,
};
use crate::json::{error_words, text};

impl Drivable for Codex {
    fn id(&self) -> &str {
        super::ID
    }

    fn name(&self) -> &str {
        super::NAME
    }

    fn launch(&self, launch: &Launch, first: &mut Outbox) -> (Command, Box<dyn Driver>) {
        // Without this feature Codex asks questions only in its plan mode.
        let config = json!({"features.default_mode_request_user_input": true});
        let mut thread = json!({"cwd": launch.folder, "approvalPolicy": launch.mode, "config": config});
        if let Some(id) = launch.resume {
            (thread["threadId"], thread["excludeTurns"]) = (id.into(), true.into());
        }
        first.messages.extend(greeting());
        first.send(request(if launch.resume.is_some() { "thread/resume" } else { "thread/start" }, thread));
        let mut command = Command::new(driver::program(super::ID));
        command.arg("app-server");
        (command, Box::<Server>::default())
    }

    fn past_sessions(&self, folder: &Path, limit: usize) -> Vec<PastSession> {
        past::sessions(folder, limit)
    }

    fn past_messages(&self, folder: &Path, session: &str) -> Vec<PastMessage> {
        past::messages(folder, session)
    }
}

#[derive(Default)]
struct Server {
    thread: Option<Thread>,
    /// Until the thread is there.
    unsent: Option<Prompt>,
    /// A turn cannot be stopped before it has an id.
    is_to_stop: bool,
}

impl Driver for Server {
    fn prompt(&mut self, prompt: &Prompt, out: &mut Outbox) {
        self.is_to_stop = false;
        match &self.thread {
            Some(thread) => thread.prompt(prompt, out),
            None => self.unsent = Some(prompt.clone()),
        }
    }

    fn answer(&mut self, decision: &DecisionId, reply: &Reply, out: &mut Outbox) {
        self.thread.iter_mut().for_each(|thread| thread.answer(decision, reply, out));
    }

    fn interrupt(&mut self, out: &mut Outbox) {
        if self.unsent.take().is_some() {
            out.events.extend([Event::TurnEnded(Outcome::Interrupted), Event::Idle]);
        }
        self.is_to_stop = self.thread.as_ref().is_some_and(|thread| !thread.interrupt(out));
    }

    fn receive(&mut self, message: Value, out: &mut Outbox) {
        if let Some((method, _)) = responds_to(&message) {
            return self.on_response(method, &message, out);
        }
        if message["id"].is_null() {
            self.thread.iter_mut().for_each(|thread| thread.on_notification(&message, out));
        } else if !self.thread.as_mut().is_some_and(|thread| thread.ask(&message, false, out)) {
            // We are the only client, so silence would leave the turn waiting for ever.
            out.send(json!({"id": message["id"], "error": {"code": -32601, "message": "Beckon does not know this request."}}));
            out.emit(Event::Note(
                "Codex asked for something that Beckon does not know, so it did not get it.".to_owned(),
            ));
        }
        if self.is_to_stop {
            self.interrupt(out);
        }
    }
}

impl Server {
    fn on_response(&mut self, method: &str, response: &Value, out: &mut Outbox) {
        let fault = response["error"]["message"].as_str().map(error_words);
        match (method, fault) {
            ("thread/resume", Some(cause)) if cause.contains("no rollout found") => {
                out.emit(Event::ContextLost)
            }
            ("initialize" | "thread/start" | "thread/resume", Some(cause)) => {
                out.emit(Event::Broke(Failure::Other { cause }))
            }
            ("turn/start", Some(cause)) => {
                out.events.extend([Event::TurnEnded(Outcome::Failed(Failure::Other { cause })), Event::Idle])
            }
            ("thread/start" | "thread/resume", None) => {
                let about = &response["result"]["thread"];
                let thread = self.thread.insert(Thread::new(text(&about["id"]), text(&about["cwd"])));
                out.emit(Event::Session(thread.id.clone()));
                self.unsent.take().into_iter().for_each(|prompt| thread.prompt(&prompt, out));
            }
            _ => {}
        }
    }
}
