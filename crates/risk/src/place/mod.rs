//! Where a path lies, from its text alone.
//!
//! Paths here are absolute strings with forward slashes on every platform: `C:\Users` is `/c/Users`, as
//! in Git Bash. They may hold globs, and one that starts with a hole could be anywhere.

pub mod names;

use std::path::{Path, PathBuf};

use crate::pattern::{any_of, is_glob, sequence, wildcard};
use crate::{Places, hole};

const TEMP_FOLDERS: [&str; 7] = [
    "/tmp",
    "/var/tmp",
    "/private/tmp",
    "/var/folders",
    "/private/var/folders",
    "/dev/shm",
    "/c/Windows/Temp",
];

/// [`Places`], in the form that paths are compared in.
#[derive(Debug, Clone)]
pub struct Ground {
    pub project: String,
    pub cwd: String,
    pub home: String,
    beckon: Vec<String>,
    /// The places are Windows paths, so backslashes separate and letter case does not matter.
    pub is_windows: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Zone<'a> {
    /// With the path below the project's root.
    Project(&'a str),
    Temp(&'a str),
    Home(&'a str),
    Elsewhere,
    Unknown,
}

impl Ground {
    pub fn new(places: &Places) -> Ground {
        let text = |path: &Path| resolve("/", &path.to_string_lossy(), false);
        Ground {
            project: text(&places.project),
            cwd: text(&places.cwd),
            home: text(&places.home),
            beckon: places.beckon.iter().map(|folder| text(folder)).collect(),
            is_windows: drive_path(&places.home.to_string_lossy()).is_some(),
        }
    }

    /// `path` as a tool or a rule gives it, where `~` has not been expanded by a shell.
    pub fn resolve(&self, cwd: &str, path: &str) -> String {
        match path.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with(['/', '\\']) => {
                resolve(&self.home, &format!(".{rest}"), self.is_windows)
            }
            _ => resolve(cwd, path, self.is_windows),
        }
    }

    /// A resolved path in the form that the file system takes.
    pub fn on_disk(&self, path: &str) -> PathBuf {
        match path.as_bytes() {
            [b'/', drive, rest @ ..] if self.is_windows && matches!(rest, [] | [b'/', ..]) => {
                format!("{}:/{}", char::from(*drive), path[2..].trim_start_matches('/')).into()
            }
            _ => path.into(),
        }
    }

    pub fn zone<'a>(&self, path: &'a str) -> Zone<'a> {
        if hole::starts_unknown(path) {
            return Zone::Unknown;
        }
        let in_home = self.below(&self.home, path);
        if let Some(inside) = self.below(&self.project, path) {
            // An agent started in the home folder, or above it, does not make the whole machine its project.
            let is_wide = self.below(&self.project, &self.home).is_some();
            if !is_wide || in_home.is_some_and(|inside| !inside.starts_with('.')) {
                return Zone::Project(inside);
            }
        }
        if let Some(inside) = in_home {
            return self.below("AppData/Local/Temp", inside).map_or(Zone::Home(inside), Zone::Temp);
        }
        TEMP_FOLDERS.iter().find_map(|folder| self.below(folder, path)).map_or(Zone::Elsewhere, Zone::Temp)
    }

    /// Whether `path` is known to lie in neither the project nor a temp folder.
    pub fn is_outside(&self, path: &str) -> bool {
        matches!(self.zone(path), Zone::Home(_) | Zone::Elsewhere)
    }

    pub fn is_beckons(&self, path: &str) -> bool {
        self.beckon.iter().any(|folder| self.below(folder, path).is_some()) || names::is_beckons(path)
    }

    pub fn holds_beckon(&self, path: &str) -> bool {
        self.beckon.iter().any(|folder| covers(path, folder))
    }

    /// The part of `path` below `folder`; empty if they are the same.
    pub fn below<'a>(&self, folder: &str, path: &'a str) -> Option<&'a str> {
        let folder = folder.trim_end_matches('/');
        let (start, rest) = path.split_at_checked(folder.len())?;
        let same = start == folder || (self.is_windows && start.eq_ignore_ascii_case(folder));
        if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }.filter(|_| same)
    }
}

