//! One thread of the app server, with its subagents' threads. It only translates, for a chat and the daemon alike.

use std::collections::HashMap;

use beckon_core::action::Action;
use beckon_core::ids::DecisionId;
use beckon_core::request::{AgentEvent, CallOutcome, Reply, Subject};
use serde_json::{Value, json};

use super::{actions, request, requests};
use crate::driver::{Event, Failure, Outbox, Outcome, Prompt};
use crate::json::{error_words, field, text};

pub struct Thread {
    pub id: String,
    folder: String,
    turn: Option<String>,
    /// A request for a file change names only its item.
    calls: HashMap<String, Action>,
    /// The server's own request behind each decision, and whether we understood it.
    open: HashMap<DecisionId, (Value, bool)>,
    is_streaming: bool,
}

impl Thread {
    pub fn new(id: &str, folder: &str) -> Thread {
        let (turn, calls, open, is_streaming) = Default::default();
        Thread { id: id.to_owned(), folder: folder.to_owned(), turn, calls, open, is_streaming }
    }

    pub fn prompt(&self, prompt: &Prompt, out: &mut Outbox) {
        let images = prompt.images.iter().map(|image| {
            json!({"type": "image", "url": format!("data:{};base64,{}", image.media_type, image.base64)})
        });
        let input: Value = images.chain([json!({"type": "text", "text": prompt.text})]).collect();
        out.send(request("turn/start", json!({"threadId": self.id, "input": input})));
    }

    /// False if no turn is known to run.
    pub fn interrupt(&self, out: &mut Outbox) -> bool {
        let stop = |turn| request("turn/interrupt", json!({"threadId": self.id, "turnId": turn}));
        out.messages.extend(self.turn.as_ref().map(stop));
        self.turn.is_some()
    }

    pub fn answer(&mut self, decision: &DecisionId, reply: &Reply, out: &mut Outbox) {
        let Some((asked, true)) = self.open.remove(decision) else { return };
        // A refusal carries no words. Sent first, these are in place when the model is next asked.
        if let Reply::Deny { message: Some(message) } = reply {
            let (about, input) = (&asked["params"], json!([{"type": "text", "text": message}]));
            out.send(request(
                "turn/steer",
                json!({"threadId": about["threadId"], "expectedTurnId": about["turnId"], "input": input}),
            ));
        }
        out.send(json!({"id": asked["id"], "result": requests::result(&asked, reply)}));
    }

    pub fn knows_item_of(&self, request: &Value) -> bool {
        request["method"] != requests::FILE_CHANGE
            || self.calls.contains_key(text(&request["params"]["itemId"]))
    }

    /// False for a request that we do not understand. It is raised all the same if `or_alert`, with no choices.
    pub fn ask(&mut self, request: &Value, or_alert: bool, out: &mut Outbox) -> bool {
        let about = &request["params"];
        let found = requests::subject(request, self.calls.get(text(&about["itemId"])));
        let (is_understood, is_open) =
            (found.is_some(), self.open.values().any(|(open, _)| open["id"] == request["id"]));
        if let Some((tool, subject)) =
            found.or(or_alert.then_some(("Dialog", Subject::Dialog))).filter(|_| !is_open)
        {
            self.turn = self.turn.take().or(field(about, "turnId").filter(|_| self.is_own(about)));
            // A client that joins late is sent the open request, but not its item's start.
            if let Subject::Permission { action: action @ Action::Shell { .. }, .. } = &subject {
                self.begin_call(
                    text(&about["itemId"]),
                    (tool, action.clone()),
                    about,
                    self.is_own(about),
                    out,
                );
            }
            let decision = out.ask(
                tool.to_owned(),
                subject,
                about["cwd"].as_str().unwrap_or(&self.folder),
                !self.is_own(about),
            );
            self.open.insert(decision, (request.clone(), is_understood));
        }
        is_understood
    }

