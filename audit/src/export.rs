//! The report as a spreadsheet and as a page by itself. In both, text from a file stays text.

use std::fmt::Write;

use formats::store::Model;

use crate::report::{Place, Report, VERSION};
use crate::store::{CHECKS, CheckStatus, Outcome, Signing, Store};
use crate::words::escape_controls;

const STYLE: &str = "body{max-width:60rem;margin:2rem auto;padding:0 1rem;font:15px/1.45 system-ui,sans-serif;color-scheme:light dark}\
table{width:100%;border-collapse:collapse}th,td{padding:.3rem 1rem .3rem 0;border-top:1px solid #8885;text-align:left;vertical-align:top}\
td:last-child{overflow-wrap:anywhere}tr{break-inside:avoid}";

impl Store {
    /// What identifies an audit, as headings and values.
    pub fn particulars(&self) -> Vec<(&'static str, String)> {
        let pinned = match self.signing {
            Signing::Pinned => " (pinned)",
            Signing::NotThePinnedKey => " (not the pinned key)",
            Signing::NotPinned | Signing::Unsigned => " (not pinned)",
        };
        let last = self
            .tracks
            .iter()
            .filter_map(|track| track.last_record())
            .map(|last| format!("{}, event {}", last.seq, last.event_id));
        let kings = self.tracks.iter().map(|track| Model::name_or_nobody(track.king()));
        let sheet =
            self.get_applied_rule_sheet().map(|name| format!(", with the rule sheet {name}"));
        let mut all = vec![
            ("Store", self.name.clone()),
            ("Key", self.key.as_ref().map_or("none".into(), |key| format!("{key}{pinned}"))),
            (
                "Last record",
                Some(last.collect::<Vec<_>>().join("; "))
                    .filter(|text| !text.is_empty())
                    .unwrap_or("none".into()),
            ),
            ("King, as published", kings.collect::<Vec<_>>().join("; ")),
            ("Rules", self.rules.clone() + &sheet.unwrap_or_default()),
            ("Pool", self.pool_id.clone().unwrap_or("not given".into())),
        ];
        let is_board = self.tracks.iter().any(|track| track.paths.is_leaderboard());
        all.retain(|(name, _)| {
            !(*name == "Pool" && self.is_own() || name.starts_with("King") && is_board)
        });
        all
    }
}

impl CheckStatus {
    pub fn words(self) -> &'static str {
        match self {
            Self::Failed => "fails",
            Self::Warned => "warning",
            Self::Passed => "holds",
            Self::Partly => "partly checked",
            Self::Unchecked => "not checked",
            Self::NothingToCheck => "nothing to check",
        }
    }
}

impl Report<'_> {
    /// Kind, check, source, record, unit or episode, and message, for everything worth a line.
    fn rows(&self) -> Vec<[String; 6]> {
        let row = |kind: &str, check: &str, place: &Place, message: &str| {
            let (seq, within) = (
                place.seq.map(|seq| seq.to_string()),
                place.unit_id.as_deref().or(place.id).or(place.run),
            );
            [
                kind,
                check,
                place.source.unwrap_or_default(),
                &seq.unwrap_or_default(),
                within.unwrap_or_default(),
                message,
            ]
            .map(String::from)
        };
        let findings =
            self.findings.iter().map(|it| row(it.level.word(), it.check, &it.place, &it.message));
        let errors = self.errors.iter().map(|it| {
            row("error", "", &Place { source: Some(it.source), ..Place::default() }, &it.message)
        });
        let unchecked =
            self.unchecked.iter().map(|it| row("not checked", it.check, &it.place, &it.reason));
        findings.chain(errors).chain(unchecked).collect()
    }

    pub fn csv(&self) -> String {
        let about = |source: &str, name: &str, value: &str| {
            ["about", name, source, "", "", value].map(String::from)
        };
        let mut rows = vec![
            ["kind", "check", "source", "seq", "unit_id", "message"].map(String::from),
            about("", "Recount", VERSION),
            about("", "Status", self.get_status().as_str()),
            about("", "Coverage", &self.coverage()),
        ];
        for (store, outcome) in &self.stores {
            let scope = ("Signatures", store.signature_scope().to_owned());
            let status = ("Store status", outcome.get_status(store).as_str().to_owned());
            rows.extend(
                store
                    .particulars()
                    .into_iter()
                    .chain([scope, status])
                    .map(|(name, value)| about(&store.source, name, &value)),
            );
        }
        let lines = rows
            .into_iter()
            .chain(self.rows())
            .map(|row| row.map(|cell| csv_cell(&cell)).join(",") + "\r\n");
        // Without the mark, Excel does not read UTF-8.
        ["\u{feff}".to_owned()].into_iter().chain(lines).collect()
    }

    pub fn html(&self) -> String {
        let status = self.get_status();
        let mut page = format!(
            "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\
             <title>Recount audit</title><style>{STYLE}</style>\n<h1>Audit by Recount {VERSION}</h1><p><b>Status: {}.</b> {}</p><p>{}</p>\n",
            status.as_str(),
            self.describe_status(status),
            escaped(&self.coverage())
        );
        let rows = self.rows();
        let (unchecked, findings): (Vec<_>, Vec<_>) =
            rows.iter().partition(|row| row[0] == "not checked");
        for (store, outcome) in &self.stores {
            let particulars =
                store.particulars().into_iter().map(|(name, value)| vec![name.to_owned(), value]);
            table(
                &mut page,
                "The store",
                particulars.chain([
                    vec!["Signatures".into(), store.signature_scope().into()],
                    vec!["Status".into(), outcome.get_status(store).as_str().into()],
                ]),
            );
        }
        table(
            &mut page,
            "Findings",
            findings.iter().map(|row| [0, 1, 5].map(|cell| row[cell].clone()).into()),
        );
        table(
            &mut page,
            "Not checked",
            unchecked.iter().map(|row| [1, 2, 4, 5].map(|cell| row[cell].clone()).into()),
        );
        for (store, outcome) in &self.stores {
            table(&mut page, &format!("Every check of {}", store.name), check_rows(outcome));
        }
        page
    }
}

fn check_rows(outcome: &Outcome) -> impl Iterator<Item = Vec<String>> {
    CHECKS.iter().map(|&(check, name, about)| {
        [outcome.status(check).words(), name, about].map(String::from).into()
    })
}

fn table(page: &mut String, title: &str, rows: impl Iterator<Item = Vec<String>>) {
    let mut body = String::new();
    for row in rows {
        body.push_str("<tr>");
        row.iter().for_each(|cell| _ = write!(body, "<td>{}</td>", escaped(cell)));
        body.push_str("</tr>\n");
    }
    _ = match body.is_empty() {
        true => writeln!(page, "<h2>{}</h2><p>None.</p>", escaped(title)),
        false => writeln!(page, "<h2>{}</h2><table>\n{body}</table>", escaped(title)),
    };
}

fn escaped(text: &str) -> String {
    escape_controls(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// A leading apostrophe keeps a spreadsheet from taking text for a formula.
fn csv_cell(text: &str) -> String {
    let text = escape_controls(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("\"{}{}\"", if is_formula { "'" } else { "" }, text.replace('"', "\"\""))
}
