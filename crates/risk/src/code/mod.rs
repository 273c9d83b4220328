//! Inline code in other languages, read just far enough to find the calls that reach outside the program.

mod calls;
mod evaluate;
pub mod sql;
mod tokens;

use self::sql::Database;
use crate::pattern::any_of;
use crate::place::{file_name, names};
use crate::walk::Walker;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Shell,
    Python,
    JavaScript,
    Ruby,
    Perl,
    Php,
    Awk,
    Other,
}

impl Language {
    pub fn name(self) -> &'static str {
        match self {
            Language::Shell => "shell",
            Language::Python => "Python",
            Language::JavaScript => "JavaScript",
            Language::Ruby => "Ruby",
            Language::Perl => "Perl",
            Language::Php => "PHP",
            Language::Awk => "awk",
            Language::Other => "script",
        }
    }

    /// Going by the `#!` line, or else by the extension.
    pub fn of_file(path: &str, first_line: &str) -> Option<Language> {
        const SIGNS: [(&str, &str, Language); 6] = [
            ("#!*python*", "py", Language::Python),
            ("#!*node*", "js|mjs|cjs|ts|mts", Language::JavaScript),
            ("#!*ruby*", "rb", Language::Ruby),
            ("#!*perl*", "pl", Language::Perl),
            ("#!*php*", "php", Language::Php),
            ("#!*sh*", "sh|bash|zsh", Language::Shell),
        ];
        let extension = names::split_extension(file_name(path)).1;
        let by_line = SIGNS.iter().find(|(line, ..)| any_of(line, first_line));
        by_line
            .or_else(|| SIGNS.iter().find(|(_, own, _)| any_of(own, extension)))
            .map(|&(.., language)| language)
    }

    /// Whether a call can do without parentheses, and backquotes run a command.
    fn is_shell_like(self) -> bool {
        matches!(self, Language::Ruby | Language::Perl | Language::Php)
    }
}

/// Notes the effects that can be seen in `text`.
pub fn read(walker: &mut Walker, text: &str, language: Language) {
    read_against(walker, text, language, &Database::Unknown);
}

/// As [`read`], for code that is handed a connection to `database`.
pub fn read_against(walker: &mut Walker, text: &str, language: Language, database: &Database) {
    if walker.spend(text.len()) {
        let tokens = tokens::split(text, language);
        walker.subshell(|walker| evaluate::Evaluator::new(walker, &tokens, language, database).run());
    }
}
