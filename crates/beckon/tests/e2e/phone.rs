//! The page in a real Chromium over HTTPS, and pushes through a real ntfy.

use std::io::{Read, Write};
use std::net::TcpStream;

use beckon_rig::{Browser, claude, installed_program};

use super::*;

/// Turns the phone on under a name that is not localhost, which browsers would trust.
fn invite(scratch: &Scratch) -> (u16, String) {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let options =
        ["--bind", "127.0.0.1", "--port", &port.to_string(), "--url", &format!("https://phone.test:{port}")];
    (
        port,
        scratch.run(&[&["phone", "pair", "--json"], &options[..]].concat()).json()["url"]
            .as_str()
            .unwrap()
            .to_owned(),
    )
}

pub fn paired(scratch: &Scratch, arguments: &[&str]) -> Browser {
    let phone = Browser::phone(scratch, arguments);
    phone.open(&invite(scratch).1);
    wait_for_log(scratch, "Paired in");
    phone
}

#[track_caller]
pub fn tap(phone: &Browser, once_shown: &str, label: &str) {
    phone.wait_for_text(once_shown);
    pause_like_a_person();
    phone.click(label);
}

/// In light and in dark.
#[track_caller]
fn check_accessible(phone: &Browser, name: &str) {
    phone.run(
        &std::fs::read_to_string(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../../node_modules/axe-core/axe.min.js"
        ))
        .unwrap(),
    );
    for scheme in ["dark", "light"] {
        phone.devtools(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
        );
        let found = phone.run("return axe.run({rules: {'target-size': {enabled: true}}}).then(r => r.violations.map(v => v.id + v.nodes[0].html))");
        phone.screenshot(&format!("{name}-{scheme}"));
        assert_eq!(found, json!([]), "{name}, {scheme}");
    }
}

/// One request over plain HTTP, as a proxy on this machine would make it.
fn request(port: u16, start: &str, headers: &str, body: &str) -> String {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    let length = if headers.contains("Content-Length") {
        String::new()
    } else {
        format!("Content-Length: {}\r\n", body.len())
    };
    write!(stream, "{start} HTTP/1.1\r\n{headers}{length}Content-Type: application/json\r\nConnection: close\r\n\r\n{body}").unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}

/// The headers of a paired page.
fn pair_by_hand(port: u16, url: &str) -> String {
    let ours = format!("Host: phone.test:{port}\r\nOrigin: https://phone.test:{port}\r\n");
    let response = request(
        port,
        "POST /api/pair",
        &ours,
        &json!({"code": url.split_once("#code=").unwrap().1.to_uppercase()}).to_string(),
    );
    assert!(response.contains("HttpOnly; SameSite=Strict; Secure"), "{response}");
    format!("{ours}Cookie: {}\r\n", response.split_once("set-cookie: ").unwrap().1.split_once(';').unwrap().0)
}

#[test]
fn a_plain_claude_session_is_answered_or_wins_the_race_itself() {
    let (scratch, model) = with_claude();
    let script = [
        vec![Step::bash("touch one")],
        vec![Step::bash("touch two")],
        vec![questions()],
        vec![Step::say("All **done** <b>x</b>\n\nSecond part")],
    ];
    let terminal = claude::start(&scratch, &[&model.script(script)]);
    scratch.wait_for_decision();
    let phone = paired(&scratch, &[]);
    tap(&phone, "touch one", "Allow");
    wait_for_file(&scratch, "one");
    phone.wait_for_text("touch two");
    terminal.wait_for_text("touch two");
    super::claude::press_in_dialog(&terminal, "1");
    phone.wait_for_text("Answered in Claude.");
    tap(&phone, "Which features?", "Postgres");
    check_accessible(&phone, "questions");
    ["Auth", "Type an answer"].into_iter().for_each(|label| phone.click(label));
    phone.type_into("fieldset:last-of-type > input:not([hidden])", "Mail");
    phone.click("Answer");
    assert!(model.wait_for_tool_result("Postgres").to_string().contains("Auth, Mail"));
    tap(&phone, "Finished", "Claude");
    phone.wait_for_text("All done <b>x</b>\n\nSecond part");
    phone.wait_for_text("beckon chat --resume claude:");
}