    pub fn on_notification(&mut self, message: &Value, out: &mut Outbox) {
        let (about, item) = (&message["params"], &message["params"]["item"]);
        match (text(&message["method"]), self.is_own(about)) {
            ("serverRequest/resolved", _) => {
                self.withdraw(|request| request["id"] == about["requestId"], out)
            }
            ("item/started", is_own) => self.begin_item(item, is_own, out),
            ("item/completed", is_own) => self.end_item(item, is_own, out),
            ("item/commandExecution/outputDelta", _) => out.call_runs(text(&about["itemId"])),
            ("item/autoApprovalReview/completed", _) if about["review"]["status"] == "denied" => {
                let why = text(&about["review"]["rationale"]).to_owned();
                out.end_call(text(&about["targetItemId"]), CallOutcome::Refused { why });
            }
            ("error", _) if about["willRetry"] == true => out.emit(Event::Report(AgentEvent::Retrying)),
            ("item/agentMessage/delta", true) => {
                self.is_streaming = true;
                out.emit(Event::Text(text(&about["delta"]).to_owned()));
            }
            ("turn/started", true) => {
                self.turn = field(&about["turn"], "id");
                out.emit(Event::TurnStarted);
            }
            ("turn/completed", is_own) => {
                self.withdraw(|request| request["params"]["turnId"] == about["turn"]["id"], out);
                if is_own {
                    (self.turn, self.is_streaming, self.calls) = Default::default();
                    out.events.extend([Event::TurnEnded(outcome(&about["turn"])), Event::Idle]);
                }
            }
            _ => {}
        }
    }

    /// For a client that joins in the middle of a turn.
    pub fn join_turn(&mut self, turn: &Value, out: &mut Outbox) {
        self.turn = field(turn, "id");
        let running = crate::json::items(&turn["items"]).iter().filter(|item| item["status"] == "inProgress");
        running.for_each(|item| self.begin_item(item, true, out));
    }

    pub fn withdraw(&mut self, is_over: impl Fn(&Value) -> bool, out: &mut Outbox) {
        let over = self.open.extract_if(|_, (request, _)| is_over(request));
        out.events.extend(over.map(|(decision, _)| Event::Withdrawn(decision)));
    }

    fn begin_item(&mut self, item: &Value, is_own: bool, out: &mut Outbox) {
        // What the user runs with `!` is not the agent's doing.
        if let Some(call) = actions::of_item(item).filter(|_| item["source"] != "userShell") {
            self.begin_call(text(&item["id"]), call, item, is_own, out);
        }
    }

    /// Once for each id. `about` may name the folder that it runs in.
    fn begin_call(
        &mut self,
        id: &str,
        (name, action): (&str, Action),
        about: &Value,
        is_own: bool,
        out: &mut Outbox,
    ) {
        let cwd = about["cwd"].as_str().unwrap_or(&self.folder);
        if self.calls.insert(id.to_owned(), action.clone()).is_none() {
            out.begin_call(id, name.to_owned(), action, cwd, !is_own);
        }
    }

    fn end_item(&mut self, item: &Value, is_own: bool, out: &mut Outbox) {
        if is_own && matches!(text(&item["type"]), "agentMessage" | "plan") {
            if !std::mem::take(&mut self.is_streaming) {
                out.emit(Event::Text(text(&item["text"]).to_owned()));
            }
            return out.emit(Event::TextEnded);
        }
        if self.calls.remove(text(&item["id"])).is_some() {
            let outcome = match text(&item["status"]) {
                "declined" => CallOutcome::NotRun,
                "failed" => CallOutcome::Failed,
                _ => CallOutcome::Ran,
            };
            out.end_call(text(&item["id"]), outcome);
        }
    }

    fn is_own(&self, about: &Value) -> bool {
        about["threadId"] == *self.id
    }
}

fn outcome(turn: &Value) -> Outcome {
    let (cause, kind) =
        (error_words(text(&turn["error"]["message"])), turn["error"]["codexErrorInfo"].to_string());
    match text(&turn["status"]) {
        "interrupted" => Outcome::Interrupted,
        "failed" if kind.contains("unauthorized") || kind.contains(":401") => {
            Outcome::Failed(Failure::NotLoggedIn { command: "codex login".to_owned() })
        }
        "failed" if kind.contains("LimitExceeded") || kind.contains(":429") => {
            Outcome::Failed(Failure::RateLimited { cause })
        }
        "failed" => Outcome::Failed(Failure::Other { cause }),
        _ => Outcome::Finished,
    }
}

#[cfg(test)]
mod tests {
    use beckon_core::request::CallNews;

    use super::*;

    #[test]
    fn a_command_begins_once_whether_or_not_its_start_was_heard() {
        let item = json!({"type": "commandExecution", "id": "a", "command": "make"});
        let about = json!({"threadId": "one", "itemId": "a", "command": "make", "item": item});
        for first in ["item/started", "something/else"] {
            let (mut thread, mut out) = (Thread::new("one", "/shop"), Outbox::default());
            thread.on_notification(&json!({"method": first, "params": about}), &mut out);
            thread.ask(&json!({"id": 1, "method": requests::COMMAND, "params": about}), true, &mut out);
            let begins =
                |event: &&Event| matches!(event, Event::Report(AgentEvent::Call(CallNews::Began { .. })));
            assert_eq!(out.events.iter().filter(begins).count(), 1, "{first}");
        }
    }
}
