//! Another machine, behind a real sshd on loopback.

use beckon_protocol::process;
use beckon_rig::{claude, signal};

use super::*;

/// Serves `remote` as the host "box" of `local`'s own ssh settings.
fn serve(remote: &Scratch, local: &Scratch) -> Running {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let key = remote.root().join("key").display().to_string();
    remote.tool(&["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", &key]);
    let variables = format!(
        r#""HOME={}" BECKON_HOME={} PATH={}:/usr/bin:/bin"#,
        remote.home().display(),
        remote.beckon_home().display(),
        remote.bin().display()
    );
    // sshd would read this machine's real home, so the command runs in the scratch one.
    let settings = format!(
        "ListenAddress 127.0.0.1:{port}\nHostKey {key}\nAuthorizedKeysFile {key}.pub\nStrictModes no\nPidFile none\nPermitUserRC no\nUsePAM no\nSetEnv {variables}\n"
    );
    let settings = remote.write(remote.root().join("sshd.conf"), settings);
    let client = format!(
        "Host box\nHostName 127.0.0.1\nPort {port}\nIdentityFile {key}\nUserKnownHostsFile /dev/null\nStrictHostKeyChecking no\nLogLevel ERROR\n"
    );
    local.add_script(
        "ssh",
        &format!(
            r#"exec /usr/bin/ssh -F '{}' "$@""#,
            local.write(local.root().join("ssh.conf"), client).display()
        ),
    );
    // A server that runs as root needs this folder, which only its service makes.
    let _ = std::fs::create_dir_all("/run/sshd");
    let server = remote.spawn(&["/usr/sbin/sshd", "-D", "-e", "-f", settings.to_str().unwrap()]);
    wait_until("sshd", || server.stderr().contains("Server listening"));
    server
}

