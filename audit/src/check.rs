//! From an item to its part of the report. The one table of benchmarks is `Content`.

use formats::libero::MISSING_DEMOS;
use formats::{Content, Episode, Item, Origin, UNREAD_CLAIM};

use sim_core::tape::Play;

use crate::claim::{ClaimStatus, downgrade_unverified_claim, get_doubt};
use crate::duel::Ending;
use crate::fingerprint::compute_fingerprint;
use crate::part::{Benchmark, Details, EpisodeResult, Level, Part, Remark, Standing};
use crate::simulation::{self, Simulation, Status};
use crate::words::count;
use crate::{chamber, draw, place, real};

pub const PASSED_OVER: &str = "passed_over";
const LISTED_PATHS: usize = 5;

pub struct Checked<'a> {
    pub part: Part,
    pub seen: Option<Seen<'a>>,
    /// The file's own states, if they are not the ones that its actions give.
    pub filed: Option<Content>,
}

/// What the judge saw, for whoever wants to picture it.
pub enum Seen<'a> {
    Drawing(draw::Strokes),
    Placement(place::Study<'a>),
    Trial(real::Study<'a>),
}

/// An episode of our own worlds is run again through `play`, and is left holding the states judged.
pub fn check(item: &mut Item, play: Play) -> Checked<'_> {
    let Item::Episode(episode) = item else {
        return Checked { part: unchecked(item), seen: None, filed: None };
    };
    let warning =
        |(check, text): &(String, String)| Remark::new(Level::Warning, check, text.clone());
    let mut remarks = episode.warnings.iter().map(warning).collect();
    let is_demonstration = matches!(&episode.content, Content::Rollout(it) if it.is_demonstration);
    let (simulation, filed) = simulation::rerun(&mut episode.content, play, &mut remarks)
        .map_or((None, None), |it| (Some(Box::new(it.simulation)), it.filed));
    let (episode, world) = (&**episode, simulation.as_deref());
    let unscored = |reason: &str| Standing::Unscored { reason: reason.into() };
    // The judge is handed the content alone, so it cannot see the claim.
    let (standing, seen) = match &episode.content {
        Content::Drawing(drawing) => match draw::score(drawing, &mut remarks) {
            _ if world.is_some_and(|it| it.status == Status::Differs) => {
                (unscored("its demonstration or its start is not that of its seed"), None)
            }
            (standing, strokes) => (standing, strokes.map(Seen::Drawing)),
        },
        Content::Placement(placement) => {
            let study = place::Study::of(placement);
            let task = episode.task.as_deref().unwrap_or_default();
            let standing = match study.score(task, world, &mut remarks) {
                Standing::Scored(_) if is_demonstration => {
                    match world.and_then(Simulation::doubt) {
                        Some(doubt) => unscored(&format!("it is a demonstration, and {doubt}")),
                        None => Standing::Demonstration,
                    }
                }
                standing => standing,
            };
            (standing, Some(Seen::Placement(study)))
        }
        Content::Rollout(_) => (unscored("its actions were not run"), None),
        Content::Trial(trial) => {
            let study = real::Study::of(trial);
            (study.score(world, &mut remarks), Some(Seen::Trial(study)))
        }
        Content::Chamber(service) => (chamber::score(service, world, &mut remarks), None),
    };
    let mut result = unconfirmed(episode, standing);
    result.unverified_reason =
        remarks.iter().find(|remark| remark.is_decisive).map(|remark| remark.text.clone());
    if let Some((score, simulation)) = result.score().zip(world) {
        result.ending = Ending::classify(score, simulation, &remarks);
    }
    if let (Some(claim), Standing::Scored(score)) = (episode.claim, &result.standing) {
        let weighed = match &score.details {
            Details::Drawing(details) => draw::weigh_claim(claim, details),
            Details::Placement(details) if world.is_some() => place::weigh_outcome(claim, details),
            Details::Placement(details) => place::weigh_claim(claim, details),
            Details::Trial(details) => {
                real::weigh_claim(claim, score.value.unwrap_or_default(), details, "The file")
            }
            Details::Chamber(details) => {
                chamber::weigh_claim(claim, details, result.entry.as_deref(), &remarks)
            }
        };
        let (status, remark) = downgrade_unverified_claim(weighed, get_doubt(&result, world));
        result.claim = status;
        remarks.splice(0..0, remark);
    }
    if remarks.iter().any(|remark| remark.check == UNREAD_CLAIM) {
        result.claim = result.claim.min(ClaimStatus::Unchecked);
    }
    result.fingerprint = compute_fingerprint(&episode.content, &result);
    let episode_result = Some(EpisodeResult { simulation, ..result });
    let part = Part { episode: episode_result, remarks, ..create_empty_part(&episode.origin) };
    Checked { part, seen, filed }
}

/// An item's part when nothing is scored. [`Part::given_up`] gives an episode its reason.
pub fn unchecked(item: &Item) -> Part {
    match item {
        Item::Episode(episode) => {
            let result = unconfirmed(episode, Standing::Unscored { reason: String::new() });
            Part { episode: Some(result), ..create_empty_part(&episode.origin) }
        }
        Item::Error { origin, message } => {
            Part { error: Some(message.clone()), error_count: 1, ..create_empty_part(origin) }
        }
        Item::UnlistedErrors { origin, count } => Part {
            error: Some(format!("{origin}: {count} more of its entries could not be read.")),
            error_count: *count,
            ..create_empty_part(origin)
        },
        Item::Note { origin, check, text } => Part {
            remarks: vec![Remark::new(Level::Note, check, text.clone())],
            ..create_empty_part(origin)
        },
        Item::Warning { origin, check, text } => Part {
            remarks: vec![Remark {
                is_decisive: check == MISSING_DEMOS,
                ..Remark::new(Level::Warning, check, text.clone())
            }],
            ..create_empty_part(origin)
        },
        Item::PassedOver { origin, paths } => {
            let listed = paths[..paths.len().min(LISTED_PATHS)].join(", ");
            let ending = if paths.len() > LISTED_PATHS { ", ..." } else { "." };
            let text = format!(
                "Passed over {} of other kinds: {listed}{ending}",
                count(paths.len(), "file")
            );
            Part {
                remarks: vec![Remark::new(Level::Note, PASSED_OVER, text)],
                ..create_empty_part(origin)
            }
        }
    }
}

fn create_empty_part(origin: &Origin) -> Part {
    Part { origin: origin.clone(), episode: None, remarks: Vec::new(), error: None, error_count: 0 }
}

fn unconfirmed(episode: &Episode, standing: Standing) -> EpisodeResult {
    EpisodeResult {
        id: episode.id.clone(),
        task: episode.task.clone(),
        entrant: episode.entrant.clone(),
        benchmark: match episode.content {
            Content::Drawing(_) => Benchmark::DrawAnything,
            Content::Placement(_) | Content::Rollout(_) => Benchmark::PickAndPlace,
            Content::Trial(_) => Benchmark::Real2020,
            Content::Chamber(_) => Benchmark::SeaChamber,
        },
        standing,
        claimed: episode.claim,
        unverified_reason: None,
        fingerprint: None,
        ending: Ending::Complete,
        entry: match &episode.content {
            Content::Chamber(service) => Some(Box::new(chamber::Entry::new(service))),
            _ => None,
        },
        simulation: simulation::pending(&episode.content).map(Box::new),
        claim: if episode.claim.is_some() { ClaimStatus::Unchecked } else { ClaimStatus::None },
    }
}
