//! How soon a chat takes input, and whether its store slows as it grows.

use std::io::Read;

use beckon_store::{Body, Store};

use super::*;

const CHATS: usize = 20;

pub fn run(bench: &Bench) {
    let [few, many] = [10_000, 100_000].map(measure);
    bench.row_in_n("`beckon chat` to its prompt, with 100,000 messages", many[1], "1 N");
    for (index, what) in ["Listing chats", "Opening a chat", "Appending a message"].into_iter().enumerate() {
        let (few, many) = (few[index], many[index]);
        let ratio = format!("{:.2} times", many.div_duration_f64(few));
        row(
            &format!("{what}, 100,000 messages against 10,000"),
            format!("{many:.2?} against {few:.2?}"),
            ratio,
            "1.5 times",
        );
    }
}

fn measure(messages: usize) -> [Duration; 3] {
    let scratch = Scratch::new(beside_this_program("beckon"));
    // The prompt does not wait for the agent, so any program will do.
    scratch.add_script("claude", "exec cat >/dev/null");
    scratch.status();
    let (store, folder) =
        (Store::open(&scratch.paths().data).unwrap(), scratch.project().display().to_string());
    let reply = Body::Reply("A reply of an ordinary length. ".repeat(12));
    let entries = vec![(0, reply.clone()); messages / CHATS];
    let chats: Vec<_> = (0..CHATS)
        .map(|_| store.create_chat(&folder, "claude", None, "A chat", &entries).unwrap().0)
        .collect();
    let list = || time(|| assert!(scratch.beckon(&["chat", "--list"]).output().unwrap().status.success()));
    let open = || {
        let start = Instant::now();
        let mut chat = scratch
            .beckon(&["chat", "--silent"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut output, mut seen, mut chunk) = (chat.stdout.take().unwrap(), Vec::new(), [0; 512]);
        while !seen.ends_with(b"you> ") {
            let length = output.read(&mut chunk).unwrap();
            assert!(length > 0, "the chat ended");
            seen.extend(&chunk[..length]);
        }
        let took = start.elapsed();
        chat.wait().unwrap();
        took
    };
    [
        median(31, list),
        median(31, open),
        median(1001, || time(|| assert!(store.append(&chats[0].id, 0, &reply).is_ok()))),
    ]
}
