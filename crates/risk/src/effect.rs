//! What a request would do, as data. Reading a request produces these; judging and wording consume them.

use beckon_core::tier::Tier;

/// One effect, with the circumstances in which it happens.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Step {
    pub effect: Effect,
    pub site: Site,
    pub as_root: bool,
    /// Incidental, like `sort` in a pipeline: worded only when it is high risk or there is nothing else.
    pub aside: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Effect {
    /// `path` is resolved, and may hold globs and holes.
    File {
        access: Access,
        path: String,
    },
    /// Sums up the file effects just before it. Both ends are worded already.
    Transfer {
        verb: &'static str,
        what: String,
        destination: String,
    },
    /// Anything else that we recognise. `phrase` starts with a lower-case verb.
    Act {
        kind: Kind,
        phrase: String,
    },
    /// A rule of the user's or the project's matched.
    Ruled {
        tier: Tier,
        phrase: String,
    },
    /// A program, or a subcommand of a known one, that is in no table.
    UnknownProgram {
        name: String,
    },
    Unreadable(Unreadable),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unreadable {
    Syntax,
    TooComplex,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum Site {
    #[default]
    Here,
    Container(String),
    Remote(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Access {
    /// Names, sizes or checksums, but not contents.
    List,
    Measure,
    Read,
    Search,
    Send,
    Stage,
    /// Makes an empty file or folder, and leaves an existing one as it is.
    Create,
    Write,
    /// Writes files whose names we do not know into a folder.
    WriteInto,
    Append,
    Edit,
    Empty,
    Move,
    Permit,
    PermitTree,
    Delete,
    DeleteTree,
}

impl Access {
    pub fn changes(self) -> bool {
        use Access::*;
        !matches!(self, List | Measure | Read | Search | Send | Stage)
    }

    pub fn deletes(self) -> bool {
        matches!(self, Access::Delete | Access::DeleteTree)
    }

    pub fn reveals_contents(self) -> bool {
        matches!(self, Access::Read | Access::Search | Access::Send | Access::Stage)
    }
}

macro_rules! kinds {
    ($($kind:ident $name:literal $tier:ident $brief:literal,)*) => {
        /// The sort of thing that an effect is. Within a tier, a later kind is said first.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Kind { $($kind,)* }

        impl Kind {
            /// The kind that the tables call `name`.
            pub fn named(name: &str) -> Option<Kind> {
                match name { $($name => Some(Kind::$kind),)* _ => None }
            }

            pub fn tier(self) -> Tier {
                match self { $(Kind::$kind => Tier::$tier,)* }
            }

            /// What is said when there is no room for the particulars.
            pub fn brief(self) -> &'static str {
                match self { $(Kind::$kind => $brief,)* }
            }
        }
    };
}

kinds! {
    Look "look" Low "reads local data",
    Rehearsal "rehearse" Medium "does a dry run",
    Fetch "fetch" Medium "reads from the network",
    Local "local" Medium "uses local services",
    Container "container" Medium "runs containers",
    Test "test" Medium "runs checks",
    Build "build" Medium "builds the project",
    Script "script" Medium "runs project code",
    Install "install" Medium "changes dependencies",
    Git "vcs" Medium "changes the repository",
    Change "change" Medium "changes project files",
    Clean "clean" Medium "cleans up files",
    Unknown "unknown" High "runs unknown programs",
    Unreadable "unreadable" High "runs text that Beckon cannot read",
    Ruled "ruled" High "matches your rules",
    System "system" High "changes the system",
    Outside "outside" High "writes outside the project",
    Config "config" High "changes protected files",
    Push "push" High "pushes commits",
    Remote "remote" High "changes remote systems",
    Deploy "deploy" High "deploys or publishes",
    Opaque "opaque" High "runs unseen code",
    Secret "secret" High "touches secrets",
    Discard "discard" High "discards work",
    Delete "lose" High "deletes files",
    Data "data" High "changes stored data",
    Beckon "beckon" Critical "controls Beckon",
    Rewrite "rewrite" Critical "overwrites shared history",
    Destroy "destroy" Critical "destroys infrastructure",
    Wipe "wipe" Critical "wipes vital folders",
    Machine "machine" Critical "damages the machine",
}

impl Kind {
    /// For a summary, which names only what is high risk.
    pub fn noun(self) -> &'static str {
        match self {
            Kind::Ruled => "something that your rules name",
            Kind::System => "a change to the system",
            Kind::Outside => "a write outside the project",
            Kind::Config => "a change to protected files",
            Kind::Push => "a push",
            Kind::Remote => "a change to a remote system",
            Kind::Deploy => "a deployment or release",
            Kind::Opaque => "a run of unseen code",
            Kind::Secret => "a use of secrets",
            Kind::Discard => "a discarding of work",
            Kind::Delete => "a deletion",
            Kind::Data => "a change to stored data",
            Kind::Beckon => "a change to Beckon itself",
            Kind::Rewrite => "a force-push",
            Kind::Destroy => "a destruction of infrastructure",
            Kind::Wipe => "a wipe of vital folders",
            Kind::Machine => "damage to the machine",
            _ => "a routine step",
        }
    }

    /// Whether it is something that we saw, rather than something that we could not make out.
    pub fn is_recognised(self) -> bool {
        !matches!(self, Kind::Unknown | Kind::Unreadable)
    }

    /// Whether it acts on the working folder, and so is only routine when that lies in the project.
    pub fn changes_working_folder(self) -> bool {
        matches!(self, Kind::Build | Kind::Install | Kind::Git | Kind::Change | Kind::Clean)
    }
}
