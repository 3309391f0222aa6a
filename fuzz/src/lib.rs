//! A target is a few sound inputs, each with one part left open. The first byte of a fuzzer's input
//! chooses among them, and the rest fills that part. So the bytes reach the parser that they are
//! meant for, past any checksum, and what it lets through goes on to the judges and the report.

#![allow(clippy::unwrap_used, reason = "a failure here is a failed test")]

mod files;
mod samples;

use std::sync::Arc;

use audit::Report;
use audit::real::Runs;
use audit::store::Settings;
use formats::address::Address;
use formats::store::Pool;
use formats::{Input, Reader, RuleSheet, libero};
use indicatif::ProgressBar;
use recount::store::{self, Depth, Location};

use files::Files;
pub use samples::TARGETS;

pub struct Target(Vec<Sample>);

#[derive(Clone)]
pub struct Sample {
    files: Files,
    open: String,
    /// A stretch of that file, which must keep its length. Otherwise the whole file is open.
    stretch: Option<std::ops::Range<usize>>,
}

impl Target {
    pub fn named(name: &str) -> Self {
        Self(TARGETS.iter().find(|it| it.0 == name).expect("there is such a target").1())
    }

    pub fn seeds(&self) -> impl Iterator<Item = Vec<u8>> {
        self.0.iter().zip(0..).map(|(sample, index)| {
            let whole = &sample.files[&sample.open];
            [&[index], &whole[sample.stretch.clone().unwrap_or(0..whole.len())]].concat()
        })
    }

    /// Gives the errors, for a test to look at.
    pub fn run(&self, input: &[u8]) -> Vec<String> {
        let Some((&choice, bytes)) = input.split_first() else { return Vec::new() };
        let Sample { mut files, open, stretch } =
            self.0[usize::from(choice) % self.0.len()].clone();
        let file = files.get_mut(&open).unwrap();
        match stretch {
            None => *file = Arc::new(bytes.to_vec()),
            Some(stretch) => {
                let padded = bytes.iter().copied().chain(std::iter::repeat(b' '));
                Arc::make_mut(file)[stretch]
                    .iter_mut()
                    .zip(padded)
                    .for_each(|(old, new)| *old = new);
            }
        }
        check(files).unwrap_or_else(|cause| vec![cause])
    }
}

/// As `recount check` does, where the files of these three names are its arguments.
fn check(mut files: Files) -> Result<Vec<String>, String> {
    if let Some(address) = files.remove("address") {
        let text = String::from_utf8_lossy(&address);
        return Address::parse(&text)
            .map(|address| drop(address.name().to_owned()))
            .map(|()| Vec::new());
    }
    let settings = Settings {
        key: None,
        pool: files.remove("pool.json").map(|bytes| Pool::parse(&bytes)).transpose()?,
        rule_sheet: files
            .remove("rules.toml")
            .map(|bytes| RuleSheet::parse("rules", &bytes))
            .transpose()?,
    };
    let rules = settings.rule_sheet.as_ref().and_then(RuleSheet::for_episodes);
    let inputs =
        rules.map(|rules| Input::Rules(Box::new(rules))).into_iter().chain([files::folder(files)]);
    let mut parts = Vec::new();
    let found = Reader::read(
        inputs.map(|input| ("input".into(), Ok(input))).collect(),
        libero::read,
        &mut |mut item| parts.push(audit::check(&mut item, worlds::play).part),
    );
    let runs = Runs::settle(found.papers, &mut parts.iter_mut().collect::<Vec<_>>());
    let audit = |local| {
        store::audit(&Location::Local(local), &settings, Depth::Everything, &ProgressBar::hidden())
    };
    let stores = found.stores.into_iter().flatten().map(audit).collect::<Result<Vec<_>, _>>()?;

    let report = Report::new(&parts, false).with_runs(&runs).with_stores(&stores);
    report.write_json(std::io::sink()).unwrap();
    report.html();
    Ok(report.errors.iter().map(|error| error.message.to_string()).collect())
}
