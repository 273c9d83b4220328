//! The model's wire format: one request on each connection, answered with server-sent events.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use serde_json::{Value, json};

use super::dialects::Dialect;
use super::{Shared, Step};

pub(super) fn serve(listener: &TcpListener, shared: &Arc<Shared>) {
    for stream in listener.incoming().flatten().take_while(|_| !shared.state().is_stopped) {
        let shared = shared.clone();
        // An agent hangs up when its turn is interrupted, so an error here is no fault.
        std::thread::spawn(move || respond(&stream, &shared));
    }
}

fn respond(stream: &TcpStream, shared: &Shared) -> io::Result<()> {
    let (path, body) = read_request(stream)?;
    let Some(dialect) = Dialect::of(&path) else { return fail(stream, 404) };
    let request: Value = serde_json::from_slice(&body)?;
    let steps = shared.reply_to(dialect, &request);
    if let Some(Step::Fail(status)) = steps.iter().find(|step| matches!(step, Step::Fail(_))) {
        return fail(stream, *status);
    }
    stream_reply(stream, dialect, &request, &steps, shared)
}

fn read_request(stream: &TcpStream) -> io::Result<(String, Vec<u8>)> {
    let mut reader = BufReader::new(stream);
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        if reader.read_until(b'\n', &mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(&head).map_err(io::Error::other)?;
    let length = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case("content-length"));
    let length = length.and_then(|header| str::from_utf8(header.value).ok()?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    Ok((request.path.unwrap_or_default().to_owned(), body))
}

fn fail(mut stream: &TcpStream, status: u16) -> io::Result<()> {
    let kind = match status {
        400 => "invalid_request_error",
        401 => "authentication_error",
        404 => "not_found_error",
        429 => "rate_limit_error",
        529 => "overloaded_error",
        _ => "api_error",
    };
    write_head(stream, status, "application/json")?;
    let body =
        json!({"type": "error", "error": {"type": kind, "code": status, "message": "scripted failure"}});
    stream.write_all(body.to_string().as_bytes())
}

fn stream_reply(
    mut stream: &TcpStream,
    dialect: Dialect,
    request: &Value,
    steps: &[Step],
    shared: &Shared,
) -> io::Result<()> {
    write_head(stream, 200, "text/event-stream")?;
    let mut send = |events: Vec<Value>| {
        events.iter().try_for_each(|event| {
            let name = event["type"].as_str().map(|kind| format!("event: {kind}\n")).unwrap_or_default();
            stream.write_all(format!("{name}data: {event}\n\n").as_bytes())
        })
    };
    send(dialect.opening(request))?;
    let mut index = 0;
    for step in steps {
        if matches!(step, Step::Pause) {
            shared.pause();
        } else {
            send(dialect.events(index, step))?;
            index += 1;
        }
    }
    send(dialect.closing(steps.iter().any(|step| matches!(step, Step::Tool { .. }))))
}

fn write_head(mut stream: &TcpStream, status: u16, kind: &str) -> io::Result<()> {
    let head = format!("HTTP/1.1 {status} Scripted\r\nContent-Type: {kind}\r\nConnection: close\r\n\r\n");
    stream.write_all(head.as_bytes())
}
