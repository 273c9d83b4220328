//! The floating cards. `state` is what the user has done, `layout` turns that into shapes, `canvas` into pixels,
//! and this file keeps the system's window in step and tells it what a click or key was aimed at.

mod access;
mod canvas;
mod layout;
mod state;
mod theme;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use beckon_core::alert::Alert;
use beckon_core::event::{Event, Snapshot};
use beckon_core::ids::AlertId;
use beckon_core::keys::Key;
use beckon_core::settings::Settings;
use beckon_core::settings::desk::{Corner, ThemeChoice};
use beckon_core::time::INPUT_GUARD;
use beckon_protocol::client::Client;

pub use self::access::Bridge;
pub use self::canvas::Area;
use self::canvas::{Canvas, Fonts};
use self::layout::{Region, Target};
use self::state::State;
use self::theme::Theme;
use crate::mailbox::Poster;
use crate::platform::Panel;

/// From the system's window. Points are in its pixels.
#[derive(Debug)]
pub enum Input {
    Moved(Option<(f32, f32)>),
    Pressed(f32, f32),
    Released(f32, f32),
    /// In lines; positive is down.
    Scrolled(isize),
    Key(Key),
    LostKeyboard,
    /// A screen reader pressed this node.
    Activated(accesskit::NodeId),
}

/// The monitor that the user is working on.
#[derive(Debug, Clone, Copy)]
pub struct Screen {
    /// Without panels and docks, in pixels.
    pub area: Area,
    pub scale: f32,
    pub is_dark: bool,
    /// Whether a window can be partly transparent, as a shadow needs.
    pub blends: bool,
}

const SMALLEST_SCALE: f32 = 0.6;
pub const PAGE_LINES: isize = layout::DETAIL_LINES as isize - 1;

pub struct Cards {
    state: State,
    poster: Poster,
    fonts: Fonts,
    window: Option<Window>,
    is_stale: bool,
}

struct Window {
    panel: Panel,
    bridge: Bridge,
    screen: Screen,
    has_keyboard: bool,
    /// Until then clicks go through to whatever they were meant for.
    solid_from: Option<Instant>,
    regions: Vec<Region>,
    /// Where on the screen each target is, and since when.
    settled: HashMap<Target, (Area, Instant)>,
    hovered: Option<Target>,
    pressed: Option<Target>,
}

impl Cards {
    pub fn new(hub: Arc<Client>, poster: Poster) -> Cards {
        Cards { state: State::new(hub), poster, fonts: Fonts::new(), window: None, is_stale: true }
    }

    /// `board` has already had this event.
    pub fn on_event(&mut self, event: &Event, board: &Snapshot, settings: &Settings) {
        self.state.on_event(event, board, settings);
        self.is_stale |=
            !matches!(event, Event::Session { .. } | Event::PresenceWanted { .. } | Event::Audio { .. });
    }

    /// Returns an alert whose session the user wants to go to.
    pub fn on_input(&mut self, input: Input, board: &Snapshot) -> Option<AlertId> {
        let window = self.window.as_mut()?;
        let mut clicked = None;
        match input {
            Input::Moved(point) => {
                let target = point.and_then(|point| window.target_at(point));
                self.is_stale |= std::mem::replace(&mut window.hovered, target) != window.hovered;
                return None;
            }
            Input::Pressed(x, y) => {
                window.pressed = window.target_at((x, y)).filter(|target| window.is_settled(target));
                return None;
            }
            Input::Released(x, y) => {
                clicked =
                    window.pressed.take().filter(|pressed| Some(pressed) == window.target_at((x, y)).as_ref())
            }
            Input::Activated(node) => {
                let region = window.regions.iter().find(|region| region.id() == node);
                clicked = region
                    .and_then(|region| region.target.clone())
                    .filter(|target| window.is_settled(target));
            }
            Input::Scrolled(lines) => self.state.scroll(lines),
            Input::Key(key) => self.state.press(key, board),
            Input::LostKeyboard if window.has_keyboard => self.state.focus(None),
            Input::LostKeyboard => {}
        }
        self.is_stale = true;
        self.state.click(clicked?, board)
    }

    /// Fails where no card can be drawn. `alerts` are those that should have one.
    pub fn show(&mut self, alerts: &[&Alert], board: &Snapshot, settings: &Settings) -> Result<(), String> {
        self.is_stale |= self.state.tick(board);
        let turns_solid =
            |window: &mut Window| window.solid_from.take_if(|from| *from <= Instant::now()).is_some();
        if !(self.window.as_mut().is_some_and(turns_solid) | std::mem::take(&mut self.is_stale)) {
            return Ok(());
        }
        let has_keyboard = self.state.has_keyboard();
        let is_empty = alerts.is_empty() && !has_keyboard && board.listening.is_none();
        self.window.take_if(|window| is_empty || window.has_keyboard != has_keyboard);
        if is_empty {
            return Ok(());
        }
        let drawn = self.draw(alerts, board, settings);
        if drawn.is_err() {
            self.window = None;
            self.state.focus(None);
        }
        drawn
    }

