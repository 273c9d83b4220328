//! Earcons, as recorded from a real sound server.

use super::*;

/// The main pitch of each earcon, and of the custom file.
const PITCHES: &[u32] = &[988, 880, 784, 277, 2000];

#[track_caller]
fn play(scratch: &Scratch, room: &Room, kind: &str) -> Vec<f32> {
    let mark = room.mark();
    scratch.ok(&["test", kind]);
    room.wait_for_sound(mark, 400)
}

#[test]
fn each_kind_has_its_own_sound_at_the_chosen_volume() {
    let mut scratch = scratch();
    let room = Room::start(&mut scratch);
    let sounds = ["permission", "high", "finished", "failed"].map(|kind| play(&scratch, &room, kind));
    assert_eq!(sounds.each_ref().map(|sound| Room::strongest(sound, PITCHES)), PITCHES[..4]);
    scratch.ok(&["config", "set", "sound.volume", "40"]);
    let peak = |sound: &[f32]| sound.iter().copied().fold(0.0, f32::max);
    assert!(peak(&play(&scratch, &room, "permission")) < peak(&sounds[0]) / 2.0);
}

#[test]
fn a_custom_file_plays_and_a_bad_one_falls_back() {
    let mut scratch = scratch();
    let room = Room::start(&mut scratch);
    for name in ["mine.wav", "mine.MP3", "mine.ogg", "mine.aiff"] {
        scratch.tool(&[
            "sox",
            "-n",
            "-r",
            "48000",
            "-c",
            "2",
            &format!("../{name}"),
            "synth",
            "0.3",
            "sine",
            "2000",
        ]);
        scratch.ok(&["config", "set", "sound.finished", &format!("~/{name}")]);
        assert_eq!(Room::strongest(&play(&scratch, &room, "finished"), PITCHES), 2000, "{name}");
    }
    scratch.write("../mine.aiff", "not a sound");
    assert_eq!(Room::strongest(&play(&scratch, &room, "finished"), PITCHES), 784);
    assert!(
        scratch
            .run(&["doctor"])
            .stdout
            .contains("mine.aiff, which cannot be played: it is not wav, mp3, ogg or aiff")
    );
}

#[test]
fn mute_and_do_not_disturb_hold_a_sound_back_until_they_end() {
    let mut scratch = scratch();
    let (_desktop, room) = (Desktop::start(&mut scratch), Room::start(&mut scratch));
    let (_dunst, beckon) = (scratch.start_dunst(), scratch.binary().to_str().unwrap());
    let silences: [(&[&str], &[&str], &str); 2] = [
        (&[beckon, "mute"], &[beckon, "unmute"], "Beckon is muted"),
        (&["dunstctl", "set-paused", "true"], &["dunstctl", "set-paused", "false"], "Do Not Disturb is on"),
    ];
    for (begin, end, reason) in silences {
        let mark = room.mark();
        scratch.tool(begin);
        let _hook = ask_to_run(&scratch, reason, "make");
        wait_for_log(&scratch, &format!("no sound or speech, since {reason}"));
        assert!(room.stays_silent(mark, 500));
        scratch.tool(end);
        assert_eq!(Room::strongest(&room.wait_for_sound(mark, 400), PITCHES), 988);
    }
}

#[test]
fn a_long_turn_can_tick() {
    let mut scratch = scratch();
    let room = Room::start(&mut scratch);
    scratch.ok(&["config", "set", "sound.tick_seconds", "1"]);
    scratch.hook("claude", payload(&scratch, "one", "UserPromptSubmit")).wait();
    assert_eq!(Room::strongest(&room.wait_for_sound(0, 300), &[988, 784, 1760]), 1760);
}
