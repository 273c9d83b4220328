//! A batch file in the Startup folder.

use std::path::{Path, PathBuf};

use beckon_protocol::paths::{HOME_VARIABLE, Paths};

pub fn login_file(paths: &Paths) -> PathBuf {
    paths.system_settings.join(r"Microsoft\Windows\Start Menu\Programs\Startup\Beckon.cmd")
}

pub fn login_entry(program: &str, beckon_home: Option<&Path>) -> String {
    let home = beckon_home.unwrap_or(Path::new("")).display();
    format!("@chcp 65001 >nul\r\n@set \"{HOME_VARIABLE}={home}\"\r\n@\"{program}\" status >nul\r\n")
        .replace('%', "%%")
}
