//! `recount simulate`: scripted entrants play units of our own worlds, and each episode is saved.

use std::io;
use std::path::PathBuf;

use audit::real::score_text;
use audit::words::count;
use clap::{Args, Subcommand, ValueEnum};

use formats::own_world::writing::Draft;
use indicatif::ProgressBar;
use rayon::prelude::*;

use recount::console::print_line;
use recount::files::save_new;
use recount::scripted;
use sim_core::draw;
use sim_core::place::tabletop::{Unit, UnitId};
use sim_core::real::{GoalId, GoalType, TRIALS};
use worlds::{chamber, place, real};

pub const HELP: &str = "\
The entrants are scripts, and the worlds are Recount's own, not the official simulators.

Examples:
  recount simulate pick-and-place episodes --count 12 --demonstrations
  recount simulate draw-anything drawings --entrant replay
  recount simulate real-2020 run --objects 1 --type 2D --count 5
  recount simulate real-2020 run --goals goals-REAL2020-s2020-25-15-10-1.npy.npz
  recount simulate sea-chamber team --entrant stalling --count 5";

const MAX_UNITS: i64 = 100_000;

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    world: World,
}

#[derive(Subcommand)]
enum World {
    /// Copy a seeded shape onto a turned board
    DrawAnything {
        #[command(flatten)]
        batch: Batch,
        #[arg(long, value_enum, default_value_t)]
        entrant: Duellist,
    },
    /// Put an object on or in a destination, under the duel's three perturbations in turn
    PickAndPlace {
        #[command(flatten)]
        batch: Batch,
        #[arg(long, value_enum, default_value_t)]
        entrant: Duellist,
        /// Save each unit's demonstration too
        #[arg(long)]
        demonstrations: bool,
    },
    /// Arrange objects on a table and a shelf
    #[command(name = "real-2020")]
    Real2020 {
        #[command(flatten)]
        batch: Batch,
        #[arg(long, value_enum, default_value_t)]
        entrant: Arranger,
        /// Play this goals file's goals, in place of seeded ones
        #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "objects", "kind"])]
        goals: Option<PathBuf>,
        /// How many objects a seeded goal has
        #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=3))]
        objects: u8,
        /// 2D, 2.5D or 3D [default: 25, 15 and 10 of them in every 50]
        #[arg(long = "type", value_name = "TYPE", value_parser = goal_type)]
        kind: Option<GoalType>,
    },
    /// Open, clean and refit a chamber, for the SEA Challenge's twelve milestones
    SeaChamber {
        #[command(flatten)]
        batch: Batch,
        #[arg(long, value_enum, default_value_t)]
        entrant: Servicer,
    },
}

