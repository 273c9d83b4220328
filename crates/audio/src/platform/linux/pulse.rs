//! PulseAudio's protocol, which PipeWire speaks too. Each act has its own connection, and hanging up ends its stream.

use std::io::{BufReader, Read};
use std::ops::ControlFlow;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{self, ChannelMap, Command, CommandReply, Prop, Props, SampleFormat, SampleSpec};

use crate::clip::Clip;
use crate::performer::Stop;
use crate::recognition::RATE;

const PATIENCE: Duration = Duration::from_secs(3);
/// How far ahead of the speaker we run, which is also how soon a sound stops.
const AHEAD_MS: u32 = 60;
const FRAGMENT_MS: u32 = 16;
const SAMPLE_BYTES: u32 = 4;
const COMMAND_CHANNEL: u32 = u32::MAX;

struct Server {
    socket: BufReader<UnixStream>,
    version: u16,
}

pub fn speaker() -> Result<String> {
    let info: protocol::ServerInfo = Server::connect()?.ask(&Command::GetServerInfo)?;
    Ok(info.default_sink_name.context("the sound server has no speaker")?.to_string_lossy().into_owned())
}

/// Never a monitor: that is the speaker's own output, where a video could say "yes".
pub fn microphone() -> Result<String> {
    let info: protocol::ServerInfo = Server::connect()?.ask(&Command::GetServerInfo)?;
    let [source, sink] = [info.default_source_name, info.default_sink_name]
        .map(|name| name.unwrap_or_default().to_string_lossy().into_owned());
    ensure!(
        !source.is_empty() && source != format!("{sink}.monitor"),
        "the sound server has no input device"
    );
    Ok(source)
}

pub fn play(clip: Clip, stop: &Stop) -> Result<()> {
    let mut server = Server::connect().context("No sound could play")?;
    let stream: protocol::CreatePlaybackStreamReply =
        server.ask(&Command::CreatePlaybackStream(protocol::PlaybackStreamParams {
            sample_spec: mono_at(clip.rate),
            channel_map: ChannelMap::mono(),
            cvolume: Some(protocol::ChannelVolume::norm(1)),
            buffer_attr: BufferAttr { target_length: bytes_in(AHEAD_MS, clip.rate), ..BufferAttr::default() },
            flags: StreamFlags { adjust_latency: true, ..StreamFlags::default() },
            props: named(),
            ..Default::default()
        }))?;
    // The server says "drained" while the end is still on its way to the speaker, so silence follows the sound.
    let silence = std::iter::repeat_n(0, bytes_in(AHEAD_MS, clip.rate) as usize);
    let bytes: Vec<u8> = clip.samples.iter().flat_map(|sample| sample.to_le_bytes()).chain(silence).collect();
    let (mut rest, mut wanted) = (&bytes[..], stream.requested_bytes as usize);
    while !stop.is_set() {
        if let now @ [_, ..] = rest.split_off(..wanted.min(rest.len())).unwrap_or_default() {
            protocol::write_memblock(server.socket.get_mut(), stream.channel, now, 0)?;
            if rest.is_empty() {
                server.send(&Command::DrainPlaybackStream(stream.channel))?;
            }
        }
        wanted = match protocol::read_command_message(&mut server.socket, server.version)?.1 {
            Command::Request(request) => request.length as usize,
            Command::Reply | Command::PlaybackStreamKilled(_) => break,
            _ => 0,
        };
    }
    Ok(())
}

/// The microphone is open for exactly as long as this runs.
pub fn record(stop: &Stop, mut hear: impl FnMut(&[f32]) -> ControlFlow<()>) -> Result<()> {
    microphone()?;
    let mut server = Server::connect()?;
    let _: protocol::CreateRecordStreamReply =
        server.ask(&Command::CreateRecordStream(protocol::RecordStreamParams {
            sample_spec: mono_at(RATE),
            channel_map: ChannelMap::mono(),
            cvolume: Some(protocol::ChannelVolume::norm(1)),
            buffer_attr: BufferAttr { fragment_size: bytes_in(FRAGMENT_MS, RATE), ..BufferAttr::default() },
            flags: StreamFlags { adjust_latency: true, ..StreamFlags::default() },
            props: named(),
            ..Default::default()
        }))?;
    while !stop.is_set() {
        let descriptor = protocol::read_descriptor(&mut server.socket).context("it sends nothing")?;
        let mut bytes = Vec::new();
        (&mut server.socket).take(descriptor.length.into()).read_to_end(&mut bytes)?;
        let samples: Vec<f32> =
            bytes.as_chunks().0.iter().map(|sample| f32::from_le_bytes(*sample)).collect();
        if descriptor.channel != COMMAND_CHANNEL && hear(&samples).is_break() {
            break;
        }
    }
    Ok(())
}

impl Server {
    fn connect() -> Result<Server> {
        let socket = pulseaudio::socket_path_from_env().and_then(|path| UnixStream::connect(path).ok());
        let socket = socket.context("neither PulseAudio nor PipeWire is running")?;
        socket.set_read_timeout(Some(PATIENCE))?;
        socket.set_write_timeout(Some(PATIENCE))?;
        let mut server = Server { socket: BufReader::new(socket), version: protocol::MAX_VERSION };
        let cookie = pulseaudio::cookie_path_from_env()
            .and_then(|path| std::fs::read(path).ok())
            .unwrap_or_else(|| vec![0; 256]);
        let hello = protocol::AuthParams {
            version: server.version,
            supports_shm: false,
            supports_memfd: false,
            cookie,
        };
        server.version =
            server.version.min(server.ask::<protocol::AuthReply>(&Command::Auth(hello))?.version);
        server.ask::<protocol::SetClientNameReply>(&Command::SetClientName(named()))?;
        Ok(server)
    }

    fn send(&mut self, command: &Command) -> Result<()> {
        Ok(protocol::write_command_message(self.socket.get_mut(), 0, command, self.version)?)
    }

    fn ask<Reply: CommandReply>(&mut self, command: &Command) -> Result<Reply> {
        self.send(command)?;
        Ok(protocol::read_reply_message(&mut self.socket, self.version)
            .context("the sound server refused")?
            .1)
    }
}

/// Desktops show this name beside their own microphone sign.
fn named() -> Props {
    let mut props = Props::new();
    props.set(Prop::ApplicationName, c"Beckon");
    props.set(Prop::MediaName, c"Beckon");
    props
}

fn mono_at(sample_rate: u32) -> SampleSpec {
    SampleSpec { format: SampleFormat::Float32Le, channels: 1, sample_rate }
}

fn bytes_in(milliseconds: u32, rate: u32) -> u32 {
    rate * milliseconds / 1000 * SAMPLE_BYTES
}
