//! The cards' window on X11.
//!
//! Only an override-redirect window stays above a full-screen one, shows on every desktop and never takes the
//! keyboard. To take the keyboard on XWayland a window must be managed, so that is a second kind.

use std::sync::Arc;

use accesskit::TreeUpdate;
use beckon_protocol::platform::session_bus;
use tiny_skia::Pixmap;
use x11rb::connection::Connection;
use x11rb::image::{BitsPerPixel, Image, ImageOrder, ScanlinePad};
use x11rb::properties::{WmHints, WmSizeHints, WmSizeHintsSpecification};
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ClipOrdering, ColormapAlloc, ConfigureWindowAux, ConnectionExt,
    CreateGCAux, CreateWindowAux, EventMask, PropMode, Rectangle, StackMode, VisualClass, Window,
    WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use super::x11::{Outcome, X11};
use super::{bus, events, monitor};
use crate::card::{Bridge, Screen};
use crate::mailbox::Poster;

/// Flags that say "decorations", then none of them.
const UNDECORATED: [u32; 5] = [2, 0, 0, 0, 0];

pub struct Panel {
    x11: Arc<X11>,
    window: Window,
    depth: u8,
    blends: bool,
    has_keyboard: bool,
    /// The window that had the keyboard before.
    previous: Option<Window>,
    is_mapped: bool,
    bounds: accesskit::Rect,
    bridge: Bridge,
    reader: Option<accesskit_unix::Adapter>,
}

impl Panel {
    pub fn open(poster: Poster, bridge: Bridge, has_keyboard: bool) -> Result<Panel, String> {
        Panel::create(poster, bridge, has_keyboard).map_err(|error| error.to_string())
    }

    pub fn screen(&self) -> Screen {
        Screen {
            area: monitor::work_area(&self.x11),
            scale: monitor::scale(&self.x11),
            is_dark: bus::prefers_dark(),
            blends: self.blends,
        }
    }

    pub fn show(&mut self, picture: &Pixmap, place: (i32, i32), is_solid: bool) -> Result<(), String> {
        self.put(picture, place, is_solid).map_err(|error| error.to_string())
    }

    pub fn describe(&mut self, tree: TreeUpdate) {
        // Readers ignore a card without the keyboard. And AccessKit can drop the first call that it gets,
        // which stalls Orca for 15 seconds, just when it should be announcing the decision.
        if !self.has_keyboard || !session_bus::has_address() {
            return;
        }
        let bridge = || self.bridge.clone();
        let reader =
            self.reader.get_or_insert_with(|| accesskit_unix::Adapter::new(bridge(), bridge(), bridge()));
        reader.set_root_window_bounds(self.bounds, self.bounds);
        reader.update_if_active(|| tree);
        reader.update_window_focus_state(true);
    }

    fn create(poster: Poster, bridge: Bridge, has_keyboard: bool) -> Outcome<Panel> {
        let x11 = Arc::new(X11::connect()?);
        let (connection, atoms, screen) = (&x11.connection, &x11.atoms, x11.screen());
        let compositor = connection
            .intern_atom(false, format!("_NET_WM_CM_S{}", x11.screen_number).as_bytes())?
            .reply()?
            .atom;
        let has_compositor = connection.get_selection_owner(compositor)?.reply()?.owner != x11rb::NONE;
        let visual_of = |depth: u8| {
            let visuals = &screen.allowed_depths.iter().find(|allowed| allowed.depth == depth)?.visuals;
            let found = visuals
                .iter()
                .find(|visual| visual.class == VisualClass::TRUE_COLOR && visual.red_mask == 0xFF0000)?;
            Some((depth, found.visual_id))
        };
        let (depth, visual) = visual_of(32)
            .filter(|_| has_compositor)
            .or_else(|| visual_of(24))
            .ok_or("the display has too few colours")?;
        let (window, colours) = (connection.generate_id()?, connection.generate_id()?);
        connection.create_colormap(ColormapAlloc::NONE, colours, x11.root, visual)?;
        let pointer = EventMask::BUTTON_PRESS
            | EventMask::BUTTON_RELEASE
            | EventMask::POINTER_MOTION
            | EventMask::LEAVE_WINDOW;
        let wanted = pointer | EventMask::KEY_PRESS | EventMask::FOCUS_CHANGE | EventMask::STRUCTURE_NOTIFY;
        let attributes = CreateWindowAux::new()
            .override_redirect(u32::from(!has_keyboard))
            .border_pixel(0)
            .colormap(colours)
            .event_mask(wanted);
        connection
            .create_window(
                depth,
                window,
                x11.root,
                0,
                0,
                1,
                1,
                0,
                WindowClass::INPUT_OUTPUT,
                visual,
                &attributes,
            )?
            .check()?;

        let kind = if has_keyboard {
            atoms._NET_WM_WINDOW_TYPE_DIALOG
        } else {
            atoms._NET_WM_WINDOW_TYPE_NOTIFICATION
        };
        connection.change_property8(
            PropMode::REPLACE,
            window,
            AtomEnum::WM_NAME,
            AtomEnum::STRING,
            b"Beckon",
        )?;
        connection.change_property8(
            PropMode::REPLACE,
            window,
            AtomEnum::WM_CLASS,
            AtomEnum::STRING,
            b"beckon\0Beckon\0",
        )?;
        connection.change_property32(
            PropMode::REPLACE,
            window,
            atoms._NET_WM_WINDOW_TYPE,
            AtomEnum::ATOM,
            &[kind],
        )?;
        connection.change_property32(
            PropMode::REPLACE,
            window,
            atoms._NET_WM_STATE,
            AtomEnum::ATOM,
            &[atoms._NET_WM_STATE_ABOVE],
        )?;
        connection.change_property32(
            PropMode::REPLACE,
            window,
            atoms.WM_PROTOCOLS,
            AtomEnum::ATOM,
            &[atoms.WM_DELETE_WINDOW],
        )?;
        connection.change_property32(
            PropMode::REPLACE,
            window,
            atoms._MOTIF_WM_HINTS,
            atoms._MOTIF_WM_HINTS,
            &UNDECORATED,
        )?;
        WmHints { input: Some(has_keyboard), ..WmHints::new() }.set(connection, window)?;
        connection.change_window_attributes(
            x11.root,
            &ChangeWindowAttributesAux::new().event_mask(EventMask::PROPERTY_CHANGE),
        )?;

        let (previous, listener) = (x11.active_window(), x11.clone());
        std::thread::spawn(move || drop(events::forward(&listener, window, has_keyboard, &poster)));
        let bounds = accesskit::Rect::ZERO;
        Ok(Panel {
            x11,
            window,
            depth,
            blends: depth == 32,
            has_keyboard,
            previous,
            is_mapped: false,
            bounds,
            bridge,
            reader: None,
        })
    }

