//! Other applications, and signs of the user.

use std::path::Path;
use std::time::Duration;

use objc2::rc::autoreleasepool;
use objc2_app_kit::{
    NSApplicationActivationOptions, NSApplicationActivationPolicy, NSRunningApplication, NSWorkspace,
};
use serde_json::{Value, json};

use crate::place::{Window, WindowId};

const COMBINED_SESSION: i32 = 0;
const ANY_INPUT: u32 = u32::MAX;

#[link(name = "CoreGraphics", kind = "framework")]
unsafe extern "C" {
    safe fn CGEventSourceSecondsSinceLastEventType(state: i32, kind: u32) -> f64;
}

/// Each application counts as one window, whose id is its pid.
pub struct Desktop;

impl Desktop {
    pub fn open() -> Desktop {
        Desktop
    }

    pub fn windows(&self) -> Vec<Window> {
        autoreleasepool(|_| {
            let running = NSWorkspace::sharedWorkspace().runningApplications();
            let ordinary =
                running.iter().filter(|app| app.activationPolicy() == NSApplicationActivationPolicy::Regular);
            ordinary
                .filter_map(|app| {
                    let pid = u32::try_from(app.processIdentifier()).ok()?;
                    let program = app.localizedName()?.to_string();
                    Some(Window { id: WindowId(pid.into()), pid: Some(pid), program, title: String::new() })
                })
                .collect()
        })
    }

    pub fn active(&self) -> Option<WindowId> {
        autoreleasepool(|_| {
            NSWorkspace::sharedWorkspace()
                .frontmostApplication()?
                .processIdentifier()
                .try_into()
                .ok()
                .map(WindowId)
        })
    }

    pub fn idle(&self) -> Option<Duration> {
        Duration::try_from_secs_f64(CGEventSourceSecondsSinceLastEventType(COMBINED_SESSION, ANY_INPUT)).ok()
    }

    pub fn do_not_disturb(&self) -> bool {
        focus_is_on().unwrap_or(false)
    }

    /// Terminal and iTerm2 can be asked for the tab that has a given device.
    pub fn raise(&self, window: &Window, terminal: Option<&Path>) {
        let select = match window.program.as_str() {
            "Terminal" => {
                Some("for (const t of w.tabs()) if (t.tty() === tty) { t.selected = true; w.index = 1 }")
            }
            "iTerm2" => Some(
                "for (const t of w.tabs()) for (const s of t.sessions()) if (s.tty() === tty) { w.select(); t.select(); s.select() }",
            ),
            _ => None,
        };
        if let Some((select, terminal)) = select.zip(terminal) {
            let (app, tty) = (window.id.0, json!(terminal));
            let _ = super::run_script(&format!(
                "const tty = {tty}; for (const w of Application({app}).windows()) {{ {select} }}"
            ));
        }
        autoreleasepool(|_| {
            let app = NSRunningApplication::runningApplicationWithProcessIdentifier(window.id.0 as i32);
            #[allow(deprecated, reason = "before macOS 14 nothing is raised without it")]
            app.map(|app| app.activateWithOptions(NSApplicationActivationOptions::ActivateIgnoringOtherApps))
        });
    }
}

/// No interface tells this to a program without a bundle, but a Focus that was turned on by hand is in this file.
pub fn focus_is_on() -> Option<bool> {
    let path = std::env::home_dir()?.join("Library/DoNotDisturb/DB/Assertions.json");
    let store: Value = serde_json::from_slice(&std::fs::read(path).ok()?).ok()?;
    Some(store["data"][0]["storeAssertionRecords"].as_array().is_some_and(|records| !records.is_empty()))
}
