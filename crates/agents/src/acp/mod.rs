//! Driving any agent over version 1 of the Agent Client Protocol.

mod calls;

use std::collections::HashMap;
use std::process::Command;

use beckon_core::ids::DecisionId;
use beckon_core::request::{CallOutcome, Reply};
use beckon_core::settings::chat::AcpAgent;
use serde_json::{Value, json};

use self::calls::Calls;
use crate::driver::{self, Drivable, Driver, Event, Failure, Launch, Outbox, Outcome, Prompt};
use crate::json::{error_words, items, text};

const VERSION: u64 = 1;
const LOGIN_NEEDED: i64 = -32000;
const NO_SUCH_METHOD: i64 = -32601;

/// An agent from the settings.
pub struct Configured {
    id: String,
    entry: AcpAgent,
}

impl From<&AcpAgent> for Configured {
    fn from(entry: &AcpAgent) -> Configured {
        Configured { id: entry.name.trim().to_lowercase(), entry: entry.clone() }
    }
}

impl Drivable for Configured {
    fn id(&self) -> &str {
        &self.id
    }

    fn name(&self) -> &str {
        self.entry.name.trim()
    }

    fn launch(&self, launch: &Launch, first: &mut Outbox) -> (Command, Box<dyn Driver>) {
        let (program, arguments) = self.entry.command.split_first().unwrap_or((&self.id, &[]));
        self::launch(program, arguments, launch, first)
    }
}

pub fn launch(
    program: &str,
    arguments: &[String],
    launch: &Launch,
    first: &mut Outbox,
) -> (Command, Box<dyn Driver>) {
    let mut command = Command::new(driver::program(program));
    command.args(arguments);
    let folder = launch.folder.to_string_lossy().into_owned();
    let mut client = Client {
        program: program.to_owned(),
        calls: Calls::new(&folder),
        folder,
        resume: launch.resume.map(str::to_owned),
        mode: launch.mode.map(str::to_owned),
        session: None,
        takes_images: false,
        sent: Vec::new(),
        unsent: None,
        is_in_turn: false,
        open: HashMap::new(),
    };
    let about = json!({"name": "beckon", "version": env!("CARGO_PKG_VERSION")});
    client.request(
        "initialize",
        json!({"protocolVersion": VERSION, "clientCapabilities": {}, "clientInfo": about}),
        first,
    );
    (command, Box::new(client))
}

struct Client {
    program: String,
    folder: String,
    resume: Option<String>,
    mode: Option<String>,
    /// Set once it takes prompts. Updates before that are a replay of the past.
    session: Option<String>,
    takes_images: bool,
    /// The method of each request, by its id.
    sent: Vec<&'static str>,
    /// Until the session is ready, or until the turn that a denial with a message has cancelled ends.
    unsent: Option<Prompt>,
    is_in_turn: bool,
    calls: Calls,
    /// The agent's own request behind each decision.
    open: HashMap<DecisionId, Value>,
}

impl Driver for Client {
    fn prompt(&mut self, prompt: &Prompt, out: &mut Outbox) {
        self.unsent = Some(prompt.clone());
        self.send_prompt(out);
    }

    fn answer(&mut self, decision: &DecisionId, reply: &Reply, out: &mut Outbox) {
        let Some(request) = self.open.remove(decision) else { return };
        let is_chosen = |option: &&Value| match reply {
            Reply::Allow { offer: None } => option["kind"] == "allow_once",
            Reply::Allow { offer: Some(_) } => option["optionId"] == calls::GEMINIS_GRANT,
            _ => option["kind"] == "reject_once",
        };
        let chosen = items(&request["params"]["options"]).iter().find(is_chosen);
        if chosen.is_none() || !matches!(reply, Reply::Allow { .. }) {
            self.calls.end(&request["params"]["toolCall"], CallOutcome::NotRun, out);
        }
        // A rejection carries no words, so the message becomes the next prompt.
        if let Reply::Deny { message: Some(message) } = reply {
            self.interrupt(out);
            self.unsent = Some(message.as_str().into());
        }
        respond(&request, chosen.map(|option| &option["optionId"]), out);
    }

    fn interrupt(&mut self, out: &mut Outbox) {
        if self.unsent.take().is_some() && !self.is_in_turn {
            out.events.extend([Event::TurnEnded(Outcome::Interrupted), Event::Idle]);
        }
        if self.is_in_turn {
            out.send(
                json!({"jsonrpc": "2.0", "method": "session/cancel", "params": {"sessionId": self.session}}),
            );
        }
        for (decision, request) in self.open.drain() {
            self.calls.end(&request["params"]["toolCall"], CallOutcome::NotRun, out);
            respond(&request, None, out);
            out.emit(Event::Withdrawn(decision));
        }
    }