    /// How long until [`Cards::show`] has something new to do.
    pub fn patience(&self) -> Option<Duration> {
        let solid = self.window.as_ref().and_then(|window| window.solid_from);
        solid
            .map(|from| from.saturating_duration_since(Instant::now()))
            .into_iter()
            .chain(self.state.patience())
            .min()
    }

    pub fn is_on_screen(&self) -> bool {
        self.window.is_some()
    }

    fn draw(&mut self, alerts: &[&Alert], board: &Snapshot, settings: &Settings) -> Result<(), String> {
        let window = match &mut self.window {
            Some(window) => window,
            none => none.insert(Window::open(self.poster.clone(), self.state.has_keyboard())?),
        };
        let (screen, desk) = (window.screen, &settings.desk);
        let is_dark =
            desk.theme == ThemeChoice::Dark || (desk.theme == ThemeChoice::System && screen.is_dark);
        let mut scale =
            (screen.scale * desk.zoom.0 as f32 / 100.0).min(screen.area.width / layout::WINDOW_WIDTH);
        let (regions, picture) = loop {
            let mut canvas = Canvas::new(&mut self.fonts, scale);
            let look = layout::Look {
                theme: if is_dark { &Theme::DARK } else { &Theme::LIGHT },
                has_shadow: screen.blends,
                hovered: window.hovered.as_ref(),
                height_limit: screen.area.height / scale,
            };
            let (regions, height) = layout::stack(&mut canvas, &look, &self.state.view(alerts, board));
            if height <= look.height_limit || scale <= SMALLEST_SCALE {
                break (regions, canvas.paint(layout::WINDOW_WIDTH, height));
            }
            // Even one card is too tall, and its buttons would be off the screen.
            scale *= 0.9;
        };
        let picture = picture.ok_or("the screen has no room for a card")?;
        let (spare_width, spare_height) =
            (screen.area.width - picture.width() as f32, screen.area.height - picture.height() as f32);
        let x = screen.area.x
            + if matches!(desk.corner, Corner::TopLeft | Corner::BottomLeft) { 0.0 } else { spare_width };
        let y = screen.area.y
            + if matches!(desk.corner, Corner::TopLeft | Corner::TopRight) {
                0.0
            } else {
                spare_height.max(0.0)
            };
        window.place(regions, scale, (x, y));
        window.panel.show(&picture, (x as i32, y as i32), window.solid_from.is_none())?;
        window.panel.describe(window.bridge.update(&window.regions));
        Ok(())
    }
}

impl Window {
    fn open(poster: Poster, has_keyboard: bool) -> Result<Window, String> {
        let bridge = Bridge::new(poster.clone());
        let panel = Panel::open(poster, bridge.clone(), has_keyboard)?;
        Ok(Window {
            screen: panel.screen(),
            panel,
            bridge,
            has_keyboard,
            solid_from: (!has_keyboard).then(|| Instant::now() + INPUT_GUARD),
            regions: Vec::new(),
            settled: HashMap::new(),
            hovered: None,
            pressed: None,
        })
    }

    /// A target that is new, or has moved, takes no click for a moment.
    fn place(&mut self, mut regions: Vec<Region>, scale: f32, (x, y): (f32, f32)) {
        let before = std::mem::take(&mut self.settled);
        for region in &mut regions {
            region.area = region.area.scaled(scale);
            let Some(target) = region.target.clone() else { continue };
            let area = Area { x: region.area.x + x, y: region.area.y + y, ..region.area };
            let unmoved = before.get(&target).filter(|(old, _)| *old == area).copied();
            self.settled.insert(target, unmoved.unwrap_or((area, Instant::now())));
        }
        self.regions = regions;
        self.pressed = self.pressed.take().filter(|target| self.is_settled(target));
    }

    fn target_at(&self, point: (f32, f32)) -> Option<Target> {
        self.regions
            .iter()
            .rev()
            .filter(|region| region.area.contains(point))
            .find_map(|region| region.target.clone())
    }

    fn is_settled(&self, target: &Target) -> bool {
        self.settled.get(target).is_some_and(|(_, since)| since.elapsed() >= INPUT_GUARD)
    }
}
