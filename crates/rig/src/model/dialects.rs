//! The three APIs. Scripts name Claude's tools, and each API turns those into its own agent's.

use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::{Value, json};

use super::{Step, items};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Anthropic,
    OpenAi,
    Gemini,
}

impl Dialect {
    pub fn of(path: &str) -> Option<Dialect> {
        match path.split('?').next()? {
            "/v1/messages" => Some(Dialect::Anthropic),
            "/v1/responses" => Some(Dialect::OpenAi),
            path => path.ends_with(":streamGenerateContent").then_some(Dialect::Gemini),
        }
    }

    /// For each message, newest first: whether it is the model's, and its text.
    pub fn messages(self, request: &Value) -> Vec<(bool, String)> {
        let (list, parts) = match self {
            Dialect::Anthropic => ("messages", "content"),
            Dialect::OpenAi => ("input", "content"),
            Dialect::Gemini => ("contents", "parts"),
        };
        let message = |message: &Value| {
            let is_call = message["type"].as_str().is_some_and(|kind| kind.ends_with("_call"));
            let texts = items(&message[parts]).iter().map(|part| &part["text"]).chain([&message[parts]]);
            let text = texts.filter_map(Value::as_str).collect::<Vec<_>>().join(" ");
            (is_call || message["role"] == "assistant" || message["role"] == "model", text)
        };
        let mut messages: Vec<_> = items(&request[list]).iter().rev().map(message).collect();
        messages.dedup_by(|one, other| self == Dialect::OpenAi && one.0 && other.0);
        messages
    }

    pub fn opening(self, request: &Value) -> Vec<Value> {
        match self {
            Dialect::Anthropic => vec![json!({"type": "message_start", "message": {
                "id": new_id("msg"), "type": "message", "role": "assistant", "model": request["model"], "content": [],
                "stop_reason": null, "usage": {"input_tokens": 10, "output_tokens": 1},
            }})],
            Dialect::OpenAi => vec![json!({"type": "response.created", "response": {"id": new_id("resp")}})],
            Dialect::Gemini => Vec::new(),
        }
    }

    pub fn events(self, index: usize, step: &Step) -> Vec<Value> {
        let block = |block: Value, delta: Value| {
            vec![
                json!({"type": "content_block_start", "index": index, "content_block": block}),
                json!({"type": "content_block_delta", "index": index, "delta": delta}),
                json!({"type": "content_block_stop", "index": index}),
            ]
        };
        let done = |item: Value| json!({"type": "response.output_item.done", "item": item});
        let part =
            |part: Value| vec![json!({"candidates": [{"content": {"role": "model", "parts": [part]}}]})];
        match (self, step) {
            (Dialect::Anthropic, Step::Say(text)) => {
                block(json!({"type": "text", "text": ""}), json!({"type": "text_delta", "text": text}))
            }
            (Dialect::Anthropic, Step::Tool { name, input }) => block(
                json!({"type": "tool_use", "id": new_id("toolu"), "name": name, "input": {}}),
                json!({"type": "input_json_delta", "partial_json": input.to_string()}),
            ),
            (Dialect::OpenAi, Step::Say(text)) => {
                let mut item =
                    json!({"type": "message", "role": "assistant", "id": new_id("msg"), "content": []});
                let added = json!({"type": "response.output_item.added", "item": item});
                item["content"] = json!([{"type": "output_text", "text": text}]);
                vec![added, json!({"type": "response.output_text.delta", "delta": text}), done(item)]
            }
            (Dialect::OpenAi, Step::Tool { name, input }) => vec![done(codex_call(name, input))],
            (Dialect::Gemini, Step::Say(text)) => part(json!({"text": text})),
            (Dialect::Gemini, Step::Tool { name, input }) => {
                part(json!({"functionCall": gemini_call(name, input)}))
            }
            (_, Step::Pause | Step::Fail(_)) => Vec::new(),
        }
    }

    pub fn closing(self, has_called: bool) -> Vec<Value> {
        match self {
            Dialect::Anthropic => {
                let delta = json!({"stop_reason": if has_called { "tool_use" } else { "end_turn" }});
                vec![
                    json!({"type": "message_delta", "delta": delta, "usage": {"output_tokens": 5}}),
                    json!({"type": "message_stop"}),
                ]
            }
            Dialect::OpenAi => {
                vec![json!({"type": "response.completed", "response": {"id": new_id("resp")}})]
            }
            Dialect::Gemini => vec![
                json!({"candidates": [{"content": {"role": "model", "parts": [{"text": ""}]}, "finishReason": "STOP"}]}),
            ],
        }
    }
}

fn codex_call(name: &str, input: &Value) -> Value {
    let (name, arguments) = match name {
        "Bash" => (
            "exec_command",
            json!({"cmd": input["command"], "sandbox_permissions": "require_escalated", "justification": "May I?"}),
        ),
        "Write" => {
            let [path, line] = ["file_path", "content"].map(|field| input[field].as_str().unwrap().trim());
            let patch = format!("*** Begin Patch\n*** Add File: {path}\n+{line}\n*** End Patch\n");
            return json!({"type": "custom_tool_call", "call_id": new_id("call"), "name": "apply_patch", "input": patch});
        }
        "AskUserQuestion" => {
            let question = |asked: &Value| json!({"id": new_id("q"), "header": "Pick", "question": asked["question"], "options": asked["options"]});
            (
                "request_user_input",
                json!({"questions": items(&input["questions"]).iter().map(question).collect::<Value>()}),
            )
        }
        name => (name, input.clone()),
    };
    json!({"type": "function_call", "call_id": new_id("call"), "name": name, "arguments": arguments.to_string()})
}

fn gemini_call(name: &str, input: &Value) -> Value {
    let mut arguments = input.clone();
    arguments
        .get_mut("questions")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
        .for_each(|question| question["type"] = "choice".into());
    let name = match name {
        "Bash" => "run_shell_command",
        "Write" => "write_file",
        "AskUserQuestion" => "ask_user",
        name => name,
    };
    json!({"name": name, "args": arguments})
}

fn new_id(prefix: &str) -> String {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    format!("{prefix}_{:024}", COUNT.fetch_add(1, Ordering::Relaxed))
}
