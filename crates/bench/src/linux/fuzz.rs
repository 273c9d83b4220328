//! Mutations of real input, through each reader. A panic, a hook that makes a sound or a hub that dies is a fault.

use std::os::unix::net::UnixStream;

use beckon_agents::AGENTS;
use beckon_agents::driver::{self, Event as Driven, Launch, Outbox};
use beckon_core::request::Reply;
use beckon_core::{html, speech};

use fastrand::Rng;

use super::*;

const EACH_FOR: Duration = Duration::from_secs(12);
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\"", "{", "}", "[", "]", ",", ":", "\\", "\n", "\r\n", "\u{FEFF}", "é", "\u{202E}", "\0", "*** ", "```", "](", "<", "|", "#", "=", "//", "-1", "@@", "no ",
];
const TEXT: &str = "# Plan\n\nYes, **two** and [a](https://x.test) `b`\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\n```sh\nls\n```\n- one";
const SETTINGS: &str = "[sound]\nquiet_hours = \"22:00-07:30\"\nvolume = 5\n[[links.machines]]\nname = \"a\"\ncommand = [\"b\"]\n";
const HOOK_FILE: &str = r#"{"a": 1, "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "x"}]}]}}"#;

macro_rules! seeds {
    ($kind:literal) => {
        [
            include_str!(concat!("../../seeds/claude-", $kind, ".jsonl")),
            include_str!(concat!("../../seeds/codex-", $kind, ".jsonl")),
            include_str!(concat!("../../seeds/gemini-", $kind, ".jsonl")),
        ]
        .map(|lines| lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>())
    };
}

pub fn run(_: &Bench) {
    let stage = Stage::new();
    stage.scratch.ok(&["config", "set", "desk.style", "off"]);
    let hub = stage.scratch.hub_pid();
    hooks(&stage);
    drivers();
    socket_and_link(&stage);
    texts(&stage.scratch);
    assert_eq!(stage.scratch.hub_pid(), hub, "the hub died");
    assert!(!stage.scratch.log().contains(" fault: "), "{}", stage.scratch.log());
}

fn repeat(what: &str, mut attempt: impl FnMut(&mut Rng)) {
    let (began, mut random, mut count, mut slowest) = (Instant::now(), Rng::with_seed(1), 0, Duration::ZERO);
    while began.elapsed() < EACH_FOR {
        (slowest, count) = (slowest.max(time(|| attempt(&mut random))), count + 1);
    }
    row(what, format!("{count} rounds"), format!("the slowest {slowest:.0?}"), "no fault");
}

fn hooks(stage: &Stage) {
    let seeds = seeds!("hooks");
    repeat("Hook payloads, through the hook and the hub", |random| {
        let agent = random.usize(..AGENTS.len());
        let mut hook = stage.scratch.hook(AGENTS[agent].id(), mutant(&seeds[agent], random));
        beckon_rig::wait_until("the hook", || {
            for decision in stage
                .hub
                .status()
                .unwrap()
                .decisions
                .into_iter()
                .filter(|decision| !decision.choices.is_empty())
            {
                stage.hub.details(decision.id.clone()).ok();
                stage.scratch.run(&["answer", &decision.id.0, "deny"]);
            }
            !hook.is_running()
        });
        let outcome = hook.wait();
        assert!(
            outcome.code == Some(0) && outcome.stderr.is_empty() && !outcome.stdout.contains("allow"),
            "{outcome:?}"
        );
        stage.events.try_iter().for_each(drop);
    });
}

fn drivers() {
    let (seeds, agents) = (seeds!("driven"), driver::drivable(&Default::default()));
    repeat("A driven agent's messages, 100 a round", |random| {
        let (agent, mut out) = (random.usize(..seeds.len()), Outbox::default());
        let (_, mut driver) =
            agents[agent].launch(&Launch { folder: "/none".as_ref(), resume: None, mode: None }, &mut out);
        let mut sent = Vec::new();
        driver.prompt(&"Go".into(), &mut out);
        for _ in 0..100 {
            sent.append(&mut out.messages);
            let mut message = mutant(&seeds[agent], random);
            if message["method"].is_null() && message.is_object() && !sent.is_empty() {
                message["id"] = sent[random.usize(..sent.len())]["id"].clone();
            }
            driver.receive(message, &mut out);
            let replies = [
                Reply::Allow { offer: Some("always".into()) },
                Reply::Deny { message: Some("No".into()) },
                Reply::Answers(vec![vec![]]),
            ];
            for event in std::mem::take(&mut out.events) {
                if let Driven::Asked { request, .. } = event {
                    driver.answer(&request.id, &replies[random.usize(..3)], &mut out);
                }
            }
        }
        driver.interrupt(&mut out);
    });
}

