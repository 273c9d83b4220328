use std::fs;

use beckon_core::answer::Via;
use beckon_core::decision::Role;
use beckon_core::summary::{Effects, Tally};
use beckon_core::tier::Tier;
use tempfile::{TempDir, tempdir};

use super::*;

fn prompt(text: &str) -> Body {
    Body::Prompt(text.to_owned())
}

fn new_chat(store: &Store, folder: &str, first: &str) -> (Chat, Claim) {
    store.create_chat(folder, "claude", None, first, &[(1, prompt(first))]).unwrap()
}

fn bodies(store: &Store, chat: &Chat) -> Vec<Body> {
    store.entries_before(&chat.id, None, 100).unwrap().into_iter().map(|entry| entry.body).collect()
}

fn data_holding(contents: &[u8]) -> TempDir {
    let data = tempdir().unwrap();
    fs::write(Store::path_in(data.path()), contents).unwrap();
    data
}

fn check_refused_and_untouched(data: &TempDir, expected: &str) {
    let path = Store::path_in(data.path());
    let before = fs::read(&path).unwrap();
    let refusal = Store::open(data.path()).err().unwrap().to_string();
    assert!(refusal.contains(expected), "{refusal}");
    assert!(fs::read(&path).unwrap() == before);
}

const FORMAT_1: &[u8] = include_bytes!("../fixtures/format-1.db");

#[test]
fn a_stored_database_of_format_1_opens_whole() {
    let data = data_holding(FORMAT_1);
    let store = Store::open(data.path()).unwrap();
    let [chat] = &store.chats("/home/dev/api").unwrap()[..] else { panic!("one chat") };
    assert_eq!((chat.number, &*chat.agent, &*chat.title), (1, "claude", "Fix the login"));
    assert_eq!(chat.agent_session.as_deref(), Some("11111111-2222-4333-8444-555555555555"));
    let record = DecisionRecord {
        tool: "Bash".into(),
        tier: Some(Tier::High),
        answer: Some(Role::Deny),
        via: Some(Via::Phone),
    };
    let expected = [
        prompt("Fix the login"),
        Body::Decision { record, outcome: "Denied from the phone.".into() },
        Body::Note("Interrupted.".into()),
        Body::Reply("Cut off in mid-sen".into()),
    ];
    assert_eq!(bodies(&store, chat), expected);
}

#[test]
fn a_stored_database_of_format_2_opens_whole() {
    let data = data_holding(include_bytes!("../fixtures/format-2.db"));
    let store = Store::open(data.path()).unwrap();
    let [chat] = &store.chats("/home/dev/api").unwrap()[..] else { panic!("one chat") };
    assert!(chat.is_off_phone);
    assert_eq!(bodies(&store, chat).len(), 4);
    let phone = Device { id: "k7m2qp".into(), name: "iPhone".into(), paired_ms: 1000, used_ms: 2000 };
    assert_eq!(store.recognise_device(b"hash", 2000).unwrap(), Some(phone));
    let [turn] = &store.turns_since(0, 3000).unwrap()[..] else { panic!("one turn") };
    assert_eq!(
        (&*turn.session.0, &*turn.agent, &*turn.project, turn.ended),
        ("claude:1", "Claude", "api", 3000)
    );
    let tally = Tally {
        turns: 1,
        lasted_ms: 720_000,
        waited_ms: 9000,
        files_edited: 9,
        commands: 23,
        commands_failed: 2,
        unasked: vec![Effects { tier: Tier::Critical, kind: "a force-push".into(), count: 1 }],
        refused: 3,
    };
    assert_eq!(turn.tally, tally);
}

#[test]
fn a_reply_is_whole_at_every_moment() {
    let data = tempdir().unwrap();
    let (writer, reader) = (Store::open(data.path()).unwrap(), Store::open(data.path()).unwrap());
    let (chat, _claim) = new_chat(&writer, "/a", "Hi");
    let reply = writer.append(&chat.id, 2, &Body::Reply("One".into())).unwrap();
    for piece in [" 日本\0語", "\n'three'"] {
        writer.extend_reply(reply, piece).unwrap();
    }
    let expected = [prompt("Hi"), Body::Reply("One 日本\0語\n'three'".into())];
    assert_eq!(bodies(&reader, &chat), expected);
    writer.close_reply(reply).unwrap();
    assert_eq!(bodies(&reader, &chat), expected);
}

