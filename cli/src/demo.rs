//! `recount demo`: the sample site. Scripts play every episode in it, and no outcome is made up.

use std::fs;
use std::io;
use std::path::Path;

use audit::duel::{CHALLENGER, SIDES, Trial, Trials};
use ed25519_dalek::SigningKey;
use formats::own_world::writing::{Draft, goals_json};
use formats::store::Model;
use rayon::prelude::*;
use sim_core::draw::unit::Entrant as Drawer;
use sim_core::duel::ids::sha256_hex;
use sim_core::duel::plan::{Planned, SPEC_VERSION};
use sim_core::place::tabletop::Unit;
use sim_core::real::{GoalId, GoalType};
use worlds::place::Entrant as Placer;
use worlds::{chamber, place, real};

use crate::console::print_diagnostic;
use crate::files::{at, save_new};
use crate::publish::duel::{Scored, with_results};
use crate::publish::units::{Duel, model};
use crate::publish::{self, Addition, Proposal, entry, site};
use crate::scripted;
use crate::viewer::Viewer;

/// Marks the folder as ours to fill, and says which stores are in it.
const STAMP: &str = "recount-demo.txt";
/// The stamp of the first edition, which static hosts may not serve.
const FIRST_STAMP: &str = ".recount-demo";
/// It rises when the samples change, so that cached ones are built again.
const EDITION: u32 = 2;
/// Anyone can sign with it, so it vouches for nothing.
const SECRET: [u8; 32] = *b"the key of Recount's sample site";

