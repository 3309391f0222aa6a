//! Views whose code is fetched only when they are first shown.

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use wasm_split_helpers::SplitLoaderError;

/// What a `#[wasm_split]` function gives: all that it reaches is left out of the first download.
/// Keep the modules few, since what any two of them share becomes a file of its own.
pub type Loaded<A> = Result<fn(A) -> AnyView, SplitLoaderError>;

/// Says that a module is never wanted without another's code. What the two share then stays with
/// the rest of that other's, and is not cut into yet more files, which compress worse.
pub fn comes_after<A>(other: fn(A) -> AnyView) {
    std::hint::black_box(other);
}

pub fn lazily<A: Clone + Send + Sync + 'static>(
    mut code: LocalBoxFuture<'static, Loaded<A>>,
    argument: A,
) -> AnyView {
    let build = RwSignal::new((&mut code).now_or_never().map(Result::ok));
    if build.with_untracked(Option::is_none) {
        wasm_bindgen_futures::spawn_local(
            code.map(move |loaded| _ = build.try_set(Some(loaded.ok()))),
        );
    }
    let view = move || {
        match build.get() {
            Some(Some(build)) => untrack(|| build(argument.clone())),
            Some(None) => view! { <p class="notice fault" role="alert">"This part of Recount could not be fetched. Check the connection, and reload the page."</p> }.into_any(),
            None => view! { <p class="waiting">"Loading…"</p> }.into_any(),
        }
    };
    view.into_any()
}
