//! Writes to stdout and stderr. Unlike `println!`, these functions never panic, and they escape
//! control and bidi characters, which could otherwise forge or hide output on a terminal.

use std::io::{self, BufWriter, ErrorKind, Write};

use audit::words::escape_controls;

/// Prints `text` as one line on stdout.
pub fn print_line(text: &str) -> io::Result<()> {
    write_stdout(|stdout| writeln!(stdout, "{}", escape_controls(text)))
}

/// Prints `text` as one line on stderr. A write error is ignored, as it cannot be reported.
pub fn print_diagnostic(text: &str) {
    _ = writeln!(io::stderr(), "{}", escape_controls(text));
}

/// Calls `write` with a buffered stdout, without escaping. A closed pipe is not an error: a reader
/// such as `head` needs no more, and the command's exit status stands.
pub fn write_stdout(
    write: impl FnOnce(&mut BufWriter<io::StdoutLock>) -> io::Result<()>,
) -> io::Result<()> {
    let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut stdout).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(io::Error::other(format!("stdout could not be written: {error}")))
        }
        _ => Ok(()),
    }
}