    fn receive(&mut self, message: Value, out: &mut Outbox) {
        let (update, has_id) = (&message["params"]["update"], !message["id"].is_null());
        match (text(&message["method"]), text(&update["sessionUpdate"])) {
            ("", _) => self.on_response(&message, out),
            ("session/request_permission", _) => {
                drop(self.open.insert(self.calls.ask(&message["params"], out), message))
            }
            _ if has_id => {
                let error = json!({"code": NO_SUCH_METHOD, "message": "Beckon does not offer this."});
                out.send(json!({"jsonrpc": "2.0", "id": message["id"], "error": error}));
            }
            _ if !self.is_in_turn => {}
            (_, "agent_message_chunk")
                if self.calls.is_geminis
                    && text(&update["content"]["text"]).starts_with("[MODE_UPDATE] ") => {}
            (_, "agent_message_chunk") => out.emit(Event::Text(text(&update["content"]["text"]).to_owned())),
            (_, "tool_call" | "tool_call_update") => self.calls.update(update, out),
            _ => {}
        }
    }
}

impl Client {
    fn on_response(&mut self, response: &Value, out: &mut Outbox) {
        let Some(method) = response["id"].as_u64().and_then(|id| self.sent.get(id as usize)) else { return };
        let (result, failure) = (&response["result"], response.get("error").map(|error| self.failure(error)));
        match (*method, failure) {
            ("session/prompt", failure) => self.end_turn(text(&result["stopReason"]), failure, out),
            ("session/load", Some(Failure::Other { .. })) => out.emit(Event::ContextLost),
            (_, Some(failure)) => out.emit(Event::Broke(failure)),
            ("initialize", _) => self.open_session(result, out),
            ("session/new" | "session/load", _) => {
                let session = self.resume.clone().unwrap_or_else(|| text(&result["sessionId"]).to_owned());
                out.emit(Event::Session(self.session.insert(session).clone()));
                match self.mode.clone() {
                    Some(mode) => self.request(
                        "session/set_mode",
                        json!({"sessionId": self.session, "modeId": mode}),
                        out,
                    ),
                    None => self.send_prompt(out),
                }
            }
            _ => {
                self.mode = None;
                self.send_prompt(out);
            }
        }
    }

    fn open_session(&mut self, agent: &Value, out: &mut Outbox) {
        let abilities = &agent["agentCapabilities"];
        self.takes_images = abilities["promptCapabilities"]["image"] == true;
        self.calls.is_geminis = agent["agentInfo"]["name"] == "gemini-cli";
        let mut place = json!({"cwd": self.folder, "mcpServers": []});
        match &self.resume {
            _ if agent["protocolVersion"] != VERSION => {
                let cause = format!(
                    "it speaks version {} of ACP, and Beckon speaks {VERSION}",
                    agent["protocolVersion"]
                );
                out.emit(Event::Broke(Failure::CannotStart { program: self.program.clone(), cause }));
            }
            None => self.request("session/new", place, out),
            Some(_) if abilities["loadSession"] != true => out.emit(Event::ContextLost),
            Some(session) => {
                place["sessionId"] = json!(session);
                self.request("session/load", place, out);
            }
        }
    }

    fn send_prompt(&mut self, out: &mut Outbox) {
        let Some(prompt) = self.unsent.take_if(|_| self.session.is_some() && self.mode.is_none()) else {
            return;
        };
        if !self.takes_images && !prompt.images.is_empty() {
            out.emit(Event::Note("This agent takes no images, so it only gets their names.".to_owned()));
        }
        let images = prompt.images.iter().filter(|_| self.takes_images);
        let images =
            images.map(|image| json!({"type": "image", "mimeType": image.media_type, "data": image.base64}));
        let blocks: Value = images.chain([json!({"type": "text", "text": prompt.text})]).collect();
        self.request("session/prompt", json!({"sessionId": self.session, "prompt": blocks}), out);
        self.is_in_turn = true;
        out.emit(Event::TurnStarted);
    }

    fn end_turn(&mut self, reason: &str, failure: Option<Failure>, out: &mut Outbox) {
        self.is_in_turn = false;
        out.events.extend(self.open.drain().map(|(decision, _)| Event::Withdrawn(decision)));
        out.emit(Event::TextEnded);
        let outcome = match (failure, reason) {
            _ if self.unsent.is_some() => return self.send_prompt(out),
            (Some(failure), _) => Outcome::Failed(failure),
            (_, "end_turn") => Outcome::Finished,
            (_, "cancelled") => Outcome::Interrupted,
            _ => Outcome::Failed(Failure::Other { cause: reason.replace('_', " ") }),
        };
        out.events.extend([Event::TurnEnded(outcome), Event::Idle]);
    }

    /// Gemini gives the API's own status as the code.
    fn failure(&self, error: &Value) -> Failure {
        let cause = error_words(error["data"]["details"].as_str().unwrap_or(text(&error["message"])));
        match error["code"].as_i64() {
            Some(LOGIN_NEEDED | 401) => Failure::NotLoggedIn { command: self.program.clone() },
            Some(429) => Failure::RateLimited { cause },
            _ => Failure::Other { cause },
        }
    }

    fn request(&mut self, method: &'static str, parameters: Value, out: &mut Outbox) {
        out.send(json!({"jsonrpc": "2.0", "id": self.sent.len(), "method": method, "params": parameters}));
        self.sent.push(method);
    }
}

fn respond(request: &Value, option: Option<&Value>, out: &mut Outbox) {
    let outcome =
        option.map_or(json!({"outcome": "cancelled"}), |id| json!({"outcome": "selected", "optionId": id}));
    out.send(json!({"jsonrpc": "2.0", "id": request["id"], "result": {"outcome": outcome}}));
}