fn socket_and_link(stage: &Stage) {
    let option = json!({"label": "a", "description": null, "preview": null});
    let subjects = [
        json!({"questions": [{"text": "?", "options": [option], "multi_select": true}]}),
        json!({"permission": {"action": {"type": "patch", "files": [{"from": "a", "to": "b", "hunks": "+c"}]}, "offers": []}}),
    ];
    let requests = subjects.map(|subject| json!({"id": "d", "cwd": "/", "from_subagent": false, "hold": "racing", "subject": subject}));
    let facts = json!({"id": "s", "agent": "a", "agent_name": "A", "folder": "/", "takes_prompts": true, "is_off_phone": false, "speech": "off", "place": {}});
    let calls = requests.iter().map(|request| json!({"report": {"session": "s", "event": {"asked": request}}})).chain([
        json!({"drive": facts}),
        json!({"answer": {"decision": "d", "picks": [{"choices": ["1"], "text": "t"}], "step": "both", "via": "command_line"}}),
        json!({"presence": {"idle_ms": 1, "do_not_disturb": false, "focus": [["s", "here"]]}}),
        json!({"window": {"is_focused": true, "is_remote": false, "folders": ["/"], "host": 1, "terminals": [1]}}),
        json!({"summaries": {"last_ms": 1}}),
        json!({"details": "d"}),
    ]);
    let calls: Vec<Value> = calls.map(|call| json!({"call": {"id": 1, "call": call}})).collect();
    let lines = |seeds: &[Value], random: &mut Rng| {
        (0..100).map(|_| format!("{}\n", mutant(seeds, random))).collect::<String>()
    };
    repeat("Lines on the hub's socket, 100 a round", |random| {
        let fresh = lines(&calls, random).replace("\"d\"", &format!("\"{}\"", random.u64(..)));
        UnixStream::connect(stage.scratch.paths().socket()).unwrap().write_all(fresh.as_bytes()).unwrap();
        stage.hub.status().unwrap();
        stage.events.try_iter().for_each(drop);
    });

    let relayed = requests
        .iter()
        .map(|request| json!({"asked": {"request": request, "ratings": {"offers": []}}}))
        .chain([
            json!({"state": {"state": "stuck", "for_ms": 1, "summary": "a"}}),
            json!({"notice": {"kind": "failed", "tier": "high", "heading": "a", "sentence": "b"}}),
        ]);
    let others = [
        json!({"session": facts}),
        json!("synced"),
        json!({"resolved": "d"}),
        json!({"let_go": "d"}),
        json!({"ended": "s"}),
        json!({"beat": 1}),
    ];
    let up: Vec<Value> = relayed.map(|relayed| json!({"relayed": ["s", relayed]})).chain(others).collect();
    let pipe = stage.scratch.root().join("pipe");
    stage.scratch.tool(&["mkfifo", pipe.to_str().unwrap()]);
    stage
        .hub
        .set_setting(
            "links.machines",
            &format!(r#"[{{name = "box", command = ["cat", "{}"]}}]"#, pipe.display()),
        )
        .unwrap();
    let mut pipe = std::fs::File::create(pipe).unwrap();
    repeat("Lines from a linked machine, 100 a round", |random| {
        pipe.write_all(lines(&up, random).as_bytes()).unwrap();
        std::thread::sleep(Duration::from_millis(20));
        stage.events.try_iter().for_each(drop);
    });
}

fn texts(scratch: &Scratch) {
    repeat("Markdown, spoken commands, settings and agents' settings", |random| {
        let text = garbled(TEXT, random);
        assert!(!html::render(&text, false).contains("<a "));
        std::hint::black_box((speech::reply(&text), speech::understand(&garbled("yes one and two", random))));
        let _ = beckon_protocol::settings::set(
            &scratch.write("settings.toml", garbled(SETTINGS, random)),
            "sound.volume",
            "7",
        );
        let agent = AGENTS[random.usize(..AGENTS.len())];
        let file = agent.hook_file(Some(&scratch.project()));
        scratch.write(&file.path, garbled(HOOK_FILE, random));
        if let Some(after) =
            file.plan_setup("/bin/beckon", &agent.events(None)).ok().and_then(|change| change.after)
        {
            scratch.write(&file.path, after);
            assert_eq!(file.entries().unwrap().len(), agent.events(None).len());
        }
    });
}

fn mutant(seeds: &[Value], random: &mut Rng) -> Value {
    let mut value = seeds[random.usize(..seeds.len())].clone();
    (0..random.usize(..3)).for_each(|_| mutate(&mut value, random));
    value
}

fn mutate(value: &mut Value, random: &mut Rng) {
    let goes_deeper = random.u8(..8) > 0;
    let odd = [
        json!(null),
        json!([]),
        json!({}),
        json!(""),
        json!(u64::MAX),
        json!(-1),
        json!(true),
        json!([null]),
    ];
    match value {
        Value::Object(fields) if goes_deeper && !fields.is_empty() => {
            let index = random.usize(..fields.len());
            mutate(fields.values_mut().nth(index).unwrap(), random)
        }
        Value::Array(items) if goes_deeper && !items.is_empty() => {
            let index = random.usize(..items.len());
            mutate(&mut items[index], random)
        }
        Value::String(text) if goes_deeper => *text = garbled(text, random),
        _ => *value = odd[random.usize(..odd.len())].clone(),
    }
}

fn garbled(text: &str, random: &mut Rng) -> String {
    let mut text = text.to_owned();
    for _ in 0..random.usize(1..4) {
        let start = text.floor_char_boundary(random.usize(..=text.len()));
        let end = text.floor_char_boundary(start + random.usize(..4));
        let times = if random.u8(..20) == 0 { 2000 } else { 1 };
        text.replace_range(start..end, &PIECES[random.usize(..PIECES.len())].repeat(times));
    }
    text
}
