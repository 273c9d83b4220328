use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const EVENTS: &[HookEvent] =
    &[HookEvent { name: "PermissionRequest", waits: true }, HookEvent { name: "Stop", waits: false }];
const OTHER_TOOL: &str = r#"{"hooks": [{"type": "command", "command": "atuin hook claude"}]}"#;

struct Sample {
    file: HookFile,
    folder: tempfile::TempDir,
}

impl Sample {
    fn new(text: &str) -> Sample {
        let folder = tempfile::tempdir().unwrap();
        let file =
            HookFile { agent: "claude", path: folder.path().join("settings.json"), allows_comments: false };
        fs::write(&file.path, text).unwrap();
        Sample { file, folder }
    }

    fn set_up(&self, program: &str) -> String {
        self.file.plan_setup(program, EVENTS).unwrap().apply(self.folder.path()).unwrap();
        self.text()
    }

    fn remove(&self) -> String {
        self.file.plan_removal(self.folder.path()).unwrap().apply(self.folder.path()).unwrap();
        self.text()
    }

    fn text(&self) -> String {
        fs::read_to_string(&self.file.path).unwrap()
    }
}

fn json_of(text: &str) -> Value {
    serde_json::from_str(text.trim_start_matches('\u{FEFF}')).unwrap()
}

#[track_caller]
fn check_refused(text: &str, expected: &str) {
    let error = Sample::new(text).file.plan_setup("/bin/beckon", EVENTS).unwrap_err().to_string();
    assert!(error.contains(expected), "{error}");
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

    #[test]
    fn setup_then_remove_gives_back_the_same_bytes(
        mark in "(\u{FEFF})?",
        gap in "( |\t|\n  |\r\n\t|\n\n    )?",
        hooks in prop::sample::select(vec![
            String::new(),
            r#""hooks":~{}"#.to_owned(),
            r#""hooks":~{~"Stop":~[~]~}"#.to_owned(),
            format!(r#""é":~1.50,~"hooks":~{{~"Stop":~[~{OTHER_TOOL}~]~}}"#),
        ]),
        end in "(\n|\r\n)?",
    ) {
        let original = format!("{mark}{{~{hooks}~}}{end}").replace('~', &gap);
        let sample = Sample::new(&original);
        let set_up = sample.set_up("/opt/it's here/beckon");
        prop_assert_eq!(json_of(&set_up)["hooks"].as_object().unwrap().len(), 2);
        prop_assert_eq!(set_up.contains("atuin"), original.contains("atuin"));
        prop_assert!(sample.file.plan_setup("/opt/it's here/beckon", EVENTS).unwrap().is_empty());
        prop_assert_eq!(sample.set_up("/moved/beckon").matches("beckon' hook").count(), 2);
        prop_assert_eq!(sample.remove(), original);
    }
}

#[test]
fn later_edits_survive_removal_and_no_empty_list_stays() {
    let sample = Sample::new("{\n  \"model\": \"opus\"\n}\n");
    fs::write(&sample.file.path, sample.set_up("/bin/beckon").replace("opus", "haiku")).unwrap();
    assert_eq!(sample.remove(), "{\n  \"model\": \"haiku\"\n}\n");
}

#[test]
fn line_endings_and_indentation_are_followed() {
    let set_up = Sample::new("{\r\n\t\"model\": \"opus\"\r\n}\r\n").set_up("/bin/beckon");
    assert_eq!(set_up.matches('\n').count(), set_up.matches("\r\n").count());
    assert!(set_up.contains("\r\n\t\t\"Stop\""), "{set_up}");
}

#[test]
fn a_file_that_the_agent_would_misread_is_refused_by_line() {
    check_refused("{\n// mine\n}", "line 2: Comments are not allowed");
    check_refused("{\n\"a\": 1,\n}", "line 2: Trailing commas are not allowed");
    check_refused("\n[]", "line 2: The settings are not an object");
    check_refused("{\n\n\"hooks\": null}", "line 3: \"hooks\" is not an object");
    check_refused("{\"hooks\": {\n\"Stop\": {}}}", "line 2: \"Stop\" is not a list");
    check_refused("{\"hooks\": {},\n\"hooks\": {}}", "line 2: \"hooks\" appears twice");
}

#[test]
fn an_entry_edited_by_hand_is_left_alone() {
    let set_up = Sample::new("{}").set_up("/bin/beckon");
    for (old, new) in [
        (" || true", ""),
        ("1814400", "60"),
        ("'/bin/beckon'", "beckon"),
        ("\"type\"", "\"async\": true, \"type\""),
    ] {
        check_refused(
            &set_up.replacen(old, new, 1),
            "Beckon's entry for PermissionRequest was edited by hand",
        );
    }
}

#[test]
fn a_change_made_meanwhile_is_not_overwritten() {
    let sample = Sample::new("{}");
    let change = sample.file.plan_setup("/bin/beckon", EVENTS).unwrap();
    fs::write(&sample.file.path, "{\"new\": 1}").unwrap();
    assert!(matches!(change.apply(sample.folder.path()), Err(Error::Overtaken { .. })));
    assert_eq!(sample.text(), "{\"new\": 1}");
}
