//! What the tasks share with the browser tests and the benchmark.

pub mod server;
pub mod shell;
