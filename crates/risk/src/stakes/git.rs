//! What git knows of a folder. The arguments are fixed, and nothing that the repository configures is run.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

pub struct Repository {
    pub tracked: HashSet<PathBuf>,
    pub changed: HashSet<PathBuf>,
    pub untracked: Vec<PathBuf>,
}

impl Repository {
    /// `None` if `folder` is in no repository, or git is missing or too slow.
    pub fn at(folder: &Path, deadline: Instant) -> Option<Repository> {
        let root = folder.ancestors().find(|ancestor| ancestor.join(".git").exists())?;
        // To compare a file, `status` would run its filter.
        let settings = run(root, &["config", "-z", "--list", "--name-only"], &[], deadline)?;
        let filters: Vec<_> =
            settings.iter().filter(|name| name.starts_with("filter.")).map(String::as_str).collect();
        let status = [
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
            "--ignore-submodules=all",
        ];
        let entries = run(root, &status, &filters, deadline)?;
        let paths = |untracked: bool| {
            let wanted = entries.iter().filter(move |entry| entry.starts_with("??") == untracked);
            wanted.filter_map(|entry| Some(root.join(entry.get(3..)?)))
        };
        Some(Repository {
            tracked: run(root, &["ls-files", "-z"], &[], deadline)?
                .iter()
                .map(|path| root.join(path))
                .collect(),
            changed: paths(false).collect(),
            untracked: paths(true).collect(),
        })
    }
}

/// The entries that git prints, with each of `blanked` set to nothing.
fn run(root: &Path, arguments: &[&str], blanked: &[&str], deadline: Instant) -> Option<Vec<String>> {
    let mut command = Command::new("git");
    command.arg("--no-optional-locks").arg("-C").arg(root).args(arguments);
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_CONFIG_COUNT", (blanked.len() + 1).to_string());
    for (index, name) in blanked.iter().chain(&["core.fsmonitor"]).enumerate() {
        command.env(format!("GIT_CONFIG_KEY_{index}"), name).env(format!("GIT_CONFIG_VALUE_{index}"), "");
    }
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let (mut stdout, (sender, receiver)) = (child.stdout.take()?, mpsc::channel());
    thread::spawn(move || {
        let mut output = Vec::new();
        stdout.read_to_end(&mut output).is_ok() && sender.send(output).is_ok()
    });
    let output = receiver.recv_timeout(deadline.saturating_duration_since(Instant::now()));
    if output.is_err() {
        let _ = child.kill();
    }
    child.wait().ok().filter(|status| status.success())?;
    Some(String::from_utf8_lossy(&output.ok()?).split_terminator('\0').map(String::from).collect())
}
