//! Picks a session's window out of a list, by process, then by what the titles say.

use std::path::Path;

use beckon_core::session::SessionFacts;
use beckon_protocol::process::ProcessInfo;

use super::{Editor, Window};

/// The windows of the nearest ancestor that has any.
pub fn owned_by<'a>(lineage: &[ProcessInfo], windows: &'a [Window]) -> Vec<&'a Window> {
    let windows_of = |ancestor: &ProcessInfo| -> Vec<&Window> {
        windows.iter().filter(|window| window.pid == Some(ancestor.process.pid)).collect()
    };
    lineage.iter().map(windows_of).find(|owned| !owned.is_empty()).unwrap_or_default()
}

/// Of one program's windows, those that may hold the session.
pub fn narrow<'a>(owned: &[&'a Window], facts: &SessionFacts) -> Vec<&'a Window> {
    let those =
        |fits: &dyn Fn(&Window) -> bool| owned.iter().copied().filter(|window| fits(window)).collect();
    // In tmux the variable names the window that the server was first started from.
    let variables = &facts.place.variables;
    let named =
        variables.get("WINDOWID").filter(|_| !variables.contains_key("TMUX")).and_then(|id| id.parse().ok());
    let clues: [Vec<&Window>; 3] = [
        those(&|window| Some(window.id.0) == named),
        editors_of(&facts.folder, owned),
        those(&|window| names_session(window, facts)),
    ];
    clues.into_iter().find(|windows| !windows.is_empty()).unwrap_or_else(|| owned.to_vec())
}

/// Agents put the session's title in their terminal's, and a window shows the title of its front tab.
pub fn names_session(window: &Window, facts: &SessionFacts) -> bool {
    let title = window.title.trim_start_matches(|character: char| !character.is_alphanumeric());
    facts.title.as_deref().is_some_and(|session| title_parts(title).any(|part| part == session))
}

/// The editor windows that have `folder` open, or else the closest folder around it.
/// A terminal's title does not count: a plain shell in the same project would match.
pub fn editors_of<'a>(folder: &str, windows: &[&'a Window]) -> Vec<&'a Window> {
    let showing = |name: &str| -> Vec<&Window> {
        let is_name = |part: &str| {
            part.strip_prefix(name)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(" [") || rest.starts_with(" ("))
        };
        let editors = windows.iter().copied().filter(|window| Editor::called(&window.program).is_some());
        editors.filter(|window| title_parts(&window.title).any(is_name)).collect()
    };
    let names = Path::new(folder).ancestors().filter_map(|around| around.file_name()?.to_str());
    names.map(showing).find(|found| !found.is_empty()).unwrap_or_default()
}

fn title_parts(title: &str) -> impl Iterator<Item = &str> {
    title.split(" - ").flat_map(|part| part.split(" — ")).flat_map(|part| part.split(" – ")).map(str::trim)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::place::WindowId;

    /// Windows are numbered from 1.
    fn check(program: &str, titles: &[&str], change: impl Fn(&mut SessionFacts), expected: &[u64]) {
        let window = |(title, id): (&&str, u64)| Window {
            id: WindowId(id),
            pid: Some(7),
            program: program.to_owned(),
            title: title.to_string(),
        };
        let windows: Vec<Window> = titles.iter().zip(1..).map(window).collect();
        let mut facts = SessionFacts::new("claude", "Claude", "1", "/code/shop/api/src".to_owned());
        change(&mut facts);
        let found = narrow(&windows.iter().collect::<Vec<_>>(), &facts);
        assert_eq!(found.iter().map(|window| window.id.0).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn of_nested_folders_the_closest_wins() {
        let titles =
            ["a.rs - shop - Visual Studio Code", "b.rs - api - Visual Studio Code", "api.rs - blog - Code"];
        check("Code", &titles, |_| {}, &[2]);
        check("Code", &["api-docs - Code", "● a.rs - shop [SSH: box] - Code"], |_| {}, &[2]);
        check("jetbrains-idea", &["blog – Main.kt", "shop – Main.kt"], |_| {}, &[2]);
    }

    #[test]
    fn a_shell_in_the_same_folder_is_not_the_session() {
        check("Gnome-terminal", &["api", "✳ Claude Code"], |_| {}, &[1, 2]);
        let titled = |facts: &mut SessionFacts| facts.title = Some("Fix login".to_owned());
        check("Gnome-terminal", &["Fix login tests", "✳ Fix login"], titled, &[2]);
    }

    #[test]
    fn a_terminal_may_name_its_own_window() {
        let named =
            |facts: &mut SessionFacts| drop(facts.place.variables.insert("WINDOWID".into(), "2".into()));
        check("URxvt", &["a", "b", "c"], named, &[2]);
    }
}