#[test]
fn pages_run_both_ways_within_one_chat() {
    let data = tempdir().unwrap();
    let store = Store::open(data.path()).unwrap();
    let ((chat, _), (other, _)) = (new_chat(&store, "/a", "0"), new_chat(&store, "/a", "other"));
    for number in 1..6 {
        store.append(&chat.id, number, &prompt(&number.to_string())).unwrap();
        store.append(&other.id, number, &prompt("other")).unwrap();
    }
    let times = |entries: &[Entry]| entries.iter().map(|entry| entry.at_ms).collect::<Vec<_>>();
    let last = store.entries_before(&chat.id, None, 2).unwrap();
    assert_eq!(times(&last), [4, 5]);
    let earlier = store.entries_before(&chat.id, Some(last[0].id), 2).unwrap();
    assert_eq!(times(&earlier), [2, 3]);
    assert_eq!(times(&store.entries_after(&chat.id, earlier[0].id, 2).unwrap()), [3, 4]);
}

#[test]
fn deleting_keeps_the_other_numbers_and_leaves_no_text_on_disk() {
    let data = tempdir().unwrap();
    let store = Store::open(data.path()).unwrap();
    let (first, claim) = new_chat(&store, "/a", "a private matter");
    new_chat(&store, "/a", "second");
    assert_eq!(new_chat(&store, "/b", "elsewhere").0.number, 1);
    store.delete_chat(&first.id, &claim).unwrap();
    assert_eq!(store.chats("/a").unwrap().iter().map(|chat| chat.number).collect::<Vec<_>>(), [2]);
    for file in ["beckon.db", "beckon.db-wal"] {
        assert!(!String::from_utf8_lossy(&fs::read(data.path().join(file)).unwrap()).contains("private"));
    }
}

#[test]
fn a_chat_is_open_in_one_place_at_a_time() {
    let data = tempdir().unwrap();
    let store = Store::open(data.path()).unwrap();
    let (chat, claim) = new_chat(&store, "/a", "Hi");
    assert!(matches!(store.claim(&chat), Err(Error::AlreadyOpen(1))));
    drop(claim);
    store.claim(&chat).unwrap();
}

#[test]
fn many_can_create_the_store_at_once() {
    let data = tempdir().unwrap();
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| new_chat(&Store::open(data.path()).unwrap(), "/a", "Hi"));
        }
    });
    assert_eq!(Store::open(data.path()).unwrap().chats("/a").unwrap().len(), 6);
}

#[test]
fn a_damaged_foreign_or_newer_file_is_left_alone() {
    check_refused_and_untouched(&data_holding(&b"not a database ".repeat(100)), "is damaged");
    check_refused_and_untouched(&data_holding(&FORMAT_1[..FORMAT_1.len() / 2]), "is damaged");
    for (contents, change, expected) in [
        (&[][..], "CREATE TABLE recipes (name)", "not Beckon's"),
        (FORMAT_1, "PRAGMA user_version = 999", "newer"),
    ] {
        let data = data_holding(contents);
        Connection::open(Store::path_in(data.path())).unwrap().execute_batch(change).unwrap();
        check_refused_and_untouched(&data, expected);
    }
}

#[test]
fn a_full_disk_is_named_and_loses_nothing() {
    let data = tempdir().unwrap();
    let store = Store::open(data.path()).unwrap();
    let (chat, _claim) = new_chat(&store, "/a", "Hi");
    store.connection.execute_batch("PRAGMA max_page_count = 1").unwrap();
    assert!(matches!(store.append(&chat.id, 2, &prompt(&"x".repeat(100_000))), Err(Error::DiskFull(_))));
    assert_eq!(bodies(&store, &chat), [prompt("Hi")]);
}
