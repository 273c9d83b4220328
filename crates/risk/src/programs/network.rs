//! Programs that talk to other machines.

use super::wrappers::elsewhere;
use super::{Call, Handler};
use crate::effect::{Access, Kind, Site};
use crate::pattern::{any_of, has_word};
use crate::place::file_name;
use crate::speak;
use crate::syntax::Dialect;
use crate::walk::{Stream, Walker};

pub const HANDLERS: &[(&str, Handler)] = &[
    ("curl", curl),
    ("wget", wget),
    ("httpie", httpie),
    ("web-request", web_request),
    ("ssh", ssh),
    ("netcat", netcat),
    ("bucket-copy", bucket_copy),
];

pub fn is_local(address: &str) -> bool {
    let host = speak::bare_host(address).to_lowercase();
    let is_loopback = host.starts_with("127.") && host.parse::<std::net::Ipv4Addr>().is_ok();
    is_loopback
        || any_of("localhost|*.localhost|0.0.0.0|::1|host.docker.internal", &host)
        || address.starts_with(':')
}

/// One HTTP request, from any program or language.
pub fn request(walker: &mut Walker, method: &str, url: &str) -> Stream {
    if let Some(path) = url.strip_prefix("file://") {
        walker.file(if method.eq_ignore_ascii_case("get") { Access::Read } else { Access::Write }, path);
        return Stream::Unknown;
    }
    let (host, method) = (speak::host(url), method.to_lowercase());
    let reads = any_of("get|head|options", &method);
    let path =
        url.split_once("://").map_or(url, |(_, rest)| rest).split_once('/').map_or("", |(_, path)| path);
    if any_of("169.254.169.254|metadata.google.internal", speak::bare_host(url)) {
        walker.act(Kind::Secret, "reads the cloud metadata service, which hands out credentials");
    } else if is_local(url) && method == "delete" && url.contains(":9200") && !path.contains("_doc") {
        walker.act(Kind::Data, "deletes a local search index");
    } else if is_local(url) {
        walker.act(
            Kind::Local,
            if reads { "reads from a local server" } else { "sends a request to a local server" },
        );
    } else if method == "delete"
        && host == "api.github.com"
        && path.starts_with("repos/")
        && path.trim_end_matches('/').matches('/').count() == 2
    {
        walker.act(
            Kind::Destroy,
            format!("deletes the GitHub repository {}", speak::name(&path["repos/".len()..])),
        );
    } else if method == "delete" {
        walker.act(Kind::Remote, format!("deletes something on {host}"));
    } else if !reads || walker.holds_secrets() {
        send(walker, url, format!("sends data to {host}"));
    } else {
        walker.act(Kind::Fetch, format!("fetches from {host}"));
    }
    Stream::Download(host)
}

/// Says `phrase`, unless what is being sent is secret.
pub fn send(walker: &mut Walker, address: &str, phrase: String) {
    if walker.holds_secrets() {
        walker.note_first(Kind::Secret, format!("sends secrets to {}", speak::host(address)));
    } else {
        walker.act(Kind::Remote, phrase);
    }
}

/// A raw connection.
pub fn connect(walker: &mut Walker, address: &str, sends: bool) {
    let host = speak::host(address);
    match (is_local(address), sends) {
        (true, _) => walker.act(Kind::Local, "connects to a local port"),
        (false, true) => send(walker, address, format!("opens a raw connection to {host}")),
        (false, false) => walker.act(Kind::Fetch, format!("checks a port on {host}")),
    }
}

/// Makes the requests, and saves what comes back in `saved_as`, if anywhere.
fn requests(walker: &mut Walker, call: &Call, method: &str, urls: &[&str], saved_as: Option<&str>) -> Stream {
    let mut output = Stream::Unknown;
    for url in if urls.is_empty() { &[""] } else { urls } {
        if !walker.may_reread(call.args.words) {
            break;
        }
        let first_step = walker.steps.len();
        if !is_local(url) {
            walker.reveal_secret_variables(call.args.words, "sends", &format!(" to {}", speak::host(url)));
        }
        // That has named the host, and the request is not a second leak.
        let named = walker.steps.split_off(first_step);
        output = request(walker, method, url);
        walker.steps.extend(named);
    }
    match saved_as.filter(|path| *path != "-") {
        Some(path) => {
            walker.write(path, output, false);
            Stream::Unknown
        }
        None => output,
    }
}

fn remote_name(folder: &str, url: Option<&&str>) -> String {
    format!("{folder}/{}", url.map_or("download", |url| file_name(url.split('?').next().unwrap_or(url))))
}

