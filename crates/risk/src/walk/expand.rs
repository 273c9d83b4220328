//! Words → the arguments that a program would get. Globs stay as they are, and unknown values become holes.

use super::{Stream, Walker};
use crate::hole::{self, Hole};
use crate::pattern::is_glob;
use crate::syntax::{Dialect, Part, Word};

/// More alternatives than this in one word are not followed.
const MOST_ALTERNATIVES: usize = 256;

impl Walker<'_> {
    pub(super) fn fields(&mut self, words: &[Word]) -> Vec<String> {
        let mut fields = Vec::with_capacity(words.len());
        for word in words {
            self.expand(word, true, &mut fields);
        }
        fields
    }

    /// The word without splitting it at spaces. It may still stand for several files.
    pub(super) fn unsplit(&mut self, word: &Word) -> Vec<String> {
        let mut fields = Vec::new();
        self.expand(word, false, &mut fields);
        fields
    }

    pub(super) fn joined(&mut self, word: &Word) -> String {
        self.unsplit(word).join(" ")
    }

    fn expand(&mut self, word: &Word, splits: bool, fields: &mut Vec<String>) {
        // Every way in which the current field could read, as with `a{b,c}` or `"$file".bak` over many files.
        let mut open = vec![String::new()];
        let mut is_kept = !splits;
        for (index, part) in word.iter().enumerate() {
            let (values, is_split) = match part {
                Part::Quoted(text) => (vec![text.clone()], false),
                Part::Bare(text) => (self.bare(text, index == 0, splits), false),
                Part::Variable { name, operator, argument, quoted } => {
                    (self.parameter(name, operator, argument), !quoted)
                }
                Part::Output { script, quoted } => (self.output(script), !quoted),
                Part::Process(script) => (vec![self.process_file(script)], false),
                Part::Arithmetic(inside) => {
                    self.unsplit(inside);
                    (vec![Hole::Label.text()], false)
                }
            };
            is_kept |= !is_split;
            let size: usize = values.iter().map(|value| value.len() + 1).sum();
            let copied =
                if values.len() > 1 { open.iter().map(String::len).sum::<usize>() * values.len() } else { 0 };
            if !self.spend(size * open.len() + copied) {
                return;
            }
            match values.as_slice() {
                [] => is_kept &= word.len() > 1,
                [value] if is_split && splits && value.contains(char::is_whitespace) => {
                    for (index, piece) in value.split(char::is_whitespace).enumerate() {
                        if index > 0 {
                            let done = std::mem::replace(&mut open, vec![String::new()]);
                            fields.extend(done.into_iter().filter(|field| !field.is_empty()));
                        }
                        open.iter_mut().for_each(|field| field.push_str(piece));
                    }
                }
                [value] => open.iter_mut().for_each(|field| field.push_str(value)),
                _ => {
                    open = open
                        .iter()
                        .flat_map(|start| values.iter().map(move |value| format!("{start}{value}")))
                        .collect()
                }
            }
        }
        fields.extend(open.into_iter().filter(|field| is_kept || !field.is_empty()));
    }

    /// Unquoted text, in which braces and a leading tilde expand.
    fn bare(&mut self, text: &str, is_first: bool, splits: bool) -> Vec<String> {
        let text = text.trim_end_matches('\r');
        let mut values =
            if splits && self.shell.dialect == Dialect::Bash { self.braces(text) } else { vec![text.into()] };
        for value in values.iter_mut().filter(|value| is_first && value.contains('~')) {
            let start = crate::syntax::split_assignment(value).map_or(0, |(name, _)| name.len() + 1);
            let Some(rest) = value[start..].strip_prefix('~') else { continue };
            let user = rest.split('/').next().unwrap_or(rest);
            let folder = match user {
                "" => self.variable("HOME").concat(),
                "+" => self.shell.cwd.clone(),
                "root" => "/root".into(),
                _ if user.starts_with(char::is_alphabetic) => format!("/home/{user}"),
                _ => continue,
            };
            value.replace_range(start..=start + user.len(), &folder);
        }
        values
    }

    fn braces(&mut self, text: &str) -> Vec<String> {
        let (mut done, mut pending) = (Vec::new(), vec![text.to_owned()]);
        while let Some(text) = pending.pop() {
            let group = text.match_indices('}').take(16).find_map(|(close, _)| {
                let open = text[..close].rfind('{')?;
                let inside = &text[open + 1..close];
                (!inside.contains('}') && (inside.contains(',') || inside.contains("..")))
                    .then_some((open, close))
            });
            let Some((open, close)) = group else {
                done.push(text);
                continue;
            };
            let (label, inside) = (Hole::Label.text(), &text[open + 1..close]);
            let choices: Vec<_> =
                if inside.contains(',') { inside.split(',').collect() } else { vec![&label] };
            let is_too_many = done.len() + pending.len() > MOST_ALTERNATIVES;
            if !self.spend(if is_too_many { usize::MAX } else { text.len() * choices.len() }) {
                break;
            }
            pending.extend(
                choices.iter().rev().map(|choice| format!("{}{choice}{}", &text[..open], &text[close + 1..])),
            );
        }
        done
    }

    fn parameter(&mut self, name: &str, operator: &str, argument: &Word) -> Vec<String> {
        let values = self.variable(name);
        if operator.is_empty() {
            return values;
        }
        let argument = self.joined(argument);
        let is_known = !values.iter().any(|value| hole::is_unknown(value));
        let is_empty = values.iter().all(String::is_empty);
        match operator {
            ":-" | "-" | ":=" | "=" if is_empty => vec![argument],
            ":-" | "-" | ":=" | "=" | ":?" | "?" if is_known || !hole::is_unknown(&argument) => values,
            ":-" | "-" | ":=" | "=" => vec![values.concat() + &argument],
            ":+" | "+" => vec![if is_empty { String::new() } else { argument }],
            _ if !is_known => values,
            _ => values.iter().map(|value| trimmed(value, operator, &argument)).collect(),
        }
    }

    pub fn variable(&self, name: &str) -> Vec<String> {
        let variables = &self.shell.variables;
        if let Some(variable) = variables.get(if name == "*" { "@" } else { name }) {
            return variable.values.to_vec();
        }
        if let (Ok(position @ 1..), Some(arguments)) = (name.parse::<usize>(), variables.get("@")) {
            // After an unknown argument, there is no telling which is which.
            let unknown = arguments.values.last().filter(|last| hole::is_unknown(last));
            return vec![arguments.values.get(position - 1).or(unknown).cloned().unwrap_or_default()];
        }
        let home = &self.ground.home;
        vec![match name {
            "HOME" | "USERPROFILE" => home.clone(),
            "PWD" | "CD" => self.shell.cwd.clone(),
            "CLAUDE_PROJECT_DIR" | "GEMINI_PROJECT_DIR" => self.ground.project.clone(),
            "TMPDIR" | "TMP" | "TEMP" => "/tmp".into(),
            "XDG_CONFIG_HOME" => format!("{home}/.config"),
            "XDG_DATA_HOME" => format!("{home}/.local/share"),
            "APPDATA" => format!("{home}/AppData/Roaming"),
            "LOCALAPPDATA" => format!("{home}/AppData/Local"),
            "WINDIR" | "SYSTEMROOT" => "/c/Windows".into(),
            "!" => Hole::Job.text(),
            "$" | "?" | "#" | "RANDOM" | "USER" | "USERNAME" | "LOGNAME" | "UID" | "HOSTNAME" | "SECONDS" => {
                Hole::Label.text()
            }
            "@" | "*" | "_" => Hole::Output.text(),
            _ if name.starts_with(|first: char| first.is_ascii_digit()) => Hole::Output.text(),
            _ => Hole::Variable.named(name),
        }]
    }

    fn output(&mut self, script: &crate::syntax::Node) -> Vec<String> {
        match self.subshell(|walker| walker.node(script, &Stream::Nothing)) {
            Stream::Text(text) => vec![text.trim_end_matches('\n').into()],
            other => other.items(),
        }
    }

    /// The name under which a program sees `<(…)`.
    fn process_file(&mut self, script: &crate::syntax::Node) -> String {
        let output = self.subshell(|walker| walker.node(script, &Stream::Unknown));
        let path = format!("/dev/fd/{}", self.written.len() + 10);
        self.remember_contents(&path, output);
        path
    }
}

/// `${name%suffix}` and its relatives, for the simple patterns that rename files.
fn trimmed(value: &str, operator: &str, pattern: &str) -> String {
    let result = match (operator, pattern) {
        ("%" | "%%", ".*") => Some(value.rsplit_once('.').map_or(value, |(stem, _)| stem)),
        ("%", "/*") => Some(value.rsplit_once('/').map_or(value, |(folder, _)| folder)),
        ("##", "*/") => value.rsplit('/').next(),
        _ if is_glob(pattern) => None,
        ("%" | "%%", _) => Some(value.strip_suffix(pattern).unwrap_or(value)),
        ("#" | "##", _) => Some(value.strip_prefix(pattern).unwrap_or(value)),
        ("/" | "//", _) => {
            let (old, new) = pattern.split_once('/').unwrap_or((pattern, ""));
            return value.replacen(old, new, if operator == "/" { 1 } else { 8 });
        }
        _ => None,
    };
    result.map_or_else(|| Hole::Output.text(), String::from)
}
