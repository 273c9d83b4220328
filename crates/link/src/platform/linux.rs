//! An XDG autostart entry, which runs with the desktop's own display and ssh-agent.

use std::path::{Path, PathBuf};

use beckon_protocol::paths::{HOME_VARIABLE, Paths};

pub fn login_file(paths: &Paths) -> PathBuf {
    paths.system_settings.join("autostart/beckon.desktop")
}

pub fn login_entry(program: &str, beckon_home: Option<&Path>) -> String {
    let quoted = |word: &str| {
        let escaped =
            word.replace('\\', r"\\\\").replace('"', r#"\\""#).replace('`', r"\\`").replace('$', r"\\$");
        format!("\"{}\"", escaped.replace('%', "%%"))
    };
    let variable = beckon_home
        .map(|folder| format!("env {} ", quoted(&format!("{HOME_VARIABLE}={}", folder.display()))));
    let command = format!("{}{} status", variable.unwrap_or_default(), quoted(program));
    format!("[Desktop Entry]\nType=Application\nName=Beckon\nExec={command}\nNoDisplay=true\n")
}
