//! Lenient reading of what agents send: a missing or mistyped field is empty.

use beckon_core::action::Action;
use beckon_core::request::{Question, QuestionOption};
use serde_json::Value;

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn field(object: &Value, name: &str) -> Option<String> {
    object[name].as_str().map(str::to_owned)
}

pub fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

/// Every agent so far puts its questions in this one shape.
pub fn questions(input: &Value) -> Option<Vec<Question>> {
    let option = |option: &Value| {
        let (description, preview) = (field(option, "description"), field(option, "preview"));
        Some(QuestionOption { label: field(option, "label")?, description, preview })
    };
    let question = |question: &Value| {
        Some(Question {
            text: field(question, "question")?,
            options: items(&question["options"]).iter().map(option).collect::<Option<_>>()?,
            multi_select: question["multiSelect"] == true,
        })
    };
    input["questions"].as_array().filter(|questions| !questions.is_empty())?.iter().map(question).collect()
}

pub fn unknown_tool(tool: &str, input: &Value) -> Action {
    let (server, name) = split_tool_name(tool);
    Action::Tool { server, name: name.unwrap_or_default(), input: input.to_string() }
}

/// `mcp__server__tool`, `mcp__server` for all of its tools, or a tool of the agent's own.
pub fn split_tool_name(tool: &str) -> (Option<String>, Option<String>) {
    let Some(rest) = tool.strip_prefix("mcp__") else { return (None, Some(tool.to_owned())) };
    match rest.split_once("__") {
        Some((server, name)) => (Some(server.to_owned()), Some(name.to_owned()).filter(|name| name != "*")),
        None => (Some(rest.to_owned()), None),
    }
}

/// An API's error often comes as JSON inside the message.
pub fn error_words(message: &str) -> String {
    let json = message
        .find('{')
        .and_then(|start| serde_json::Deserializer::from_str(&message[start..]).into_iter().next());
    let inner = json.and_then(Result::ok).and_then(|json: Value| field(&json["error"], "message"));
    inner.map_or_else(|| message.to_owned(), |inner| error_words(&inner))
}
