use beckon_core::action::Grant;
use beckon_core::request::{Lasts, Offer};

use super::*;

fn asking(fixture: &str) -> Asking {
    let path = format!("{}/fixtures/claude/permission_request_{fixture}.json", env!("CARGO_MANIFEST_DIR"));
    let payload: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let suggestions = payload["permission_suggestions"].as_array().cloned().unwrap_or_default();
    Asking::new(
        field(&payload, "tool_name").unwrap(),
        payload["tool_input"].clone(),
        suggestions,
        "/home/dev/project",
    )
}

#[track_caller]
fn check_offers(fixture: &str, expected: &[(&str, Lasts, &[Grant])]) {
    let (Subject::Permission { offers, .. } | Subject::Plan { offers, .. }) = asking(fixture).subject()
    else {
        panic!("{fixture} has no offers");
    };
    let offer = |(id, lasts, grants): &(&str, Lasts, &[Grant])| Offer {
        id: id.to_string(),
        lasts: *lasts,
        grants: grants.to_vec(),
    };
    assert_eq!(offers, expected.iter().map(offer).collect::<Vec<_>>());
}

#[test]
fn suggestions_become_the_grants_that_they_really_are() {
    use Lasts::*;
    check_offers(
        "bash_rule",
        &[("always", ThisProject, &[Grant::Commands { pattern: "git push *".into() }])],
    );
    check_offers("bash_ask_rule", &[]);
    check_offers(
        "bash",
        &[("edits", ThisSession, &[Grant::Folder { path: "/home/dev/project".into() }, Grant::ProjectEdits])],
    );
    check_offers("read", &[("always", ThisSession, &[Grant::Reads { glob: "/etc/**".into() }])]);
    check_offers(
        "webfetch",
        &[("always", ThisProject, &[Grant::Fetches { domain: Some("127.0.0.1".into()) }])],
    );
    let tool = Grant::Tools { server: Some("demo".into()), name: Some("create_issue".into()) };
    check_offers("mcp", &[("always", ThisProject, &[tool])]);
    check_offers("exit_plan_mode", &[("edits", ThisSession, &[Grant::ProjectEdits])]);
}

#[test]
fn a_suggestion_of_a_new_kind_is_not_hidden() {
    let suggestions = vec![json!({"type": "trustEverything", "destination": "cloud"})];
    let offers = grants::offers(suggestions, "/");
    assert_eq!(offers[0].offer.grants, [Grant::Unknown { description: "trustEverything".into() }]);
    assert_eq!(offers[0].offer.lasts, Lasts::EveryProject);
}

#[test]
fn a_plain_allow_grants_nothing_more() {
    assert_eq!(
        asking("bash_rule").decision(&Reply::Allow { offer: None }),
        Some(json!({"behavior": "allow"}))
    );
    assert_eq!(asking("bash_rule").decision(&Reply::Allow { offer: Some("edits".into()) }), None);
}

#[test]
fn answers_are_keyed_by_their_questions() {
    let answers = vec![vec!["SQLite".into()], vec!["Auth".into(), "Export".into()], vec!["gamma".into()]];
    let decision = asking("question_many").decision(&Reply::Answers(answers)).unwrap();
    let expected =
        json!({"Which database?": "SQLite", "Which features?": "Auth, Export", "What name?": "gamma"});
    assert_eq!(decision["updatedInput"]["answers"], expected);
    assert_eq!(decision["updatedInput"]["questions"].as_array().unwrap().len(), 3);
}

#[test]
fn a_known_tool_with_strange_input_is_an_unknown_tool() {
    let expected = Action::Tool { server: None, name: "Bash".into(), input: r#"{"command":["ls"]}"#.into() };
    assert_eq!(action("Bash", &json!({"command": ["ls"]})), expected);
}
