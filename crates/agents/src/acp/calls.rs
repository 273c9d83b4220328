//! ACP's tool calls in Beckon's terms. A title is the agent's own description, so it is not what gets rated.

use std::collections::HashMap;
use std::path::Path;

use beckon_core::action::{Action, Grant, Replacement};
use beckon_core::ids::DecisionId;
use beckon_core::request::{CallOutcome, Lasts, Offer, Subject};
use serde_json::Value;

use crate::driver::Outbox;
use crate::json::{field, items, text, unknown_tool};
use crate::platform::native_shell;

/// The protocol does not say what "allow always" lets through. Of this one, Gemini's source does.
pub const GEMINIS_GRANT: &str = "proceed_always";

pub struct Calls {
    /// Gemini sends no input, and puts the command itself in the title.
    pub is_geminis: bool,
    folder: String,
    /// All that is known of each open call. An update holds only what has changed.
    open: HashMap<String, Value>,
}

impl Calls {
    pub fn new(folder: &str) -> Calls {
        Calls { is_geminis: false, folder: folder.to_owned(), open: HashMap::new() }
    }

    pub fn update(&mut self, update: &Value, out: &mut Outbox) {
        let outcome = match text(&update["status"]) {
            "completed" => Some(CallOutcome::Ran),
            "failed" => Some(CallOutcome::Failed),
            _ => None,
        };
        // Another agent may call a new call "in progress" and still ask.
        let id = text(&update["toolCallId"]);
        let runs = update["status"] == "in_progress" && (self.is_geminis || self.open.contains_key(id));
        if update["sessionUpdate"] == "tool_call" || outcome.is_none() {
            self.learn(update, out);
        }
        if runs {
            out.call_runs(id);
        }
        outcome.into_iter().for_each(|outcome| self.end(update, outcome, out));
    }

    pub fn end(&mut self, call: &Value, outcome: CallOutcome, out: &mut Outbox) {
        let id = text(&call["toolCallId"]);
        self.open.remove(id).into_iter().for_each(|_| out.end_call(id, outcome.clone()));
    }

    pub fn ask(&mut self, request: &Value, out: &mut Outbox) -> DecisionId {
        let call = self.learn(&request["toolCall"], out);
        let action = self.action(&call);
        let has_grant = self.is_geminis
            && items(&request["options"]).iter().any(|option| option["optionId"] == GEMINIS_GRANT);
        let offer = |grants| Offer { id: "always".to_owned(), grants, lasts: Lasts::ThisSession };
        let offers = grants(&action).filter(|_| has_grant).map(offer).into_iter().collect();
        out.ask(name(&call), Subject::Permission { action, offers }, &self.cwd(&call), false)
    }

    fn learn(&mut self, update: &Value, out: &mut Outbox) -> Value {
        let id = text(&update["toolCallId"]);
        let is_new = !self.open.contains_key(id);
        let known = self.open.entry(id.to_owned()).or_default();
        for (name, value) in update.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
            known[name] = value.clone();
        }
        let call = known.clone();
        if is_new {
            out.begin_call(id, name(&call), self.action(&call), &self.cwd(&call), false);
        }
        call
    }

    fn action(&self, call: &Value) -> Action {
        let diffs: Vec<&Value> =
            items(&call["content"]).iter().filter(|block| block["type"] == "diff").collect();
        let known = match (text(&call["kind"]), &diffs[..], items(&call["locations"])) {
            ("execute", ..) => field(&call["rawInput"], "command")
                .or(field(call, "title").filter(|_| self.is_geminis))
                .map(native_shell),
            ("edit", [diff], _) => field(diff, "path").zip(field(diff, "newText")).map(|(path, new)| {
                match text(&diff["oldText"]) {
                    "" => Action::Write { path, content: new },
                    old => Action::Edit {
                        path,
                        replacements: vec![Replacement { old: old.to_owned(), new, everywhere: false }],
                    },
                }
            }),
            ("read", _, [only]) => field(only, "path").map(|path| Action::Read { path }),
            ("fetch", ..) => field(&call["rawInput"], "url")
                .or_else(|| only_address(text(&call["title"])).filter(|_| self.is_geminis))
                .map(|url| Action::Fetch { url }),
            _ => None,
        };
        let own_name = text(&call["toolCallId"]).split_once("__").filter(|_| self.is_geminis);
        known.unwrap_or_else(|| unknown_tool(own_name.map_or("unnamed", |(name, _)| name), call))
    }

    fn cwd(&self, call: &Value) -> String {
        let remark =
            text(&call["content"][0]["content"]["text"]).strip_prefix("[in ").filter(|_| self.is_geminis);
        let moved = remark
            .and_then(|rest| rest.split_once(']'))
            .map(|(folder, _)| folder)
            .or(call["rawInput"]["cwd"].as_str());
        moved.map_or(self.folder.clone(), |moved| Path::new(&self.folder).join(moved).display().to_string())
    }
}

/// Gemini cuts a long title short, which could hide a second address.
fn only_address(title: &str) -> Option<String> {
    let addresses: Vec<&str> = title.split([' ', '"']).filter(|word| word.contains("://")).collect();
    (addresses.len() == 1 && !title.contains("...")).then(|| addresses[0].to_owned())
}

fn name(call: &Value) -> String {
    beckon_core::text::capitalised(call["kind"].as_str().unwrap_or("other"))
}

/// Gemini grants each program that a command names, so only a command that plainly names one has an offer.
fn grants(action: &Action) -> Option<Vec<Grant>> {
    match action {
        // This one turns on a mode, which fetches without asking too.
        Action::Write { .. } | Action::Edit { .. } => {
            Some(vec![Grant::ProjectEdits, Grant::Fetches { domain: None }])
        }
        Action::Shell { command }
            if command.chars().all(|letter| letter.is_alphanumeric() || " -_./:".contains(letter)) =>
        {
            let program = command.split_whitespace().next().filter(|program| !program.contains('/'))?;
            Some(vec![Grant::Commands { pattern: format!("{program} *") }])
        }
        _ => None,
    }
}