/// Joins `path` to `cwd` and removes `.` and `..`.
pub fn resolve(cwd: &str, path: &str, backslashes: bool) -> String {
    let drive = drive_path(path);
    let backslashes = backslashes || drive.is_some();
    let path = drive.as_deref().unwrap_or(path);
    let is_separator = |character| character == '/' || (backslashes && character == '\\');
    let is_relative = !path.starts_with(is_separator) && !hole::starts_unknown(path);
    let mut resolved = String::with_capacity(cwd.len() + path.len() + 1);
    if is_relative {
        resolved.push_str(cwd.trim_end_matches('/'));
    }
    for (index, name) in path.split(is_separator).enumerate() {
        match name {
            "" | "." => {}
            ".." => resolved.truncate(resolved.rfind('/').unwrap_or(resolved.len())),
            _ if index == 0 && !is_relative => resolved.push_str(name),
            _ => resolved.extend(["/", name]),
        }
    }
    if resolved.is_empty() { "/".into() } else { resolved }
}

fn drive_path(path: &str) -> Option<String> {
    let path = path.strip_prefix(r"\\?\").unwrap_or(path);
    match path.as_bytes() {
        [drive, b':'] | [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic() => {
            Some(format!("/{}{}", char::from(drive.to_ascii_lowercase()), &path[2..]))
        }
        _ => None,
    }
}

/// Whether `path`, which may be a glob, is `inner` or a folder above it. Ignores case, as macOS does.
pub fn covers(path: &str, inner: &str) -> bool {
    let mut inner = components(inner);
    components(path).all(|name| {
        inner.next().is_some_and(|own| {
            own.eq_ignore_ascii_case(name) || (is_glob(name) && !is_selection(name) && glob_fits(name, own))
        })
    })
}

/// Whether the shell would expand `glob` to `name`.
pub fn glob_fits(glob: &str, name: &str) -> bool {
    glob.starts_with('.') == name.starts_with('.') && wildcard(glob, name)
}

/// Stands for some of a folder's files, chosen by a test that we cannot follow, such as their age.
pub const SOME_FILES: &str = "?*";

fn is_selection(name: &str) -> bool {
    name == SOME_FILES || name == "**"
}

/// The folder, if `path` stands for everything in it.
pub fn emptied_folder(path: &str) -> Option<&str> {
    let (folder, name) = path.rsplit_once('/')?;
    let folder = folder.strip_suffix("/**").unwrap_or(folder);
    matches!(name, "*" | "**").then_some(if folder.is_empty() { "/" } else { folder })
}

/// Whether `path` is, or lies in, something that the absolute `glob` matches.
pub fn is_within(glob: &str, path: &str) -> bool {
    let pattern: Vec<_> = components(glob).chain(["**"]).collect();
    let names: Vec<_> = components(path).collect();
    let fits = |own: &&str, name: &&str| {
        wildcard(own, name) || (is_glob(name) && *name != "**" && wildcard(name, own))
    };
    sequence(&pattern, &names, |own| *own == "**", fits)
}

pub fn components(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split('/').filter(|name| !name.is_empty())
}

pub fn file_name(path: &str) -> &str {
    components(path).next_back().unwrap_or(path)
}

/// A device that swallows or makes up data, so that using it has no effect.
pub fn is_stream(path: &str) -> bool {
    let devices = "null|zero|stdin|stdout|stderr|tty|random|urandom|full|fd/*|clipboard";
    path.strip_prefix("/dev/").is_some_and(|device| any_of(devices, device))
}

pub fn is_disk(path: &str) -> bool {
    let disks = "sd*|hd*|vd*|xvd*|nvme*|mmcblk*|disk*|rdisk*|md*|dm-*|mapper/*|loop*|mem|kmem|root";
    path.strip_prefix("/dev/").is_some_and(|device| any_of(disks, device))
}
