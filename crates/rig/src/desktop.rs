//! A real desktop of one's own: an X server, a window manager and a session bus.

use crate::running::Running;
use crate::scratch::Scratch;
use crate::wait::{wait_for, wait_until};

/// With no services to start on demand, so that only what a test starts is there.
const BUS: &str = r#"<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen><policy context="default">
<allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy></busconfig>"#;
const FIND_CARD: &[&str] = &["xdotool", "search", "--onlyvisible", "--class", "^Beckon$"];

pub struct Desktop {
    _servers: Vec<Running>,
}

/// A window's place on the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Desktop {
    /// 1280 by 1024. Every later command in the scratch is on it.
    #[track_caller]
    pub fn start(scratch: &mut Scratch) -> Desktop {
        // Elsewhere, Xvfb could take the socket of a real display.
        crate::require_offline();
        let first_line = |server: &Running| {
            wait_for("a server's address", || Some(server.stdout().split_once('\n')?.0.to_owned()))
        };
        let display = scratch.spawn(&["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x1024x24"]);
        let configuration = scratch.write(scratch.root().join("bus.conf"), BUS);
        let bus = scratch.spawn(&[
            "dbus-daemon",
            "--nofork",
            "--print-address",
            "--config-file",
            &configuration.to_string_lossy(),
        ]);
        scratch.set_variable("DISPLAY", format!(":{}", first_line(&display)));
        scratch.set_variable("DBUS_SESSION_BUS_ADDRESS", first_line(&bus));
        let manager = scratch.spawn(&["openbox", "--startup", "echo ready"]);
        manager.wait_for_text("ready");
        Desktop { _servers: vec![manager, bus, display] }
    }
}

impl Scratch {
    /// Returns once it answers.
    #[track_caller]
    pub fn start_dunst(&self) -> Running {
        let dunst = self.spawn(&["dunst", "-print"]);
        self.wait_for_service("org.freedesktop.Notifications");
        dunst
    }

    #[track_caller]
    pub fn wait_for_service(&self, name: &str) {
        let list = [
            "dbus-send",
            "--print-reply",
            "--dest=org.freedesktop.DBus",
            "/",
            "org.freedesktop.DBus.ListNames",
        ];
        wait_until(name, || self.tool(&list).contains(name));
    }

    /// Beckon's window, if it is on screen.
    pub fn card(&self) -> Option<Place> {
        let found = self.spawn(&[FIND_CARD, &["getwindowgeometry", "--shell"]].concat()).finish().stdout;
        let field = |name: &str| {
            found.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
        };
        Some(Place { x: field("X")?, y: field("Y")?, width: field("WIDTH")?, height: field("HEIGHT")? })
    }

    /// A new one lets the pointer through to what is under it. This moves the pointer.
    pub fn is_card_solid(&self, card: Place) -> bool {
        let (x, y) = card.margin();
        let pointed =
            self.tool(&["xdotool", "mousemove", &x.to_string(), &y.to_string(), "getmouselocation"]);
        let own = self.spawn(FIND_CARD).finish().stdout;
        pointed.ends_with(&format!("window:{own}"))
    }

    #[track_caller]
    pub fn wait_for_card(&self) -> Place {
        wait_for("a card", || self.card())
    }

    #[track_caller]
    pub fn click(&self, (x, y): (i32, i32), times: u32) {
        self.tool(&[
            "xdotool",
            "mousemove",
            &x.to_string(),
            &y.to_string(),
            "click",
            "--repeat",
            &times.to_string(),
            "1",
        ]);
    }

    /// Of the window that has the keyboard.
    pub fn active_title(&self) -> String {
        self.spawn(&["xdotool", "getactivewindow", "getwindowname"]).finish().stdout.trim().to_owned()
    }

    /// A terminal window that keeps this title. Returns once it has the keyboard.
    #[track_caller]
    pub fn xterm(&self, title: &str, arguments: &[&str]) -> Running {
        let xterm =
            self.spawn(&[&["xterm", "-T", title, "-xrm", "*allowTitleOps: false"], arguments].concat());
        wait_until("the terminal's window", || self.active_title() == title);
        xterm
    }

    /// As six hexadecimal digits.
    #[track_caller]
    pub fn colour_at(&self, (x, y): (i32, i32)) -> String {
        let printed = self.tool(&[
            "import",
            "-window",
            "root",
            "-crop",
            &format!("1x1+{x}+{y}"),
            "-depth",
            "8",
            "txt:-",
        ]);
        printed.rsplit_once('#').expect("a colour").1[..6].to_owned()
    }
}

/// These are of the last card in the window.
impl Place {
    pub fn allow(self) -> (i32, i32) {
        (self.x + self.width - 76, self.y + self.height - 47)
    }

    pub fn deny(self) -> (i32, i32) {
        (self.x + self.width - 176, self.y + self.height - 47)
    }

    /// Details, or the confirming button.
    pub fn left_button(self) -> (i32, i32) {
        (self.x + 56, self.y + self.height - 47)
    }

    /// A spot with nothing on it.
    pub fn margin(self) -> (i32, i32) {
        (self.x + 21, self.y + self.height - 60)
    }
}
