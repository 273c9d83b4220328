//! The command line, as typed. Help and completions come from this one definition.

use std::net::IpAddr;
use std::num::NonZeroU16;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

/// Tells you when a coding agent needs you, says what it wants and how risky that is, and takes your answer.
///
/// Try `beckon demo`, then `beckon setup`. With no command, shows the status.
#[derive(Parser)]
#[command(name = "beckon", version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub status: StatusArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Let a scripted agent ask you a few things; needs no account
    Demo,
    /// Add Beckon's hooks to an agent's settings
    Setup(SetupArgs),
    /// Take Beckon's hooks out again
    Remove(SetupArgs),
    /// List the sessions, and the decisions that wait
    Status(StatusArgs),
    /// Follow every session, and answer in this terminal
    Watch {
        /// Print one JSON event a line instead
        #[arg(long)]
        json: bool,
    },
    /// Answer one decision
    Answer(AnswerArgs),
    /// Open the oldest decision with the keyboard; bind this to a system shortcut
    Next,
    /// Say the last decision or notice again
    Repeat,
    /// Say what a shell command would do and how risky it is, without running it
    Risk(RiskArgs),
    /// Talk with an agent in this project, by ear and by keyboard
    Chat(ChatArgs),
    /// Answer from a phone's browser. Alone, the same as `phone pair`
    Phone(PhoneArgs),
    /// Answer by voice, recognised on this machine
    #[command(subcommand)]
    Voice(VoiceCommand),
    /// Say what each agent did while you were away
    Summary {
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// Go back this far instead, such as 2h or 7d
        #[arg(long, value_name = "DURATION")]
        since: Option<String>,
    },
    /// Bring another machine's sessions here, over ssh. Alone, lists the links
    Link(LinkArgs),
    /// Take a link away
    Unlink { host: Option<String> },
    /// Silence sounds and unprompted speech
    Mute {
        /// Such as 30m or 2h; a bare number is minutes. Without it, until `beckon unmute`
        duration: Option<String>,
    },
    /// End a mute
    Unmute,
    /// Show and play a test alert
    Test {
        #[arg(ignore_case = true, default_value = "permission")]
        kind: TestKind,
    },
    /// Check every link of the chain, and say how to mend each fault
    Doctor,
    /// Read and change settings
    #[command(subcommand)]
    Config(ConfigCommand),
    /// Run or stop the background process, which otherwise starts when needed
    #[command(subcommand)]
    Hub(HubCommand),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages into a folder
    #[command(hide = true)]
    Manual { folder: PathBuf },
    /// What an agent runs: its payload on stdin, the answer on stdout
    Hook { agent: String },
    /// A child process of the hub
    #[command(hide = true)]
    Companion { name: String },
}

#[derive(Args)]
pub struct SetupArgs {
    /// claude, codex or gemini. Without it, every agent that is installed
    pub agent: Option<String>,
    /// For the project in this folder alone
    #[arg(long)]
    pub project: bool,
    /// Do not ask before changing the file
    #[arg(long, short)]
    pub yes: bool,
    /// Show the change, and stop
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Args)]
pub struct LinkArgs {
    /// As you would give it to ssh. With a command, only the machine's name
    pub host: Option<String>,
    /// The path of `beckon` on that machine
    #[arg(long, value_name = "PATH")]
    pub program: Option<String>,
    /// Start Beckon at login, without asking
    #[arg(long)]
    pub at_login: bool,
    /// What runs a program there in place of ssh, such as: docker exec -i box
    #[arg(last = true)]
    pub command: Vec<String>,
}

#[derive(Args)]
pub struct StatusArgs {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// List the ended decisions of the open sessions instead
    #[arg(long)]
    pub recent: bool,
}

#[derive(Args)]
pub struct AnswerArgs {
    /// From `beckon status`
    pub id: String,
    /// allow, deny, or another choice's id or number. One for each question; 1,3 picks several
    #[arg(required = true)]
    pub choice: Vec<String>,
    /// Take both steps of a high or critical risk at once
    #[arg(long)]
    pub confirm: bool,
    /// The reason for a denial, or the text of each `other` answer in turn
    #[arg(long, short, value_name = "TEXT", allow_hyphen_values = true)]
    pub message: Vec<String>,
}

