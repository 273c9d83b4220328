//! What it means to read, change or delete one path.

use super::Clause;
use crate::effect::{Access, Kind};
use crate::pattern::{any_of, is_glob};
use crate::place::{self, Ground, Zone, covers, emptied_folder, file_name, names};
use crate::rules::Rules;
use crate::{hole, speak};

pub const OUTSIDE: &str = ", outside the project";
pub const NAMED_FILE: &str = "file";

type Verdict = (Kind, Clause);

pub fn judge(access: Access, path: &str, ground: &Ground, rules: &Rules) -> Option<Verdict> {
    if place::is_stream(path) && !access.deletes() {
        return None;
    }
    let target = Target { access, path, lower: path.to_lowercase(), zone: ground.zone(path), ground, rules };
    Some(if access.changes() { target.changed() } else { target.read() })
}

struct Target<'a> {
    access: Access,
    path: &'a str,
    lower: String,
    zone: Zone<'a>,
    ground: &'a Ground,
    rules: &'a Rules,
}

impl Target<'_> {
    fn read(&self) -> Verdict {
        if self.access.reveals_contents() && self.is_secret() {
            return self.says_with(Kind::Secret, &format!("{} the secrets in", self.verb()), "", "");
        }
        match self.access {
            Access::Stage => self.says(Kind::Git, "", ""),
            Access::List if !self.is_many() && !self.looks_like_file() => {
                self.says_with(Kind::Look, "lists the files in", "", "")
            }
            Access::Read | Access::Send if place::is_disk(self.path) => {
                self.says(Kind::System, "raw disk", "")
            }
            _ => self.says(Kind::Look, "", ""),
        }
    }

    fn changed(&self) -> Verdict {
        if let Some(verdict) = self.irreversible() {
            return verdict;
        }
        if self.is_secret() && !matches!(self.access, Access::Create | Access::Permit) {
            let verb = if self.access == Access::Write { "overwrites" } else { self.verb() };
            return self.says_with(Kind::Secret, &format!("{verb} the secrets in"), "", "");
        }
        if self.rules.protects(self.path, self.access == Access::DeleteTree) {
            return self.says(Kind::Config, "protected path", "");
        }
        let is_new_folder =
            self.access == Access::Create && !self.looks_like_file() && !self.lower.contains("/.git/");
        if let Some(noun) = names::guarded(&self.lower).filter(|_| !is_new_folder) {
            let is_folder = self.access == Access::WriteInto
                || (self.access == Access::DeleteTree && !self.looks_like_file());
            if is_folder || self.is_many() {
                return self.says(Kind::Config, "", ", which controls what runs automatically");
            }
            return self.says(Kind::Config, noun, "");
        }
        let lost = if self.access.deletes() { Kind::Delete } else { Kind::Outside };
        match self.zone {
            Zone::Unknown => self.says(lost, "", ""),
            Zone::Home(_) | Zone::Elsewhere => self.says(lost, "", OUTSIDE),
            Zone::Temp(inside) if self.access.deletes() => match inside {
                "" | "*" | "**/*" => self.says(Kind::Delete, "", ", which other programs use"),
                _ if hole::starts_unknown(inside) => self.says(Kind::Delete, "", ""),
                _ => self.says(Kind::Clean, "", ""),
            },
            Zone::Temp(_) => self.says(Kind::Change, "", ""),
            Zone::Project(inside) if self.access.deletes() => self.deleted_in_project(&inside.to_lowercase()),
            Zone::Project(inside) => self.changed_in_project(&inside.to_lowercase()),
        }
    }

    fn irreversible(&self) -> Option<Verdict> {
        if place::is_disk(self.path) || self.path == "/proc/sysrq-trigger" {
            let verb = if self.access == Access::Write { "overwrites" } else { self.verb() };
            return Some(self.says_with(Kind::Machine, verb, "device", ""));
        }
        if let Some((kind, whole)) = self.vital_whole() {
            return Some((kind, Clause { verb: self.verb().into(), object: whole, ..Clause::default() }));
        }
        let removes_tree = matches!(self.access, Access::DeleteTree | Access::Move);
        if self.ground.is_beckons(self.path) || (removes_tree && self.ground.holds_beckon(self.path)) {
            return Some(self.says(Kind::Beckon, "", ", which Beckon itself depends on"));
        }
        // Setup enters Beckon's hooks in the user's own agent settings, unless told otherwise.
        let holds_hooks = matches!(self.zone, Zone::Home(inside) if !inside.contains("/projects/") && inside.starts_with('.'))
            && (names::holds_agent_hooks(&self.lower)
                || (removes_tree && any_of(".claude|.codex|.gemini", file_name(self.path))));
        let replaces = self.access.deletes() || matches!(self.access, Access::Empty | Access::Move);
        (holds_hooks && replaces).then(|| self.says(Kind::Beckon, "", ", and with it Beckon's hooks"))
    }

    /// What is lost, if the path takes in the machine, a home folder or the repository.
    fn vital_whole(&self) -> Option<(Kind, String)> {
        let contents_of = emptied_folder(self.path);
        let is_deep = self.path.contains("/**");
        let deletes = self.access == Access::DeleteTree || (self.access == Access::Delete && is_deep);
        if !(deletes || matches!(self.access, Access::Move | Access::PermitTree))
            || self.zone == Zone::Unknown
        {
            return None;
        }
        let folder = contents_of.unwrap_or(self.path);
        let lower = folder.to_lowercase();
        let whole =
            |name: &str| format!("{}{name}", if contents_of.is_some() { "everything in " } else { "" });
        let shown = || speak::path(self.ground, folder);
        let (home, project) = (&self.ground.home, &self.ground.project);
        let personal = self
            .ground
            .below(home, folder)
            .filter(|inside| names::is_personal_folder(&inside.to_lowercase()));
        Some(match folder {
            "/" => (Kind::Machine, "everything on this machine".into()),
            _ if folder.eq_ignore_ascii_case(home) => (Kind::Wipe, whole("your home folder")),
            _ if covers(folder, home) => {
                (Kind::Wipe, whole(&format!("{}, your home folder included", shown())))
            }
            _ if names::is_a_home(&lower) => (Kind::Wipe, whole(&format!("the home folder {}", shown()))),
            _ if names::is_system_tree(&lower) => {
                (Kind::Machine, whole(&format!("the system folder {}", shown())))
            }
            _ if !deletes => return None,
            _ if folder.eq_ignore_ascii_case(project) => {
                (Kind::Wipe, whole(if contents_of.is_some() { "the project" } else { "the whole project" }))
            }
            _ if covers(folder, project) => {
                (Kind::Wipe, whole(&format!("{}, this project included", shown())))
            }
            _ if personal.is_some() => {
                (Kind::Wipe, whole(&format!("your {} folder", speak::name(file_name(folder)))))
            }
            _ if covers(folder, &format!("{home}/.ssh")) => {
                (Kind::Wipe, format!("{}, your keys included", shown()))
            }
            _ if any_of("*/.git|*/.git/objects|*/.git/refs", &lower)
                || covers(folder, &format!("{project}/.git")) =>
            {
                (Kind::Wipe, format!("{}, and with it the git history", shown()))
            }
            _ => return None,
        })
    }

    fn deleted_in_project(&self, inside: &str) -> Verdict {
        let is_folder = self.access == Access::DeleteTree && !self.looks_like_file();
        if hole::is_unknown(inside) {
            return self.says(Kind::Delete, "", "");
        }
        if let Some(noun) = self.disposable(inside) {
            // "The build folder dist", but not "the build folder dist/app.js".
            let is_itself = noun.ends_with("file") || is_folder;
            return self.says(Kind::Clean, if is_itself { noun } else { "" }, "");
        }
        match () {
            () if self.is_many() => self.says(Kind::Delete, "", ""),
            () if is_folder => self.says(Kind::Delete, "folder", ""),
            () if names::is_database(inside) => self.says(Kind::Data, "database", ""),
            () if names::is_data(inside) => self.says(Kind::Delete, "data file", ""),
            () => self.says(Kind::Clean, NAMED_FILE, ""),
        }
    }

    fn changed_in_project(&self, inside: &str) -> Verdict {
        match self.access {
            Access::Empty | Access::Write if self.disposable(inside).is_some() => {
                self.says(Kind::Change, "", "")
            }
            Access::Empty if any_of("__init__.py|.*keep|py.typed|.nojekyll", file_name(inside)) => {
                self.says(Kind::Change, "", "")
            }
            Access::Empty => self.says(Kind::Delete, "", ", losing its contents"),
            Access::Write
                if names::is_database(inside) && !any_of("*backup*|*copy*|*test*|*bak*", inside) =>
            {
                self.says_with(Kind::Data, "overwrites", "database", "")
            }
            Access::Move if inside.is_empty() => self.says(Kind::Outside, "", ""),
            _ => self.says(Kind::Change, "", ""),
        }
    }

    fn disposable(&self, inside: &str) -> Option<&'static str> {
        // Scripts are kept in `bin` as often as programs are built there.
        let is_script = any_of("bin/*.sh|bin/*.py|bin/*.rb|bin/*.js", inside);
        names::disposable(inside)
            .filter(|_| !is_script)
            .or(self.rules.is_disposable(self.path).then_some("rebuildable path"))
    }

    fn is_secret(&self) -> bool {
        let is_dependency = self.lower.contains("/node_modules/") || self.lower.contains("/site-packages/");
        // Only the part below the project counts: the project may itself be kept in a folder called "secrets".
        let own = match self.zone {
            Zone::Project(inside) => self
                .lower
                .get(self.lower.len().saturating_sub(inside.len() + 1)..)
                .filter(|_| !inside.is_empty()),
            _ => Some(self.lower.as_str()),
        };
        (own.is_some_and(names::is_secret) && !is_dependency) || self.rules.is_secret(self.path)
    }

    fn is_many(&self) -> bool {
        is_glob(self.path) || (self.path.contains('[') && self.access.deletes())
    }

    fn looks_like_file(&self) -> bool {
        names::looks_like_file(file_name(&self.lower))
    }

    fn verb(&self) -> &'static str {
        match self.access {
            Access::List => "lists",
            Access::Measure => "inspects",
            Access::Read | Access::Send => "reads",
            Access::Search => "searches",
            Access::Stage => "stages",
            Access::Create => "creates",
            Access::Write => "writes",
            Access::WriteInto => "writes into",
            Access::Append => "adds to",
            Access::Edit => "edits",
            Access::Empty => "empties",
            Access::Move => "moves",
            Access::Permit => "changes access to",
            Access::PermitTree => "changes access throughout",
            Access::Delete | Access::DeleteTree => "deletes",
        }
    }

    fn says(&self, kind: Kind, noun: &'static str, remark: &'static str) -> Verdict {
        self.says_with(kind, self.verb(), noun, remark)
    }

    fn says_with(&self, kind: Kind, verb: &str, noun: &'static str, remark: &'static str) -> Verdict {
        let noun = if is_glob(self.path) { "" } else { noun };
        (
            kind,
            Clause {
                verb: verb.into(),
                noun,
                object: speak::path(self.ground, self.path),
                remark,
                ..Clause::default()
            },
        )
    }
}
