//! Scoring a folder of episodes into a duel's record.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use audit::duel::Ending;
use audit::duel::{CHALLENGER, CrownRule, KING, Recount, SIDES, Trial, Trials, winner};
use audit::store::own::corrections::standing;
use audit::store::own::duel::{INFEASIBLE, describe};
use audit::store::own::{Gaps, SideResult, UnitClaim};
use audit::store::rules::OWN;
use audit::words::{count, escape_controls, listed, percent};
use audit::{EpisodeResult, Level, Standing};
use formats::limits::MAX_STORE_FILE_BYTES;
use formats::store::{Model, Record, media};
use rayon::prelude::*;
use serde_json::{Map, Value, json};
use sim_core::duel::ids::sha256_hex;
use sim_core::duel::perturbation::rounded;
use sim_core::duel::plan::{Planned, TRACK};
use sim_core::tape::ENGINE;

use super::units::{Duel, demonstration};
use super::{Addition, Proposal};
use crate::files::at;

const LISTED_PROBLEMS: usize = 10;
const MAX_REASON_CHARS: usize = 300;
const RULE: CrownRule =
    CrownRule { margin_points: OWN.score_margin.unwrap(), sign_test_level: None };

/// What one side handed in for one unit.
enum Played {
    Episode {
        bytes: Vec<u8>,
        result: SideResult,
        error: Option<String>,
    },
    /// The harness failed, for this reason.
    Void(String),
}

pub struct Scored {
    duel: Duel,
    pub addition: Addition,
}

impl Scored {
    /// `folder` has `duel.json`, and each side's episodes in `king/` and `challenger/`.
    pub fn of(folder: &Path) -> io::Result<Self> {
        let duel = Duel::in_folder(folder)?;
        let units = duel.units();
        let demonstrations: Vec<_> = units.par_iter().map(|&unit| demonstration(unit)).collect();
        let mut problems = Vec::new();
        let models = [&duel.king, &duel.challenger];
        let mut sides = [KING, CHALLENGER].map(|side| {
            read_side(
                &folder.join(SIDES[side]),
                [models[side], models[1 - side]],
                &units,
                &demonstrations,
                &mut problems,
            )
        });
        if !problems.is_empty() {
            let more = (problems.len() > LISTED_PROBLEMS)
                .then(|| format!("\n  and {} more", problems.len() - LISTED_PROBLEMS));
            // Each problem is one line, which a line break in a file name must not split.
            let problems: Vec<_> =
                problems.iter().take(LISTED_PROBLEMS).map(|it| escape_controls(it)).collect();
            return Err(io::Error::other(format!(
                "the duel is refused:\n  {}{}",
                problems.join("\n  "),
                more.unwrap_or_default()
            )));
        }

        let mut media = Addition::new(None, Value::Null, String::new(), String::new());
        let (mut trials, mut rows, mut harness_voids) = (Trials::default(), Vec::new(), Vec::new());
        for (at, (&unit, shown)) in units.iter().zip(demonstrations).enumerate() {
            let played = [KING, CHALLENGER].map(|side| match &shown {
                Ok(_) => sides[side].remove(&at).unwrap_or(Played::Void(String::new())),
                Err(reason) => Played::Void(format!("{INFEASIBLE} {reason}")),
            });
            let success = played.each_ref().map(|it| {
                if let Played::Episode { result, .. } = it { Some(result.success) } else { None }
            });
            let trial = Trial {
                skill: trials.skill_number(unit.skill()),
                is_void: success.contains(&None),
                is_unscored: false,
                success,
                metric: [f64::NAN; 2],
            };
            harness_voids.extend((trial.is_void && shown.is_ok()).then_some(at));
            let mut row = describe(unit);
            row["demo_episode"] = shown.ok().map(|bytes| media.keep(bytes, "npz")).into();
            (row["void"], row["outcome"]) =
                (trial.is_void.into(), winner(success).map_or("tie", |side| SIDES[side]).into());
            for (side, played) in SIDES.into_iter().zip(played) {
                fields_of(played, unit, &mut media)
                    .into_iter()
                    .for_each(|(name, value)| row[format!("{side}_{name}")] = value);
            }
            trials.trials.push(trial);
            rows.push(row);
        }

        let (recount, limit) = (trials.recount(None), OWN.void_limit.unwrap_or(1.0));
        if recount.void as f64 / units.len() as f64 > limit {
            let void = rows
                .iter()
                .filter(|row| row["void"] == true)
                .filter_map(|row| row["unit_id"].as_str().map(String::from));
            let advice = "play again any that the harness voided, or choose a larger size";
            return Err(io::Error::other(format!(
                "the duel is refused: {} of its {} units are void ({}), and at most {} may be; {advice}",
                recount.void,
                units.len(),
                listed(void),
                percent(limit)
            )));
        }
        let record = json!({ "kind": "duel", "duel_id": duel.id(), "duel_size": duel.size, "king": duel.king, "challenger": duel.challenger });
        let mut addition = with_results(record, &recount, duel.id());
        addition.record["evidence_sha256"] = sha256_hex(json!(rows).to_string()).into();
        (addition.record["media_count"], addition.media) = (media.media.len().into(), media.media);
        addition.event["units"] = rows.into();
        if Gaps::from_harness_voids(harness_voids).could_change_crown(RULE, &trials) {
            addition.summary += " The units that the harness voided could change that, so an audit finds this duel inconclusive.";
        }
        Ok(Self { duel, addition })
    }

