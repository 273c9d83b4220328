//! A launchd agent.

use std::path::{Path, PathBuf};

use beckon_protocol::paths::{HOME_VARIABLE, Paths};

pub fn login_file(paths: &Paths) -> PathBuf {
    paths.home.join("Library/LaunchAgents/local.beckon.plist")
}

pub fn login_entry(program: &str, beckon_home: Option<&Path>) -> String {
    let string = |text: &str| format!("<string>{}</string>", text.replace('&', "&amp;").replace('<', "&lt;"));
    let (program, home) = (string(program), string(&beckon_home.unwrap_or(Path::new("")).to_string_lossy()));
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key><string>local.beckon</string>
<key>ProgramArguments</key><array>{program}<string>status</string></array>
<key>EnvironmentVariables</key><dict><key>{HOME_VARIABLE}</key>{home}</dict>
<key>RunAtLoad</key><true/>
<key>AbandonProcessGroup</key><true/>
</dict></plist>
"#
    )
}
