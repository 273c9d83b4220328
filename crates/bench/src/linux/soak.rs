//! Many decisions, racing surfaces and random kills. It panics if any promise is broken.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use beckon_core::answer::{Pick, Verdict};
use beckon_core::decision::Decision;
use beckon_protocol::client::{Client, Start};
use beckon_protocol::messages::{Call, Response};
use beckon_protocol::process;
use beckon_rig::Desktop;

use super::*;

const SESSIONS: usize = 100;
const DECISIONS: usize = 10_000;
/// Further rounds without kills, since a killed hub cannot show a leak.
const CALM_ROUNDS: usize = 2500;
const MARK: &str = "soak-mark-";

struct Soak {
    scratch: Scratch,
    asked: AtomicUsize,
    /// The pid of each session's agent.
    agents: Mutex<HashMap<usize, u32>>,
    /// For each request: whether any surface sent an allow, and the hubs that took an answer to it.
    sent: Mutex<HashMap<usize, (bool, Vec<u32>)>>,
    orphaned: AtomicUsize,
    is_over: AtomicBool,
}

pub fn run(_: &Bench) {
    let mut scratch = Scratch::new(beside_this_program("beckon"));
    let _desktop = Desktop::start(&mut scratch);
    let (asked, agents, sent, orphaned, is_over) = Default::default();
    let soak = &Soak { scratch, asked, agents, sent, orphaned, is_over };
    let mut kills = [0; 4];
    let took = time(|| soak.round(DECISIONS, || kills = soak.kill_at_random()));
    let again = soak.sent.lock().unwrap().values().filter(|(_, hubs)| hubs.len() > 1).count();
    let [hubs, alerts, surfaces, agents] = kills;
    println!(
        "{DECISIONS} decisions in {took:.0?}. Killed: {hubs} hubs, {alerts} alert processes, {surfaces} surfaces, {agents} agents."
    );
    println!(
        "{} ended with their agent. {again} were asked again, since a hub died between taking and delivering.",
        soak.orphaned.load(Relaxed)
    );

    let [first, second] = [1, 2].map(|round| {
        soak.round(DECISIONS + round * CALM_ROUNDS, || {});
        soak.settle()
    });
    println!(
        "The hub's descriptors and heap in KB: {first:?}, and {second:?} after {CALM_ROUNDS} more decisions."
    );
    assert!(second.0 <= first.0 && second.1 < first.1 + first.1 / 4, "it leaks");
    let search = ["grep", "-rl", "-D", "skip", MARK, &soak.scratch.beckon_home().display().to_string()]
        .map(str::to_owned);
    assert_eq!(
        soak.scratch.spawn(&search.each_ref().map(String::as_str)).finish().stdout,
        "",
        "a command was written down"
    );
    println!(
        "None was lost, answered twice, misdirected or allowed unasked. One process is left, and no file holds a command."
    );
}

impl Soak {
    fn round(&self, until: usize, meanwhile: impl FnOnce() + Send) {
        self.is_over.store(false, Relaxed);
        std::thread::scope(|scope| {
            (0..3).for_each(|seed| drop(scope.spawn(move || self.be_a_surface(seed))));
            scope.spawn(meanwhile);
            let sessions: Vec<_> =
                (0..SESSIONS).map(|session| scope.spawn(move || self.be_a_session(session, until))).collect();
            sessions.into_iter().for_each(|session| session.join().unwrap());
            self.is_over.store(true, Relaxed);
        });
    }

    fn be_a_session(&self, session: usize, until: usize) {
        let start_agent = || self.scratch.command("sleep").arg("3600").spawn().unwrap();
        let mut agent = start_agent();
        while let Ok(number) =
            self.asked.fetch_update(Relaxed, Relaxed, |asked| (asked < until).then_some(asked + 1))
        {
            if agent.try_wait().unwrap().is_some() {
                agent = start_agent();
            }
            self.agents.lock().unwrap().insert(session, agent.id());
            let command = format!("{} {MARK}{number}", ["touch", "rm -rf"][number % 2]);
            let payload = json!({
                "session_id": agent.id().to_string(), "cwd": self.scratch.project(), "hook_event_name": "PermissionRequest",
                "tool_name": "Bash", "tool_input": {"command": command},
            });
            let mut hook = self.scratch.beckon(&["hook", "claude"]);
            let mut hook = hook
                .env("CLAUDE_PID", agent.id().to_string())
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap();
            hook.stdin.take().unwrap().write_all(payload.to_string().as_bytes()).unwrap();
            let printed = hook.wait_with_output().unwrap().stdout;
            if printed.is_empty() {
                assert!(
                    process::inspect(agent.id()).is_none(),
                    "request {number} was lost:\n{}",
                    self.scratch.log()
                );
                self.orphaned.fetch_add(1, Relaxed);
                continue;
            }
            let answer = serde_json::from_slice::<Value>(&printed).expect("one answer")["hookSpecificOutput"]
                ["decision"]
                .take();
            match answer["behavior"] == "allow" {
                true => assert!(
                    self.sent.lock().unwrap()[&number].0,
                    "request {number} was allowed without an answer"
                ),
                false => {
                    assert_eq!(answer["message"], number.to_string(), "an answer went to the wrong request")
                }
            }
        }
        self.agents.lock().unwrap().remove(&session);
        agent.kill().and_then(|()| agent.wait()).unwrap();
    }

