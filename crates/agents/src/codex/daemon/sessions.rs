//! The daemon's threads as sessions. An error in reply to a request would count as an answer, so none is ever sent.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use beckon_core::ids::{DecisionId, SessionId};
use beckon_core::request::{AgentEvent, Hold, Reply, Request, Subject, Withdrawal};
use beckon_core::session::SessionFacts;
use beckon_protocol::errand::ChatOrder;
use beckon_protocol::new_decision_id;
use beckon_protocol::watcher::{Finding, Findings};
use serde_json::{Value, json};

use super::window;
use crate::codex::thread::Thread;
use crate::codex::{ID, NAME, greeting, is_set_up, request, responds_to};
use crate::driver::{Event, Outbox, Outcome, Prompt};
use crate::hook::bounded;
use crate::json::{field, items, text};

#[derive(Default)]
pub struct Sessions {
    pub is_joined: bool,
    pub unsent: Vec<Value>,
    /// This daemon's `CODEX_HOME`.
    pub home: PathBuf,
    /// By the id of the main thread.
    sessions: HashMap<String, Session>,
    /// The main thread of each subagent's, and of each main thread itself.
    roots: HashMap<String, String>,
    subscriptions: HashMap<String, Subscription>,
    /// Threads that only a hook has told of so far. Their turn may be over by the time that we have read them.
    prompted: HashSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subscription {
    Asked,
    Open,
}

struct Session {
    facts: SessionFacts,
    thread: Thread,
    is_working: bool,
    reply: String,
    is_reply_whole: bool,
    /// Requests for file changes that began before we joined, until the thread's history has come.
    early: Vec<Value>,
    /// Stands for a prompt that we cannot subscribe to.
    dialog: Option<DecisionId>,
    keys_seen: HashSet<String>,
}

impl Sessions {
    pub fn greet(&mut self, findings: &mut Findings) -> bool {
        findings.found.extend(window::servers().map(Finding::Server));
        self.unsent.extend(greeting().into_iter().chain([request("thread/loaded/list", json!({}))]));
        true
    }

    /// False if this daemon is not one that we can use.
    pub fn receive(&mut self, message: Value, findings: &mut Findings) -> bool {
        let about = &message["params"];
        let id = text(&about["threadId"]);
        match (responds_to(&message), text(&message["method"])) {
            (Some(("initialize" | "thread/loaded/list", _)), _) if message["result"].is_null() => {
                return false;
            }
            (Some((method, id)), _) => self.on_response(method, id, &message["result"], findings),
            (_, "thread/started") => {
                // All of its turn is still to be heard.
                self.prompted.remove(text(&about["thread"]["id"]));
                self.learn(&about["thread"], findings)
            }
            (_, "thread/status/changed") => self.on_status(id, &about["status"], findings),
            (_, "thread/closed") => self.close(id, findings),
            (_, "thread/name/updated") => {
                if let Some(session) = self.sessions.get_mut(id) {
                    session.facts.title = field(about, "threadName");
                    findings.push(Finding::Session(session.facts.clone()));
                }
            }
            _ => self.in_session(id, findings, |session, out| session.receive(&message, out)),
        }
        true
    }

    pub fn on_prompted(&mut self, thread: &str) {
        if !self.roots.contains_key(thread) {
            self.prompted.insert(thread.to_owned());
        }
    }

    pub fn has(&self, session: &SessionId) -> bool {
        self.sessions.contains_key(thread_of(session))
    }

    pub fn answer(&mut self, decision: &DecisionId, reply: &Reply) {
        let mut out = Outbox::default();
        self.sessions.values_mut().for_each(|session| session.thread.answer(decision, reply, &mut out));
        self.unsent.extend(out.messages);
    }

    pub fn on_order(&mut self, session: &SessionId, order: &ChatOrder) -> Result<(), String> {
        let (session, mut out) = (
            self.sessions.get_mut(thread_of(session)).ok_or(beckon_core::wording::SESSION_ENDED)?,
            Outbox::default(),
        );
        match order {
            ChatOrder::Prompt { key, .. } if !session.keys_seen.insert(key.clone()) => {}
            ChatOrder::Prompt { text, files, .. } => {
                session.thread.prompt(&Prompt::with_files(text, files, &session.facts.folder), &mut out)
            }
            ChatOrder::Interrupt => drop(session.thread.interrupt(&mut out)),
            ChatOrder::Switch { .. } => return Err("That session is not a chat.".to_owned()),
        }
        self.unsent.extend(out.messages);
        Ok(())
    }

