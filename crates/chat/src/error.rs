//! What can stop a chat from opening, or a prompt from being taken.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] beckon_store::Error),
    #[error(transparent)]
    Hub(#[from] beckon_protocol::client::Error),
    #[error("{0}")]
    Agent(String),
    #[error("A chat cannot run an agent called \"{given}\". It can run: {known}.")]
    UnknownAgent { given: String, known: String },
    #[error("Chat {number} is with {agent}. Leave out --agent, or add --new.")]
    OtherAgent { number: u32, agent: String },
    #[error("This project has no chat \"{0}\". `beckon chat --list`, or `chats` at the prompt, lists them.")]
    NoSuchChat(String),
    #[error("That session is still running in {0}'s own window. Exit it there first.")]
    StillRunning(String),
    #[error(
        "The prompt is over the limit of 1 MB, so it was not sent. Put the text in a file, and name the file."
    )]
    PromptTooLong,
    #[error("The prompt is empty. Say what the agent should do.")]
    EmptyPrompt,
    #[error("The agent is still working. Wait for it, or interrupt it.")]
    Busy,
    #[error("That chat is kept off the phone.")]
    OffPhone,
    #[error("Could not use the terminal: {0}.")]
    Terminal(#[from] std::io::Error),
}

pub type Result<T> = std::result::Result<T, Error>;
