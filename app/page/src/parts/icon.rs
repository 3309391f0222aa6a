//! Line icons on a 24-unit grid. They are decoration: a word or a label always goes with one.

use leptos::prelude::*;

pub const ALERT: &str = "M12 4 2.5 20h19zM12 10v4.5M12 17.3v.2";
pub const BACK: &str = "m14.5 6-6 6 6 6";
pub const CHECK: &str = "m5 12.5 4.5 4.5L19 7.5";
pub const CROSS: &str = "m6.5 6.5 11 11m0-11-11 11";
pub const CROWN: &str = "M4 18 3 7l5.5 4.5L12 5l3.5 6.5L21 7l-1 11z";
pub const DOTS: &str = "M6 12h.2M12 12h.2M18 12h.2";
pub const DOWNLOAD: &str = "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 19.5h14";
pub const EMPTY: &str = "M5 5h14v14H5z";
pub const EYE: &str = "M2.5 12q9.5-13 19 0-9.5 13-19 0zM12 9.5a2.5 2.5 0 1 0 .01 0";
pub const FLAG: &str = "M6 21V4h12l-3 4.5 3 4.5H6";
pub const FORWARD: &str = "m9.5 6 6 6-6 6";
pub const HELP: &str =
    "M12 3a9 9 0 1 0 .01 0M9.3 9.6a2.7 2.7 0 1 1 4.2 2.3c-1 .6-1.5 1-1.5 2M12 17v.2";
pub const LOCK: &str = "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3";
pub const LOOP: &str = "M4 12v-1a4 4 0 0 1 4-4h11m-3-3 3 3-3 3M20 12v1a4 4 0 0 1-4 4H5m3 3-3-3 3-3";
pub const MOON: &str = "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z";
pub const PAUSE: &str = "M7.5 5.5h2v13h-2zm7 0h2v13h-2z";
pub const PLAY: &str = "M8 5.5v13L18.5 12z";
pub const STEP_BACK: &str = "M6.5 6v12M18 6.5v11L10 12z";
pub const STEP_FORWARD: &str = "M17.5 6v12M6 6.5v11l8-5.5z";
pub const SUN: &str = "M12 8a4 4 0 1 0 .01 0M12 2.5v2m0 15v2M2.5 12h2m15 0h2M5.3 5.3l1.4 1.4m10.6 10.6 1.4 1.4m0-13.4-1.4 1.4M6.7 17.3l-1.4 1.4";
pub const TRAY: &str = "M12 3v11m-4-4 4 4 4-4M4 14v6h16v-6";

#[component]
pub fn Icon(path: &'static str) -> impl IntoView {
    view! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=path /></svg> }
}
