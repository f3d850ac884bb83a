//! A redis-server of the test's own, on a free port.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

use super::eventually;

pub struct Redis {
    pub process: Child,
    pub port: u16,
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

impl Redis {
    pub fn start() -> Self {
        Self::on(free_port(), &[])
    }

    pub fn on(port: u16, flags: &[&str]) -> Self {
        let mut command = Command::new("redis-server");
        command.args(["--bind", "127.0.0.1", "--port", &port.to_string(), "--save", ""]).args(flags);
        let redis = Self { process: command.stdout(Stdio::null()).spawn().expect("redis-server is on PATH"), port };
        eventually("Redis starts", || redis::Client::open(redis.url()).unwrap().get_connection().is_ok());
        redis
    }

    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    pub fn run<T: redis::FromRedisValue>(&self, command: &str, arguments: impl redis::ToRedisArgs) -> T {
        let mut connection = redis::Client::open(self.url()).unwrap().get_connection().unwrap();
        redis::cmd(command).arg(arguments).query(&mut connection).unwrap()
    }

    pub fn keys(&self) -> Vec<String> {
        self.run("KEYS", "*")
    }
}

impl Drop for Redis {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
