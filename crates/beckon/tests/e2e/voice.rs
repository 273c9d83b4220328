//! Spoken answers, through a real sound server and the real model.

use std::path::PathBuf;

use beckon_rig::{claude, installed_program};

use super::speech::note_speech;
use super::*;

/// A line of `phrases.txt`, as said by Piper.
pub fn phrase(words: &str) -> PathBuf {
    installed_program("BECKON_TEST_PHRASES").join(format!("{words}.wav"))
}

pub fn turn_voice_on(scratch: &Scratch) {
    scratch.ok(&["voice", "on", "--model", installed_program("BECKON_TEST_MODEL").to_str().unwrap()]);
    scratch.ok(&["config", "set", "voice.listen_seconds", "30"]);
}

#[test]
fn a_spoken_yes_runs_a_command_but_cannot_force_push() {
    let (mut scratch, model) = with_claude();
    let _room = Room::start(&mut scratch);
    let hears = note_speech(&scratch);
    turn_voice_on(&scratch);
    let script = [
        vec![Step::Pause, Step::bash("touch made")],
        vec![Step::Pause, Step::bash("git push --force origin main")],
    ];
    let _terminal = claude::start(&scratch, &[&model.script(script)]);
    scratch.wait_for_state("working");
    assert!(!scratch.is_microphone_open());
    model.resume();
    hears("Say yes or no after the tone.");
    scratch.say_into_microphone(&phrase("yes"));
    wait_for_file(&scratch, "made");
    hears("Allow sent by voice.");
    assert!(!scratch.is_microphone_open());

    model.resume();
    scratch.say_into_microphone(&phrase("yes"));
    hears("Voice alone cannot allow this.");
    assert!(!scratch.is_microphone_open());
    assert_eq!(scratch.wait_for_decision()["tier"], "critical");
}

#[test]
fn a_sentence_with_yes_in_it_asks_again_and_the_microphone_shows_and_shuts() {
    let mut scratch = scratch();
    let _room = Room::start(&mut scratch);
    let hears = note_speech(&scratch);
    turn_voice_on(&scratch);
    let watch = scratch.start(&["watch"]);
    watch.wait_for_text("Watching");
    let hook = ask_to_run(&scratch, "one", "make");
    scratch.say_into_microphone(&phrase("yes no wait"));
    watch.wait_for_text("Listening…");
    hears("I did not catch that.");
    scratch.say_into_microphone(&phrase("no"));
    assert_eq!(behaviour_of(hook), "deny");

    scratch.ok(&["config", "set", "voice.listen_seconds", "1"]);
    let mut unanswered = ask_to_run(&scratch, "one", "make");
    wait_until("the microphone to open", || watch.stdout().matches("Listening…").count() == 3);
    scratch.wait_for_status("it to shut", |status| status["listening"].is_null().then_some(()));
    assert!(!scratch.is_microphone_open() && unanswered.is_running());
}

#[test]
fn only_a_whole_command_is_understood() {
    let scratch = scratch();
    assert!(scratch.run(&["voice", "test", "x.wav"]).failed().contains("Run `beckon voice on`."));
    turn_voice_on(&scratch);
    for noise in ["whitenoise", "pinknoise", "sine"] {
        scratch.tool(&[
            "sox",
            "-R",
            "-n",
            "-r",
            "44100",
            &format!("{noise}.wav"),
            "synth",
            "1.5",
            noise,
            "vol",
            "0.3",
        ]);
    }
    scratch.tool(&["espeak-ng", "-w", "own.wav", "Say yes or no after the tone."]);
    let commands = [
        ("yes", "allow"),
        ("allow", "allow"),
        ("no", "deny"),
        ("say that again", "repeat"),
        ("details", "details"),
        ("two", "2"),
    ];
    let others = ["do not allow that", "yes no wait", "yesterday", "i guess", "hello"].map(phrase);
    let noises = ["whitenoise.wav", "pinknoise.wav", "sine.wav", "own.wav"].map(PathBuf::from);
    let files = commands.iter().map(|(words, _)| phrase(words)).chain(others).chain(noises);
    let printed = Running::start(scratch.beckon(&["voice", "test", "--json"]).args(files)).finish().ok();
    let understood: Vec<Value> =
        printed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["command"].take()).collect();
    let expected: Vec<Value> =
        commands.iter().map(|(_, command)| json!(command)).chain(vec![Value::Null; 9]).collect();
    assert_eq!(understood, expected, "{printed}");
}

#[test]
fn with_no_microphone_the_terminal_says_so() {
    let mut scratch = scratch();
    let _room = Room::start(&mut scratch);
    let _hears = note_speech(&scratch);
    turn_voice_on(&scratch);
    scratch.tool(&["pactl", "set-default-source", "speaker.monitor"]);
    let watch = scratch.start(&["watch"]);
    watch.wait_for_text("Watching");
    let _hook = ask_to_run(&scratch, "one", "make");
    watch.wait_for_text(
        "The microphone could not be used: the sound server has no input device. Keys still work.",
    );
}
