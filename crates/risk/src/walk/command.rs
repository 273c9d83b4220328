//! One simple command: its assignments, its redirections, and the program that it names.

use std::rc::Rc;

use super::{Stream, Variable, Walker};
use crate::effect::{Access, Effect, Kind};
use crate::pattern::any_of;
use crate::syntax::{self, Assignment, Command, Dialect, Part, Redirect, Word};
use crate::{programs, speak};

/// Variables whose value some program will run as a command.
const COMMAND_VARIABLES: &str = "PAGER|GIT_PAGER|MANPAGER|EDITOR|VISUAL|GIT_EDITOR|GIT_SEQUENCE_EDITOR|GIT_EXTERNAL_DIFF|\
    GIT_ASKPASS|SSH_ASKPASS|PROMPT_COMMAND|LESSOPEN";
const INJECTING_VARIABLES: &str = "LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES|BASH_ENV";

impl Walker<'_> {
    pub(super) fn command(&mut self, command: &Command, input: &Stream) -> Stream {
        let declares = matches!(command.words.first().map(Vec::as_slice), Some([Part::Bare(name)])
            if matches!(name.as_str(), "export" | "local" | "declare" | "readonly" | "typeset"));
        let words = if declares { self.declarations(&command.words) } else { self.fields(&command.words) };
        self.redirected(&command.redirects, input, |walker, input| {
            if words.is_empty() || command.assignments.is_empty() {
                command.assignments.iter().for_each(|assignment| walker.assign(assignment));
                return walker.run_in_shell(&words, input);
            }
            let outer = walker.shell.variables.clone();
            for assignment in &command.assignments {
                walker.assign(assignment);
                walker.export(&assignment.name);
            }
            let output = walker.run_in_shell(&words, input);
            for Assignment { name, .. } in &command.assignments {
                let variables = Rc::make_mut(&mut walker.shell.variables);
                match outer.get(name) {
                    Some(earlier) => variables.insert(name.clone(), earlier.clone()),
                    None => variables.remove(name),
                };
            }
            output
        })
    }

    /// The values in `export NAME=value` are not split into words.
    fn declarations(&mut self, words: &[Word]) -> Vec<String> {
        let mut declared = Vec::new();
        for word in words {
            match word.first() {
                Some(Part::Bare(text)) if syntax::split_assignment(text).is_some() => {
                    declared.push(self.joined(word))
                }
                _ => declared.extend(self.fields(std::slice::from_ref(word))),
            }
        }
        declared
    }

    fn run_in_shell(&mut self, words: &[String], input: &Stream) -> Stream {
        let Some((name, arguments)) = words.split_first() else { return Stream::Nothing };
        self.call_function(name, arguments, input).unwrap_or_else(|| self.run(words, input))
    }

    /// Runs a program, by the user's and the project's rules and then by our tables.
    pub fn run(&mut self, words: &[String], input: &Stream) -> Stream {
        if words.is_empty()
            || !self.spend(40 + input.size() + words.iter().map(|word| word.len() + 4).sum::<usize>())
        {
            return Stream::Unknown;
        }
        let first_step = self.steps.len();
        let output = self.deeper(|walker| programs::run(walker, words, input));
        let rules = self.rules;
        let program = || speak::name(crate::place::file_name(&words[0]));
        if let Some(rule) = rules.users_rule(words) {
            // The rule speaks for the program. What we found in its arguments still counts.
            let found = self.steps.split_off(first_step).into_iter().filter(|step| match &step.effect {
                Effect::Act { kind, .. } => {
                    *kind == Kind::Secret || kind.tier() == beckon_core::tier::Tier::Critical
                }
                Effect::Transfer { .. } | Effect::UnknownProgram { .. } => false,
                _ => true,
            });
            self.steps.extend(found);
            let said =
                rule.says.as_deref().map(|says| beckon_core::text::one_line(says.trim_end_matches('.'), 120));
            let phrase =
                said.unwrap_or_else(|| format!("runs {}, which one of your rules covers", program()));
            self.note(Effect::Ruled { tier: rule.tier, phrase: speak::uncapitalised(&phrase) }, false);
        }
        // The agent can write a project's files, so their wording is not used.
        if let Some(rule) = rules.projects_rule(words).filter(|rule| rule.tier > beckon_core::tier::Tier::Low)
        {
            let phrase = format!(
                "runs {}, which this project marks as {}",
                program(),
                rule.tier.words().to_lowercase()
            );
            self.note(Effect::Ruled { tier: rule.tier, phrase }, true);
        }
        output
    }

    fn assign(&mut self, assignment: &Assignment) {
        let Assignment { name, values, is_array, appends } = assignment;
        let mut values = match values.as_slice() {
            [value] if !is_array => self.unsplit(value),
            _ => self.fields(values),
        };
        if *appends {
            let earlier = self.variable(name);
            values = if *is_array {
                [earlier, values].concat()
            } else {
                vec![earlier.concat() + &values.concat()]
            };
        }
        self.set(name, values);
    }

    pub fn set(&mut self, name: &str, values: Vec<String>) {
        self.spend(self.shell.variables.len() * 4 + values.iter().map(String::len).sum::<usize>());
        if any_of(COMMAND_VARIABLES, name) {
            self.helper_command(&values.join(" "));
        } else if any_of(INJECTING_VARIABLES, name) {
            self.act(Kind::Opaque, "loads extra code into the programs that it runs");
        }
        let exported = self.shell.variables.get(name).is_some_and(|variable| variable.exported);
        Rc::make_mut(&mut self.shell.variables)
            .insert(name.into(), Variable { values: values.into(), exported });
    }

    /// A command that a program is told to use as its pager, editor or the like.
    pub fn helper_command(&mut self, command: &str) {
        if !any_of("|cat|less|more|true|false|:|vi|vim|nano|nvim|emacs|code*", command)
            || command.contains([';', '|', '&', '$', '`'])
        {
            self.subshell(|walker| {
                walker.shell.variables = Rc::default();
                walker.script(command, Dialect::Bash, &Stream::Unknown)
            });
        }
    }

    pub fn export(&mut self, name: &str) {
        if let Some(variable) = Rc::make_mut(&mut self.shell.variables).get_mut(name) {
            variable.exported = true;
        }
    }

    pub(super) fn redirected(
        &mut self,
        redirects: &[Redirect],
        input: &Stream,
        walk: impl FnOnce(&mut Self, &Stream) -> Stream,
    ) -> Stream {
        if redirects.is_empty() {
            return walk(self, input);
        }
        let (mut redirected_input, mut targets) = (None, Vec::new());
        for redirect in redirects {
            match redirect {
                Redirect::Text(word) => redirected_input = Some(Stream::Text(self.joined(word))),
                Redirect::Read(word) => {
                    for path in self.fields(std::slice::from_ref(word)) {
                        self.file(Access::Read, &path);
                        redirected_input = Some(self.file_stream(&path));
                    }
                }
                Redirect::Write { target, appends, is_output } => {
                    let paths = self.fields(std::slice::from_ref(target));
                    targets.extend(paths.into_iter().map(|path| (self.resolve(&path), *appends, *is_output)));
                }
            }
        }
        let first_step = self.steps.len();
        let mut output = walk(self, redirected_input.as_ref().unwrap_or(input));
        for (path, appends, is_output) in targets {
            let written =
                if is_output { std::mem::replace(&mut output, Stream::Nothing) } else { Stream::Unknown };
            // The shell empties the file before the command gets to read it.
            let is_also_read = self.steps[first_step..].iter().take(8).any(|step| {
                matches!(&step.effect, Effect::File { access: Access::Read | Access::Search, path: read } if *read == path)
            });
            self.write(&path, if is_also_read && !appends { Stream::Nothing } else { written }, appends);
        }
        output
    }

    pub fn write(&mut self, path: &str, contents: Stream, appends: bool) {
        if self.shell.dialect != Dialect::Bash && crate::place::file_name(path).eq_ignore_ascii_case("nul") {
            return;
        }
        let is_empty = match &contents {
            Stream::Text(text) => text.trim().is_empty(),
            other => *other == Stream::Nothing,
        };
        let access = if appends {
            Access::Append
        } else if is_empty {
            Access::Empty
        } else {
            Access::Write
        };
        self.file(access, path);
        let earlier = self.contents(path).filter(|_| appends).unwrap_or(Stream::Nothing);
        self.remember_contents(path, earlier.then(contents));
    }

    pub fn file_stream(&self, path: &str) -> Stream {
        match path {
            "/dev/null" => Stream::Nothing,
            _ => self.contents(path).unwrap_or_else(|| Stream::File(path.into())),
        }
    }
}
