//! Where the page is served, what it is called from outside, and who may connect.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};

use anyhow::{Context, Result};
use axum::http::Uri;
use beckon_core::settings::phone::PhoneSettings;

/// Below the range that systems hand out to other programs, so that it is still free after a restart.
const PORTS: std::ops::Range<u16> = 18_400..19_400;
/// A phone cannot reach these.
const VIRTUAL_INTERFACES: &[&str] = &[
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vbox",
    "lxc",
    "podman",
    "cni",
    "bridge",
    "vethernet",
    "tun",
    "utun",
    "wg",
];

#[derive(Debug, Clone)]
pub struct Address {
    pub socket: SocketAddr,
    /// Such as `https://box.example.ts.net`, without a path.
    pub outside: Option<String>,
}

impl Address {
    pub fn of(settings: &PhoneSettings) -> Result<Address> {
        let ip = match settings.bind.trim() {
            "" => Ipv4Addr::UNSPECIFIED.into(),
            chosen => chosen.parse().context("phone.bind is not an IP address. Mend that setting")?,
        };
        let port = u16::try_from(settings.port.0)
            .ok()
            .filter(|port| *port != 0)
            .context("No port is chosen yet. Run `beckon phone`.")?;
        let outside = Some(outside_address(&settings.url)?).filter(|outside| !outside.is_empty());
        Ok(Address { socket: SocketAddr::new(ip, port), outside })
    }

    /// What the phone should open.
    pub fn page(&self) -> String {
        let ip = Some(self.socket.ip()).filter(|ip| !ip.is_unspecified()).unwrap_or_else(on_this_network);
        self.outside.clone().unwrap_or_else(|| format!("https://{}", SocketAddr::new(ip, self.socket.port())))
    }

    /// A name that we were not told of may be a web site that points it here.
    pub fn is_ours(&self, authority: &str) -> bool {
        let authority = authority.to_lowercase();
        let is_local = |socket: SocketAddr| {
            socket.port() == self.socket.port()
                && (socket.ip().is_loopback() || own().any(|(_, ip)| ip == socket.ip()))
        };
        self.is_outside(&authority)
            || authority == format!("localhost:{}", self.socket.port())
            || authority.parse().is_ok_and(is_local)
    }

    /// The whole internet is not "this network", even if a router forwards the port.
    pub fn admits(&self, peer: IpAddr) -> bool {
        self.is_public() || is_private(peer)
    }

    /// Only where the user bound it to a public address.
    pub fn is_public(&self) -> bool {
        !self.socket.ip().is_unspecified() && !is_private(self.socket.ip())
    }

    /// Whether the phone meets our own certificate, and not a proxy's.
    pub fn is_direct(&self) -> bool {
        self.outside.as_ref().is_none_or(|outside| {
            outside.starts_with("https:") && outside.ends_with(&format!(":{}", self.socket.port()))
        })
    }

    fn is_outside(&self, authority: &str) -> bool {
        self.outside
            .as_ref()
            .and_then(|outside| outside.split_once("://"))
            .is_some_and(|(_, own)| own == authority)
    }
}

/// As a browser would write it. Empty stays empty.
pub fn outside_address(typed: &str) -> Result<String> {
    let typed = typed.trim().to_lowercase();
    let is_safe = |uri: &Uri| {
        let is_loopback = matches!(uri.host(), Some("localhost" | "127.0.0.1" | "[::1]"));
        (uri.scheme_str() == Some("https") || (uri.scheme_str() == Some("http") && is_loopback))
            && uri.path() == "/"
            && uri.query().is_none()
    };
    match typed.parse().ok().filter(is_safe) {
        _ if typed.is_empty() => Ok(typed),
        Some(_) => Ok(typed.trim_end_matches('/').trim_end_matches(":443").to_owned()),
        None => {
            anyhow::bail!("The outside address must be like https://name or https://name:port, with no path.")
        }
    }
}

pub fn free_port() -> Result<u16> {
    let mut ports = PORTS.cycle().skip(std::process::id() as usize % PORTS.len()).take(PORTS.len());
    ports
        .find(|port| TcpListener::bind((Ipv4Addr::LOCALHOST, *port)).is_ok())
        .context("No port is free. Give one with --port.")
}

/// Each interface's name and address.
pub fn own() -> impl Iterator<Item = (String, IpAddr)> {
    if_addrs::get_if_addrs()
        .into_iter()
        .flatten()
        .map(|interface| (interface.name.to_lowercase(), interface.ip()))
}

fn on_this_network() -> IpAddr {
    let usable = own().filter(|(_, ip)| ip.is_ipv4() && is_private(*ip) && !ip.is_loopback());
    let is_virtual = |name: &str| VIRTUAL_INTERFACES.iter().any(|start| name.starts_with(start));
    let best =
        usable.min_by_key(|(name, ip)| (is_virtual(name), !matches!(ip, IpAddr::V4(ip) if ip.is_private())));
    best.map_or(Ipv4Addr::LOCALHOST.into(), |(_, ip)| ip)
}

/// 100.64.0.0/10 is where Tailscale's addresses are.
fn is_private(ip: IpAddr) -> bool {
    match ip.to_canonical() {
        IpAddr::V4(ip) => {
            ip.is_loopback()
                || ip.is_private()
                || ip.is_link_local()
                || matches!(ip.octets(), [100, 64..128, ..])
        }
        IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_private_networks_are_admitted_unless_a_public_address_was_chosen() {
        for (socket, is_public) in [("0.0.0.0:1", false), ("192.168.1.2:1", false), ("203.0.113.1:1", true)] {
            let address = Address { socket: socket.parse().unwrap(), outside: None };
            let admitted = ["192.168.1.9", "100.100.1.1", "203.0.113.7"]
                .map(|peer| address.admits(peer.parse().unwrap()));
            assert_eq!(admitted, [true, true, is_public], "{socket}");
        }
    }

    #[test]
    fn an_outside_address_is_https_and_has_no_path() {
        assert_eq!(outside_address(" HTTPS://Box.example:443/ ").unwrap(), "https://box.example");
        for refused in ["http://box.example", "box.example", "https://box.example/beckon"] {
            assert!(outside_address(refused).is_err(), "{refused}");
        }
    }
}
