//! The app server's requests: each as a subject, and each reply as its result.

use beckon_core::action::{Action, Grant};
use beckon_core::request::{Lasts, Offer, Reply, Subject};
use serde_json::{Map, Value, json};

use super::actions;
use crate::driver::form::Form;
use crate::json::{items, questions, text, unknown_tool};

pub const COMMAND: &str = "item/commandExecution/requestApproval";
pub const FILE_CHANGE: &str = "item/fileChange/requestApproval";
const PERMISSIONS: &str = "item/permissions/requestApproval";
const QUESTIONS: &str = "item/tool/requestUserInput";
const FORM: &str = "mcpServer/elicitation/request";

/// With the transcript's name for it. None for a request that we could answer wrongly. `item` is the call that it is for.
pub fn subject(request: &Value, item: Option<&Action>) -> Option<(&'static str, Subject)> {
    let about = &request["params"];
    let permission = |action, grants: Vec<Grant>, lasts| {
        let offer = (!grants.is_empty()).then(|| Offer { id: "always".to_owned(), grants, lasts });
        Subject::Permission { action, offers: offer.into_iter().collect() }
    };
    let once = |tool| permission(unknown_tool(tool, about), Vec::new(), Lasts::ThisSession);
    Some(match text(&request["method"]) {
        COMMAND if about["command"].is_null() => {
            let url = format!("https://{}", about["networkApprovalContext"]["host"].as_str()?);
            ("Network", permission(Action::Fetch { url }, Vec::new(), Lasts::ThisSession))
        }
        COMMAND if about["kind"].as_str().is_some_and(|kind| kind != "command") => {
            ("Shell", once("terminal_input"))
        }
        COMMAND => {
            let prefix = shlex::try_join(items(&about["proposedExecpolicyAmendment"]).iter().map(text))
                .unwrap_or_default();
            let grant = (!prefix.is_empty()).then(|| Grant::Commands { pattern: format!("{prefix} *") });
            (
                "Shell",
                permission(
                    actions::command(about["command"].as_str()?),
                    grant.into_iter().collect(),
                    Lasts::EveryProject,
                ),
            )
        }
        FILE_CHANGE => {
            let paths = item?.changed_paths().into_iter().filter(|_| about["grantRoot"].is_null());
            let grants = paths.map(|path| Grant::Edits { glob: path.to_owned() }).collect();
            ("Edit", permission(item?.clone(), grants, Lasts::ThisSession))
        }
        PERMISSIONS => ("Permissions", once("wider_sandbox")),
        // It would be shown, spoken and stored as any answer is.
        QUESTIONS if items(&about["questions"]).iter().any(|question| question["isSecret"] == true) => {
            return None;
        }
        QUESTIONS => ("Question", Subject::Questions(questions(about)?)),
        FORM => ("Form", form(about).subject()),
        _ => return None,
    })
}

pub fn result(request: &Value, reply: &Reply) -> Value {
    let about = &request["params"];
    match (text(&request["method"]), reply) {
        (FORM, _) => form(about).result(reply),
        (QUESTIONS, Reply::Answers(answers)) => {
            let named = |(question, answers): (&Value, _)| {
                (text(&question["id"]).to_owned(), json!({"answers": answers}))
            };
            json!({"answers": items(&about["questions"]).iter().zip(answers).map(named).collect::<Map<_, _>>()})
        }
        (QUESTIONS, _) => json!({"answers": {}}),
        (PERMISSIONS, Reply::Allow { .. }) => json!({"permissions": about["permissions"], "scope": "turn"}),
        (PERMISSIONS, _) => json!({"permissions": {}, "scope": "turn"}),
        (COMMAND, Reply::Allow { offer: Some(_) }) => {
            json!({"decision": {"acceptWithExecpolicyAmendment": {"execpolicy_amendment": about["proposedExecpolicyAmendment"]}}})
        }
        (_, Reply::Allow { offer: Some(_) }) => json!({"decision": "acceptForSession"}),
        (_, Reply::Allow { offer: None }) => json!({"decision": "accept"}),
        _ => json!({"decision": "decline"}),
    }
}

fn form(about: &Value) -> Form {
    let said = format!("{} {}", text(&about["message"]), text(&about["url"]));
    Form::new(text(&about["serverName"]), said.trim(), &about["requestedSchema"])
}
