//! Linux and macOS: a shell waits on a pipe from us, which the kernel closes even if we are killed.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, Command, Stdio};

/// The first signal lets the agent save its session and end the commands that it runs in groups of their own.
const WATCHDOG: &str = r#"read -r _; kill -s TERM -- "-$0"; sleep 3; kill -s KILL -- "-$0""#;

pub type Leash = ChildStdin;

pub struct Sweeper {
    agent_group: u32,
    watchdog: Child,
}

pub fn spawn(mut command: Command) -> io::Result<(Child, Leash, Sweeper)> {
    // In a session of its own, the agent gets no Ctrl+C from our terminal and cannot open it as /dev/tty.
    // SAFETY: setsid is async-signal-safe.
    unsafe {
        command.pre_exec(|| if libc::setsid() == -1 { Err(io::Error::last_os_error()) } else { Ok(()) });
    }
    let mut agent = command.spawn()?;
    let mut watchdog = Command::new("/bin/sh");
    watchdog.args(["-c", WATCHDOG, &agent.id().to_string()]).process_group(0);
    match watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn() {
        Ok(mut watchdog) => {
            let (leash, agent_group) = (watchdog.stdin.take().expect("it is piped"), agent.id());
            Ok((agent, leash, Sweeper { agent_group, watchdog }))
        }
        Err(cause) => {
            kill_group(agent.id());
            agent.wait()?;
            Err(io::Error::other(format!("/bin/sh did not start: {cause}")))
        }
    }
}

impl Sweeper {
    pub fn sweep(mut self) {
        kill_group(self.agent_group);
        kill_group(self.watchdog.id());
        let _ = self.watchdog.wait();
    }
}

fn kill_group(leader: u32) {
    // SAFETY: killpg takes any number, and fails harmlessly on a group that is empty.
    unsafe { libc::killpg(leader as libc::pid_t, libc::SIGKILL) };
}
