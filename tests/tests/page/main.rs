//! The built site in headless Chromium. Any error in the console fails the test.

#![allow(clippy::unwrap_used, reason = "helpers of tests may fail as tests do")]

mod access;
mod chamber;
mod duel;
mod episode;
mod leaks;
mod list;
mod opening;
mod placement;
mod published;
mod runs;
mod safety;
mod scene;
mod site;
mod stores;
mod verification;
mod weight;
mod worlds;

const DRAWINGS: &str = "#/episodes?source=example.drawings";
/// Those with something drawn in them.
const THUMBNAILS: &str = ".thumbnail svg:has([d^=M])";
const LISTED_IDS: &str = "$$('.list-row a').map(link => link.textContent)";
/// One of each kind of page, with a text that shows when it is ready.
const PAGES: [(&str, &str, &str); 20] = [
    ("#/", ".showcase", "succeeded"),
    ("#/episodes?source=example.claims", "#findings", "2 faults"),
    ("#/ledger?source=example.ledger", "#coverage", "all 6 duels"),
    ("#/duel?source=example.doctored&seq=3", "#units", "pp-004"),
    ("#/unit?source=example.ledger&seq=2&unit=da-000", ".controls", "Frame"),
    ("#/audit?source=example.doctored", "#findings", "pp-004"),
    ("#/compare?source=example.sets", "#shared", "18 shared units"),
    ("#/leaderboard?source=example.real-board", "#round-2", "Not ranked"),
    ("#/versus?source=example.real-board", "#shared", "4 goals"),
    ("#/episodes?source=example.real-run", "#rules", "Golden Rule"),
    ("#/trial?source=example.real-run", "#readings", "2.441"),
    ("#/episodes?source=example.real-goals", "#goal", "Goal 0"),
    ("#/episode?source=example.our-doctored&n=3", "#parting", "In the file"),
    ("#/teams?source=example.sea-logs", ".teams", "11.33"),
    ("#/team?source=example.sea-logs&team=2", "#played", "near-miss"),
    ("#/chamber?source=example.sea-official", "#matrix", "13 of 13"),
    ("#/episode?source=example.pair&n=1", "#verdict", "Succeeded"),
    ("#/model?source=example.ledger", "main", "model"),
    ("#/none", "h1", ""),
    ("#/episodes?source=local.gone", "main", "gone"),
];