    /// A subscriber would keep its threads loaded for ever.
    pub fn leave(&mut self, session: &SessionId) {
        let root = thread_of(session);
        self.sessions.remove(root);
        for id in self.roots.extract_if(|_, own| own == root).map(|(id, _)| id).collect::<Vec<_>>() {
            self.unsubscribe(&id);
        }
    }

    pub fn end_all(self, findings: &mut Findings) {
        self.sessions.values().for_each(|session| findings.event(&session.facts.id, AgentEvent::Died));
    }

    fn on_response(&mut self, method: &str, id: &str, result: &Value, findings: &mut Findings) {
        match method {
            "thread/loaded/list" => {
                self.is_joined = true;
                self.unsent.extend(
                    items(&result["data"]).iter().map(|id| request("thread/read", json!({"threadId": id}))),
                );
            }
            "thread/read" => self.learn(&result["thread"], findings),
            // It fails until the first turn has been written down, so each change of status tries again.
            "thread/resume" if result.is_null() => {
                self.subscriptions.remove(id);
                self.in_session(id, findings, Session::ask_early);
            }
            "thread/resume" => {
                self.subscriptions.entry(id.to_owned()).and_modify(|state| *state = Subscription::Open);
                self.in_session(id, findings, |session, out| {
                    out.events.extend(session.dialog.take().map(Event::Withdrawn));
                    let turn = items(&result["thread"]["turns"])
                        .last()
                        .filter(|turn| turn["status"] == "inProgress");
                    turn.into_iter().for_each(|turn| session.thread.join_turn(turn, out));
                    session.ask_early(out);
                });
            }
            _ => {}
        }
    }

    fn learn(&mut self, thread: &Value, findings: &mut Findings) {
        let (id, folder) = (text(&thread["id"]), text(&thread["cwd"]));
        let was_prompted = self.prompted.remove(id);
        // Such as the hidden thread that writes a session's title.
        if id.is_empty() || thread["ephemeral"] == true || self.roots.contains_key(id) {
            return;
        }
        let root = thread["parentThreadId"].as_str().and_then(|parent| self.roots.get(parent)).cloned();
        if root.is_none() {
            // The daemon shows us every thread, also after `beckon remove`.
            if !is_set_up(&self.home, Path::new(folder)) {
                return;
            }
            let taken: Vec<_> =
                self.sessions.values().filter_map(|session| session.facts.place.process).collect();
            let (title, place) = (field(thread, "name"), window::place_of(folder, &taken));
            let facts = SessionFacts {
                title,
                place,
                takes_prompts: true,
                ..SessionFacts::new(ID, NAME, id, folder.to_owned())
            };
            // As after `/new`. Without us as its subscriber, a thread that the terminal has left unloads.
            let left = self
                .sessions
                .iter()
                .filter(|(_, other)| !other.is_working && other.facts.place == facts.place);
            left.map(|(id, _)| id.clone()).collect::<Vec<_>>().iter().for_each(|id| self.unsubscribe(id));
            findings.push(Finding::Session(facts.clone()));
            self.sessions.insert(id.to_owned(), Session::new(facts, Thread::new(id, folder)));
        }
        self.roots.insert(id.to_owned(), root.unwrap_or(id.to_owned()));
        if was_prompted && self.sessions.contains_key(id) && thread["status"]["type"] != "active" {
            self.in_session(id, findings, |_, out| out.emit(Event::TurnStarted));
        }
        self.on_status(id, &thread["status"], findings);
    }

    fn on_status(&mut self, id: &str, status: &Value, findings: &mut Findings) {
        let (kind, subscription) = (text(&status["type"]), self.subscriptions.get(id).copied());
        match (kind, self.roots.contains_key(id)) {
            ("notLoaded", _) => return self.close(id, findings),
            ("active", false) => return self.unsent.push(request("thread/read", json!({"threadId": id}))),
            ("active", true) if subscription.is_none() => {
                self.subscriptions.insert(id.to_owned(), Subscription::Asked);
                self.unsent.push(request("thread/resume", json!({"threadId": id, "excludeTurns": true})));
            }
            _ => {}
        }
        let Some(session) = self.sessions.get_mut(id) else { return };
        let (mut out, was_working) = (Outbox::default(), session.is_working);
        match kind {
            "active" if !was_working => out.emit(Event::TurnStarted),
            // A subscriber hears how the turn ended, just after this.
            _ if subscription == Some(Subscription::Open) => {}
            "idle" if was_working => out.emit(Event::TurnEnded(Outcome::Finished)),
            "systemError" if was_working => {
                let failure =
                    crate::driver::Failure::Other { cause: "The turn ended with an error".to_owned() };
                out.emit(Event::TurnEnded(Outcome::Failed(failure)));
            }
            _ => {}
        }
        if items(&status["activeFlags"]).is_empty() {
            out.events.extend(session.dialog.take().map(Event::Withdrawn));
        } else if was_working && subscription.is_none() && session.dialog.is_none() {
            // An earlier try to subscribe has failed, so this one may too.
            let id = session.dialog.insert(new_decision_id()).clone();
            let request = Request {
                id,
                cwd: session.facts.folder.clone(),
                from_subagent: false,
                hold: Hold::None,
                subject: Subject::Dialog,
            };
            out.emit(Event::Asked { request, tool: String::new() });
        }
        self.in_session(id, findings, |_, outbox| *outbox = out);
    }

