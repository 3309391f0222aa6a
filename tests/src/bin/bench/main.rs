//! `cargo xtask bench`. `docs/speed.md` gives the method.

#![allow(clippy::unwrap_used, reason = "a failure here should stop the benchmark")]

mod chamber;
mod drawings;
mod duels;
mod libero;
mod loading;
mod mjcf;
mod real;
mod scaling;
mod slow_host;
mod stores;
mod worlds;

use recount_tests::browser::Browser;

type Part = fn(&str, &Browser);

fn main() {
    let mut arguments = std::env::args().skip(1);
    let recount = arguments.next().expect("run this as `cargo xtask bench`");
    let only: Vec<_> = arguments.collect();
    let browser = Browser::open("#/none");
    let parts: [(_, Part); 9] = [
        ("chamber", chamber::run),
        ("drawings", drawings::run),
        ("duels", duels::run),
        ("libero", libero::run),
        ("loading", loading::run),
        ("real", real::run),
        ("scaling", scaling::run),
        ("stores", stores::run),
        ("worlds", worlds::run),
    ];
    for (_, run) in
        parts.into_iter().filter(|(name, _)| only.is_empty() || only.iter().any(|it| it == name))
    {
        run(&recount, &browser);
    }
}
