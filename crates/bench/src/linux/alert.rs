//! From a hook's start until the X server has the card on screen.

use beckon_rig::Desktop;
use x11rb::connection::Connection;
use x11rb::protocol::Event as XEvent;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt, EventMask};

use super::*;

pub fn run(bench: &Bench) {
    let mut scratch = Scratch::new(beside_this_program("beckon"));
    let _desktop = Desktop::start(&mut scratch);
    let (screen, _) = x11rb::connect(Some(scratch.tool(&["printenv", "DISPLAY"]).trim())).unwrap();
    let watched = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
    screen.change_window_attributes(screen.setup().roots[0].root, &watched).unwrap().check().unwrap();
    let wait_for = |is_it: fn(&XEvent) -> bool| while !is_it(&screen.wait_for_event().unwrap()) {};
    let stage = Stage::on(scratch);
    let request = stage.payload(0, "PermissionRequest").to_string();
    let show = || {
        let start = Instant::now();
        let mut hook = stage.hook(request.as_bytes());
        // The picture is the window's background, so the server paints it as it maps the window.
        wait_for(|event| matches!(event, XEvent::MapNotify(_)));
        let took = start.elapsed();
        let (_, id) = stage.next_decision();
        stage.hub.answer(Answer::choosing(id, "deny", Step::First, Via::Terminal)).unwrap();
        hook.wait().unwrap();
        wait_for(|event| matches!(event, XEvent::UnmapNotify(_)));
        std::thread::sleep(Duration::from_millis(300));
        took
    };
    let from_cold = || {
        let is_companion =
            |pid: &u32| beckon_protocol::process::arguments(*pid).contains(&"companion".to_owned());
        stage
            .scratch
            .processes()
            .into_iter()
            .filter(is_companion)
            .for_each(|pid| beckon_rig::signal(pid, "KILL"));
        std::thread::sleep(Duration::from_millis(100));
        show()
    };
    bench.row_in_n("Hook start to a card on screen, cold", median(15, from_cold), "2.5 N");
    bench.row_in_n("The same, warm", median(15, show), "1 N");
}