    pub fn propose(self, earlier: &[&Record]) -> io::Result<Proposal> {
        let Self { duel, addition } = self;
        let is_same = |it: &&Record| it.draw() == Some([&duel.id(), &duel.size]);
        let reigning = earlier.last().and_then(|last| last.king_after());
        match standing(earlier).into_iter().find(is_same) {
            Some(same)
                if same.evidence_sha256.as_deref()
                    == addition.record["evidence_sha256"].as_str() =>
            {
                Ok(Proposal::AlreadyThere(same.seq, addition.media))
            }
            Some(same) => Err(io::Error::other(format!(
                "record {} is this duel with other episodes; withdraw it first",
                same.seq
            ))),
            None if super::is_leaderboard(earlier) => Err(io::Error::other(super::IS_LEADERBOARD)),
            None if earlier.is_empty() => {
                Err(io::Error::other("the store has no king yet; publish a genesis first"))
            }
            None if reigning != Some(&duel.king) => {
                let [named, reigning] = [Some(&duel.king), reigning].map(Model::name_or_nobody);
                Err(io::Error::other(format!("the duel is against {named}, but {reigning} reigns")))
            }
            None => Ok(Proposal::Add(addition)),
        }
    }
}

/// Adds what follows from the count. A genesis has no units.
pub fn with_results(mut record: Value, recount: &Recount, subject: String) -> Addition {
    let rates = |side: usize| {
        let skills = recount.skills.iter().map(|it| (it.name.clone(), json!(it.rate(side))));
        let all: Map<_, _> =
            skills.chain([("average".into(), json!(recount.averages()[side]))]).collect();
        (!recount.skills.is_empty()).then_some(all)
    };
    let ([losses, wins], dethroned) = (recount.won_alone, RULE.decides(recount));
    let results = json!({
        "king_scores": rates(KING),
        "challenger_scores": rates(CHALLENGER),
        "score_margin": RULE.margin_points,
        "dethroned": dethroned,
        "new_king": dethroned.then(|| record["challenger"].clone()),
        "wins": wins,
        "losses": losses,
        "ties": recount.ties,
        "decided": wins + losses,
        "void": recount.void,
        "media_count": 0,
    });
    results
        .as_object()
        .into_iter()
        .flatten()
        .for_each(|(name, value)| record[name] = value.clone());
    let skills = recount.skills.iter().map(|it| {
        let [king, challenger] = [KING, CHALLENGER]
            .map(|side| format!("{} of {}", it.successes[side], it.counted[side]));
        format!("{}: the king {king}, the challenger {challenger}\n", it.name)
    });
    let summary = format!(
        "{}{}, {} void. {}",
        skills.collect::<String>(),
        count(recount.unit_count(), "unit"),
        recount.void,
        RULE.sentence(recount)
    );
    let mut addition = Addition::new(Some(TRACK), record, subject, summary);
    addition.event["units_per_skill"] = (recount.unit_count() / recount.skills.len().max(1)).into();
    addition
}

