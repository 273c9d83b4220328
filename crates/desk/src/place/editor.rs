//! The editors that Beckon can take the user back to.

use std::path::{Path, PathBuf};

use beckon_protocol::paths::Paths;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::platform;

#[derive(Debug, PartialEq, Eq)]
pub struct Editor {
    /// Given a folder, it raises the window that has it open, and opens one only if none has.
    pub command: &'static str,
    /// Its own name for itself, which is also that of its settings folder.
    pub product: &'static str,
}

#[rustfmt::skip]
const EDITORS: &[Editor] = &[
    Editor { command: "code", product: "Code" },
    Editor { command: "code-insiders", product: "Code - Insiders" },
    Editor { command: "code-oss", product: "Code - OSS" },
    Editor { command: "codium", product: "VSCodium" },
    Editor { command: "cursor", product: "Cursor" },
    Editor { command: "windsurf", product: "Windsurf" },
    Editor { command: "zed", product: "dev.zed.Zed" },
    Editor { command: "idea", product: "jetbrains-idea" },
    Editor { command: "pycharm", product: "jetbrains-pycharm" },
    Editor { command: "webstorm", product: "jetbrains-webstorm" },
    Editor { command: "goland", product: "jetbrains-goland" },
    Editor { command: "rustrover", product: "jetbrains-rustrover" },
];

impl Editor {
    /// By the name of a process or a window's program.
    pub fn called(name: &str) -> Option<&'static Editor> {
        let name = name.trim_end_matches(".exe").trim_end_matches("64");
        EDITORS
            .iter()
            .find(|editor| [editor.command, editor.product].iter().any(|own| own.eq_ignore_ascii_case(name)))
    }

    /// The first editor that has `folder` open, or a folder around it, and which folder that is.
    pub fn holding(folder: &Path, paths: &Paths) -> Option<(&'static Editor, PathBuf)> {
        EDITORS.iter().find_map(|editor| Some((editor, editor.open_folder_around(folder, paths)?)))
    }

    /// Asking for a subfolder would open a new window. VS Code and its forks list their windows' folders on disk.
    pub fn open_folder_around(&self, folder: &Path, paths: &Paths) -> Option<PathBuf> {
        let storage =
            platform::editor_settings(paths).join(self.product).join("User/globalStorage/storage.json");
        closest_open_folder(&serde_json::from_slice(&std::fs::read(storage).ok()?).ok()?, folder)
    }
}

fn closest_open_folder(storage: &Value, folder: &Path) -> Option<PathBuf> {
    let path_of = |entry: &Value| {
        let path =
            percent_decode_str(entry["folderUri"].as_str()?.strip_prefix("file://")?).decode_utf8().ok()?;
        // A Windows address is "/c:/code".
        let has_drive = path.as_bytes().get(2) == Some(&b':');
        Some(PathBuf::from(if has_drive { path.get(1..)? } else { &path }))
    };
    let open = storage["backupWorkspaces"]["folders"].as_array()?.iter().filter_map(path_of);
    open.filter(|open| folder.starts_with(open)).max_by_key(|open| open.components().count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closest_open_folder_is_reused() {
        let storage = serde_json::json!({"backupWorkspaces": {"folders": [
            {"folderUri": "file:///my%20code"},
            {"folderUri": "file:///my%20code/sh%C3%B8p"},
            {"folderUri": "file:///my%20code/sh%C3%B8p/ap"},
            {"folderUri": "vscode-remote://ssh-remote%2Bbox/my%20code/sh%C3%B8p/api"},
        ]}});
        assert_eq!(
            closest_open_folder(&storage, Path::new("/my code/shøp/api")),
            Some("/my code/shøp".into())
        );
        assert_eq!(closest_open_folder(&storage, Path::new("/elsewhere")), None);
    }
}
