//! Which binary a process is, so that a newer one can replace an older hub.

use std::io;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Build {
    pub version: String,
    pub path: PathBuf,
    pub modified_ms: u64,
}

impl Build {
    /// Call this early and keep it: once the file is replaced, the process can no longer find its own path.
    pub fn current() -> io::Result<Build> {
        let path = std::env::current_exe()?;
        let modified = path.metadata()?.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        Ok(Build {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            path,
            modified_ms: modified.as_millis() as u64,
        })
    }

    /// Two copies of one version get along; the same file installed again is an upgrade.
    pub fn replaces(&self, other: &Build) -> bool {
        if self.version == other.version {
            return self.path == other.path && self.modified_ms > other.modified_ms;
        }
        let parse = |build: &Build| semver::Version::parse(&build.version).ok();
        parse(self) > parse(other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_newer_build_replaces_the_hub() {
        let build = |version: &str, path: &str, modified_ms| Build {
            version: version.into(),
            path: path.into(),
            modified_ms,
        };
        let hub = build("0.9.0", "/a", 5);
        assert!(build("0.10.0", "/b", 1).replaces(&hub));
        assert!(build("0.9.0", "/a", 6).replaces(&hub));
        assert!(!build("0.9.0", "/b", 6).replaces(&hub));
        assert!(!build("0.8.0", "/a", 6).replaces(&hub));
        assert!(!hub.replaces(&hub));
    }
}