fn fields_of(played: Played, unit: Planned, media: &mut Addition) -> [(&'static str, Value); 6] {
    let (episode, result, error) = match played {
        Played::Episode { bytes, result, error } => {
            (Some(media.keep(bytes, "npz")), Some(result), error)
        }
        Played::Void(reason) => (None, None, Some(reason)),
    };
    let metric = result
        .and_then(|it| it.metric)
        .map(|px| if px.is_finite() { json!(rounded(px, 4)) } else { json!("Infinity") });
    [
        ("episode", episode.into()),
        ("success", result.map(|it| it.success).into()),
        ("progress", result.filter(|it| it.success && unit.group.is_some()).map(|_| 1.0).into()),
        ("metric", metric.into()),
        ("steps", result.and_then(|it| it.steps).into()),
        ("error", error.into()),
    ]
}

/// By position among the units. A file goes by its content, and a void by its name. `models` are
/// the side's own and its opponent's.
fn read_side(
    folder: &Path,
    models: [&Model; 2],
    units: &[Planned],
    demonstrations: &[Result<Vec<u8>, String>],
    problems: &mut Vec<String>,
) -> BTreeMap<usize, Played> {
    if let Err(error) = crate::disk::ensure_confined(folder) {
        problems.push(error.to_string());
        return BTreeMap::new();
    }
    let listing = fs::read_dir(folder)
        .and_then(|all| all.map(|it| Ok(it?.path())).collect::<io::Result<Vec<PathBuf>>>());
    let mut paths =
        listing.map_err(|error| problems.push(at(folder)(error).to_string())).unwrap_or_default();
    paths.retain(|path| {
        path.file_name()
            .map(|it| it.to_string_lossy())
            .is_some_and(|it| !it.starts_with('.') && !formats::is_clutter(&it))
    });
    paths.sort();
    let read: Vec<_> = paths.par_iter().map(|path| read_file(path, models, units)).collect();
    let (mut played, mut first_paths) = (BTreeMap::new(), BTreeMap::new());
    for (path, read) in paths.iter().zip(read) {
        match read {
            Ok((at, _)) if let Some(first) = first_paths.insert(at, path) => {
                problems.push(format!(
                    "{}: it repeats {}, which is in {} too",
                    path.display(),
                    units[at].id(),
                    first.display()
                ));
            }
            Ok((at, it)) => _ = played.insert(at, it),
            Err(cause) => {
                problems.push(format!("{}: {}", path.display(), cause.trim_end_matches('.')))
            }
        }
    }
    let missing =
        (0..units.len()).filter(|at| demonstrations[*at].is_ok() && !played.contains_key(at));
    let missing = listed(missing.map(|at| units[at].id()));
    problems.extend(
        (!missing.is_empty())
            .then(|| format!("{}: it has no sound episode of {missing}", folder.display())),
    );
    played
}

fn read_file(
    path: &Path,
    models: [&Model; 2],
    units: &[Planned],
) -> Result<(usize, Played), String> {
    if !fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() <= MAX_STORE_FILE_BYTES as u64) {
        return Err(format!("it is not a file of at most {} MB", MAX_STORE_FILE_BYTES >> 20));
    }
    let bytes = fs::read(path).map_err(|error| error.to_string())?;
    if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("void")) {
        let at = units.iter().position(|unit| {
            path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(unit.id()))
        });
        let reason: String =
            String::from_utf8_lossy(&bytes).trim().chars().take(MAX_REASON_CHARS).collect();
        return Ok((
            at.ok_or("it is named after none of this duel's units")?,
            Played::Void(format!("harness: {reason}")),
        ));
    }
    let (mut items, _) = media::read("", bytes.clone(), formats::libero::read);
    let parts: Vec<_> =
        items.iter_mut().map(|item| audit::check(item, worlds::play).part).collect();
    if let Some(error) = parts.iter().find_map(|part| part.error.as_ref()) {
        return Err(error
            .trim_start_matches(media::EPISODE_NAME)
            .trim_start_matches([':', ',', ' '])
            .to_owned());
    }
    let [part] = &parts[..] else { return Err("it is not one episode".into()) };
    let episode = part.episode.as_ref().ok_or("it is not an episode")?;
    let at = units
        .iter()
        .position(|&unit| UnitClaim::is_played_in(unit, episode))
        .ok_or("it is of none of this duel's units")?;
    if UnitClaim::is_the_opponents(episode, models) {
        return Err(format!(
            "its entrant is the other side, {}",
            Model::name_or_nobody(Some(models[1]))
        ));
    }
    if let Some(fault) = part.remarks.iter().find(|it| it.level == Level::Fault) {
        return Err(fault.text.clone());
    }
    let error = part
        .remarks
        .iter()
        .find(|it| it.check == formats::own_world::MODEL_ERROR)
        .map(|it| it.text.clone());
    let result = result_of(episode)?;
    if episode.ending == Ending::Incomplete {
        return Err(format!("it {}; play it to its end", Ending::describe_incomplete(result)));
    }
    Ok((at, Played::Episode { result, bytes, error }))
}

fn result_of(episode: &EpisodeResult) -> Result<SideResult, String> {
    match episode.simulation.as_ref().filter(|it| it.engine != ENGINE) {
        Some(other) => {
            Err(format!("it is of the engine {}, and this Recount runs {ENGINE}", other.engine))
        }
        None if matches!(episode.standing, Standing::Demonstration) => {
            Err("it is a demonstration".into())
        }
        None => SideResult::of(episode).ok_or_else(|| episode.verdict()),
    }
}
