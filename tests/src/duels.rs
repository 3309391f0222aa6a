//! An organiser's desk: a key, a store, and scripted duels to publish in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use recount::publish::units::{Duel, model};
use recount::scripted;
use serde_json::{Value, json};
use sim_core::draw::unit::Entrant as Drawer;
use sim_core::duel::plan::Planned;
use sim_core::place::tabletop::Unit;
use tempfile::TempDir;
use worlds::place::Entrant as Placer;

use crate::stores::{SECRET, public_key};
use crate::{check, program};

pub type Scripts = (Drawer, Placer);

pub const EXPERT: Scripts = (Drawer::Expert, Placer::Expert);
pub const IDLE: Scripts = (Drawer::Idle, Placer::Idle);
pub const FIRST_KING: &str = "scripted/first@0000000";

pub struct Desk(TempDir);

impl Default for Desk {
    /// With the tests' key in `key`.
    fn default() -> Self {
        let desk = Self(TempDir::new().unwrap());
        fs::write(desk.path("key"), format!("recount-secret-key-1 {}\n", hex::encode(SECRET)))
            .unwrap();
        desk
    }
}

impl Desk {
    /// With a genesis in `site`.
    pub fn crowned() -> Self {
        let desk = Self::default();
        desk.publish(&format!("--genesis {FIRST_KING}"));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(program());
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
    }

    /// All that it printed.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> String {
        let output = self.command(arguments).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}: {text}");
        text
    }

    #[track_caller]
    pub fn publish(&self, what: &str) -> String {
        self.run(&format!("publish site --signing-key key {what}"), 0)
    }

    #[track_caller]
    pub fn assert_refused(&self, what: &str, cause: &str) {
        let text = self.run(&format!("publish site --signing-key key {what}"), 2);
        assert!(text.contains(cause), "{text}");
    }

    /// The report on `site`, which must have no finding.
    #[track_caller]
    pub fn audit(&self) -> Value {
        let run = check(&[self.path("site")], &["--json", "--key", &public_key()]);
        assert_eq!((&run.json()["findings"], run.status), (&json!([]), 0), "{}", run.stdout);
        run.json()
    }

    /// Into the folder `name`, against the reigning king. The challenger's revision is the first
    /// that leaves so many units infeasible. Gives the challenger.
    pub fn play(&self, name: &str, size: &str, voids: usize, sides: [Scripts; 2]) -> String {
        let head = crate::stores::read_json(self.path("site/tracks/recount_duel/head.json"));
        let king: formats::store::Model = serde_json::from_value(head["king"].clone()).unwrap();
        let fits = |challenger: &String| {
            let units = Duel::new(king.clone(), model(challenger).unwrap(), size).unwrap().units();
            let is_void = |id: &_| Unit::draw(*id).infeasible.is_some();
            units.into_iter().filter_map(Planned::placement).filter(is_void).count() == voids
        };
        let challenger = (0..).map(|it| format!("scripted/{name}@{it:07}")).find(fits).unwrap();
        self.run(&format!("units {name} --store site --challenger {challenger} --size {size}"), 0);
        play(&self.path(name), sides);
        challenger
    }
}

fn play(folder: &Path, sides: [Scripts; 2]) {
    for (side, (drawer, placer)) in ["king", "challenger"].into_iter().zip(sides) {
        fs::create_dir(folder.join(side)).unwrap();
        for unit in Duel::in_folder(folder).unwrap().units() {
            let played = match unit.placement() {
                Some(id) => scripted::placement(id, placer).ok(),
                None => Some(scripted::drawing(unit.seed, drawer)),
            };
            if let Some((_, draft)) = played {
                let path = folder.join(format!("{side}/{}.npz", unit.id()));
                fs::write(path, draft.into_npz(&unit.id(), "scripted")).unwrap();
            }
        }
    }
}

/// In the viewer that a published site keeps. `page` is such as `unit?unit=da-000&`.
pub fn page_of_site(site: &str, page: &str) -> String {
    let viewer = formats::store::viewer_path(sim_core::duel::plan::SPEC_VERSION);
    format!("{site}{viewer}index.html#/{page}source={site}")
}