    /// The picture becomes the window's background, which the server then repaints by itself.
    fn put(&mut self, picture: &Pixmap, (x, y): (i32, i32), is_solid: bool) -> Outcome<()> {
        let (connection, window) = (&self.x11.connection, self.window);
        let (width, height) = (u16::try_from(picture.width())?, u16::try_from(picture.height())?);
        let bytes = crate::platform::blue_first(picture);
        let image = Image::new(
            width,
            height,
            ScanlinePad::Pad32,
            self.depth,
            BitsPerPixel::B32,
            ImageOrder::LsbFirst,
            bytes.into(),
        )?;
        let (background, pen) = (connection.generate_id()?, connection.generate_id()?);
        connection.create_pixmap(self.depth, background, window, width, height)?;
        connection.create_gc(pen, background, &CreateGCAux::new())?;
        image.native(connection.setup())?.put(connection, background, pen, 0, 0)?;
        connection.change_window_attributes(
            window,
            &ChangeWindowAttributesAux::new().background_pixmap(background),
        )?;
        connection.free_gc(pen)?;
        connection.free_pixmap(background)?;

        let outline = outline(picture);
        if !self.blends {
            connection.shape_rectangles(
                SO::SET,
                SK::BOUNDING,
                ClipOrdering::UNSORTED,
                window,
                0,
                0,
                &outline,
            )?;
        }
        connection.shape_rectangles(
            SO::SET,
            SK::INPUT,
            ClipOrdering::UNSORTED,
            window,
            0,
            0,
            if is_solid { &outline } else { &[] },
        )?;
        let position = Some((WmSizeHintsSpecification::UserSpecified, x, y));
        WmSizeHints { position, ..WmSizeHints::new() }.set_normal_hints(connection, window)?;
        connection.configure_window(
            window,
            &ConfigureWindowAux::new().x(x).y(y).width(u32::from(width)).height(u32::from(height)),
        )?;
        if !std::mem::replace(&mut self.is_mapped, true) {
            connection.configure_window(window, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?;
            connection.map_window(window)?;
        }
        self.bounds = accesskit::Rect::from_origin_size(
            (f64::from(x), f64::from(y)),
            (f64::from(width), f64::from(height)),
        );
        Ok(connection.clear_area(false, window, 0, 0, 0, 0)?.check()?)
    }
}

impl Drop for Panel {
    fn drop(&mut self) {
        if let Some(previous) = self.previous.filter(|_| self.x11.active_window() == Some(self.window)) {
            let _ = self.x11.activate(previous);
        }
        let _ = self.x11.connection.destroy_window(self.window).map(|destroyed| destroyed.check());
    }
}

/// The cards without their shadows or the gaps between them. Each row of the picture crosses at most one.
fn outline(picture: &Pixmap) -> Vec<Rectangle> {
    let mut outline: Vec<Rectangle> = Vec::new();
    for (row, y) in picture.pixels().chunks(picture.width() as usize).zip(0..) {
        let is_card = |pixel: &tiny_skia::PremultipliedColorU8| pixel.alpha() > 200;
        let Some((first, last)) = row.iter().position(is_card).zip(row.iter().rposition(is_card)) else {
            continue;
        };
        let (x, width) = (first as i16, (last - first + 1) as u16);
        match outline.last_mut() {
            Some(above) if (above.x, above.width, above.y + above.height as i16) == (x, width, y) => {
                above.height += 1
            }
            _ => outline.push(Rectangle { x, y, width, height: 1 }),
        }
    }
    outline
}
