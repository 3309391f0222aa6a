//! Duel episodes that end before a success, the idle rule or the step cap.

use std::fs;

use audit::duel::{CrownRule, Trial, Trials};
use audit::store::own::Gaps;
use formats::own_world::writing::Draft;
use recount::publish::units::Duel;
use recount_tests::duels::{Desk, EXPERT, IDLE};
use recount_tests::stores::public_key;
use recount_tests::{check, project, unzip};
use serde_json::json;
use sim_core::draw::unit::Entrant as Drawer;
use sim_core::draw::{self, FinalInk, Recording};
use sim_core::duel::plan::Planned;
use sim_core::place::tabletop;
use worlds::place::{Entrant as Placer, World};

use crate::column;
use crate::stores::{places, set};

/// An episode of `unit` that holds still for `step_count` steps.
fn create_still_episode(unit: Planned, step_count: usize) -> Draft {
    let Some(id) = unit.placement() else {
        let draw::unit::Unit { shape, demonstration, start } = draw::unit::Unit::draw(unit.seed);
        let actions = vec![[256.0, 256.0, 0.0]; step_count];
        let attempt =
            Recording::new(start.angle_rad, start.cursor_px, &actions, FinalInk::AllActions)
                .unwrap();
        return Draft::drawing(
            Some(unit.seed),
            shape,
            &demonstration,
            Some((&attempt, f64::INFINITY)),
        );
    };
    let world = World::reset(&tabletop::Unit::draw(id)).unwrap();
    let episode = world.run(&mut std::iter::repeat_n([0.0; 7], step_count));
    Draft::placement(id, &episode.start, &episode.actions, &episode.tape, Some(false))
}

#[test]
fn an_incomplete_episode_is_refused_unless_it_declares_a_model_error() {
    let desk = Desk::crowned();
    desk.play("duel", "smoke", 0, [EXPERT, EXPERT]);
    let units = Duel::in_folder(&desk.path("duel")).unwrap().units();
    let (placement, drawing) = (units[0], units[3]);
    let step_cap =
        tabletop::Unit::draw(placement.placement().unwrap()).start.task().max_steps() as usize;
    let replace_episode = |unit: Planned, step_count, error: Option<&str>| {
        let bytes = create_still_episode(unit, step_count)
            .with_error(error)
            .into_npz(&unit.id(), "scripted");
        fs::write(desk.path(&format!("duel/king/{}.npz", unit.id())), bytes).unwrap();
    };
    // The idle rule needs 20 still steps, but looks at whole batches of 12.
    for (unit, step_count, error, is_complete) in [
        (drawing, 7, None, false),
        (drawing, 7, Some(" "), false),
        (drawing, 20, None, false),
        (drawing, 24, None, true),
        (placement, step_cap - 1, None, false),
        (placement, step_cap, None, true),
    ] {
        replace_episode(unit, step_count, error);
        let output =
            desk.run("publish site --duel duel --dry-run", if is_complete { 0 } else { 2 });
        let cause =
            format!("{}.npz: it is incomplete: it ends after {step_count} steps", unit.id());
        assert_eq!(output.contains(&cause), !is_complete, "{output}");
    }

    replace_episode(placement, 36, Some("too many model errors"));
    desk.publish("--duel duel");
    let report = desk.audit();
    assert_eq!(column(&report, "unchecked", "check"), json!(["episode_end"]));
    let reason = report["unchecked"][0]["reason"].as_str().unwrap();
    assert!(reason.contains("model error, which cannot be verified, ended 1 episode"), "{reason}");
}

#[test]
fn every_scripted_entrant_plays_to_the_end() {
    for sides in
        [[(Drawer::Shaky, Placer::Hasty), (Drawer::Replay, Placer::Replay)], [IDLE, EXPERT]]
    {
        let desk = Desk::crowned();
        desk.play("duel", "smoke", 0, sides);
        desk.publish("--duel duel");
        assert_eq!(desk.audit()["unchecked"], json!([]));
    }
}

#[test]
fn a_released_store_opens_whole_and_is_inconclusive_where_cut_episodes_could_move_the_crown() {
    let desk = Desk::default();
    unzip(&project("tests/fixtures/duel/own-1001-incomplete.zip"), &desk.path(""));
    let run = check(&[desk.path("site")], &["--json", "--key", &public_key()]);
    let report = run.json();
    assert_eq!((run.status, &report["errors"]), (3, &json!([])));
    assert_eq!(column(&report, "duels", "resimulated_episodes"), json!([12, 12]));
    assert_eq!(column(&report, "duels", "status"), json!(["inconclusive", "verified"]));
    assert_eq!(column(&report, "duels", "claim"), json!(["unchecked", "confirmed"]));
    assert_eq!(column(&report, "findings", "level"), json!(vec!["warning"; 6]));
    assert!(
        places(&report["findings"])
            .is_superset(&set(["episode_end 2 da-000", "episode_end 3 da-002"]))
    );

    desk.publish("--withdraw 2 --reason incomplete");
    let report = check(&[desk.path("site")], &["--json"]).json();
    assert_eq!(report["stores"][0]["tracks"][0]["king"]["repo"], "scripted/first");
}

/// Tries every result of every open episode, and every subset of the voids.
fn search_exhaustively(rule: CrownRule, trials: &Trials, gaps: &Gaps) -> bool {
    let verdict = rule.decides(&trials.recount(None));
    let bit_count = gaps.incomplete.len() + 3 * gaps.harness_voids.len();
    (0..1_u32 << bit_count).any(|choice| {
        let (mut bits, mut trials) = ((0..).map(|bit| choice >> bit & 1 == 1), trials.clone());
        for &(unit, side) in &gaps.incomplete {
            trials.trials[unit].success[side] = bits.next();
        }
        for &unit in &gaps.harness_voids {
            let trial = &mut trials.trials[unit];
            trial.is_void = bits.next() == Some(true);
            trial.success = trial.success.map(|flag| flag.or(bits.next()));
        }
        rule.decides(&trials.recount(None)) != verdict
    })
}

#[test]
fn whether_gaps_could_change_the_crown_agrees_with_exhaustive_search() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut reversal_count = 0;
    for _ in 0..300 {
        let rule = CrownRule { margin_points: 30.0 * random.f64(), sign_test_level: None };
        let (mut trials, mut gaps) = (Trials::default(), Gaps::default());
        for unit in 0..12 {
            let mut success = [(); 2].map(|()| Some(random.bool()));
            let is_void = [0, 2, 5].contains(&unit) && random.bool();
            let side = random.usize(..2);
            if is_void {
                success[side] = None;
                gaps.harness_voids.push(unit);
            }
            if unit < 3 && success[1 - side] == Some(false) && random.bool() {
                gaps.incomplete.push((unit, 1 - side));
            }
            let skill = trials.skill_number(["a", "b"][unit % 2]);
            let metric = [f64::NAN; 2];
            trials.trials.push(Trial { skill, is_void, is_unscored: false, success, metric });
        }
        let expected = search_exhaustively(rule, &trials, &gaps);
        assert_eq!(gaps.could_change_crown(rule, &trials), expected, "{trials:?} {gaps:?}");
        reversal_count += usize::from(expected);
    }
    assert!((20..280).contains(&reversal_count), "{reversal_count}");
}
