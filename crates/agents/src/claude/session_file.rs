//! `sessions/PID.json`, where Claude says whether it shows a dialog. No hook tells that.

use std::path::{Path, PathBuf};

use beckon_protocol::files;
use serde::Deserialize;

const LIMIT_BYTES: u64 = 1 << 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Idle,
    Busy,
    Asking,
    /// Such as `/config`. A request would wait behind it.
    OtherDialog,
    /// The file is rewritten in place, so a read can catch half of it.
    Torn,
    /// An older version, or a host that keeps no such file.
    Absent,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Fields {
    status: Option<String>,
    waiting_for: Option<String>,
}

pub fn path(pid: u32) -> PathBuf {
    super::config_folder().join("sessions").join(format!("{pid}.json"))
}

pub fn status(path: Option<&Path>) -> Status {
    let Some(bytes) = path.and_then(|path| files::read_part(path, 0, LIMIT_BYTES).ok()) else {
        return Status::Absent;
    };
    let Ok(fields) = serde_json::from_slice::<Fields>(&bytes) else { return Status::Torn };
    match (fields.status.as_deref(), fields.waiting_for.as_deref()) {
        (Some("waiting"), Some("dialog open")) => Status::OtherDialog,
        (Some("waiting"), _) => Status::Asking,
        (Some("idle"), _) => Status::Idle,
        (Some(_), _) => Status::Busy,
        (None, _) => Status::Absent,
    }
}

impl Status {
    pub fn shows_dialog(self) -> bool {
        matches!(self, Status::Asking | Status::OtherDialog)
    }
}
