//! What a command would lose, looked up read-only and against a deadline.

mod git;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use beckon_core::text::counted;

use self::git::Repository;
use crate::effect::{Access, Effect, Kind, Site, Step};
use crate::pattern::is_glob;
use crate::place::{Ground, SOME_FILES, components, glob_fits};
use crate::speak;

pub const TIME_ALLOWED: Duration = Duration::from_millis(50);
const MOST_PATHS: usize = 6;

pub fn look_up(ground: &Ground, steps: &[Step], time_allowed: Duration) -> Vec<String> {
    let start = Instant::now();
    let local = || steps.iter().filter(|step| step.site == Site::Here).map(|step| &step.effect);
    let mut deleted: Vec<_> = local()
        .filter_map(|effect| match effect {
            // We cannot tell which files a hole or a test such as `-mtime` would pick.
            Effect::File { access, path }
                if access.deletes() && !crate::hole::is_any_in(path) && !path.contains(SOME_FILES) =>
            {
                Some((path.as_str(), *access == Access::DeleteTree))
            }
            _ => None,
        })
        .collect();
    deleted.dedup();
    deleted.truncate(MOST_PATHS);
    let discards: Vec<_> = local()
        .filter_map(|effect| match effect {
            Effect::Act { kind: Kind::Discard, phrase } => Some(phrase.as_str()),
            _ => None,
        })
        .collect();
    if deleted.is_empty() && discards.is_empty() {
        return Vec::new();
    }
    let repository = Repository::at(&ground.on_disk(&ground.cwd), start + time_allowed * 3 / 5);
    let mut stakes = Vec::new();
    if let Some(Repository { changed, untracked, .. }) = &repository {
        if discards.iter().any(|phrase| phrase.contains("uncommitted changes")) {
            stakes.push(match changed.len() {
                0 => "No tracked file in this repository has uncommitted changes.".to_owned(),
                count => format!("This repository has uncommitted changes in {}.", counted(count, "file")),
            });
        }
        if discards.iter().any(|phrase| phrase.contains("untracked")) {
            stakes.push(format!(
                "This repository has {}, which git could not bring back.",
                counted(untracked.len(), "untracked file")
            ));
        }
    }
    for (index, &(path, whole_tree)) in deleted.iter().enumerate() {
        // Each path gets a share of the time, so that one huge folder does not hide the others.
        let left = time_allowed.saturating_sub(start.elapsed()) * 4 / 5;
        let deadline = Instant::now() + left / (deleted.len() - index) as u32;
        let mut count = Count {
            repository: repository.as_ref(),
            deadline,
            whole_tree,
            files: 0,
            recoverable: 0,
            is_partial: false,
        };
        let (folder, glob) =
            path.split_at(path.find(['*', '?']).and_then(|at| path[..at].rfind('/')).unwrap_or(path.len()));
        count.matching(
            &ground.on_disk(if folder.is_empty() { "/" } else { folder }),
            &components(glob).collect::<Vec<_>>(),
        );
        let knows_git = repository.is_some() && ground.below(&ground.project, path).is_some();
        stakes.push(count.sentence(&speak::path(ground, path), knows_git));
    }
    stakes
}

struct Count<'a> {
    repository: Option<&'a Repository>,
    deadline: Instant,
    whole_tree: bool,
    files: usize,
    /// Committed, and unchanged since.
    recoverable: usize,
    is_partial: bool,
}

impl Count<'_> {
    fn matching(&mut self, path: &Path, glob: &[&str]) {
        match glob {
            [] => self.tree(path),
            [name, rest @ ..] if !is_glob(name) => self.matching(&path.join(name), rest),
            [name, rest @ ..] => {
                if *name == "**" {
                    self.matching(path, rest);
                }
                for (child, is_folder) in self.children(path) {
                    let own = child.file_name().unwrap_or_default().to_string_lossy();
                    match *name {
                        "**" if is_folder => self.matching(&child, glob),
                        "**" => {}
                        _ if glob_fits(name, &own) => self.matching(&child, rest),
                        _ => {}
                    }
                }
            }
        }
    }

    fn tree(&mut self, path: &Path) {
        let Some(metadata) = path.symlink_metadata().ok().filter(|_| self.has_time()) else { return };
        let mut pending = vec![(path.to_owned(), metadata.is_dir())];
        while let Some((path, is_folder)) = pending.pop() {
            if !is_folder {
                self.files += 1;
                let is_safe = |git: &Repository| git.tracked.contains(&path) && !git.changed.contains(&path);
                self.recoverable += usize::from(self.repository.is_some_and(is_safe));
            } else if self.whole_tree {
                pending.extend(self.children(&path));
            }
        }
    }

    /// With whether each is a folder. Links are not followed, as `rm` does not follow them.
    fn children(&mut self, folder: &Path) -> Vec<(PathBuf, bool)> {
        let entries =
            self.has_time().then(|| folder.read_dir().ok()).flatten().into_iter().flatten().flatten();
        let in_time = entries.take_while(|_| self.has_time());
        in_time.map(|entry| (entry.path(), entry.file_type().is_ok_and(|kind| kind.is_dir()))).collect()
    }

    fn has_time(&mut self) -> bool {
        self.is_partial |= Instant::now() >= self.deadline;
        !self.is_partial
    }

    fn sentence(&self, shown: &str, knows_git: bool) -> String {
        let files = counted(self.files, "file");
        let recovery = match (self.files, self.files - self.recoverable) {
            (0, _) if self.is_partial => {
                return format!("There was no time to count what deleting {shown} removes.");
            }
            _ if self.is_partial => return format!("Deleting {shown} removes at least {files}."),
            (0, _) => return format!("Deleting {shown} removes no files at present."),
            _ if !knows_git || shown == "the project" || shown == ".git" || shown.starts_with(".git/") => {
                String::new()
            }
            (_, 0) => ", which git could bring back".into(),
            (all, lost) if all == lost => ", which git could not bring back".into(),
            (_, lost) => format!(", of which git could not bring back {lost}"),
        };
        format!("Deleting {shown} removes {files}{recovery}.")
    }
}
