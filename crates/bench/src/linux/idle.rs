//! What is left once the agents have gone quiet.

use super::*;

const WATCHED_FOR: Duration = Duration::from_secs(10);

pub fn run(_: &Bench) {
    let stage = Stage::new();
    let mut request = stage.hook(stage.payload(0, "PermissionRequest").to_string().as_bytes());
    stage.next(|event| matches!(event, Event::Asked { .. }).then_some(()));
    stage.hook(stage.payload(0, "Stop").to_string().as_bytes()).wait().unwrap();
    request.wait().unwrap();
    let own = || stage.scratch.processes().into_iter().filter(|pid| *pid != stage.agent.pid()).count();
    beckon_rig::wait_until("the hub's children to leave", || own() == 1);

    let hub = PathBuf::from(format!("/proc/{}", stage.scratch.hub_pid().unwrap()));
    let wake_ups = || -> u64 {
        let threads = hub.join("task").read_dir().unwrap().flatten();
        threads.map(|thread| status_field(thread.path(), "voluntary_ctxt_switches")).sum()
    };
    let mut node = node().args(["-e", "setTimeout(() => {}, 60000)"]).spawn().unwrap();
    std::thread::sleep(Duration::from_secs(1));
    let before = wake_ups();
    std::thread::sleep(WATCHED_FOR);
    for (what, field, goal) in [
        ("Idle memory, against bare Node", "VmRSS", "0.33 times"),
        ("The same, without pages of program files", "RssAnon", "none"),
    ] {
        let [ours, nodes] = [hub.clone(), format!("/proc/{}", node.id()).into()]
            .map(|process| status_field(process, field) as f64 / 1024.0);
        row(what, format!("{ours:.1} MB against {nodes:.1} MB"), format!("{:.2} times", ours / nodes), goal);
    }
    node.kill().and_then(|()| node.wait()).unwrap();
    row(
        "Idle processes, and wake-ups in 10 s",
        format!("{} and {}", own(), wake_ups() - before),
        String::new(),
        "1 and 0",
    );
}