#[derive(Args)]
pub struct ChatArgs {
    /// Run this one prompt, then exit
    #[arg(conflicts_with_all = ["list", "history"])]
    pub prompt: Option<String>,
    /// claude, codex, gemini, or one from your settings [default: the chat's own, or claude]
    #[arg(long)]
    pub agent: Option<String>,
    /// Start a new chat, and do not continue the last
    #[arg(long, conflicts_with_all = ["resume", "list", "history"])]
    pub new: bool,
    /// List this project's chats
    #[arg(long, conflicts_with_all = ["resume", "history"])]
    pub list: bool,
    /// Continue this chat, or a session that was begun outside Beckon
    #[arg(long, value_name = "N|ID")]
    pub resume: Option<String>,
    /// Print the transcript of the last chat, or of the one that --resume names
    #[arg(long)]
    pub history: bool,
    /// A permission mode of the agent's own, such as plan or acceptEdits
    #[arg(long)]
    pub mode: Option<String>,
    /// Print what would be spoken
    #[arg(long)]
    pub silent: bool,
    #[arg(long, ignore_case = true, default_value = "voice")]
    pub profile: Profile,
    /// Keep this chat off the phone
    #[arg(long, conflicts_with = "port")]
    pub no_phone: bool,
    /// Speak even in the phone profile
    #[arg(long, conflicts_with = "silent")]
    pub voice: bool,
    /// Serve the phone over HTTPS, as it always is
    #[arg(long)]
    pub https: bool,
    /// The phone's port, which is then kept
    #[arg(long)]
    pub port: Option<NonZeroU16>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Profile {
    /// Speech and keyboard, with the phone offered
    Voice,
    /// The phone too, with its prompts spoken at the desk
    Full,
    /// The phone alone, for an unattended machine
    Phone,
}

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct PhoneArgs {
    #[command(subcommand)]
    pub command: Option<PhoneCommand>,
    #[command(flatten)]
    pub pair: PairArgs,
}

#[derive(Subcommand)]
pub enum PhoneCommand {
    /// Turn the phone on, and print a link that pairs one
    Pair(PairArgs),
    /// List the paired phones
    Devices,
    /// Cut a phone off at once
    Revoke { id: String },
    /// Reach a locked phone through ntfy
    Push {
        /// Your own ntfy server, or `off`
        #[arg(default_value = "https://ntfy.sh")]
        server: String,
    },
    /// Stop serving the page. Paired phones stay paired
    Off,
}

#[derive(Args, Default)]
pub struct PairArgs {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Listen on this address alone
    #[arg(long, value_name = "IP")]
    pub bind: Option<IpAddr>,
    /// Use this port from now on
    #[arg(long)]
    pub port: Option<NonZeroU16>,
    /// The outside address, as with `tailscale serve` or a proxy
    #[arg(long)]
    pub url: Option<String>,
}

#[derive(Args)]
pub struct RiskArgs {
    /// The project that the command would run in [default: this folder]
    #[arg(long, value_name = "DIR")]
    pub cwd: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Read {"command"} lines from stdin, and print one verdict a line
    #[arg(long, conflicts_with_all = ["command", "details"])]
    pub jsonl: bool,
    /// Also say what is at stake, such as how many files a delete covers
    #[arg(long)]
    pub details: bool,
    /// Read the command as PowerShell, even if it does not begin with a cmdlet
    #[arg(long)]
    pub powershell: bool,
    /// In quotes, as one argument
    #[arg(required_unless_present = "jsonl")]
    pub command: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum TestKind {
    #[value(alias = "needs-you")]
    Permission,
    #[value(alias = "high-risk")]
    High,
    Question,
    Plan,
    Finished,
    Failed,
    Stuck,
}

#[derive(Subcommand)]
pub enum ConfigCommand {
    /// Print one setting, or all of them
    Get { key: Option<String> },
    /// Change one setting
    Set {
        key: String,
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// Print where the settings file is
    Path,
}

#[derive(Subcommand)]
pub enum VoiceCommand {
    /// Download the recogniser, and listen after each decision
    On {
        /// Do not ask before downloading
        #[arg(long, short)]
        yes: bool,
        /// Use the Moonshine model in this folder, and download nothing
        #[arg(long, value_name = "DIR")]
        model: Option<PathBuf>,
    },
    /// Never open the microphone
    Off,
    /// Say what is understood from the microphone, or from sound files
    Test {
        /// Print one JSON line for each file
        #[arg(long)]
        json: bool,
        #[arg(value_name = "WAV")]
        files: Vec<PathBuf>,
    },
}

#[derive(Subcommand)]
pub enum HubCommand {
    /// Run the hub in the foreground
    Run,
    /// Stop the hub. Agents fall back to their own prompts
    Stop,
}
