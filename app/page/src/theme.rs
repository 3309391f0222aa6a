//! Light or dark: the system's choice until the visitor makes one.

use leptos::prelude::*;
use web_sys::Event;

use crate::browser::listen;
use crate::parts::icon::{self, Icon};

/// `index.html` reads this too, before the first paint.
const STORAGE_KEY: &str = "recount-theme";

#[derive(Clone, Copy)]
pub struct Theme {
    chosen_dark: RwSignal<Option<bool>>,
    system_dark: RwSignal<bool>,
}

impl Theme {
    pub fn provide() {
        let chosen =
            document().document_element().and_then(|root| root.get_attribute("data-theme"));
        let chosen_dark =
            RwSignal::new(chosen.filter(|name| !name.is_empty()).map(|name| name == "dark"));
        let system_dark = RwSignal::new(false);
        if let Ok(Some(list)) = window().match_media("(prefers-color-scheme: dark)") {
            system_dark.set(list.matches());
            listen(&list.clone(), "change", move |_: &Event| system_dark.set(list.matches()));
        }
        provide_context(Self { chosen_dark, system_dark });
    }

    pub fn current() -> Self {
        expect_context()
    }

    pub fn is_dark(self) -> bool {
        self.chosen_dark.get().unwrap_or(self.system_dark.get())
    }

    fn switch(self) {
        let dark = !untrack(|| self.is_dark());
        let name = if dark { "dark" } else { "light" };
        self.chosen_dark.set(Some(dark));
        document().document_element().map(|root| root.set_attribute("data-theme", name));
        // Without storage the choice lasts until the page is closed.
        window().local_storage().ok().flatten().map(|storage| storage.set_item(STORAGE_KEY, name));
    }
}

#[component]
pub fn ThemeSwitch() -> impl IntoView {
    let theme = Theme::current();
    let label = move || if theme.is_dark() { "Use the light theme" } else { "Use the dark theme" };
    view! {
        <button id="theme" class="quiet square" aria-label=label title=label on:click=move |_| theme.switch()>
            {move || view! { <Icon path=if theme.is_dark() { icon::SUN } else { icon::MOON } /> }}
        </button>
    }
}
