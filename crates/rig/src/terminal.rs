//! A real terminal: one program in a tmux server of its own.

use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::running::Running;
use crate::scratch::Scratch;
use crate::wait::wait_showing;

const CONFIGURATION: &str = "\
set -g remain-on-exit on
set -g status off
set -g history-limit 10000
set -g default-terminal xterm-256color
";

/// Closed when dropped. After a failure it prints its screen.
pub struct Terminal {
    socket: PathBuf,
}

impl Terminal {
    /// 120 columns by 50 rows. `command` comes from [`Scratch::command`] or [`Scratch::beckon`].
    #[track_caller]
    pub fn start(scratch: &Scratch, command: &Command) -> Terminal {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let socket = scratch.root().join(format!("tmux-{}", COUNT.fetch_add(1, Ordering::Relaxed)));
        let configuration = scratch.write(socket.with_extension("conf"), CONFIGURATION);
        let mut tmux = Command::new("tmux");
        tmux.env_clear().envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        tmux.current_dir(command.get_current_dir().unwrap_or(scratch.root()));
        tmux.arg("-u").arg("-S").arg(&socket).arg("-f").arg(configuration);
        // Given a single word, tmux would pass it to a shell.
        tmux.args(["new-session", "-d", "-x", "120", "-y", "50", "--", "env"]);
        tmux.arg(command.get_program()).args(command.get_args());
        Running::start(&mut tmux).finish().ok();
        Terminal { socket }
    }

    /// Keys by tmux's names: "Enter", "Escape", "Down", "C-c", "1".
    #[track_caller]
    pub fn press(&self, keys: &[&str]) {
        self.tmux(&[&["send-keys", "--"], keys].concat());
    }

    #[track_caller]
    pub fn type_text(&self, text: &str) {
        // tmux takes a final semicolon as the end of its own command.
        let text = text.strip_suffix(';').map_or_else(|| text.to_owned(), |rest| format!("{rest}\\;"));
        self.tmux(&["send-keys", "-l", "--", &text]);
    }

    /// The text, with what has scrolled away and with wrapped lines joined.
    #[track_caller]
    pub fn screen(&self) -> String {
        self.tmux(&["capture-pane", "-p", "-J", "-S", "-"]).trim_end().to_owned()
    }

    /// Returns the screen.
    #[track_caller]
    pub fn wait_for_text(&self, text: &str) -> String {
        self.wait_for_screen(&format!("{text:?} on the screen"), |screen| screen.contains(text))
    }

    #[track_caller]
    pub fn wait_for_screen(&self, what: &str, mut is_ready: impl FnMut(&str) -> bool) -> String {
        wait_showing(what, || Some(self.screen()).filter(|screen| is_ready(screen)).ok_or_else(String::new))
    }

    /// The program's own.
    #[track_caller]
    pub fn pid(&self) -> u32 {
        self.show("#{pane_pid}").parse().unwrap()
    }

    /// The exit code, or None if a signal ended it. The screen can still be read.
    #[track_caller]
    pub fn wait_for_exit(&self) -> Option<i32> {
        wait_showing("the terminal's program to exit", || {
            // tmux can miss the signal of an exit while it tidies the login records. Another child's makes it look again.
            // That one's can be missed too, so nothing waits for it.
            self.tmux(&["run-shell", "-b", "true"]);
            match &*self.show("#{pane_dead_status}/#{pane_dead_signal}") {
                "/" => Err(String::new()),
                ending => Ok(ending.trim_end_matches('/').parse().ok()),
            }
        })
    }

    /// Any other command to this terminal's server.
    #[track_caller]
    pub fn tmux(&self, arguments: &[&str]) -> String {
        Running::start(self.client().args(arguments)).finish().ok()
    }

    fn show(&self, format: &str) -> String {
        self.tmux(&["display-message", "-p", format]).trim().to_owned()
    }

    fn client(&self) -> Command {
        let mut tmux = Command::new("tmux");
        tmux.arg("-u").arg("-S").arg(&self.socket);
        tmux
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if std::thread::panicking()
            && let Ok(screen) = self.client().args(["capture-pane", "-p", "-J", "-S", "-"]).output()
        {
            eprintln!("The screen:\n{}\n", String::from_utf8_lossy(&screen.stdout).trim_end());
        }
        let _ = self.client().arg("kill-server").output();
    }
}