    fn in_session(
        &mut self,
        thread: &str,
        findings: &mut Findings,
        step: impl FnOnce(&mut Session, &mut Outbox),
    ) {
        let Some(session) = self.roots.get(thread).and_then(|root| self.sessions.get_mut(root)) else {
            return;
        };
        let mut out = Outbox::default();
        step(session, &mut out);
        self.unsent.extend(out.messages);
        let has_ended = out.events.contains(&Event::Idle);
        for event in out.events {
            session.report(event).into_iter().for_each(|event| findings.event(&session.facts.id, event));
        }
        // With no terminal to watch, only the daemon can tell that the session is over, and not while we subscribe.
        if has_ended && session.facts.place.process.is_none() {
            self.unsubscribe(thread);
        }
    }

    fn close(&mut self, id: &str, findings: &mut Findings) {
        self.subscriptions.remove(id);
        match self.sessions.get(id) {
            Some(session) => findings.event(&session.facts.id, AgentEvent::Ended),
            None => drop(self.roots.remove(id)),
        }
    }

    fn unsubscribe(&mut self, id: &str) {
        self.unsent.extend(
            self.subscriptions.remove(id).map(|_| request("thread/unsubscribe", json!({"threadId": id}))),
        );
    }
}

impl Session {
    fn new(facts: SessionFacts, thread: Thread) -> Session {
        let (is_working, reply, is_reply_whole, early, dialog, keys_seen) = Default::default();
        Session { facts, thread, is_working, reply, is_reply_whole, early, dialog, keys_seen }
    }

    fn receive(&mut self, message: &Value, out: &mut Outbox) {
        let about = &message["params"];
        if message["id"].is_null() {
            self.early.retain(|request| request["id"] != about["requestId"]);
            self.thread.on_notification(message, out);
        } else if self.thread.knows_item_of(message) {
            // A tool that the terminal itself provides asks nobody.
            self.thread.ask(message, message["method"] != "item/tool/call", out);
        } else if self.early.iter().all(|request| request["id"] != message["id"]) {
            self.early.push(message.clone());
            out.send(request("thread/resume", json!({"threadId": about["threadId"]})));
        }
    }

    fn ask_early(&mut self, out: &mut Outbox) {
        for request in self.early.drain(..) {
            self.thread.ask(&request, true, out);
        }
    }

    fn report(&mut self, event: Event) -> Option<AgentEvent> {
        match event {
            Event::TurnStarted => (self.is_working, self.reply) = (true, String::new()),
            Event::TurnEnded(_) if !std::mem::take(&mut self.is_working) => return None,
            _ => {}
        }
        Some(match event {
            Event::TurnStarted => AgentEvent::Working,
            Event::Text(text) => {
                if std::mem::take(&mut self.is_reply_whole) {
                    self.reply.clear();
                }
                self.reply.push_str(&text);
                return None;
            }
            Event::TextEnded => {
                self.is_reply_whole = true;
                AgentEvent::Stored
            }
            Event::Report(event) => event,
            Event::Asked { request, .. } => {
                let hold = if request.subject == Subject::Dialog { Hold::None } else { Hold::Racing };
                AgentEvent::Asked(Request { hold, ..request })
            }
            Event::Withdrawn(decision) => {
                AgentEvent::Withdrawn { decision, why: Withdrawal::AnsweredInAgent }
            }
            Event::TurnEnded(Outcome::Finished) => AgentEvent::Finished { reply: bounded(&self.reply) },
            Event::TurnEnded(Outcome::Interrupted) => AgentEvent::Idle,
            Event::TurnEnded(Outcome::Failed(failure)) => AgentEvent::Failed { cause: failure.words(NAME) },
            _ => return None,
        })
    }
}

fn thread_of(session: &SessionId) -> &str {
    session.0.strip_prefix("codex:").unwrap_or_default()
}
