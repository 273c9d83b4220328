//! Accepts connections, within limits. One port takes HTTPS from anywhere admitted, and plain HTTP from this machine.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

use crate::door;
use crate::shared::Shared;

const MOST_CONNECTIONS: usize = 256;
/// So that one machine on the network cannot take every place.
const MOST_FROM_ONE_PEER: usize = 48;
/// For a handshake, and then for each request's head.
const PATIENCE: Duration = Duration::from_secs(10);
/// After a crash or an upgrade, the last hub's phone process may not have left the port yet.
const HANDOVER: Duration = Duration::from_secs(2);
const TLS_HANDSHAKE: u8 = 0x16;

pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let began = Instant::now();
    let socket = loop {
        match std::net::TcpListener::bind(address) {
            Err(error) if error.kind() == io::ErrorKind::AddrInUse && began.elapsed() < HANDOVER => {
                std::thread::sleep(Duration::from_millis(20))
            }
            bound => break bound?,
        }
    };
    socket.set_nonblocking(true)?;
    TcpListener::from_std(socket)
}

pub async fn serve(listener: TcpListener, tls: TlsAcceptor, shared: Arc<Shared>) {
    let router = door::router(shared.clone());
    // Each open connection holds a clone of its peer's token.
    let mut peers: HashMap<IpAddr, Arc<()>> = HashMap::new();
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let count = |token: &Arc<()>| Arc::strong_count(token) - 1;
        peers.retain(|_, token| count(token) > 0);
        let is_full = peers.values().map(count).sum::<usize>() >= MOST_CONNECTIONS;
        let token = peers.entry(peer.ip()).or_default();
        if shared.address.admits(peer.ip()) && !is_full && count(token) < MOST_FROM_ONE_PEER {
            let (token, tls, router) = (token.clone(), tls.clone(), router.clone());
            tokio::spawn(async move {
                let _ = greet(stream, peer.ip(), tls, router).await;
                drop(token);
            });
        }
    }
}

async fn greet(stream: TcpStream, peer: IpAddr, tls: TlsAcceptor, router: Router) -> io::Result<()> {
    let mut first = [0];
    stream.set_nodelay(true)?;
    timeout(PATIENCE, stream.peek(&mut first)).await??;
    if first == [TLS_HANDSHAKE] {
        converse(timeout(PATIENCE, tls.accept(stream)).await??, router).await;
    } else if peer.to_canonical().is_loopback() {
        converse(stream, router).await;
    }
    Ok(())
}

async fn converse(stream: impl AsyncRead + AsyncWrite + Unpin, router: Router) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
    let _ = http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)).await;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn it_waits_for_a_port_that_is_about_to_be_free() {
        let last = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let address = last.local_addr().unwrap();
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(50));
            drop(last);
        });
        assert_eq!(bind(address).unwrap().local_addr().unwrap(), address);
    }
}