fn install_beckon(remote: &Scratch) {
    remote.add_script("beckon", &format!(r#"exec '{}' "$@""#, remote.binary().display()));
}

fn ssh_of(local: &Scratch) -> u32 {
    wait_for("ssh", || {
        local
            .processes()
            .into_iter()
            .find(|pid| process::inspect(*pid).is_some_and(|info| info.name == "ssh"))
    })
}

#[test]
fn a_remote_agent_alerts_here_and_not_there_and_is_answered_through_the_gate() {
    let ((remote, model), local) = (with_claude(), scratch());
    let _server = serve(&remote, &local);
    assert!(local.run(&["link", "box"]).failed().contains("Beckon is not installed there."));
    remote.add_script("beckon", r#"echo '{"hello": {"protocol": 99, "version": "9.0.0"}}'; cat"#);
    assert!(local.run(&["link", "box"]).failed().contains("It has Beckon 9.0.0"));
    install_beckon(&remote);
    assert!(local.ok(&["link", "box", "--at-login"]).contains("autostart/beckon.desktop"));
    wait_until("the link", || local.ok(&["link"]) == "box is linked.\n");

    let mut own = ask_to_run(&local, "own", "make secret");
    let mut events = local.watch();
    let script =
        [vec![Step::bash("rm -rf src; touch gone")], vec![questions()], vec![Step::say("Over there.")]];
    let _terminal = claude::start(&remote, &[&model.script(script)]);
    let asked = wait_for("the remote's request", || {
        Some(events.wait_for("asked")["decision"].take()).filter(|asked| asked["tier"] == "high")
    });
    assert_eq!(asked["words"]["project"], "shop on box");
    local.wait_for_status("its alert", |status| (status["alerts"].as_array()?.len() == 2).then_some(()));
    let there = remote.status();
    assert_eq!((&there["alerts"], there["decisions"].as_array().unwrap().len()), (&json!([]), 1));
    assert!(local.run(&["answer", asked["id"].as_str().unwrap(), "allow"]).failed().contains("--confirm"));
    local.answer(&asked, &["allow", "--confirm"]);
    wait_for_file(&remote, "gone");
    local.answer(&events.wait_for("asked")["decision"], &["2", "1,other", "--message", "Mail"]);
    assert!(model.wait_for_tool_result("Postgres").to_string().contains("Auth, Mail"));
    assert_eq!(events.wait_for("finished")["summary"], "Ran 1 command. Over there.");
    let summary = local.ok(&["summary"]);
    assert!(
        summary.contains("Claude in shop on box") && summary.contains("You allowed: Deletes"),
        "{summary}"
    );
    assert!(own.is_running() && !remote.log().contains("): alerted"));

    local.ok(&["unlink"]);
    local.wait_for_status("only its own session", |status| {
        (status["sessions"].as_array()?.len() == 1).then_some(())
    });
    assert!(!local.home().join(".config/autostart/beckon.desktop").exists());
}

#[test]
fn a_link_that_is_cut_in_mid_decision_delivers_nothing_late_and_asks_again() {
    let (remote, local) = (scratch(), scratch());
    let server = serve(&remote, &local);
    install_beckon(&remote);
    local.ok(&["config", "set", "links.unreachable_seconds", "2"]);
    local.ok(&["link", "box"]);
    let mut hook = ask_to_run(&remote, "one", "make");
    let first = local.wait_for_decision();

    // The network stalls with the answer on its way, and comes back too late.
    let ssh = ssh_of(&local);
    signal(ssh, "STOP");
    local.answer(&first, &["allow"]);
    std::thread::sleep(Duration::from_millis(6500));
    Running::start(local.command("sh").args(["-c", &format!("kill -s CONT {ssh}")])).finish();
    let second = local.wait_for_decision();
    assert!(hook.is_running() && second["id"] != first["id"]);

    signal(server.pid(), "STOP");
    signal(ssh_of(&local), "KILL");
    local.wait_for_state("unreachable");
    assert!(
        local.run(&["answer", second["id"].as_str().unwrap(), "allow"]).failed().contains("out of reach")
    );
    local.wait_for_status("a notice", |status| {
        (status["alerts"][0]["words"]["heading"] == "box is unreachable").then_some(())
    });
    remote.wait_for_status("its own alert", |status| status["alerts"][0].as_object().map(drop));
    signal(server.pid(), "CONT");
    local.answer(&local.wait_for_decision(), &["deny"]);
    assert_eq!(behaviour_of(hook), "deny");
    local.wait_for_status("the notice to go", |status| (status["alerts"] == json!([])).then_some(()));
}

#[test]
fn any_pipe_will_do_and_what_comes_up_it_stays_text_and_in_its_place() {
    let local = scratch();
    let mut own = ask_to_run(&local, "own", "make");
    let target = local.wait_for_decision();
    let session = json!({"id": "claude:own", "agent": "x", "agent_name": "A\u{1b}[2J", "folder": "/", "title": null, "is_off_phone": false});
    let lines = [
        json!({"hello": {"protocol": 1, "version": "0.1.0"}}),
        json!({"session": session}),
        json!("synced"),
        json!({"resolved": target["id"]}),
        json!({"ended": "claude:other"}),
    ];
    let said = local.write("said", lines.map(|line| format!("{line}\n")).concat());
    let heard = local.write(local.home().join("heard"), "");
    local.add_script("pipe", &format!(r#"echo A banner; cat '{}'; cat >>"$HOME/heard""#, said.display()));
    local.ok(&["link", "--", "pipe"]);
    let relayed = local.wait_for_state("idle");
    assert_eq!((&relayed["id"], &relayed["agent_name"]), (&json!("pipe/claude:own"), &json!("A<U+001B>[2J")));
    assert!(own.is_running() && local.wait_for_decision()["id"] == target["id"]);
    assert_eq!(std::fs::read_to_string(heard).unwrap(), "");
}

#[test]
fn machines_can_link_each_other_and_a_notice_waits_for_its_link() {
    let (one, other) = (scratch(), scratch());
    let link = |from: &Scratch, to: &Scratch| {
        let home = format!("BECKON_HOME={}", to.beckon_home().display());
        from.ok(&["link", "box", "--", "env", &home, to.binary().to_str().unwrap()]);
    };
    let alerts_of = |scratch: &Scratch, count: usize| {
        scratch.wait_for_status("its alerts", |status| {
            (status["alerts"].as_array()?.len() == count).then_some(())
        })
    };
    other.hook("claude", payload(&other, "one", "StopFailure")).wait();
    alerts_of(&other, 1);
    link(&one, &other);
    link(&other, &one);
    let _hook = ask_to_run(&other, "two", "make");
    alerts_of(&one, 2);
    alerts_of(&other, 0);
}