#[test]
fn high_risk_is_confirmed_apart_and_the_page_is_honest_when_cut_off() {
    let scratch = scratch();
    let phone = paired(&scratch, &[]);
    let mut hook = ask_to_run(&scratch, "one", "cd web && rm -rf dist && git push -f origin main");
    let mut other = payload(&scratch, "two", "UserPromptSubmit");
    (other["cwd"], other["session_title"]) = ("/code/api".into(), "Speed up search".into());
    scratch.hook("claude", other).wait();
    phone.wait_for_text("Speed up search");
    pause_like_a_person();
    check_accessible(&phone, "decision");
    phone.click("Allow");
    phone.wait_for_text("Yes, allow it");
    phone.set_offline(true);
    // As on waking: the emulation leaves a connection that is already open alone.
    phone.run("document.dispatchEvent(new Event('visibilitychange'))");
    tap(&phone, "Offline", "Yes, allow it");
    phone.wait_for_text("may not have arrived");
    assert!(hook.is_running() && phone.text().contains("Yes, allow it"));
    let second = ask_to_run(&scratch, "two", "echo '<img src=x onerror=alert(1)>'");
    scratch.wait_for_decisions(2);
    phone.set_offline(false);
    tap(&phone, "<img src=x onerror=alert(1)>", "Yes, allow it");
    assert_eq!((behaviour_of(hook), phone.run("return document.images.length")), (json!("allow"), json!(0)));

    scratch.kill_hub();
    // Its return would move the page under the tap.
    scratch.wait_for_decision();
    let third = ask_to_run(&scratch, "three", "make later");
    tap(&phone, "make later", "Deny");
    assert_eq!(behaviour_of(third), "deny");
    scratch.ok(&["phone", "revoke", scratch.ok(&["phone", "devices"]).split_once(':').unwrap().0]);
    phone.wait_for_text("Pair this phone");
    assert!(!phone.text().contains("onerror"));
    check_accessible(&phone, "pairing");
    drop(second);
}

#[test]
fn a_chat_takes_prompts_files_and_dictation() {
    let (scratch, model) = with_claude();
    scratch.ok(&["config", "set", "voice.model", installed_program("BECKON_TEST_MODEL").to_str().unwrap()]);
    // Said once, after a pause: the browser plays it from before the page begins to record.
    let phrase = voice::phrase("run all of the tests again");
    scratch.tool(&["sox", "-R", phrase.to_str().unwrap(), "said.wav", "pad", "1", "1"]);
    let microphone =
        format!("--use-file-for-fake-audio-capture={}%noloop", scratch.project().join("said.wav").display());
    let phone = paired(
        &scratch,
        &["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream", &microphone],
    );
    let chat = scratch.start(&["chat", "--profile", "phone"]);
    tap(&phone, "Idle", "Claude");
    let prompt =
        model.script([vec![Step::say("It is **blue**:\n```css\ncolor: #2559e0;\n```"), Step::Pause]]);
    phone.type_into("#draft", &format!("What colour is this? {prompt}"));
    phone.type_into(
        "#files",
        scratch
            .write(scratch.root().join("a <b>.png"), include_bytes!("../../../../docs/cards.png"))
            .to_str()
            .unwrap(),
    );
    phone.wait_for_text("a <b>.png is attached.");
    phone.post("/refresh", json!({})).unwrap();
    tap(&phone, "a <b>.png", "Send");
    phone.wait_for_text("It is blue:");
    check_accessible(&phone, "chat");
    let sent = json!(model.requests()).to_string();
    assert!(
        sent.contains("Attached: .beckon-uploads/")
            && sent.contains("a__b_.png")
            && sent.contains("\"type\":\"image\"")
    );
    phone.click("Stop the turn");
    phone.wait_for_text("Interrupted.");
    chat.wait_for_text("From the phone: What colour is this?");

    phone.click("Dictate");
    phone.wait_for_text("Listening.");
    std::thread::sleep(Duration::from_secs(5));
    phone.click("Dictate");
    phone.wait_for_text("Heard: Run all of the tests again");
    ["Chats in shop", "New chat"].into_iter().for_each(|label| phone.click(label));
    wait_until("an empty chat", || !phone.text().contains("It is blue"));
    ["Chats in shop", "What colour"].into_iter().for_each(|label| phone.click(label));
    phone.wait_for_text("Today\nYou, ");
}

#[test]
fn without_its_cookie_host_and_origin_a_request_gets_nothing() {
    let scratch = scratch();
    let (port, url) = invite(&scratch);
    let status =
        |start: &str, headers: &str, body: &str| request(port, start, headers, body)[9..12].to_owned();
    let page = pair_by_hand(port, &url);
    let stranger = page.split_once("Cookie").unwrap().0;
    assert_eq!(status("GET /api/hello", &page, ""), "200");
    for start in [
        "GET /api/events",
        "GET /api/details?decision=x",
        "POST /api/answer",
        "POST /api/upload",
        "POST /api/dictate",
    ] {
        assert_eq!(status(start, stranger, "{}"), "401", "{start}");
    }
    assert_eq!(status("GET /api/hello", &page.replacen("phone.test", "other.test", 1), ""), "403");
    assert_eq!(
        status("POST /api/attend", &page.replace("https://phone.test", "https://other.test"), "{}"),
        "403"
    );
    let used_code = json!({"code": url.split_once("#code=").unwrap().1}).to_string();
    let guesses: Vec<String> = (0..11).map(|_| status("POST /api/pair", stranger, &used_code)).collect();
    assert_eq!((&*guesses[0], &*guesses[10]), ("403", "429"));
    assert!(request(port, "GET /", stranger, "").contains("default-src 'none'"));
    let secret = page.rsplit_once('=').unwrap().1.trim();
    assert_eq!(
        scratch
            .spawn(&["grep", "-r", "-D", "skip", secret, &scratch.beckon_home().to_string_lossy()])
            .finish()
            .code,
        Some(1)
    );
    scratch.ok(&["phone", "off"]);
    wait_until("the port to close", || TcpStream::connect(("127.0.0.1", port)).is_err());
}

