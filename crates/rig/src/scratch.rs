//! A user of one's own: a home, a `BECKON_HOME` and a project, and nothing from the real environment.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use beckon_protocol::paths::{HOME_VARIABLE, Paths};
use beckon_protocol::process;
use tempfile::TempDir;

use crate::running::{Outcome, Running};

/// A dying hook can start one more hub, so the sweep is repeated, but not for ever.
const SWEEPS: usize = 200;

/// When dropped, it ends every process that was started in it. After a failure it prints Beckon's log.
pub struct Scratch {
    root: PathBuf,
    beckon: PathBuf,
    variables: BTreeMap<String, OsString>,
    _folder: TempDir,
}

impl Scratch {
    /// `beckon` is the binary: `env!("CARGO_BIN_EXE_beckon")`.
    pub fn new(beckon: impl Into<PathBuf>) -> Scratch {
        let folder = tempfile::Builder::new().prefix("rig-").tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let mut scratch =
            Scratch { root, beckon: beckon.into(), variables: BTreeMap::new(), _folder: folder };
        let temporary = scratch.root.join("tmp");
        for folder in [&scratch.project(), &scratch.bin(), &temporary] {
            fs::create_dir_all(folder).unwrap();
        }
        scratch.set_variable("HOME", scratch.home());
        scratch.set_variable(HOME_VARIABLE, scratch.beckon_home());
        scratch.set_variable("PATH", format!("{}:/usr/bin:/bin", scratch.bin().display()));
        scratch.set_variable("TMPDIR", temporary);
        scratch.set_variable("LANG", "C.UTF-8");
        scratch
    }

    /// Holds all the others, and whatever else a test wants to keep.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn home(&self) -> PathBuf {
        self.root.join("høme folder")
    }

    pub fn beckon_home(&self) -> PathBuf {
        self.root.join("beckon")
    }

    /// Where commands run. Its name is "shop".
    pub fn project(&self) -> PathBuf {
        self.home().join("shop")
    }

    /// First on `PATH`.
    pub fn bin(&self) -> PathBuf {
        self.root.join("bin")
    }

    pub fn paths(&self) -> Paths {
        Paths::inside(&self.beckon_home(), self.home())
    }

    pub fn binary(&self) -> &Path {
        &self.beckon
    }

    /// For every command from now on.
    pub fn set_variable(&mut self, name: &str, value: impl Into<OsString>) {
        self.variables.insert(name.to_owned(), value.into());
    }

    /// The stdout of any program that must succeed. The first word is the program.
    #[track_caller]
    pub fn tool(&self, words: &[&str]) -> String {
        Running::start(self.command(words[0]).args(&words[1..])).finish().ok()
    }

    /// Any program, left running.
    #[track_caller]
    pub fn spawn(&self, words: &[&str]) -> Running {
        Running::start(self.command(words[0]).args(&words[1..]))
    }

    /// Writes a file and its folders. A relative path is inside the project.
    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.project().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// Puts a shell script on `PATH`.
    pub fn add_script(&self, name: &str, body: &str) -> PathBuf {
        let path = self.bin().join(name);
        // Written by a child: a file that this process has open could be inherited, and then cannot be run.
        let mut writer =
            Running::start(Command::new("sh").args(["-c", r#"cat >"$0" && chmod +x "$0""#]).arg(&path));
        writer.write(format!("#!/bin/sh\n{body}\n")).finish().ok();
        path
    }

    /// Puts a real agent's program on `PATH`.
    #[track_caller]
    pub fn link_program(&self, variable: &str, name: &str) {
        crate::require_offline();
        let mut link = self.command("ln");
        Running::start(link.arg("-sf").arg(crate::installed_program(variable)).arg(self.bin().join(name)))
            .finish()
            .ok();
    }

    /// Any program, in the project, with only this scratch's variables.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.variables).current_dir(self.project());
        command
    }

    pub fn beckon(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(&self.beckon);
        command.args(arguments);
        command
    }

    #[track_caller]
    pub fn start(&self, arguments: &[&str]) -> Running {
        Running::start(&mut self.beckon(arguments))
    }

    /// Runs `beckon` to its end, with empty stdin.
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> Outcome {
        self.start(arguments).finish()
    }

    /// The stdout of a `beckon` command that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> String {
        self.run(arguments).ok()
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.paths().log_file()).unwrap_or_default()
    }

    /// Daemons leave their parents, but only what was started here has this home. Empty without `/proc`.
    pub fn processes(&self) -> Vec<u32> {
        let mark = format!("HOME={}", self.home().display());
        let has_mark = |pid: &u32| {
            let variables = fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
            variables.split(|byte| *byte == 0).any(|variable| variable == mark.as_bytes())
        };
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(has_mark).collect()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("Beckon's log:\n{}", self.log());
        }
        for _ in 0..SWEEPS {
            let left: Vec<u32> = self.processes().into_iter().chain(self.hub_pid()).collect();
            if left.is_empty() {
                break;
            }
            for pid in left {
                process::kill(pid);
            }
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        let _ = fs::remove_dir_all(self.paths().runtime);
    }
}
