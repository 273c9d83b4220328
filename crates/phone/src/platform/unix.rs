//! Each helper runs `cat` on a pipe from us, so it lets go even if we are killed.

use std::process::{ChildStdin, Command, Stdio};

#[cfg(target_os = "macos")]
const HELPERS: &[&[&str]] = &[&["caffeinate", "-i"]];
/// GNOME decides on its own when to suspend.
#[cfg(not(target_os = "macos"))]
const HELPERS: &[&[&str]] = &[
    &["systemd-inhibit", "--what=idle", "--who=Beckon", "--why=An agent may need your phone"],
    &[
        "gnome-session-inhibit",
        "--inhibit",
        "suspend",
        "--app-id",
        "Beckon",
        "--reason",
        "An agent may need your phone",
    ],
];

pub struct Wakefulness {
    _pipes: Vec<ChildStdin>,
}

impl Wakefulness {
    pub fn begin() -> Wakefulness {
        let start = |words: &&[&str]| {
            let mut helper =
                Command::new(words[0]).args(&words[1..]).arg("cat").stdin(Stdio::piped()).spawn().ok()?;
            let pipe = helper.stdin.take();
            std::thread::spawn(move || helper.wait());
            pipe
        };
        Wakefulness { _pipes: HELPERS.iter().filter_map(start).collect() }
    }
}
