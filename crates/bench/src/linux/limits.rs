//! Each stated limit, just under and well over, with every process held to 512 MB of data.

use super::*;

const MEGABYTE: usize = 1 << 20;

pub fn run(_: &Bench) {
    let scratch = Scratch::new(beside_this_program("beckon"));
    scratch.add_script("claude", "exec cat >/dev/null");
    // The hub inherits the cap from whichever of these starts it.
    let capped = |arguments: &[&str], input: &str| {
        let mut running = Running::start(
            scratch
                .command("prlimit")
                .arg(format!("--data={}", 512 * MEGABYTE))
                .arg(scratch.binary())
                .args(arguments),
        );
        running.write(input).close_stdin();
        running
    };
    let report = |what: &str, work: &dyn Fn()| {
        row(what, format!("{:.0?}", time(work)), String::new(), "within 512 MB")
    };
    let request = |megabytes: usize| {
        let input =
            json!({"file_path": "big.txt", "content": "a line of text.\n".repeat(megabytes * MEGABYTE / 17)});
        json!({"session_id": "1", "cwd": scratch.project(), "hook_event_name": "PermissionRequest", "tool_name": "Write", "tool_input": input}).to_string()
    };
    let (under, over) = (request(63), request(200));
    report("A request of 63 MB, asked and answered", &|| {
        let mut hook = capped(&["hook", "claude"], &under);
        scratch.answer(&scratch.wait_for_decision(), &["allow"]);
        assert!(hook.wait().ok().contains("allow"));
    });
    report("One of 200 MB, refused", &|| capped(&["hook", "claude"], &over).wait().assert_silent());
    let rate = |command: String| {
        capped(&["risk", "--jsonl"], &json!({"command": command}).to_string()).wait().json()
    };
    report("A command of 31 KB, rated", &|| {
        assert_eq!(rate(format!("echo {}", "a".repeat(31_000)))["tier"], "low")
    });
    report("One of 10 MB, and one nested 5,000 deep, refused", &|| {
        for command in ["ls; ".repeat(10 * MEGABYTE / 4), "$(".repeat(5000) + &")".repeat(5000)] {
            assert_eq!(rate(command)["tier"], "high");
        }
    });
    report("A prompt of 10 MB, refused", &|| {
        assert!(capped(&["chat", "--silent"], &"a".repeat(10 * MEGABYTE)).wait().stdout.contains("1 MB"));
    });
}