/// A name, and a script for each skill.
type Entrant = (&'static str, Drawer, Placer);

const FIRST_KING: Entrant = ("replayer", Drawer::Replay, Placer::Replay);
const SHAKY: Entrant = ("shaky-hand", Drawer::Shaky, Placer::Hasty);
const STEADY: Entrant = ("steady-hand", Drawer::Expert, Placer::Hasty);
const CHALLENGES: [(Entrant, &str); 6] = [
    (("idler", Drawer::Idle, Placer::Idle), "smoke"),
    (SHAKY, "light"),
    (("tracer", Drawer::Replay, Placer::Expert), "light"),
    (("shaky-replayer", Drawer::Shaky, Placer::Replay), "light"),
    (STEADY, "medium"),
    (("shaky-expert", Drawer::Shaky, Placer::Expert), "heavy"),
];

type Build = fn(&Path, &Path) -> io::Result<()>;

pub fn build(folder: &Path, viewer: Option<&Viewer>) -> io::Result<()> {
    let (stamp, edition) = (folder.join(STAMP), format!("{SPEC_VERSION}.{EDITION}"));
    let stores: [(&str, Build); 4] =
        [("duels", ledger), ("real-2020", real_board), ("sea", sea_board), ("doctored", doctored)];
    _ = fs::rename(folder.join(FIRST_STAMP), &stamp);
    match fs::read_to_string(&stamp) {
        Err(_) if fs::read_dir(folder).is_ok_and(|mut all| all.next().is_some()) => {
            return Err(at(folder)(io::Error::other(
                "it is not empty, and is not an earlier sample site",
            )));
        }
        Ok(old) if old != edition => {
            stores.iter().for_each(|(name, _)| _ = fs::remove_dir_all(folder.join(name)))
        }
        _ => fs::create_dir_all(folder).map_err(at(folder))?,
    }
    fs::write(stamp, edition)?;
    for (name, build) in stores.into_iter().filter(|(name, _)| !folder.join(name).exists()) {
        print_diagnostic(&format!("Playing and publishing {name}"));
        let scratch = tempfile::tempdir_in(folder)?;
        build(&scratch.path().join("store"), &scratch.path().join("episodes"))?;
        fs::rename(scratch.path().join("store"), folder.join(name))?;
    }
    let Some(viewer) = viewer else { return Ok(()) };
    viewer.write(folder)?;
    // The home page lists the stores where it finds this.
    let page = String::from_utf8_lossy(viewer.file("index.html").unwrap_or_default());
    fs::write(
        folder.join("index.html"),
        page.replacen("<title>", "<meta name=\"recount-samples\"><title>", 1),
    )
}

fn sign(
    store: &Path,
    propose: impl FnOnce(&[&formats::store::Record]) -> io::Result<Proposal>,
) -> io::Result<()> {
    site::publish(store, Some(&SigningKey::from_bytes(&SECRET)), None, propose).map(drop)
}

fn model_of((name, ..): Entrant, revision: u32) -> io::Result<Model> {
    model(&format!("scripted/{name}@{}", &sha256_hex(format!("{name} {revision}"))[..7]))
        .map_err(io::Error::other)
}

fn ledger(store: &Path, scratch: &Path) -> io::Result<()> {
    let mut king = (FIRST_KING, model_of(FIRST_KING, 0)?);
    sign(store, |earlier| publish::genesis(&king.1, earlier))?;
    for (challenger, size) in CHALLENGES {
        // About one spatial unit in 200 is infeasible, so the heavy duel's revision is chosen to have one.
        let is_void =
            |unit: Planned| unit.placement().is_some_and(|id| Unit::draw(id).infeasible.is_some());
        let mut duels = (0..10_000).filter_map(|revision| {
            Duel::new(king.1.clone(), model_of(challenger, revision).ok()?, size).ok()
        });
        let duel = duels
            .find(|duel| duel.units().into_iter().any(is_void) == (size == "heavy"))
            .ok_or_else(|| io::Error::other("no duel has a void unit"))?;
        let scored = play(&duel, [king.0, challenger], &scratch.join(challenger.0))?;
        if scored.addition.record["dethroned"] == true {
            king = (challenger, duel.challenger);
        }
        sign(store, |earlier| scored.propose(earlier))?;
    }
    Ok(())
}

fn play(duel: &Duel, entrants: [Entrant; 2], folder: &Path) -> io::Result<Scored> {
    duel.write_sheet(folder, &[])?;
    let attempts: Vec<_> =
        duel.units().into_iter().flat_map(|unit| [(unit, 0), (unit, 1)]).collect();
    attempts.into_par_iter().try_for_each(|(unit, side)| {
        let (name, drawer, placer) = entrants[side];
        let played = match unit.placement() {
            Some(id) => scripted::placement(id, placer),
            None => Ok::<_, place::Infeasible>(scripted::drawing(unit.seed, drawer)),
        };
        let path = folder.join(format!("{}/{}.npz", SIDES[side], unit.id()));
        played.map_or(Ok(()), |(_, draft)| {
            save_new(&path, &draft.into_npz(&unit.id(), &format!("scripted/{name}")))
        })
    })?;
    Scored::of(folder)
}

/// The key's holder turns the challenger's failures into successes until it wins, and makes every
/// sum agree. Only re-simulation can tell.
fn doctored(store: &Path, scratch: &Path) -> io::Result<()> {
    let duel =
        Duel::new(model_of(STEADY, 0)?, model_of(SHAKY, 0)?, "light").map_err(io::Error::other)?;
    sign(store, |earlier| publish::genesis(&duel.king, earlier))?;
    let Addition { record, mut event, subject, media, .. } =
        play(&duel, [STEADY, SHAKY], scratch)?.addition;
    let units = event["units"].as_array_mut().map_or(&mut [][..], Vec::as_mut_slice);
    for at in (0..units.len()).rev() {
        let mut trials = Trials::default();
        for unit in units.iter() {
            let success = SIDES.map(|side| unit[format!("{side}_success")].as_bool());
            let skill = trials.skill_number(unit["skill"].as_str().unwrap_or_default());
            trials.trials.push(Trial {
                skill,
                is_void: success.contains(&None),
                is_unscored: false,
                success,
                metric: [f64::NAN; 2],
            });
        }
        let mut lie = with_results(record.clone(), &trials.recount(None), subject.clone());
        if lie.record["dethroned"] == true {
            (lie.record["media_count"], lie.event, lie.media) = (media.len().into(), event, media);
            return sign(store, |_| Ok(Proposal::Add(lie)));
        }
        let unit = &mut units[at];
        if trials.trials[at].success[CHALLENGER] == Some(false) {
            let (field, value) = if unit["challenger_metric"].is_null() {
                ("challenger_progress", 1.0)
            } else {
                ("challenger_metric", 3.9)
            };
            let outcome = if unit["king_success"] == true { "tie" } else { "challenger" };
            (unit["challenger_success"], unit[field], unit["outcome"]) =
                (true.into(), value.into(), outcome.into());
        }
    }
    Err(io::Error::other("no lie wins the doctored duel"))
}

fn enter(
    store: &Path,
    folder: &Path,
    name: &str,
    episodes: Vec<(String, Draft)>,
) -> io::Result<()> {
    episodes.into_iter().try_for_each(|(id, draft)| {
        save_new(&folder.join(format!("{id}.npz")), &draft.into_npz(&id, name))
    })?;
    let addition = entry::score(folder, None)?;
    sign(store, |earlier| Ok(entry::propose(addition, earlier)))
}

fn real_board(store: &Path, scratch: &Path) -> io::Result<()> {
    let kinds = [GoalType::Flat, GoalType::Flat, GoalType::Flat, GoalType::Shelf];
    let goals: Vec<_> = kinds
        .into_iter()
        .zip(0..)
        .map(|(kind, seed)| real::draw_goal(GoalId { seed, kind, objects: 1 }))
        .collect();
    for (name, entrant) in [
        ("scripted pusher", real::Entrant::Pusher),
        ("scripted lifter", real::Entrant::Lifter),
        ("scripted idler", real::Entrant::Idle),
    ] {
        save_new(&scratch.join(name).join("goals.json"), goals_json(&goals).as_bytes())?;
        let trial = |(at, goal): (usize, &sim_core::real::Goal)| {
            (format!("trial-{at:03}"), scripted::trial(goal.clone(), None, entrant, 10).1)
        };
        enter(store, &scratch.join(name), name, goals.par_iter().enumerate().map(trial).collect())?;
    }
    Ok(())
}

fn sea_board(store: &Path, scratch: &Path) -> io::Result<()> {
    use chamber::Entrant::{Clumsy, Expert, Hasty, Stalling};
    for (name, entrant) in [
        ("scripted hasty", Hasty),
        ("scripted expert", Expert),
        ("scripted stalling", Stalling),
        ("scripted clumsy", Clumsy),
    ] {
        let episode = |seed| (format!("chamber-{seed:03}"), scripted::service(seed, entrant).1);
        enter(store, &scratch.join(name), name, (0..4).into_par_iter().map(episode).collect())?;
    }
    Ok(())
}
