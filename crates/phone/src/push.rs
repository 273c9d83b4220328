//! Pushes through ntfy, on a thread of their own so that a slow server delays nothing.

use std::sync::mpsc::{self, SyncSender};
use std::time::Duration;

use anyhow::{Context, Result};
use beckon_core::event::Event;
use beckon_core::tier::Tier;
use beckon_protocol::paths::Paths;
use beckon_protocol::{log, random_word, web};
use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(15);
const QUEUE_LIMIT: usize = 256;
const HIGH_PRIORITY: u8 = 4;
const USUAL_PRIORITY: u8 = 3;

pub(crate) struct Pusher {
    queue: SyncSender<(String, Order)>,
}

enum Order {
    Publish(Value),
    Withdraw(String),
}

/// Whoever knows a topic can read it.
pub fn new_topic(server: &str) -> String {
    format!("{server}/beckon-{}", random_word(20))
}

pub fn send_test(topic: &str) -> Result<()> {
    send(topic, Order::Publish(json!({"title": "Beckon", "message": "Pushes work."})))
}

impl Pusher {
    pub fn start(paths: Paths) -> Pusher {
        let (queue, orders) = mpsc::sync_channel::<(String, Order)>(QUEUE_LIMIT);
        std::thread::spawn(move || {
            for error in orders.into_iter().filter_map(|(topic, order)| send(&topic, order).err()) {
                log::write(&paths, "phone", format!("a push failed: {error}"));
            }
        });
        Pusher { queue }
    }

    pub fn on_event(&self, event: &Event, topic: &str, page: impl FnOnce() -> String) {
        let order = match event {
            Event::Push(push) => {
                let priority = if push.tier.is_some_and(Tier::needs_confirmation) {
                    HIGH_PRIORITY
                } else {
                    USUAL_PRIORITY
                };
                let mut message = json!({"title": push.title, "message": push.project, "priority": priority, "click": page()});
                // A notice's id starts again with each hub, and would replace an older push.
                if push.is_decision {
                    message["sequence_id"] = push.id.0.clone().into();
                }
                Order::Publish(message)
            }
            Event::PushEnded { id } => Order::Withdraw(id.0.clone()),
            _ => return,
        };
        let _ = self.queue.try_send((topic.trim().to_owned(), order));
    }
}

fn send(topic: &str, order: Order) -> Result<()> {
    let (server, name) = topic.rsplit_once('/').context("phone.ntfy is not the address of a topic")?;
    let client = web::client(PATIENCE);
    match order {
        Order::Publish(mut message) => {
            message["topic"] = name.into();
            client.post(format!("{server}/")).send(message.to_string())?
        }
        Order::Withdraw(id) => client.delete(format!("{topic}/{id}")).call()?,
    };
    Ok(())
}
