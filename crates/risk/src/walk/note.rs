//! Noting the effects that the walk meets, each on its resolved target.

use super::{Stream, Walker};
use crate::effect::{Access, Effect, Kind, Site, Step};
use crate::hole;
use crate::place::{self, names};
use crate::syntax::Dialect;

const FUEL_PER_STEP: usize = 150;

impl Walker<'_> {
    pub fn act(&mut self, kind: Kind, phrase: impl Into<String>) {
        self.act_or_aside(kind, phrase.into(), false);
    }

    pub fn aside(&mut self, kind: Kind, phrase: impl Into<String>) {
        self.act_or_aside(kind, phrase.into(), true);
    }

    pub fn act_or_aside(&mut self, kind: Kind, phrase: String, aside: bool) {
        if kind.changes_working_folder()
            && self.shell.site == Site::Here
            && self.ground.is_outside(&self.shell.cwd)
        {
            let folder = crate::speak::path(self.ground, &self.shell.cwd);
            let phrase = format!(
                "{}, working outside the project in {folder}",
                phrase.replace("the project", "the code")
            );
            return self.note(Effect::Act { kind: Kind::Outside, phrase }, false);
        }
        self.note(Effect::Act { kind, phrase }, aside);
    }

    /// Notes an act ahead of the others of its pipeline, so that it is said before them.
    pub fn note_first(&mut self, kind: Kind, phrase: String) {
        self.act(kind, phrase);
        self.steps[self.statement_start.unwrap_or(0)..].rotate_right(1);
    }

    pub fn file(&mut self, access: Access, path: &str) {
        self.file_or_aside(access, path, false);
    }

    pub fn file_or_aside(&mut self, access: Access, path: &str, aside: bool) {
        if path.is_empty() || (path == "-" && !access.deletes()) {
            return;
        }
        let hides_contents = self.output_shows_only_names && matches!(access, Access::Read | Access::Search);
        let access = if hides_contents { Access::Measure } else { access };
        let resolved = self.resolve(path);
        if resolved.starts_with("/dev/tcp/") || resolved.starts_with("/dev/udp/") {
            return crate::programs::network::connect(self, &resolved["/dev/tcp/".len()..], true);
        }
        if let Some(cwd) = self.shell.doubtful_cwd.as_ref().filter(|_| access.deletes()) {
            let path = place::resolve(cwd, path, self.ground.is_windows);
            // Only a catastrophe is worth raising on a doubt.
            if place::covers(place::emptied_folder(&path).unwrap_or(&path), &self.ground.project) {
                self.note(Effect::File { access, path }, true);
            }
        }
        if access.deletes() {
            self.spend(self.aliases.len() * 8);
            let origin = |(alias, origin): &(String, String)| match resolved
                .strip_prefix(alias.trim_end_matches('/'))
            {
                // Deleting a link leaves what it points to, unless the path goes through it.
                Some("") if alias.ends_with('/') && !path.ends_with('/') => None,
                Some(rest) if rest.is_empty() || rest.starts_with('/') => Some(format!("{origin}{rest}")),
                _ => (!alias.ends_with('/') && place::covers(&resolved, alias)).then(|| origin.clone()),
            };
            for path in self.aliases.iter().filter_map(origin).collect::<Vec<_>>() {
                self.note(Effect::File { access, path }, aside);
            }
        }
        self.note(Effect::File { access, path: resolved }, aside);
    }

    pub fn note(&mut self, effect: Effect, aside: bool) {
        let size = if let Effect::File { path, .. } = &effect { path.len() * 2 } else { 0 };
        if self.spend(FUEL_PER_STEP + size) {
            self.steps.push(Step {
                effect,
                site: self.shell.site.clone(),
                as_root: self.shell.as_root,
                aside,
            });
        }
    }

    pub fn resolve(&self, path: &str) -> String {
        match self.shell.dialect {
            Dialect::Bash => place::resolve(&self.shell.cwd, path, self.ground.is_windows),
            Dialect::PowerShell | Dialect::Cmd => place::resolve(&self.shell.cwd, path, true),
        }
    }

    pub fn change_folder(&mut self, path: &str) {
        let folder = self.resolve(path);
        if path.starts_with('/') {
            self.shell.doubtful_cwd = None;
        }
        self.spend(folder.len());
        self.shell.previous_cwd = Some(std::mem::replace(&mut self.shell.cwd, folder));
    }

    pub fn remember_contents(&mut self, path: &str, contents: Stream) {
        self.spend(contents.size());
        self.written.insert(self.resolve(path), contents);
    }

    /// What this request has itself put into a file.
    pub fn contents(&self, path: &str) -> Option<Stream> {
        (!self.written.is_empty()).then(|| self.written.get(&self.resolve(path)).cloned()).flatten()
    }

    /// Whether the current pipeline has read a secret, which it may be about to send.
    pub fn holds_secrets(&self) -> bool {
        self.steps[self.statement_start.unwrap_or(0)..].iter().rev().take(8).any(|step| match &step.effect {
            Effect::File { access, path } => {
                access.reveals_contents() && names::is_secret(&path.to_lowercase())
            }
            Effect::Act { kind, .. } => *kind == Kind::Secret,
            _ => false,
        })
    }

    /// Notes "`verb` the secret NAME`tail`" for each secret variable in `words`.
    pub fn reveal_secret_variables(&mut self, words: &[String], verb: &str, tail: &str) {
        for name in
            words.iter().flat_map(|word| hole::variables(word)).filter(|name| names::is_secret_variable(name))
        {
            self.act(Kind::Secret, format!("{verb} the secret {}{tail}", crate::speak::name(name)));
        }
    }
}
