use super::*;

#[test]
fn a_command_is_rated_in_words_or_json_and_never_run() {
    let scratch = scratch();
    let said = scratch.ok(&["risk", "cd web && rm -rf dist && git push -f origin main"]);
    assert_eq!(
        said,
        "Critical risk. Force-pushes to main, overwriting its history. Also deletes the build folder web/dist.\n"
    );
    let verdict = scratch.run(&["risk", "--json", "echo $(touch made)"]).json();
    assert_eq!(verdict["tier"], "medium");
    assert!(!scratch.project().join("made").exists());
}

#[test]
fn a_cmdlet_needs_no_flag() {
    assert_eq!(
        scratch().ok(&["risk", r"Remove-Item -Recurse src\old"]),
        "High risk. Deletes the folder src/old.\n"
    );
}

#[test]
fn each_line_gets_one_verdict_however_the_file_was_saved() {
    let scratch = scratch();
    let lines = "\u{FEFF}{\"command\": \"ls\"}\r\n\r\n\t{\"command\": \"rm -rf ~\", \"note\": 1}\nnonsense\n{\"command\": \"make\"}";
    let outcome = scratch.start(&["risk", "--jsonl"]).write(lines).finish();
    let tiers: Vec<Value> = outcome
        .stdout
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["tier"].take())
        .collect();
    assert_eq!(tiers, ["low", "critical", "high", "medium"]);
    assert!(outcome.failed().contains("Line 4"));
}
