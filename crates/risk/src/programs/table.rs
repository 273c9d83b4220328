//! Reads the tables in `tables/`, whose format docs/risk.md describes.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::args::{Args, Style};
use super::{Handler, handler};
use crate::effect::{Access, Kind};
use crate::pattern::any_of;

macro_rules! tables {
    ($($name:literal)*) => { [$(include_str!(concat!("../../tables/", $name, ".txt"))),*] };
}

const TABLES: &[&str] = &tables!(
    "shell" "files" "text" "git" "forges" "javascript" "python" "languages" "tasks" "containers" "kubernetes" "cloud"
    "hosting" "databases" "network" "secrets" "system" "packages" "windows" "agents"
);

static PROGRAMS: LazyLock<Programs> =
    LazyLock::new(|| Programs::parse(TABLES).expect("the tables are tested"));

pub fn find(name: &str) -> Option<&'static Program> {
    PROGRAMS.by_name.get(name).map(|&index| &PROGRAMS.all[index])
}

#[derive(Default)]
struct Programs {
    all: Vec<Program>,
    by_name: HashMap<&'static str, usize>,
}

#[derive(Default)]
pub struct Program {
    /// The flags that take a value.
    pub valued: String,
    pub style: Style,
    /// Flags with which it only pretends.
    pub dry_run: &'static str,
    /// Flags that name the folder to work in.
    pub folder: &'static str,
    pub rules: Vec<Rule>,
}

pub struct Rule {
    pub tests: Vec<Test>,
    pub outcomes: Vec<Outcome>,
    /// Later rules are tried as well.
    pub continues: bool,
}