fn curl(walker: &mut Walker, call: &Call) -> Stream {
    let args = &call.args;
    let bodies = args.values("-d|--data*|--json|-F|--form");
    let attached = bodies
        .iter()
        .filter_map(|body| body.strip_prefix('@').or(body.split_once("=@").map(|(_, path)| path)));
    let uploads = args.values("-T|--upload-file");
    for path in attached.chain(uploads.iter().copied()) {
        walker.file_or_aside(Access::Send, path.split(';').next().unwrap_or(path), true);
    }
    args.values("-c|--cookie-jar|-D|--dump-header").iter().for_each(|path| walker.file(Access::Write, path));
    if args.has("-K|--config")
        || args.value("--unix-socket").is_some_and(|socket| has_word(socket, "docker|beckon"))
    {
        walker.act(Kind::Opaque, "makes a request whose effect Beckon cannot tell");
    }
    let sends = !(bodies.is_empty() || args.has("-G|--get")) || !uploads.is_empty();
    let method = args.value("-X|--request").unwrap_or(if sends { "post" } else { "get" });
    let urls = [args.operands.clone(), args.values("--url")].concat();
    let named = args
        .has("-O|--remote-name")
        .then(|| remote_name(args.value("--output-dir").unwrap_or("."), urls.first()));
    requests(walker, call, method, &urls, args.value("-o|--output").or(named.as_deref()))
}

fn wget(walker: &mut Walker, call: &Call) -> Stream {
    let args = &call.args;
    args.values("--post-file|--body-file")
        .iter()
        .for_each(|path| walker.file_or_aside(Access::Send, path, true));
    let method = args.value("--method").unwrap_or(if args.has("--post-*") { "post" } else { "get" });
    let named = remote_name(args.value("-P|--directory-prefix").unwrap_or("."), args.operands.first());
    let saved_as = args.value("-O|--output-document").unwrap_or(&named);
    requests(walker, call, method, &args.operands, Some(saved_as).filter(|_| !args.has("--spider")))
}

fn httpie(walker: &mut Walker, call: &Call) -> Stream {
    let operands = call.args.operands.as_slice();
    let method = operands
        .first()
        .filter(|word| any_of("get|head|options|post|put|patch|delete", &word.to_lowercase()));
    let Some((url, items)) = operands[usize::from(method.is_some())..].split_first() else {
        return Stream::Unknown;
    };
    items
        .iter()
        .filter_map(|item| item.split_once('@'))
        .for_each(|(_, path)| walker.file_or_aside(Access::Send, path, true));
    let sends = *call.input != Stream::Nothing
        || items.iter().any(|item| item.contains(['=', '@']) && !item.contains("=="));
    requests(
        walker,
        call,
        method.copied().unwrap_or(if sends { "post" } else { "get" }),
        &[url],
        call.args.value("-o|--output"),
    )
}

fn web_request(walker: &mut Walker, call: &Call) -> Stream {
    let args = &call.args;
    args.values("-InFile").iter().for_each(|path| walker.file_or_aside(Access::Send, path, true));
    let url = args.value("-Uri").or(args.operands.first().copied());
    requests(walker, call, args.value("-Method").unwrap_or("get"), url.as_slice(), args.value("-OutFile"))
}

fn ssh(walker: &mut Walker, call: &Call) -> Stream {
    let (own, command) = call.args.split_at_operand(1);
    let address = own.operands.first().copied().unwrap_or_default();
    let host = speak::host(address);
    for (_, helper) in own.values("-o").iter().filter_map(|option| option.split_once("Command=")) {
        walker.helper_command(helper);
    }
    let first_step = walker.steps.len();
    if walker.holds_secrets() {
        send(walker, address, String::new());
    }
    let text = match (command, call.input) {
        ([], Stream::Text(text)) => text.clone(),
        _ => command.join(" "),
    };
    elsewhere(walker, Site::Remote(host.clone()), |walker| walker.script(&text, Dialect::Bash, call.input));
    if own.has("-L|-R|-D") {
        walker.act(Kind::Remote, format!("opens a tunnel through {host}"));
    } else if walker.steps.len() == first_step {
        walker.act(Kind::Remote, format!("logs in to {host}"));
    }
    Stream::Download(host)
}

fn netcat(walker: &mut Walker, call: &Call) -> Stream {
    let address = call.args.operands.first().copied().unwrap_or_default();
    if call.args.has("-e|-c|--exec|--sh-exec") {
        walker.act(Kind::Opaque, "lets another machine run commands here");
    } else if call.args.has("-l|--listen") {
        walker.act(Kind::System, "listens for connections from the network");
    } else {
        connect(walker, address, !call.args.has("-z"));
    }
    Stream::Download(speak::host(address))
}

/// `aws s3 cp` and its like.
fn bucket_copy(walker: &mut Walker, call: &Call) -> Stream {
    let [source, .., destination] = call.args.operands[..] else { return Stream::Unknown };
    let (prunes, moves) = (call.args.has("--delete*|-d"), call.subcommand.last() == Some(&"mv"));
    if destination.contains("://") {
        if !source.contains("://") {
            walker.file_or_aside(Access::Send, source, true);
        }
        let pruning = if prunes { ", deleting other files there" } else { "" };
        send(
            walker,
            destination,
            format!("uploads {} to {}{pruning}", speak::name(source), speak::name(destination)),
        );
    } else {
        let (kind, verb) =
            if moves { (Kind::Remote, "moves files out of") } else { (Kind::Fetch, "downloads from") };
        walker.act(kind, format!("{verb} {}", speak::name(source)));
        walker.file_or_aside(Access::WriteInto, destination, true);
        if prunes {
            walker.file(Access::DeleteTree, &format!("{destination}/{}", crate::place::SOME_FILES));
        }
    }
    Stream::Download(speak::host(source))
}
