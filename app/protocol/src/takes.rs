//! What the 3D viewer is to show of each benchmark's episodes.

use audit::place::{Judged, Study};
use audit::real;
use audit::scene::{label, length_text};
use formats::Content;
use formats::chamber::{Evidence, Service};
use sim_core::chamber::{self, Judgement, Log};
use sim_core::real::{Object, world};
use sim_core::scene::Motion;
use viewer_protocol::{Outline, Subject, Take};

use crate::ByteBuf;

pub fn of_placement(Study { placement, track, judged }: &Study) -> Take {
    let subjects = judged.iter().flat_map(|Judged { rule, judgement, .. }| {
        rule.clauses.iter().enumerate().filter_map(|(at, clause)| {
            let region = |state| {
                Some((
                    clause.conditions[0].region(track.poses(state))?,
                    judgement.clause_holds(at, state),
                ))
            };
            Some(Subject {
                body: clause.object.or(clause.target)?,
                regions: track.states().filter_map(region).collect(),
                target: None,
            })
        })
    });
    plain(placement.motion.clone(), subjects.collect())
}

pub fn of_trial(study: &real::Study) -> Take {
    let (log, model) = (&study.trial.log, study.motion.model());
    let subject = |(at, object): (usize, &Object)| {
        let target = study.trial.goal.as_ref().ok().map(|goal| {
            let distances = (0..log.steps().len()).map(|row| {
                format!("{} {}", object.name(), length_text(study.reading(goal, row, at)[0]))
            });
            (goal.errands[at].target, distances.collect())
        });
        Some(Subject { body: model.body_named(object.name())?, regions: Vec::new(), target })
    };
    // So near the camera, nothing is in front of them.
    let outline = |(label, edges_px): (&str, _)| Outline {
        camera: world::CAMERA.into(),
        label: label.into(),
        corners_m: world::picture_corners_m(edges_px, 0.05),
    };
    Take {
        steps: log.steps().to_vec(),
        outlines: [("", world::PICTURE_PX), ("Permitted crop", world::CROP_PX)].map(outline).into(),
        overview: ([-28.0, 36.0], 0.75),
        ..plain(
            study.motion.clone(),
            log.objects().iter().enumerate().filter_map(subject).collect(),
        )
    }
}

/// `None` if it has no states, or none of them is a pose.
pub fn of_chamber(service: &Service) -> Option<Take> {
    let Evidence::States(log, own) = &service.evidence else { return None };
    let motion = own.clone().or_else(|| chamber::scene::sketch(log))?;
    let subject = |name| {
        Some(Subject { body: motion.model().body_named(name)?, regions: Vec::new(), target: None })
    };
    // A sketch has no robot to frame it by.
    let boxes = ["storage_box", "replacement_box"].into_iter().filter(|_| own.is_none());
    let subjects = chamber::Object::ALL
        .map(chamber::Object::name)
        .into_iter()
        .chain(boxes)
        .filter_map(subject);
    let has_points = matches!(service.rules.scheme, chamber::Scheme::Twelve(_));
    let points =
        log.site.cavity.filter(|_| has_points).into_iter().flat_map(|it| it.wipe_points_m());
    let wiped_at = Judgement::of(log, service.rules.scheme).wiped_at;
    let step = |secs: &f64| ((secs - log.times_secs[0]) * steps_per_sec(log)).round() as u32;
    Some(Take {
        steps: log.times_secs.iter().map(step).collect(),
        spots: points.map(|(point_m, out)| point_m + 0.002 * out).zip(wiped_at).collect(),
        overview: ([24.0, 42.0], if own.is_some() { 0.85 } else { 0.0 }),
        ..plain(motion.clone(), subjects.collect())
    })
}

/// Of content that has states.
pub fn encoded(content: &Content) -> Option<ByteBuf> {
    let take = match content {
        Content::Placement(it) => of_placement(&Study::of(it)),
        Content::Trial(it) => of_trial(&real::Study::of(it)),
        Content::Chamber(it) => of_chamber(it)?,
        Content::Drawing(_) | Content::Rollout(_) => return None,
    };
    Some(crate::encode(&take).into())
}

pub fn plain(motion: Motion, subjects: Vec<Subject>) -> Take {
    let labels = (0..motion.model().bodies.len()).map(|body| label(motion.model(), body)).collect();
    Take {
        motion,
        labels,
        subjects,
        steps: Vec::new(),
        outlines: Vec::new(),
        spots: Vec::new(),
        overview: ([32.0, 22.0], 0.3),
    }
}

/// Of a log's timeline, on which its states may be unevenly spaced.
pub fn steps_per_sec(log: &Log) -> f64 {
    let secs = log.times_secs[log.times_secs.len() - 1] - log.times_secs[0];
    if secs > 0.0 { (log.times_secs.len() - 1) as f64 / secs } else { 1.0 }
}
