//! A relay on a free port, as a load balancer or a long line stands before a Redis.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};
use std::time::Duration;

pub struct Relay {
    pub url: String,
    /// The port on this machine that new connections are led to.
    pub target: Arc<AtomicU16>,
}

impl Relay {
    /// Each request is held back for `delay`.
    pub fn to(port: u16, delay: Duration) -> Self {
        let (listener, target) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(AtomicU16::new(port)));
        let relay = Self { url: format!("redis://{}", listener.local_addr().unwrap()), target: Arc::clone(&target) };
        std::thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let Ok(far) = TcpStream::connect(("127.0.0.1", target.load(Ordering::Relaxed))) else { continue };
                pass_on(near.try_clone().unwrap(), far.try_clone().unwrap(), delay);
                pass_on(far, near, Duration::ZERO);
            }
        });
        relay
    }
}

fn pass_on(mut from: TcpStream, mut to: TcpStream, delay: Duration) {
    std::thread::spawn(move || {
        let mut bytes = vec![0; 1 << 20];
        while let Ok(length @ 1..) = from.read(&mut bytes) {
            std::thread::sleep(delay);
            to.write_all(&bytes[..length]).ok();
        }
        to.shutdown(Shutdown::Both).ok();
    });
}
