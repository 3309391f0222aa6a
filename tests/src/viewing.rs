//! `recount view`, for as long as a test needs it.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

pub struct Viewing {
    pub url: String,
    server: Child,
}

impl Viewing {
    pub fn start(inputs: &[PathBuf]) -> Self {
        let mut command = Command::new(crate::program());
        let mut server = command.arg("view").args(inputs).stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { url, server }
    }
}

impl Drop for Viewing {
    fn drop(&mut self) {
        _ = self.server.kill().and_then(|()| self.server.wait());
    }
}
