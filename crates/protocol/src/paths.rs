//! Where settings, data and the socket live.

use std::io;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::platform;

pub const HOME_VARIABLE: &str = "BECKON_HOME";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Paths {
    /// The user's own home folder.
    pub home: PathBuf,
    pub beckon_home: Option<PathBuf>,
    pub settings_folder: PathBuf,
    /// Where other programs keep their settings on Linux and Windows.
    pub system_settings: PathBuf,
    /// The log, and whatever else outlives a hub.
    pub data: PathBuf,
    /// The socket and its locks. Depends only on the user and `BECKON_HOME`, so that every process finds one hub.
    pub runtime: PathBuf,
}

impl Paths {
    pub fn from_environment() -> io::Result<Paths> {
        let strategy = etcetera::choose_base_strategy().map_err(io::Error::other)?;
        let home = strategy.home_dir().to_owned();
        let system_settings = strategy.config_dir();
        match std::env::var_os(HOME_VARIABLE).filter(|folder| !folder.is_empty()) {
            Some(folder) => {
                Ok(Paths { system_settings, ..Paths::inside(&std::path::absolute(folder)?, home) })
            }
            None => Ok(Paths {
                home,
                beckon_home: None,
                settings_folder: system_settings.join("beckon"),
                system_settings,
                data: strategy.data_dir().join("beckon"),
                runtime: platform::runtime_folder(None),
            }),
        }
    }

    /// As with `BECKON_HOME` set to `folder`.
    pub fn inside(folder: &Path, home: PathBuf) -> Paths {
        let folder: PathBuf = folder.components().collect();
        Paths {
            system_settings: home.join(".config"),
            home,
            runtime: platform::runtime_folder(Some(&folder)),
            settings_folder: folder.clone(),
            data: folder.clone(),
            beckon_home: Some(folder),
        }
    }

    pub fn settings_file(&self) -> PathBuf {
        self.settings_folder.join("config.toml")
    }

    pub fn log_file(&self) -> PathBuf {
        self.data.join("beckon.log")
    }

    /// A Unix socket, or a named pipe on Windows.
    pub fn socket(&self) -> PathBuf {
        platform::socket_path(self)
    }

    /// The running hub holds a lock on this.
    pub fn hub_lock_file(&self) -> PathBuf {
        self.runtime.join("hub.lock")
    }

    /// Only true while the lock is held.
    pub fn hub_pid_file(&self) -> PathBuf {
        self.runtime.join("hub.pid")
    }

    /// A path from the settings. A relative one, like one that starts with `~/`, is in the home folder.
    pub fn of_setting(&self, written: &str) -> PathBuf {
        self.home.join(written.strip_prefix("~/").unwrap_or(written))
    }

    /// Every folder that is Beckon's own.
    pub fn folders(&self) -> Vec<PathBuf> {
        vec![self.settings_folder.clone(), self.data.clone(), self.runtime.clone()]
    }
}

/// FNV-1a. Unlike the standard hasher it is the same in every build, which a name shared between versions needs.
pub fn stable_hash(bytes: &[u8]) -> u64 {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}
