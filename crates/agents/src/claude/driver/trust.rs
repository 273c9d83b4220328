//! Driven, Claude skips its "trust this folder?" question, yet runs the folder's hooks and MCP servers and takes
//! its permission mode. Opening a chat in a fresh clone must not do that.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::claude::settings::read_json;

pub const NOTE: &str = "Claude has not been told to trust this folder, so the folder's own settings, instructions, \
    hooks and MCP servers are off. To turn them on, run `claude` here once and accept its question.";

pub fn has_untrusted_settings(folder: &Path) -> bool {
    has_settings(folder) && !is_trusted(folder, &read_json(&state_file()).unwrap_or_default())
}

fn has_settings(folder: &Path) -> bool {
    let own = folder.join(".claude");
    let local = own.join("settings.local.json");
    let has_servers = folder.ancestors().any(|above| above.join(".mcp.json").exists());
    // In the home folder, that file is the user's own.
    let has_shared = own != super::super::config_folder() && own.join("settings.json").exists();
    has_servers
        || has_shared
        || (local.exists() && !read_json(&local).is_some_and(|local| only_saves_grants(&local)))
}

/// As "Always allow" leaves the file.
fn only_saves_grants(settings: &Value) -> bool {
    let only =
        |value: &Value, key: &str| value.as_object().is_some_and(|keys| keys.keys().all(|name| name == key));
    only(settings, "permissions") && only(&settings["permissions"], "allow")
}

/// Trust in a folder covers those inside it, but not another repository.
fn is_trusted(folder: &Path, state: &Value) -> bool {
    for above in folder.ancestors() {
        let name = above.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        if state["projects"][&name]["hasTrustDialogAccepted"] == true {
            return true;
        }
        if above.join(".git").is_dir() {
            break;
        }
    }
    false
}

fn state_file() -> PathBuf {
    crate::claude::moved_config_folder().or_else(std::env::home_dir).unwrap_or_default().join(".claude.json")
}
