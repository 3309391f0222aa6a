//! The SEA Challenge's pages, and the frame that they share.

mod board;
mod episode;
mod matrix;
mod team;
mod videos;

use std::sync::Arc;

use audit::chamber::board::{Section, Team, sections};
use audit::words::count;
use audit::{Benchmark, Level};
use leptos::prelude::*;
use sim_core::chamber::Status as Milestone;
use wasm_split_helpers::wasm_split;

use super::episodes::{Progress, export_button, notices};
use crate::browser::set_title;
use crate::opening::rules::add_rule_sheet;
use crate::opening::{FilePicker, Opener, title_of};
use crate::parts::icon;
use crate::parts::lazy::{Loaded, comes_after};
use crate::parts::marks::scripted_badge;
use crate::route::{Page, Route, Router};
use crate::session::{Session, Status};
use crate::shell::episode_page;

/// What each page is built from.
#[derive(Clone)]
struct Opened {
    session: Session,
    source: String,
    sections: Arc<Vec<Section>>,
}

#[wasm_split(chambers, fallible)]
pub fn chamber_pages() -> Loaded<(Session, Route)> {
    Ok(frame)
}

fn frame((session, route): (Session, Route)) -> AnyView {
    comes_after(episode_page);
    set_title("SEA Challenge");
    let status = Memo::new(move |_| session.with(|state| state.status.clone()));
    // One episode need not wait for the others' scores.
    let is_one = route.page == Page::Chamber;
    let is_waiting = Memo::new(move |_| {
        session.with(|state| state.status == Status::Running && !(is_one && state.is_fully_read))
    });
    let content = move || {
        let source = route.get("source").unwrap_or_default();
        if is_waiting.get() {
            return view! {
                <header class="page-head"><h1>{title_of(&source)}</h1>{scripted_badge(&source)}</header>
                <Progress session status /><p class="waiting">"Scoring the episodes…"</p>
            }.into_any();
        }
        let opened = Opened {
            session,
            source,
            sections: Arc::new(session.peek(|state| sections(state.parts()))),
        };
        untrack(|| if is_one { episode::page(opened) } else { listing(opened, &route, status) })
    };
    view! { {crate::duel::duel_styles()}<style>{include_str!("../../../../../public/styles/chamber.css")}</style>{content} }
        .into_any()
}

fn listing(opened: Opened, route: &Route, status: Memo<Status>) -> AnyView {
    let (session, source) = (opened.session, opened.source.clone());
    let (coverage, others) = session.peek(|state| {
        let is_other = |&episode: &usize| state.benchmark(episode) != Some(Benchmark::SeaChamber);
        (state.summary.coverage(), (0..state.episode_count()).filter(is_other).count())
    });
    let elsewhere = (others > 0).then(|| view! {
        <p class="notice note">"These files also hold " <a href=route_to(Page::Episodes).with("list", "all").href()>{count(others, "other episode")}</a> "."</p>
    });
    let pickers = Opener::current().open_files().map(|_| {
        view! {
            <FilePicker id="add-files" label="Add files" opens=Opener::add />
            <FilePicker id="add-rules" label="Use a rule sheet" opens=add_rule_sheet />
        }
    });
    // A leaderboard needs two teams.
    let is_alone = opened.teams().count() == 1;
    let chosen = match route.page {
        Page::Team => {
            opened.teams().find(|(_, team)| Some(team.episodes[0]) == route.number("team"))
        }
        _ => opened.teams().next().filter(|_| is_alone),
    };
    let page = match chosen {
        Some((section, team)) => team::page(&opened, section, team, is_alone),
        None if route.page == Page::Team => missing("team"),
        None => view! { {board::page(&opened)}{notices::remarks(session, status)} }.into_any(),
    };
    view! {
        <nav class="tabs" aria-label="SEA Challenge">
            <div class="row"><b>{title_of(&source)}</b>{scripted_badge(&source)}</div>
            {(route.page == Page::Team && !is_alone).then(|| view! { <a href=route_to(Page::Teams).href()>"Leaderboard"</a> })}
        </nav>
        <div class="stack sea">
            <div class="status"><p id="coverage">{coverage}</p><div class="actions">{pickers}{export_button(session, status)}</div></div>
            {notices::errors_of(session)}
            {elsewhere}
            {page}
            <Progress session status />
        </div>
    }
    .into_any()
}

impl Opened {
    fn teams(&self) -> impl Iterator<Item = (&Section, &Team)> {
        self.sections
            .iter()
            .flat_map(|section| section.teams.iter().map(move |team| (section, team)))
    }
}

fn route_to(page: Page) -> Route {
    Router::current().route_untracked().within_store(page)
}

/// A name may be in several sections, so a team goes by its first episode.
fn team_route(team: &Team) -> Route {
    route_to(Page::Team).with("team", team.episodes[0])
}

fn missing(what: &'static str) -> AnyView {
    view! {
        <section class="missing"><h1>"No such " {what}</h1><p>"The link names one that is not in these files. " <a href=route_to(Page::Teams).href()>"See what was read"</a> "."</p></section>
    }
    .into_any()
}

/// The icon and the style class.
fn look_of_status(status: Milestone) -> (&'static str, &'static str) {
    match status {
        Milestone::RobotAchieved => (icon::CHECK, "good"),
        Milestone::ManuallySupplied => (icon::FLAG, "helped"),
        Milestone::Skipped => (icon::FORWARD, "helped"),
        Milestone::Failed => (icon::CROSS, "miss"),
        Milestone::NotAttempted => (icon::EMPTY, "plain"),
        Milestone::NotChecked => (icon::HELP, "warning"),
    }
}

fn worded((path, tone): (&'static str, &'static str), text: String) -> AnyView {
    view! { <span class=format!("mark {tone}")><icon::Icon path /><span>{text}</span></span> }
        .into_any()
}

fn tone_of(level: Level) -> (&'static str, &'static str) {
    (icon::ALERT, level.word())
}
