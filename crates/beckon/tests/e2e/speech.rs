//! Speech through the real espeak-ng, speech-dispatcher and Orca.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::*;

/// The real screen reader, on a desktop of its own.
pub struct Orca {
    log: Terminal,
    _surroundings: (Running, Running, Room, Desktop),
    _only_one: MutexGuard<'static, ()>,
}

impl Orca {
    pub fn start(scratch: &mut Scratch) -> Orca {
        // It refuses to start while the same user has another.
        static ONLY_ONE: Mutex<()> = Mutex::new(());
        let _only_one = ONLY_ONE.lock().unwrap_or_else(PoisonError::into_inner);
        wait_until("any other Orca to end", || {
            scratch.spawn(&["pgrep", "-x", "orca"]).finish().code == Some(1)
        });
        let (desktop, room) = (Desktop::start(scratch), Room::start(scratch));
        scratch.set_variable("XDG_RUNTIME_DIR", scratch.root().to_owned());
        scratch.set_variable("GSETTINGS_BACKEND", "memory");
        // AccessKit drops Orca's first call if the bus takes the processor from it as it joins. A batch process never does.
        let launcher = scratch.spawn(&[
            "chrt",
            "--batch",
            "0",
            "/usr/libexec/at-spi-bus-launcher",
            "--launch-immediately",
            "--a11y=1",
            "--screen-reader=1",
        ]);
        scratch.wait_for_service("org.a11y.Bus");
        let notifications = scratch.spawn(&["/usr/lib/notification-daemon/notification-daemon"]);
        scratch.wait_for_service("org.freedesktop.Notifications");
        // Its log is only written line by line to a terminal.
        let log = Terminal::start(
            scratch,
            scratch.command("orca").args(["--disable", "braille", "--debug-file", "/dev/tty"]),
        );
        let orca = Orca { log, _surroundings: (notifications, launcher, room, desktop), _only_one };
        orca.hears("Screen reader on");
        orca
    }

    /// How many times it has said this, once it has.
    #[track_caller]
    pub fn hears(&self, text: &str) -> usize {
        let is_it = |line: &&str| line.contains("SPEECH OUTPUT") && line.contains(text);
        self.log
            .wait_for_screen(&format!("Orca to say {text:?}"), |log| log.lines().any(|line| is_it(&line)))
            .lines()
            .filter(is_it)
            .count()
    }
}

impl Drop for Orca {
    fn drop(&mut self) {
        beckon_protocol::process::kill(self.log.pid());
    }
}

/// Notes each text on its way to the real espeak-ng, at a rate that keeps tests short.
pub fn note_speech(scratch: &Scratch) -> impl Fn(&str) -> String + use<> {
    let notes = scratch.write(scratch.root().join("spoken"), "");
    scratch.add_script(
        "espeak-ng",
        &format!("text=$(tee -a '{}')\nexec /usr/bin/espeak-ng \"$@\" <<END\n$text\nEND", notes.display()),
    );
    scratch.ok(&["config", "set", "speech.rate", "250"]);
    move |text| {
        beckon_rig::wait_showing(&format!("{text:?} to be spoken"), || {
            let spoken = std::fs::read_to_string(&notes).unwrap();
            if spoken.contains(text) { Ok(spoken) } else { Err(spoken) }
        })
    }
}

#[test]
fn a_decision_is_answered_by_ear_and_can_be_heard_again() {
    let mut scratch = scratch();
    let _room = Room::start(&mut scratch);
    let hears = note_speech(&scratch);
    scratch.ok(&["config", "set", "speech.enabled", "on"]);
    let watch = Terminal::start(&scratch, &scratch.beckon(&["watch"]));
    watch.wait_for_text("Watching");
    let hook = ask_to_run(&scratch, "one", "git push -u origin topic");
    hears(
        "Permission needed. High risk. Pushes topic to origin. 1, Allow. 2, Deny. 3, Deny with a message. Press a number",
    );
    pause_like_a_person();
    for (key, words) in [
        ("d", "git, push, dash u, origin, topic."),
        ("2", "2 of 3, Deny"),
        ("k", "1 of 3, Allow"),
        ("Enter", "Press Enter again to confirm"),
    ] {
        watch.press(&[key]);
        hears(words);
    }
    pause_like_a_person();
    watch.press(&["Enter"]);
    assert_eq!(behaviour_of(hook), "allow");
    hears("Allow sent.");
    assert!(scratch.ok(&["repeat"]).contains("Pushes topic to origin."));
    hears("Claude in shop. Allow sent from the terminal.");

    // The terminal's report that it has lost the keyboard.
    watch.type_text("\x1b[O");
    scratch.wait_for_status("the keyboard to go", |status| status["keyboard"].is_null().then_some(()));
    let _hook = ask_to_run(&scratch, "one", "npm test");
    hears("Permission needed. Medium risk. Runs the tests. Answer with beckon next.");
    scratch.answer(&scratch.wait_for_decision(), &["deny"]);
    hears("Deny sent from the command line.");
}

#[test]
fn speech_dispatcher_speaks_until_the_decision_is_answered() {
    let mut scratch = scratch();
    let room = Room::start(&mut scratch);
    scratch.set_variable("XDG_RUNTIME_DIR", scratch.root().to_owned());
    for (key, value) in [("speech.enabled", "on"), ("sound.enabled", "off")] {
        scratch.ok(&["config", "set", key, value]);
    }
    assert!(scratch.run(&["doctor"]).stdout.contains("Speech goes to the system voice, speech-dispatcher."));
    let mut question = payload(&scratch, "one", "Elicitation");
    (question["message"], question["mcp_server_name"]) = ("12345678 ".repeat(30).into(), "forms".into());
    scratch.hook("claude", question).wait();
    wait_until("speech", || !room.stays_silent(0, 100));
    scratch.hook("claude", payload(&scratch, "one", "Interrupt")).wait();
    // Left to itself it would take over two minutes.
    assert!(Room::seconds(&room.wait_for_sound(0, 1500)) < 30.0);
}

#[test]
fn with_no_voice_the_terminal_says_so_and_keys_still_work() {
    let mut scratch = scratch();
    scratch.set_variable("PATH", scratch.bin());
    scratch.ok(&["config", "set", "speech.enabled", "on"]);
    let mut watch = scratch.start(&["watch"]);
    watch.wait_for_text("Watching");
    let hook = ask_to_run(&scratch, "one", "make");
    watch.wait_for_text("There is no voice to speak with. Install speech-dispatcher or espeak-ng.");
    pause_like_a_person();
    watch.write("1\r\n");
    assert_eq!(behaviour_of(hook), "allow");
}

#[test]
fn orca_reads_a_decision_once_and_then_the_card_that_has_the_keyboard() {
    let mut scratch = scratch();
    let orca = Orca::start(&mut scratch);
    let hears = |text: &str| orca.hears(text);
    assert!(scratch.run(&["doctor"]).stdout.contains("Speech goes to your screen reader"));

    let hook = ask_to_run(&scratch, "one", "npm test");
    assert_eq!(hears("Permission needed. Medium risk. Runs the tests. Answer with beckon next."), 1);
    scratch.ok(&["next"]);
    hears("Runs the tests. Claude in shop. 1, Allow. 2, Deny.");
    pause_like_a_person();
    scratch.tool(&["xdotool", "key", "2"]);
    assert_eq!(hears("2 of 3, Deny"), 1);
    scratch.tool(&["xdotool", "key", "Return"]);
    assert_eq!(behaviour_of(hook), "deny");
}
