//! Claude's control requests: each becomes a decision, and each reply a control response.

use std::collections::HashMap;
use std::path::Path;

use beckon_core::ids::DecisionId;
use beckon_core::request::Reply;
use serde_json::{Value, json};

use crate::claude::tools::{self, Asking};
use crate::driver::form::Form;
use crate::driver::{Event, Outbox};
use crate::json::text;

pub struct Requests {
    folder: String,
    /// With Claude's own id for each.
    open: HashMap<DecisionId, (Value, Open)>,
}

enum Open {
    Call(Asking),
    Form(Form),
}

impl Requests {
    pub fn new(folder: &Path) -> Requests {
        Requests { folder: folder.to_string_lossy().into_owned(), open: HashMap::new() }
    }

    pub fn ask(&mut self, mut message: Value, out: &mut Outbox) {
        let (id, request) = (message["request_id"].take(), &mut message["request"]);
        let (tool, open) = match text(&request["subtype"]) {
            "can_use_tool" => {
                let tool = text(&request["tool_name"]).to_owned();
                let suggestions = request["permission_suggestions"]
                    .as_array()
                    .filter(|_| request["suppress_always_allow_rule"] != true);
                let suggestions = suggestions.cloned().unwrap_or_default();
                (
                    tool.clone(),
                    Open::Call(Asking::new(tool, request["input"].take(), suggestions, &self.folder)),
                )
            }
            "elicitation" => {
                let said = format!("{} {}", text(&request["message"]), text(&request["url"]));
                (
                    "Form".to_owned(),
                    Open::Form(Form::new(
                        text(&request["mcp_server_name"]),
                        said.trim(),
                        &request["requested_schema"],
                    )),
                )
            }
            // Silence would leave the turn waiting for ever.
            _ => return out.send(response(
                json!({"subtype": "error", "request_id": id, "error": "Beckon does not know this request."}),
            )),
        };
        let subject = match &open {
            Open::Call(asking) => asking.subject(),
            Open::Form(form) => form.subject(),
        };
        let decision = out.ask(tool, subject, &self.folder, request["agent_id"].is_string());
        self.open.insert(decision, (id, open));
    }

    pub fn answer(&mut self, decision: &DecisionId, reply: &Reply, out: &mut Outbox) {
        let Some((id, open)) = self.open.remove(decision) else { return };
        let answer = match open {
            Open::Call(asking) => {
                asking.decision(reply).or_else(|| asking.decision(&Reply::Deny { message: None }))
            }
            Open::Form(form) => Some(form.result(reply)),
        };
        out.send(response(json!({"subtype": "success", "request_id": id, "response": answer})));
    }

    /// Questions and plans are shown as decisions, so they get no line of their own.
    pub fn begin_call(&self, block: &Value, from_subagent: bool, out: &mut Outbox) {
        let name = text(&block["name"]);
        if ![tools::QUESTION_TOOL, tools::PLAN_TOOL].contains(&name) {
            let action = tools::action(name, &block["input"]);
            out.begin_call(text(&block["id"]), name.to_owned(), action, &self.folder, from_subagent);
        }
    }

    pub fn withdraw(&mut self, id: &Value, out: &mut Outbox) {
        out.events.extend(
            self.open.extract_if(|_, (own, _)| own == id).map(|(decision, _)| Event::Withdrawn(decision)),
        );
    }
}

fn response(response: Value) -> Value {
    json!({"type": "control_response", "response": response})
}
