//! Recount's page. It shows what the workers worked out, and computes no score itself.

mod browser;
mod draw;
mod duel;
mod http;
mod live;
mod opening;
mod pages;
mod parts;
mod place;
mod real;
mod route;
mod scene;
mod session;
mod shell;
mod simulation;
mod store;
mod theme;
mod worker;

fn main() {
    console_error_panic_hook::set_once();
    if let Some(loading) = leptos::prelude::document().get_element_by_id("loading") {
        loading.remove();
    }
    leptos::mount::mount_to_body(shell::Shell);
}
