//! The phone's page and the editor's status bar, in real Chromium.

use beckon_rig::{Browser, Editor};
use beckon_store::{Body, Store};

use super::*;

pub fn phone(bench: &Bench) {
    let stage = Stage::new();
    let scratch = &stage.scratch;
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let options = [
        "phone",
        "pair",
        "--json",
        "--bind",
        "127.0.0.1",
        "--port",
        &port,
        "--url",
        &format!("https://phone.test:{port}"),
    ];
    let page = Browser::phone(scratch, &[]);
    page.open(scratch.run(&options).json()["url"].as_str().unwrap());
    page.wait_for_text("No agent is running.");
    let bytes = page
        .run("return performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)");
    row(
        "The phone's page, to first use",
        format!("{:.0} KB", bytes.as_f64().unwrap() / 1024.0),
        String::new(),
        "60 KB",
    );
    let shown = "document.querySelector('#decisions article')";
    bench.row_in_n("Hook start to the decision in the page", until_shown(&stage, &page, shown), "2.5 N");

    scratch.add_script("claude", "exec cat >/dev/null");
    let (store, folder) =
        (Store::open(&scratch.paths().data).unwrap(), scratch.project().display().to_string());
    let open_chat = |messages: usize| {
        let entries = vec![(0, Body::Reply("A reply of an **ordinary** length. ".repeat(12))); messages];
        let id = store.create_chat(&folder, "claude", None, "A chat", &entries).unwrap().0.id.0;
        let chat = scratch.start(&["chat", "--silent", "--resume", &id]);
        wait_in(&page, &format!("document.querySelector('a[href=\"#chat-{}\"]')", chat.pid()));
        let open = || {
            page.run("location.hash = ''; return new Promise((resume) => setTimeout(resume, 200))");
            let script = format!(
                "const began = performance.now(); location.hash = '#chat-{}'; return {}.then(() => performance.now() - began)",
                chat.pid(),
                promise("document.querySelector('#conversation:not([hidden]) article')")
            );
            Duration::from_secs_f64(page.run(&script).as_f64().unwrap() / 1000.0)
        };
        (median(15, open), chat)
    };
    let ((short, _), (long, _chat)) = (open_chat(30), open_chat(100_000));
    let ratio = format!("{:.2} times", long.div_duration_f64(short));
    row(
        "Opening a chat there, 100,000 messages against 30",
        format!("{long:.0?} against {short:.0?}"),
        ratio,
        "1 time",
    );

    let server = scratch
        .processes()
        .into_iter()
        .find(|pid| beckon_protocol::process::arguments(*pid).ends_with(&["phone".to_owned()]));
    let peaks =
        || [scratch.hub_pid(), server].map(|pid| status_field(format!("/proc/{}", pid.unwrap()), "VmHWM"));
    let before = peaks();
    page.type_into("#files", scratch.write("large.bin", vec![7; 100 << 20]).to_str().unwrap());
    page.wait_for_text("is attached.");
    let [hub, server] = [0, 1].map(|index| peaks()[index] - before[index]);
    row(
        "Growth of the hub and of the phone's server, in a 100 MB upload",
        format!("{hub} KB and {server} KB"),
        String::new(),
        "none in the hub",
    );
}

pub fn editor(bench: &Bench) {
    let stage = Stage::new();
    let editor = Editor::start(&stage.scratch);
    let window = editor.open(&stage.scratch, &stage.scratch.project());
    // The editor's own start would compete for the processor.
    std::thread::sleep(Duration::from_secs(8));
    let shown = "document.getElementById('beckon.beckon.status').textContent.includes('Needs You')";
    bench.row_in_n("Hook start to the editor's status bar", until_shown(&stage, &window.page, shown), "5 N");
    drop(window);
    let row = "[...document.querySelectorAll('.runtime-extensions-editor .monaco-list-row')].find((row) => row.innerText.includes('Beckon'))";
    let activation = median(5, || {
        let window = editor.open(&stage.scratch, &stage.scratch.project());
        window.run_command("Developer: Show Running Extensions");
        Duration::from_millis(beckon_rig::wait_for("its activation time", || {
            window.page.run(&format!("return Number({row}?.innerText.match(/(\\d+)ms/)[1])")).as_u64()
        }))
    });
    bench.row_in_n("The extension's activation, as the editor reports it", activation, "2.5 N");
}

/// By the clock that the page shares with us.
fn until_shown(stage: &Stage, page: &Browser, condition: &str) -> Duration {
    let request = stage.payload(0, "PermissionRequest").to_string();
    median(21, || {
        page.run(&format!("window.shown = {}.then(Date.now)", promise(condition)));
        std::thread::sleep(Duration::from_millis(300));
        let began = std::time::SystemTime::now().duration_since(std::time::UNIX_EPOCH).unwrap();
        let mut hook = stage.hook(request.as_bytes());
        std::thread::sleep(Duration::from_millis(150));
        let shown = Duration::from_millis(page.run("return window.shown").as_u64().unwrap());
        stage.scratch.answer(&stage.scratch.wait_for_decision(), &["deny"]);
        hook.wait().unwrap();
        wait_in(page, &format!("!{condition}"));
        shown.saturating_sub(began)
    })
}

fn wait_in(page: &Browser, condition: &str) {
    page.run(&format!("return {}", promise(condition)));
}

fn promise(condition: &str) -> String {
    let check = format!("() => {condition} && (observer.disconnect(), resume())");
    let everything = "{subtree: true, childList: true, characterData: true, attributes: true}";
    format!(
        "new Promise((resume) => {{ const check = {check}, observer = new MutationObserver(check); observer.observe(document, {everything}); check(); }})"
    )
}
