//! `umpire health`, for an image that has no shell and no curl.

use std::io::{self, Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream};
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(2);

pub fn run(mut address: SocketAddr) -> io::Result<()> {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    ask(address).map_err(|error| io::Error::other(format!("the service at {address} is not ready: {error}")))
}

fn ask(address: SocketAddr) -> io::Result<()> {
    const READY: &[u8; 12] = b"HTTP/1.1 200";
    let (mut socket, mut status) = (TcpStream::connect_timeout(&address, TIMEOUT)?, [0; READY.len()]);
    socket.set_read_timeout(Some(TIMEOUT))?;
    socket.write_all(b"GET /health/ready HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n\r\n")?;
    socket.read_exact(&mut status)?;
    if status == *READY { Ok(()) } else { Err(io::Error::other(format!("it answered {}", status.escape_ascii()))) }
}
