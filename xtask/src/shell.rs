//! Running other programs.

use std::process::{Command, Stdio};
use std::thread::ScopedJoinHandle;

use anyhow::{Context, Result, ensure};

pub trait Run {
    /// Shows the command, runs it, and fails if it does.
    fn run(&mut self) -> Result<()>;

    /// What the command prints, if it exists and succeeds.
    fn answer(&mut self) -> Option<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let words = std::iter::once(self.get_program()).chain(self.get_args());
        let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        eprintln!("$ {line}");
        let status = self.status().with_context(|| format!("cannot start `{line}`"))?;
        ensure!(status.success(), "`{line}` failed ({status})");
        Ok(())
    }

    fn answer(&mut self) -> Option<String> {
        let output =
            self.stdin(Stdio::null()).output().ok().filter(|output| output.status.success())?;
        Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

/// Waits for work that was started beside other work.
pub fn finish<T>(work: ScopedJoinHandle<T>) -> T {
    work.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

pub fn is_root() -> bool {
    Command::new("id").arg("-u").answer().is_some_and(|id| id == "0")
}

/// Installs Debian packages if this is root on a system with apt, and tells whether it was.
pub fn apt_install(packages: &[&str]) -> Result<bool> {
    if !is_root() || which::which("apt-get").is_err() {
        return Ok(false);
    }
    Command::new("apt-get").args(["update", "-qq"]).run()?;
    let mut install = Command::new("apt-get");
    install.env("DEBIAN_FRONTEND", "noninteractive").args(["install", "-qq", "--yes"]);
    install.args(packages).run()?;
    Ok(true)
}