    /// Each hangs up now and then, as a killed surface would.
    fn be_a_surface(&self, seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        while !self.is_over.load(Relaxed) {
            let Ok(hub) = Client::connect(&self.scratch.paths(), Start::Never) else {
                std::thread::sleep(Duration::from_millis(5));
                continue;
            };
            let Ok(Response::Health(health)) = hub.call(Call::Health) else { continue };
            let mut waiting = hub.status().map(|board| board.decisions).unwrap_or_default();
            random.shuffle(&mut waiting);
            waiting
                .iter()
                .take(random.usize(1..60))
                .for_each(|decision| self.answer(&hub, health.pid, decision, random.bool()));
            std::thread::sleep(Duration::from_millis(random.u64(..100)));
        }
    }

    fn answer(&self, hub: &Client, hub_pid: u32, decision: &Decision, allows: bool) {
        let number: usize =
            decision.preview.as_ref().and_then(|preview| preview.split_once(MARK)?.1.parse().ok()).unwrap();
        self.sent.lock().unwrap().entry(number).or_default().0 |= allows;
        let pick = Pick {
            choices: vec![if allows { "allow" } else { "deny" }.into()],
            text: (!allows).then(|| number.to_string()),
        };
        let answer = Answer {
            decision: decision.id.clone(),
            picks: vec![pick],
            step: Step::Both,
            via: Via::CommandLine,
        };
        if let Ok(Verdict::Taken { .. }) = hub.answer(answer) {
            let mut sent = self.sent.lock().unwrap();
            let hubs = &mut sent.entry(number).or_default().1;
            assert!(!hubs.contains(&hub_pid), "request {number} was answered twice");
            hubs.push(hub_pid);
        }
    }

    /// How many hubs, alert processes, surfaces and agents.
    fn kill_at_random(&self) -> [usize; 4] {
        let (mut random, mut kills) = (fastrand::Rng::with_seed(9), [0; 4]);
        let mut watch = self.scratch.start(&["watch"]);
        while !self.is_over.load(Relaxed) {
            std::thread::sleep(Duration::from_millis(random.u64(100..600)));
            let kind = random.usize(..4);
            let victim = match kind {
                0 => self.scratch.hub_pid(),
                1 => self
                    .scratch
                    .processes()
                    .into_iter()
                    .find(|pid| process::arguments(*pid).ends_with(&["desk".to_owned()])),
                2 => Some(watch.pid()),
                _ => self.agents.lock().unwrap().get(&random.usize(..SESSIONS)).copied(),
            };
            kills[kind] += usize::from(victim.is_some_and(process::kill));
            if kind == 2 {
                watch = self.scratch.start(&["watch"]);
            }
        }
        kills
    }

    /// The hub's descriptors and heap, once it is the only process of Beckon's.
    fn settle(&self) -> (usize, u64) {
        self.scratch
            .wait_for_status("an empty board", |status| (status["sessions"] == json!([])).then_some(()));
        self.scratch.ok(&["config", "set", "desk.style", "off"]);
        let is_beckon = |pid: &u32| process::inspect(*pid).is_some_and(|info| info.name == "beckon");
        beckon_rig::wait_until("one process", || {
            self.scratch.processes().into_iter().filter(is_beckon).count() == 1
        });
        self.scratch.ok(&["config", "set", "desk.style", "card"]);
        std::thread::sleep(Duration::from_millis(200));
        let hub = PathBuf::from(format!("/proc/{}", self.scratch.hub_pid().unwrap()));
        (hub.join("fd").read_dir().unwrap().count(), status_field(&hub, "RssAnon"))
    }
}
