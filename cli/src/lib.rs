//! What the `recount` command does, for it and for the Python package.

#![warn(clippy::print_stdout, clippy::print_stderr, reason = "they panic on a closed pipe")]

pub mod check;
pub mod console;
pub mod demo;
mod disk;
pub mod files;
mod http;
pub mod index;
pub mod inputs;
pub mod publish;
pub mod scripted;
pub mod store;
pub mod view;
pub mod viewer;