#[derive(Args)]
struct Batch {
    /// Where the episodes go. No file in it is overwritten
    folder: PathBuf,
    /// The first unit's seed. The others follow it
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// How many units [default: 9 of the duel's, 50 seeded goals or all of a goals file, 20 chambers]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_UNITS))]
    count: Option<u32>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Duellist {
    /// Makes the demonstrations too
    #[default]
    Expert,
    /// Draws a few pixels off, or freezes just before it would finish
    Sloppy,
    /// Repeats the demonstration's actions
    Replay,
    /// Does nothing
    Idle,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Arranger {
    /// Pushes with macro actions
    #[default]
    Pusher,
    /// Lifts the cube under Cartesian control
    Lifter,
    /// Does nothing
    Idle,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Servicer {
    /// Earns all twelve
    #[default]
    Expert,
    /// Often drops the component, and installs the replacement a little off
    Clumsy,
    /// Misses a wall
    Hasty,
    /// Gets stuck, and the evaluator helps
    Stalling,
    /// Does nothing
    Idle,
}

fn goal_type(text: &str) -> Result<GoalType, &'static str> {
    let named = GoalType::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(text));
    named.ok_or("it must be 2D, 2.5D or 3D")
}

/// A unit's score or success, with its episodes by the ends of their names.
type Played = (f64, Vec<(&'static str, Draft)>);

pub fn run(Arguments { world }: &Arguments) -> io::Result<()> {
    let rate = |scores: &[f64]| format!("{} succeeded", scores.iter().sum::<f64>());
    match world {
        World::DrawAnything { batch, entrant } => {
            use draw::unit::Entrant::{Expert, Idle, Replay, Shaky};
            let entrant_of = [Expert, Shaky, Replay, Idle][*entrant as usize];
            batch.record(
                "da",
                9,
                entrant,
                &|seed| Ok(alone(scripted::drawing(seed, entrant_of))),
                rate,
            )
        }
        World::PickAndPlace { batch, entrant, demonstrations } => {
            let play =
                |seed| placement(seed, *entrant, *demonstrations).map_err(|it| it.to_string());
            batch.record("pp", 9, entrant, &play, rate)
        }
        World::Real2020 { batch, entrant, goals, objects, kind } => {
            let goals = goals.as_deref().map(recount::inputs::goals_in).transpose()?;
            let usual = goals.as_ref().map_or(TRIALS, Vec::len) as u32;
            if goals.is_some() && batch.count > Some(usual) {
                return Err(io::Error::other(format!(
                    "the goals file has only {}",
                    count(usual as usize, "goal")
                )));
            }
            let play = |seed: u32| {
                let in_turn = [25, 40].partition_point(|&first| first <= (seed - batch.seed) % 50);
                let id = GoalId {
                    seed,
                    kind: kind.unwrap_or(GoalType::ALL[in_turn]),
                    objects: usize::from(*objects),
                };
                let script = [real::Entrant::Pusher, real::Entrant::Lifter, real::Entrant::Idle]
                    [*entrant as usize];
                Ok(alone(match &goals {
                    Some(goals) => scripted::trial(goals[seed as usize].clone(), None, script, 1),
                    None => scripted::trial(real::draw_goal(id), Some(seed), script, 1),
                }))
            };
            let mean = |scores: &[f64]| {
                format!(
                    "the mean score is {}",
                    score_text(scores.iter().sum::<f64>() / scores.len() as f64)
                )
            };
            batch.record("trial", usual, entrant, &play, mean)
        }
        World::SeaChamber { batch, entrant } => {
            use chamber::Entrant::{Clumsy, Expert, Hasty, Idle, Stalling};
            let script = [Expert, Clumsy, Hasty, Stalling, Idle][*entrant as usize];
            let mean = |scores: &[f64]| {
                format!(
                    "the average is {:.2} on the 12-point scheme",
                    scores.iter().sum::<f64>() / scores.len() as f64
                )
            };
            batch.record(
                "chamber",
                20,
                entrant,
                &|seed| Ok(alone(scripted::service(seed, script))),
                mean,
            )
        }
    }
}

impl Batch {
    fn record(
        &self,
        prefix: &str,
        usual_count: u32,
        entrant: &impl ValueEnum,
        play: &(dyn Fn(u32) -> Result<Played, String> + Sync),
        sum_up: impl Fn(&[f64]) -> String,
    ) -> io::Result<()> {
        let units = self.count.unwrap_or(usual_count);
        let last = self
            .seed
            .checked_add(units - 1)
            .ok_or_else(|| io::Error::other("the seeds run past 4294967295"))?;
        let name = entrant
            .to_possible_value()
            .map(|it| format!("scripted {}", it.get_name()))
            .unwrap_or_default();
        let progress = ProgressBar::new(units.into());
        let record = |seed: u32| {
            progress.inc(1);
            let (score, drafts) = match play(seed) {
                Ok(played) => played,
                Err(reason) => {
                    return Ok(Err(format!("The unit of seed {seed} is void ({reason}).")));
                }
            };
            for (ending, draft) in drafts {
                let id = format!("{prefix}-{seed:03}{ending}");
                let bytes =
                    draft.into_npz(&id, if ending.is_empty() { &name } else { "scripted expert" });
                save_new(&self.folder.join(id + ".npz"), &bytes)?;
            }
            Ok(Ok(score))
        };
        let results: Vec<_> =
            (self.seed..=last).into_par_iter().map(record).collect::<io::Result<_>>()?;
        progress.finish_and_clear();
        let scores: Vec<_> = results.iter().flatten().copied().collect();
        results.iter().filter_map(|it| it.as_ref().err()).try_for_each(|void| print_line(void))?;
        print_line(&format!(
            "The {name} played {} into {}: {}.",
            count(scores.len(), "unit"),
            self.folder.display(),
            sum_up(&scores)
        ))
    }
}

fn placement(
    seed: u32,
    entrant: Duellist,
    with_demonstration: bool,
) -> Result<Played, place::Infeasible> {
    use place::Entrant::{Expert, Hasty, Idle, Replay};
    let id = UnitId::of_seed(seed);
    let (score, mut drafts) =
        alone(scripted::placement(id, [Expert, Hasty, Replay, Idle][entrant as usize])?);
    if with_demonstration {
        let it = place::demonstration(&Unit::draw(id))?;
        drafts.push(("-demo", Draft::placement(id, &it.start, &it.actions, &it.tape, None)));
    }
    Ok((score, drafts))
}

fn alone((score, draft): (f64, Draft)) -> Played {
    (score, vec![("", draft)])
}
