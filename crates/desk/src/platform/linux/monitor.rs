//! Which monitor the user is working on, and how dense it is.

use x11rb::protocol::randr::ConnectionExt as _;
use x11rb::protocol::xproto::ConnectionExt;

use super::x11::X11;
use crate::card::Area;

const USUAL_DPI: f32 = 96.0;

pub fn work_area(x11: &X11) -> Area {
    let screen = x11.screen();
    let whole = area(0, 0, screen.width_in_pixels.into(), screen.height_in_pixels.into());
    let listed =
        x11.connection.randr_get_monitors(x11.root, true).ok().and_then(|cookie| cookie.reply().ok());
    let mut monitors = listed.map(|reply| reply.monitors).unwrap_or_default();
    monitors.sort_by_key(|monitor| !monitor.primary);
    let monitors: Vec<Area> = monitors
        .iter()
        .map(|one| area(one.x.into(), one.y.into(), one.width.into(), one.height.into()))
        .collect();
    let attention = middle_of_active_window(x11).or_else(|| pointer(x11));
    let in_use = monitors.iter().find(|monitor| attention.is_some_and(|point| monitor.contains(point)));
    let monitor = *in_use.or(monitors.first()).unwrap_or(&whole);
    let free = match x11.property(x11.root, x11.atoms._NET_WORKAREA).numbers()[..] {
        [x, y, width, height, ..] => area(x as i32, y as i32, width, height),
        _ => return monitor,
    };
    let (x, y) = (monitor.x.max(free.x), monitor.y.max(free.y));
    let width = (monitor.x + monitor.width).min(free.x + free.width) - x;
    let height = (monitor.y + monitor.height).min(free.y + free.height) - y;
    // Some window managers report the free area of the main monitor alone.
    if width > monitor.width / 2.0 && height > monitor.height / 2.0 {
        Area { x, y, width, height }
    } else {
        monitor
    }
}

/// X11 has one scale for all monitors, which desktops publish as `Xft.dpi`.
pub fn scale(x11: &X11) -> f32 {
    let resources = x11rb::resource_manager::new_from_resource_manager(&x11.connection).ok().flatten();
    let dpi = resources.and_then(|resources| resources.get_value::<f32>("Xft.dpi", "").ok().flatten());
    dpi.filter(|dpi| dpi.is_finite()).map_or(1.0, |dpi| (dpi / USUAL_DPI).clamp(1.0, 4.0))
}

fn middle_of_active_window(x11: &X11) -> Option<(f32, f32)> {
    let window = x11.active_window()?;
    let size = x11.connection.get_geometry(window).ok()?.reply().ok()?;
    let middle = x11.connection.translate_coordinates(
        window,
        x11.root,
        (size.width / 2) as i16,
        (size.height / 2) as i16,
    );
    middle.ok()?.reply().ok().map(|middle| (middle.dst_x.into(), middle.dst_y.into()))
}

fn pointer(x11: &X11) -> Option<(f32, f32)> {
    x11.connection
        .query_pointer(x11.root)
        .ok()?
        .reply()
        .ok()
        .map(|pointer| (pointer.root_x.into(), pointer.root_y.into()))
}

fn area(x: i32, y: i32, width: u32, height: u32) -> Area {
    Area { x: x as f32, y: y as f32, width: width as f32, height: height as f32 }
}
