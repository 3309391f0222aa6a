//! What could not be read, and what was found, worst first.

use audit::words::{count, thousands};
use audit::{Level, Report, VerificationStatus};
use leptos::prelude::*;

use crate::pages::episode::route_to;
use crate::parts::icon::{self, Icon};
use crate::parts::marks::{level_mark, mark, status_mark};
use crate::route::Router;
use crate::session::{Session, Status};

const LISTED: usize = 100;
const LISTED_REASONS: usize = 3;

pub fn all(session: Session, status: Memo<Status>) -> AnyView {
    let unread = move || status.with(|_| errors_of(session));
    view! { {unread}{remarks(session, status)} }.into_any()
}

/// The verification status, and what could not be read.
pub fn errors_of(session: Session) -> Option<AnyView> {
    session.peek(|state| {
        let report = state.report()?;
        // A store among the files is audited on its own pages, so this report does not cover it.
        let status = state.stores.is_empty().then(|| status_line(&report));
        Some(view! { {status}{errors(&report)} }.into_any())
    })
}

fn status_line(report: &Report) -> AnyView {
    let status = report.get_status();
    let label = match status == VerificationStatus::Verified && report.has_outcome_only_evidence() {
        true => mark((icon::EYE, "plain"), "totals verified").into_any(),
        false => status_mark(status).into_any(),
    };
    view! { <p id="verification" data-status=status.as_str()>{label}<span class="muted">{report.describe_status(status)}</span></p> }.into_any()
}

pub fn remarks(session: Session, status: Memo<Status>) -> AnyView {
    let router = Router::current();
    let view = move || {
        status.track();
        session.peek(|state| {
            state.report().map(|report| (unscored(&report), findings(&report, router)))
        })
    };
    view.into_any()
}

fn errors(report: &Report) -> Option<AnyView> {
    let items = report
        .errors
        .iter()
        .take(LISTED)
        .map(|error| view! { <li>{error.message.to_owned()}</li> });
    let next_step = match report.episodes.len() {
        0 => "Fix the file, or open another.",
        _ => "Everything else was checked. Fix these and open the files again to include them.",
    };
    (!report.errors.is_empty()).then(|| {
        view! {
            <section id="errors" class="notice fault" role="alert">
                <h2><Icon path=icon::ALERT />"Could not be read"</h2>
                <ul tabindex="0">{items.collect_view()}{remainder(report.errors.len())}</ul>
                <p class="muted">{next_step}</p>
            </section>
        }
        .into_any()
    })
}

fn unscored(report: &Report) -> Vec<AnyView> {
    let notice =
        |text| view! { <p class="notice warning"><b>"Not checked. "</b>{text}</p> }.into_any();
    report.unscored_reasons().into_iter().take(LISTED_REASONS).map(notice).collect()
}

fn findings(report: &Report, router: Router) -> Option<AnyView> {
    let worst = report.findings.first()?.level;
    let tallies = [Level::Fault, Level::Warning, Level::Note].into_iter().filter_map(|level| {
        let number = report.findings.iter().filter(|finding| finding.level == level).count();
        (number > 0).then(|| count(number, level.word()))
    });
    let items = report.findings.iter().take(LISTED).map(|finding| {
        let link = finding.place.episode.map(|episode| view! { <a href=move || route_to(router.route(), episode).href()>"Replay"</a> });
        view! { <li>{level_mark(finding.level)}<span>{finding.message.clone()} " " {link}</span></li> }
    });
    let is_open = worst == Level::Fault || report.summary.overall.unverified > 0;
    let view = view! {
        <details id="findings" class=format!("notice {}", worst.word()) open=is_open>
            <summary>{tallies.collect::<Vec<_>>().join(", ")}</summary>
            <ul class="remarks" tabindex="0">{items.collect_view()}{remainder(report.findings.len())}</ul>
        </details>
    };
    Some(view.into_any())
}

fn remainder(all: usize) -> impl IntoView {
    (all > LISTED).then(|| view! { <li class="muted">{format!("The exported report has the other {}.", thousands(all - LISTED))}</li> })
}
