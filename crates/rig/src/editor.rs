//! Real VS Code, as code-server in Chromium, with the built extension installed.

use std::path::Path;

use serde_json::json;

use crate::browser::Browser;
use crate::needs::installed_program;
use crate::running::Running;
use crate::scratch::Scratch;
use crate::wait::{wait_for, wait_showing};

pub struct Editor {
    address: String,
    _server: Running,
}

pub struct EditorWindow {
    pub page: Browser,
}

impl Editor {
    #[track_caller]
    pub fn start(scratch: &Scratch) -> Editor {
        let settings = json!({
            "telemetry.telemetryLevel": "off", "workbench.startupEditor": "none", "chat.disableAIFeatures": true,
            "terminal.integrated.gpuAcceleration": "off", "workbench.welcomePage.walkthroughs.openOnInstall": false,
            "workbench.secondarySideBar.defaultVisibility": "hidden", "git.enabled": false,
            "terminal.integrated.shellIntegration.enabled": false, "workbench.colorTheme": "Default Dark Modern",
            // It would announce the servers of other tests.
            "remote.autoForwardPorts": false,
        });
        let data = scratch.root().join("editor");
        scratch.write(data.join("User/settings.json"), settings.to_string());
        let programs = installed_program("BECKON_TEST_EDITOR").join("bin");
        let server = || {
            let mut command = scratch.command(programs.join("code-server"));
            command.env("PATH", format!("{}:{}:/usr/bin:/bin", scratch.bin().display(), programs.display()));
            command.env("EXTENSIONS_GALLERY", "{}").env("SHELL", "/bin/sh").arg("--user-data-dir").arg(&data);
            command.arg("--extensions-dir").arg(data.join("extensions"));
            command
        };
        Running::start(server().arg("--install-extension").arg(installed_program("BECKON_TEST_VSIX")))
            .finish()
            .ok();
        let options = [
            "--auth=none",
            "--bind-addr=127.0.0.1:0",
            "--disable-telemetry",
            "--disable-update-check",
            "--disable-workspace-trust",
        ];
        let running = Running::start(server().args(options));
        let address = wait_for("code-server", || {
            Some(running.stdout().split_once("HTTP server listening on ")?.1.lines().next()?.to_owned())
        });
        Editor { address, _server: running }
    }

    /// Returns once the extension has heard from the hub.
    #[track_caller]
    pub fn open(&self, scratch: &Scratch, folder: &Path) -> EditorWindow {
        let page = Browser::start(scratch, &["--headless", "--window-size=1200,800"], json!({}));
        page.open(&format!("{}?folder={}", self.address, folder.display()));
        let window = EditorWindow { page };
        window.wait_for_item("hooks", "Beckon's hooks are");
        window.set_focus(true);
        window
    }
}

impl EditorWindow {
    /// By the accessible label of one of Beckon's status bar items.
    #[track_caller]
    pub fn wait_for_item(&self, item: &str, label: &str) {
        wait_showing(&format!("{label:?} in the status bar"), || {
            let shown =
                self.page.run(&format!("return document.getElementById('beckon.beckon.{item}')?.ariaLabel"));
            shown
                .as_str()
                .filter(|shown| shown.contains(label))
                .map(drop)
                .ok_or_else(|| format!("{shown}\n{}", self.page.text()))
        });
    }

    #[track_caller]
    pub fn run_command(&self, name: &str) {
        self.page.press("\u{E031}");
        self.wait_for_list("");
        self.pick(name);
    }

    /// Filters the open list down to this, and takes it.
    #[track_caller]
    pub fn pick(&self, label: &str) {
        self.page.press(label);
        self.wait_for_list(label);
        self.page.press("\u{E007}");
    }

    /// Until the quick input has the keyboard, and a selected row that starts with this.
    #[track_caller]
    pub fn wait_for_list(&self, label: &str) {
        let script = "const box = document.activeElement.closest('.quick-input-widget');
            return box && (box.querySelector('.monaco-list-row.focused')?.innerText ?? '').trim()";
        wait_showing(&format!("{label:?} to be selected"), || {
            self.page
                .run(script)
                .as_str()
                .filter(|row| row.starts_with(label))
                .map(drop)
                .ok_or_else(|| self.page.text())
        });
    }

    /// Notifications slide in and push each other about, so a click aimed at a place can miss.
    #[track_caller]
    pub fn press_in_notification(&self, label: &str) {
        let script = format!(
            "const buttons = [...document.querySelectorAll('.notification-toast .monaco-button')];
            const button = buttons.findLast(button => button.textContent.trim() === {label:?});
            button?.click();
            return !!button"
        );
        wait_showing(&format!("{label:?} in a notification"), || {
            if self.page.run(&script) == true { Ok(()) } else { Err(self.page.text()) }
        });
    }

    /// A driven page always believes that it has focus.
    #[track_caller]
    pub fn set_focus(&self, has_focus: bool) {
        self.page.run(&format!(
            "document.hasFocus = () => {has_focus}; document.dispatchEvent(new Event('visibilitychange'))"
        ));
    }
}
