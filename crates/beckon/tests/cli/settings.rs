use super::*;

#[test]
fn a_change_keeps_the_rest_of_the_file_as_written() {
    let scratch = scratch();
    let file = scratch.write(
        scratch.paths().settings_file(),
        "\u{FEFF}# mine\r\n[alerts]\r\n\r\n\tfinished = true # why\r\n",
    );
    scratch.ok(&["config", "set", "Alerts.Finished", "off"]);
    assert_eq!(scratch.ok(&["config", "get", "alerts.finished"]), "false\n");
    assert_eq!(
        std::fs::read_to_string(&file).unwrap(),
        "\u{FEFF}# mine\r\n[alerts]\r\n\r\n\tfinished = false # why\r\n"
    );
    assert_eq!(scratch.ok(&["config", "path"]).trim_end(), file.to_str().unwrap());
}

#[test]
fn a_wrong_name_or_value_is_refused_with_the_next_step() {
    let scratch = scratch();
    assert!(scratch.run(&["config", "get", "alerts.nothing"]).failed().contains("`beckon config get` lists"));
    assert!(scratch.run(&["config", "set", "alerts.hold_seconds", "-1"]).failed().contains("whole number"));
    assert!(scratch.run(&["config", "set", "sound.quiet_hours", "late"]).failed().contains("22:00-07:30"));
    assert!(!scratch.paths().settings_file().exists());
}

#[test]
fn every_setting_is_in_the_manual() {
    let manual =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/settings.md")).unwrap();
    for line in scratch().ok(&["config", "get"]).lines() {
        let (name, default) = line.split_once(" = ").unwrap();
        assert!(manual.contains(&format!("| `{name}` | `{default}` |")), "{line}");
    }
}

#[test]
fn a_mute_outlives_the_hub() {
    let scratch = scratch();
    assert!(scratch.ok(&["mute", "90"]).starts_with("Muted until"));
    scratch.kill_hub();
    assert!(scratch.status()["muted"]["until"].is_u64());
    scratch.ok(&["unmute"]);
    assert_eq!(scratch.status()["muted"], Value::Null);
    assert!(scratch.run(&["mute", "soon"]).failed().contains("30m or 2h"));
}
