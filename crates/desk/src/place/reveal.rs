//! Takes the user to a session's window and pane.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use beckon_core::text::one_line;
use beckon_protocol::children::launch;
use beckon_protocol::paths::Paths;
use beckon_protocol::process::{self, ProcessInfo};

use super::{Editor, Trail, Window, matching};
use crate::platform::{self, Desktop};

const TITLE_POLL: Duration = Duration::from_millis(20);
const TITLE_POLLS: usize = 25;

/// Returns what happened, for the log. `chosen_editor` is the setting, and may be empty.
pub fn reveal(trail: &Trail, desktop: &Desktop, chosen_editor: &str, paths: &Paths) -> String {
    let windows = desktop.windows();
    // Its folder is another machine's word, so it must never start a program here.
    if let Some(host) = &trail.facts.host {
        let named = windows.iter().find(|window| matching::names_session(window, &trail.facts));
        named.into_iter().for_each(|window| desktop.raise(window, None));
        return format!("asked {host} to select its pane");
    }
    let lineage: Vec<ProcessInfo> = match trail.pane(&windows) {
        Some(pane) => match pane.select() {
            Some(client) => process::lineage(client).collect(),
            None => return "its tmux pane is selected, but no terminal is attached".to_owned(),
        },
        None => trail.lineage.clone(),
    };
    let terminal = lineage.iter().find_map(|ancestor| platform::terminal_of(ancestor.process.pid));
    let editor = lineage.iter().find_map(|ancestor| Editor::called(&ancestor.name));
    let owned = matching::owned_by(&lineage, &windows);
    let by_folder = lineage.is_empty();
    let likely = if by_folder {
        matching::editors_of(&trail.facts.folder, &windows.iter().collect::<Vec<_>>())
    } else {
        matching::narrow(&owned, &trail.facts)
    };

    let window = match likely[..] {
        // A system that gives no titles lists an editor once, however many windows it has.
        [only] if editor.is_none() || !only.title.is_empty() => only,
        _ if editor.is_some() || by_folder => {
            let editor = editor.or(likely.first().and_then(|window| Editor::called(&window.program)));
            return open_project(Path::new(&trail.facts.folder), editor, chosen_editor, paths);
        }
        [] => return "its window could not be found".to_owned(),
        [first, ..] => {
            terminal.as_deref().and_then(|terminal| showing(terminal, &likely, desktop)).unwrap_or(first)
        }
    };
    desktop.raise(window, terminal.as_deref());
    "raised its window".to_owned()
}

/// Tells one program's windows apart by giving the terminal a title for a moment.
fn showing<'a>(terminal: &Path, candidates: &[&'a Window], desktop: &Desktop) -> Option<&'a Window> {
    let mark = format!("Beckon {}", beckon_protocol::new_decision_id());
    platform::write_to_terminal(terminal, &format!("\x1b[22;2t\x1b]2;{mark}\x07")).ok()?;
    let marked = (0..TITLE_POLLS).find_map(|_| {
        std::thread::sleep(TITLE_POLL);
        desktop.windows().into_iter().find(|window| window.title.contains(&mark))
    });
    let found =
        candidates.iter().copied().find(|window| Some(window.id) == marked.as_ref().map(|marked| marked.id));
    // Not every terminal keeps a stack of titles to pop.
    let before = found.map_or(String::new(), |window| one_line(&window.title, 200));
    let _ = platform::write_to_terminal(terminal, &format!("\x1b]2;{before}\x07\x1b[23;2t"));
    found
}

fn open_project(folder: &Path, editor: Option<&Editor>, chosen: &str, paths: &Paths) -> String {
    // This also keeps a folder from being read as an option.
    if !(folder.is_absolute() && folder.is_dir()) {
        return "it has no window, and its folder is not on this machine".to_owned();
    }
    let (editor, open) = match editor.or(Editor::called(chosen)) {
        Some(editor) => (Some(editor), editor.open_folder_around(folder, paths)),
        None if chosen.is_empty() => Editor::holding(folder, paths).unzip(),
        None => (None, None),
    };
    let mut command = match editor {
        Some(editor) => platform::editor_command(editor),
        None if chosen.is_empty() => return "it has no window, and no editor has its folder open".to_owned(),
        None => Command::new(chosen),
    };
    match launch(command.arg(open.as_deref().unwrap_or(folder))) {
        Ok(()) => "opened its project in the editor".to_owned(),
        Err(cause) => format!("could not start {}: {cause}", command.get_program().display()),
    }
}