#[derive(Clone, Copy)]
pub enum Test {
    /// The next operand.
    Word(&'static str),
    /// Some later operand; those before it are passed over.
    Later(&'static str),
    /// Any operand, without using it up.
    Anywhere(&'static str),
    Flag(&'static str),
    NoFlag(&'static str),
    NoMoreOperands,
}

pub struct Outcome {
    pub deed: Deed,
    pub aside: bool,
}

pub enum Deed {
    Act(Kind, &'static str),
    Files(Access, &'static str),
    /// Runs the command that starts this many operands on.
    Run(usize),
    /// Runs the selected words as shell text.
    Shell(&'static str),
    /// Runs these words, followed by the remaining arguments.
    As(&'static str),
    Call(Handler),
}

impl Programs {
    fn parse(tables: &[&'static str]) -> Result<Programs, String> {
        let mut programs = Programs::default();
        for line in tables.iter().flat_map(|table| table.lines()) {
            programs.add_line(line).map_err(|fault| format!("{fault} in: {line}"))?;
        }
        Ok(programs)
    }

    fn add_line(&mut self, line: &'static str) -> Result<(), String> {
        let mut text = line.trim();
        if text.is_empty() || text.starts_with('#') {
            return Ok(());
        }
        if !line.starts_with(' ') {
            let (names, rule) = text.split_at(text.find(" => ").unwrap_or(text.len()));
            for name in names.split_whitespace() {
                if self.by_name.insert(name, self.all.len()).is_some() {
                    return Err(format!("a second entry for {name}"));
                }
            }
            self.all.push(Program::default());
            text = rule;
        }
        let program = self.all.last_mut().ok_or("no program")?;
        match text.split_once(' ').unwrap_or((text, "")) {
            ("", "") => {}
            ("@values", flags) => program.add_valued(flags),
            ("@folder", flags) => {
                program.folder = flags;
                program.add_valued(flags);
            }
            ("@dry", flags) => program.dry_run = flags,
            ("@style", "long") => program.style = Style::Long,
            ("@style", "powershell") => program.style = Style::PowerShell,
            ("@style", "slash") => program.style = Style::Slash,
            _ => program.rules.push(Rule::parse(text)?),
        }
        Ok(())
    }
}

impl Program {
    fn add_valued(&mut self, flags: &str) {
        self.valued.push_str(if self.valued.is_empty() { "" } else { "|" });
        self.valued.push_str(flags);
    }
}

impl Rule {
    fn parse(text: &'static str) -> Result<Rule, String> {
        let (tests, outcomes) = text.split_once("=> ").ok_or("no arrow")?;
        let continues = tests.starts_with("+ ");
        let tests =
            tests.split_whitespace().skip(usize::from(continues)).map(|test| match test.split_at(1) {
                ("$", "") => Test::NoMoreOperands,
                ("-", _) => Test::Flag(test),
                ("!", flags) => Test::NoFlag(flags),
                ("~", words) => Test::Anywhere(words),
                _ => test
                    .strip_prefix("...")
                    .filter(|words| !words.is_empty())
                    .map_or(Test::Word(test), Test::Later),
            });
        let outcomes = outcomes.split("; ").map(Outcome::parse).collect::<Result<_, _>>()?;
        Ok(Rule { tests: tests.collect(), outcomes, continues })
    }

    /// How many operands the rule uses up, if it applies.
    pub fn applies(&self, args: &Args) -> Option<usize> {
        let fits = |choices, word: &str| match args.ignores_case() {
            true => any_of(choices, &word.to_lowercase()),
            false => any_of(choices, word),
        };
        let mut used = 0;
        for test in &self.tests {
            let rest = &args.operands[used..];
            used += match *test {
                Test::Word(choices) => rest.first().filter(|word| fits(choices, word)).map(|_| 1)?,
                Test::Later(choices) => rest.iter().position(|word| fits(choices, word))? + 1,
                Test::Anywhere(choices) => rest.iter().any(|word| fits(choices, word)).then_some(0)?,
                Test::NoMoreOperands => rest.is_empty().then_some(0)?,
                Test::Flag(_) | Test::NoFlag(_) => 0,
            };
        }
        // The flags of a wrapped command are not the wrapper's.
        let wrapped = self.outcomes.iter().find_map(|outcome| match outcome.deed {
            Deed::Run(skipped) => args.positions.get(used + skipped).copied(),
            _ => None,
        });
        let has = |choices| args.has_before(choices, wrapped.unwrap_or(usize::MAX));
        let flags_fit = self.tests.iter().all(|test| match *test {
            Test::Flag(choices) => has(choices),
            Test::NoFlag(choices) => !has(choices),
            _ => true,
        });
        flags_fit.then_some(used)
    }
}

impl Outcome {
    fn parse(text: &'static str) -> Result<Outcome, String> {
        let (aside, text) = text.strip_prefix('?').map_or((false, text), |text| (true, text));
        let (verb, rest) = text.split_once(' ').unwrap_or((text, ""));
        let deed = match (verb, Kind::named(verb), access_named(verb)) {
            ("run", ..) if rest.is_empty() => Deed::Run(0),
            ("run", ..) => Deed::Run(rest.parse().map_err(|_| "run takes a number")?),
            _ if rest.is_empty() => return Err(format!("nothing after {verb}")),
            ("shell", ..) => Deed::Shell(rest),
            ("as", ..) => Deed::As(rest),
            ("call", ..) => Deed::Call(handler(rest).ok_or("no such handler")?),
            (_, Some(kind), _) => Deed::Act(kind, rest),
            (_, _, Some(access)) if !rest.contains(' ') => Deed::Files(access, rest),
            _ => return Err(format!("no outcome called {verb}")),
        };
        Ok(Outcome { deed, aside })
    }
}

/// For each rule that arguments starting with `given` could still reach, the words that would get there.
pub fn endings(program: &Program, given: &[&str], aliases_left: usize) -> Vec<String> {
    let example = |choices: &str| choices.split('|').next().unwrap_or(choices).replace(['*', '?'], "x");
    let mut endings = Vec::new();
    'rules: for rule in &program.rules {
        let mut given = given.iter().copied().filter(|word| !word.starts_with('-'));
        let mut words = Vec::new();
        for test in &rule.tests {
            match *test {
                Test::Word(choices) => match given.next() {
                    Some(word) if !any_of(choices, word) => continue 'rules,
                    Some(_) => {}
                    None => words.push(example(choices)),
                },
                Test::Later(choices) | Test::Anywhere(choices) | Test::Flag(choices) => {
                    words.push(example(choices))
                }
                Test::NoFlag(_) | Test::NoMoreOperands => {}
            }
        }
        let (start, given) = (words.join(" "), given.collect::<Vec<_>>());
        for outcome in rule.outcomes.iter().filter(|_| aliases_left > 0) {
            if let Deed::As(name) = outcome.deed {
                let inner = find(name).map(|inner| self::endings(inner, &given, aliases_left - 1));
                endings.extend(inner.into_iter().flatten().map(|ending| format!("{start} {ending}")));
            }
        }
        endings.push(start);
    }
    endings.sort();
    endings.dedup();
    endings
}

fn access_named(name: &str) -> Option<Access> {
    Some(match name {
        "list" => Access::List,
        "measure" => Access::Measure,
        "read" => Access::Read,
        "search" => Access::Search,
        "send" => Access::Send,
        "stage" => Access::Stage,
        "create" => Access::Create,
        "write" => Access::Write,
        "into" => Access::WriteInto,
        "append" => Access::Append,
        "edit" => Access::Edit,
        "empty" => Access::Empty,
        "move" => Access::Move,
        "permit" => Access::Permit,
        "permit-tree" => Access::PermitTree,
        "delete" => Access::Delete,
        "delete-tree" => Access::DeleteTree,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_table_line_is_well_formed() {
        assert_eq!(Programs::parse(TABLES).err(), None);
    }

    #[test]
    fn every_alias_leads_to_a_known_program() {
        for outcome in PROGRAMS.all.iter().flat_map(|program| &program.rules).flat_map(|rule| &rule.outcomes)
        {
            if let Deed::As(words) = outcome.deed {
                assert!(words.split(' ').next().and_then(find).is_some(), "as {words}");
            }
        }
    }
}
