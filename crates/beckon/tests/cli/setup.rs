use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use super::*;

const THEIRS: &str = "{\n    \"z\": 1.0,\n    \"hooks\": { \"Stop\": [ {\"hooks\": [{\"type\": \"command\", \"command\": \"say done\"}]} ] },\n    \"a\": []\n}";

fn with_claude(version: &str) -> Scratch {
    let scratch = scratch();
    scratch.add_script("claude", &format!("echo '{version} (Claude Code)'"));
    scratch
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

fn hooks_in(path: impl AsRef<Path>) -> Value {
    serde_json::from_str::<Value>(&read(path)).unwrap()["hooks"].take()
}

#[test]
fn setup_and_remove_keep_other_hooks_the_link_the_permissions_and_every_byte() {
    let scratch = with_claude("2.1.358");
    let target = scratch.write(scratch.home().join("dotfiles/claude.json"), THEIRS);
    fs::set_permissions(&target, Permissions::from_mode(0o640)).unwrap();
    let link = beckon_rig::claude::settings_file(&scratch);
    fs::create_dir(link.parent().unwrap()).unwrap();
    symlink("../dotfiles/claude.json", &link).unwrap();

    let printed = scratch.ok(&["setup", "--yes"]);
    assert_eq!(read(printed.split_once("is kept at ").unwrap().1.split_once(".\n").unwrap().0), THEIRS);
    assert_eq!(hooks_in(&link)["Stop"][0]["hooks"][0]["command"], "say done");
    let once = read(&link);
    assert!(scratch.ok(&["setup", "claude", "--yes"]).contains("already set up"));
    assert_eq!(read(&link), once);

    scratch.ok(&["remove", "--yes"]);
    assert_eq!(read(&target), THEIRS);
    assert!(link.is_symlink());
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn each_scope_has_its_file_and_a_file_that_setup_made_goes_again() {
    let mut scratch = with_claude("2.1.358");
    scratch.set_variable("CLAUDE_CONFIG_DIR", scratch.root().join("moved"));
    let files =
        [scratch.root().join("moved/settings.json"), scratch.project().join(".claude/settings.local.json")];
    for (file, scope) in files.iter().zip([&["--yes"][..], &["--yes", "--project"]]) {
        scratch.ok(&[&["setup", "claude"], scope].concat());
        assert!(hooks_in(file)["PermissionRequest"].is_array());
        scratch.ok(&[&["remove", "claude"], scope].concat());
        assert!(!file.parent().unwrap().exists());
    }
    assert!(!scratch.home().join(".claude").exists());
}

#[test]
fn nothing_changes_without_a_yes() {
    let scratch = with_claude("2.1.358");
    let file = scratch.write(beckon_rig::claude::settings_file(&scratch), THEIRS);
    assert!(scratch.ok(&["setup", "claude", "--dry-run", "--yes"]).contains("PermissionRequest"));
    assert!(scratch.start(&["setup", "claude"]).write("n\n").finish().ok().contains("Nothing was changed."));
    assert!(scratch.run(&["setup", "claude"]).failed().contains("--yes"));
    assert_eq!(read(file), THEIRS);
}

#[test]
fn a_malformed_file_is_left_alone_with_the_block_to_paste() {
    let scratch = with_claude("2.1.358");
    let file = scratch.write(beckon_rig::claude::settings_file(&scratch), "{\n  \"a\": 1,\n}\n");
    let outcome = scratch.run(&["setup", "claude", "--yes"]);
    let block = outcome.stdout.split_once(":\n").unwrap().1;
    assert!(serde_json::from_str::<Value>(&format!("{{{block}}}")).unwrap()["hooks"]["Stop"].is_array());
    assert!(outcome.failed().contains("settings.json, line 2"));
    assert_eq!(read(file), "{\n  \"a\": 1,\n}\n");
}

#[test]
fn an_older_claude_gets_only_the_events_that_it_knows() {
    let scratch = with_claude("2.1.80");
    scratch.ok(&["setup", "claude", "--yes"]);
    let hooks = hooks_in(beckon_rig::claude::settings_file(&scratch));
    assert!(
        hooks["StopFailure"].is_array() && hooks["Interrupt"].is_null() && hooks["PostToolBatch"].is_null()
    );
    scratch.add_script("claude", "echo 2.1.358");
    assert!(
        scratch
            .run(&["doctor"])
            .stdout
            .contains("do not fit this version: PermissionDenied, PostToolBatch, Interrupt")
    );
}

#[test]
fn the_entry_survives_an_upgrade_and_does_nothing_once_the_binary_is_gone() {
    let scratch = with_claude("2.1.358");
    let lasting = scratch.bin().join("beckon");
    let install = |version: &str| {
        let real = scratch.home().join(version).join("beckon");
        Running::start(scratch.command("install").arg("-D").arg(scratch.binary()).arg(&real)).finish().ok();
        Running::start(scratch.command("ln").arg("-sf").arg(real).arg(&lasting)).finish().ok();
        Running::start(scratch.command(&lasting).args(["setup", "claude", "--yes"])).finish().ok()
    };
    install("it's 1");
    assert!(install("it's 2").contains("already set up"));
    let command =
        hooks_in(beckon_rig::claude::settings_file(&scratch))["Stop"][0]["hooks"][0]["command"].take();
    let payload = Claude::start(&scratch, "one").payload("stop").to_string();
    let run_entry = || {
        Running::start(scratch.command("sh").args(["-c", command.as_str().unwrap()])).write(&payload).finish()
    };
    run_entry().assert_silent();
    scratch.wait_for_state("finished");
    fs::remove_file(&lasting).unwrap();
    run_entry().assert_silent();
    assert!(scratch.run(&["doctor"]).stdout.contains("which is gone"));
}

#[test]
fn doctor_follows_the_chain_and_says_how_to_mend_it() {
    let scratch = with_claude("2.1.358");
    let before = scratch.run(&["doctor"]);
    assert!(before.code == Some(1) && before.stdout.contains("Run `beckon setup claude`."), "{before:?}");
    scratch.ok(&["setup", "--yes"]);
    assert!(scratch.ok(&["doctor"]).contains("OK: A trial event went through the hook"));
    scratch.write(".claude/settings.json", "{\"disableAllHooks\": true}");
    assert!(scratch.run(&["doctor"]).stdout.contains("Fault: All hooks are turned off."));
}