#[test]
fn a_prompt_is_taken_once_and_a_bad_upload_leaves_no_file() {
    let (scratch, model) = with_claude();
    let (port, url) = invite(&scratch);
    let page = pair_by_hand(port, &url);
    let _chat = scratch.start(&["chat", "--silent", "--new"]);
    let session = scratch.wait_for_state("idle")["id"].as_str().unwrap().to_owned();
    let prompt = |session: &str| {
        request(
            port,
            "POST /api/prompt",
            &page,
            &json!({"session": session, "key": "k", "text": "once", "files": []}).to_string(),
        )
    };
    wait_until("the page to know the chat", || prompt(&session).contains("200 OK"));
    assert!(prompt(&session).contains("200 OK"));
    scratch.wait_for_state("finished");
    assert_eq!(
        (scratch.ok(&["chat", "--history"]).matches("You: once").count(), model.requests().is_empty()),
        (1, false)
    );

    let upload = format!("POST /api/upload?session={session}&name=..%2F..%2Fx");
    assert!(
        request(port, &upload, &format!("{page}Content-Length: 104857601\r\n"), "")
            .contains("over the limit of 100 MB")
    );
    let files = || std::fs::read_dir(scratch.project().join(".beckon-uploads")).map_or(0, Iterator::count);
    let mut cut_short = TcpStream::connect(("127.0.0.1", port)).unwrap();
    write!(cut_short, "{upload} HTTP/1.1\r\n{page}Content-Length: 100\r\n\r\nhalf").unwrap();
    wait_until("the upload to begin", || files() == 2);
    drop(cut_short);
    wait_until("only .gitignore to be left", || files() == 1);
    assert!(request(port, &upload, &page, "whole").ends_with("-x\""));

    let _private = scratch.start(&["chat", "--silent", "--new", "--no-phone"]);
    assert!(prompt(scratch.wait_for_state("idle")["id"].as_str().unwrap()).contains("410 Gone"));
}

#[test]
fn the_first_chat_offers_the_phone_once() {
    let (scratch, _model) = with_claude();
    for (key, value) in [("phone.offer", "true"), ("phone.bind", "127.0.0.1")] {
        scratch.ok(&["config", "set", key, value]);
    }
    let first = Terminal::start(&scratch, &scratch.beckon(&["chat", "--silent"]));
    first.wait_for_text("from your phone too?");
    first.press(&["y", "Enter"]);
    assert!(first.wait_for_text("you>").contains("this machine only"));
    let second = Terminal::start(&scratch, &scratch.beckon(&["chat", "--silent"])).wait_for_text("you>");
    assert!(second.contains('█') && second.contains("fingerprint") && !second.contains("[y/N]"));
}

#[test]
fn a_push_says_only_kind_tier_and_project_and_is_withdrawn() {
    let scratch = scratch();
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let (server, ntfy) = (format!("http://127.0.0.1:{port}"), installed_program("BECKON_TEST_NTFY"));
    let _ntfy = scratch.spawn(&[
        ntfy.to_str().unwrap(),
        "serve",
        "--listen-http",
        &server[7..],
        "--base-url",
        &server,
    ]);
    wait_until("ntfy", || TcpStream::connect(&server[7..]).is_ok());
    scratch.add_script("systemd-inhibit", "touch \"$HOME/awake\"; cat; rm \"$HOME/awake\"");
    let (page_port, _) = invite(&scratch);
    assert!(scratch.ok(&["phone", "push", &server]).contains("Install the ntfy app"));
    scratch.ok(&["config", "set", "phone.push_seconds", "1"]);
    let topic = scratch.ok(&["config", "get", "phone.ntfy"]);
    let receives = |text: &str| {
        wait_for(text, || {
            Some(scratch.tool(&["curl", "-s", &format!("{}/json?poll=1", topic.trim())]))
                .filter(|all| all.contains(text))
        })
    };
    receives("Pushes work.");
    let _hook = ask_to_run(&scratch, "one", "git push origin topic");
    let pushed = receives(r#""title":"Permission needed. High risk.","message":"shop""#);
    assert!(pushed.contains(&format!("https://phone.test:{page_port}")) && !pushed.contains("origin"));
    wait_for_file(&scratch, "../awake");
    scratch.hook("claude", payload(&scratch, "one", "Interrupt")).wait();
    receives("message_delete");
    wait_until("sleep to be allowed again", || !scratch.home().join("awake").exists());
}

#[test]
fn orca_reads_a_decision_in_the_page() {
    let mut scratch = scratch();
    let orca = speech::Orca::start(&mut scratch);
    scratch.ok(&["config", "set", "speech.enabled", "off"]);
    scratch.set_variable("ACCESSIBILITY_ENABLED", "1");
    let phone = Browser::start(&scratch, &["--force-renderer-accessibility"], json!({}));
    phone.open(&invite(&scratch).1);
    phone.wait_for_text("No agent is running.");
    orca.hears("Finished loading Beckon.");
    let _hook = ask_to_run(&scratch, "one", "npm test");
    orca.hears("Permission needed. Medium risk. Runs the tests. Claude in shop.");
}
