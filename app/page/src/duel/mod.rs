//! Views of two sides on the same units. They serve a duel and any two sets of episodes, and name
//! no skill.

mod certainty;
mod rates;

pub use certainty::certainty;
pub use rates::{Published, rate_table};

pub fn duel_styles() -> leptos::prelude::AnyView {
    use leptos::prelude::*;
    view! { <style>{include_str!("../../../../public/styles/duel.css")}</style> }.into_any()
}
