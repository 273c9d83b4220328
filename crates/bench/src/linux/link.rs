//! What a link adds, over a pipe on this machine, which has no round trip of its own.

use super::*;

pub fn run(bench: &Bench) {
    let (remote, local) = (Stage::new(), Stage::new());
    let home = format!("BECKON_HOME={}", remote.scratch.beckon_home().display());
    local.scratch.ok(&["link", "box", "--", "env", &home, remote.scratch.binary().to_str().unwrap()]);
    let request = remote.payload(0, "PermissionRequest").to_string();
    let (delivery, answer) = local.round_trips(200, || remote.hook(request.as_bytes()));
    bench.row_in_n(
        "Hook start to a surface having the decision, over a link",
        delivery,
        "0.25 N, and half a round trip",
    );
    bench.row_in_n("Its answer to the hook's exit", answer, "0.25 N, and half a round trip");
}
