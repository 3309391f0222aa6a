//! Seeded random episodes, under both schemes.

use fastrand::Rng;
use sim_core::chamber::{Act, Object, Scheme, Status};

use crate::puppet::{IN_THE_BOX, LID_REST, OVER_THE_BOX, Puppet, SEAT, SOCKET};
use crate::thirteen::after;

const PLACES: [[f64; 3]; 9] = [
    SEAT,
    SOCKET,
    LID_REST,
    OVER_THE_BOX,
    IN_THE_BOX,
    [0.0, 0.0, 0.3],
    [0.0, 0.0, 0.5],
    [0.06, 0.0, 0.005],
    [-0.3, 0.0, 0.0],
];

fn evaluator(puppet: Puppet, random: &mut Rng) -> Puppet {
    let (object, place) = (random.choice(Object::ALL).unwrap(), random.choice(PLACES).unwrap());
    let puppet = match random.u8(..7) {
        0 => puppet.skip(random.choice(Scheme::all_names()).unwrap()),
        1 => puppet.hand_over(object),
        2 => puppet.slip().wiping(random.bool()),
        3 => puppet
            .record(Act::Move { object: Object::Lid, to: None })
            .hinge_at(if random.bool() { -1.0 } else { 0.0 }),
        4 => puppet
            .put(object, place)
            .wait(random.usize(..5))
            .drift(object, random.choice(PLACES).unwrap()),
        _ => puppet.put(object, place),
    };
    puppet.wait(random.usize(1..70))
}

fn robot(puppet: Puppet, random: &mut Rng) -> Puppet {
    match random.u8(..8) {
        0 | 1 => puppet.grasp(random.choice(Object::ALL).unwrap()),
        2 | 3 => puppet.go(random.choice(PLACES).unwrap()),
        4 => puppet.leave(),
        5 => puppet.swing(-random.f64()),
        6 => puppet.service(),
        _ => puppet
            .jump(random.choice(Object::ALL).unwrap(), random.choice(PLACES).unwrap())
            .wait(60),
    }
}

#[test]
fn an_idle_robot_scores_nothing_whatever_the_evaluator_does() {
    let mut supplied = 0;
    for seed in 0..1500 {
        let mut random = Rng::with_seed(seed);
        let start = if seed % 2 == 0 { Puppet::twelve() } else { Puppet::thirteen() };
        let puppet = (0..12).fold(start, |it, _| evaluator(it, &mut random));
        assert_eq!(puppet.judged().score_range(), [0, 0], "seed {seed}: {}", puppet.letters());
        supplied += puppet.letters().matches('M').count();
    }
    assert!(supplied > 3000, "{supplied}");
}

#[test]
fn a_score_stays_in_its_range_and_nothing_later_changes_a_settled_milestone() {
    let mut seen = std::collections::BTreeSet::new();
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let (start, most) =
            if seed % 2 == 0 { (Puppet::twelve(), 12) } else { (after(random.usize(..=6)), 13) };
        let mut play = |start| {
            (0..8)
                .fold(start, |it, _| {
                    if random.u8(..4) == 0 {
                        evaluator(it, &mut random)
                    } else {
                        robot(it, &mut random)
                    }
                })
                .wait(20)
        };
        let half = play(start);
        let whole = play(half.clone());
        let (before, now) = (half.judged(), whole.judged());
        let [low, high] = now.score_range();
        assert!(before.score_range()[0] <= low && low <= high && high <= most, "seed {seed}");
        for (before, now) in before.outcomes.iter().zip(&now.outcomes) {
            let is_settled = matches!(
                before.status,
                Status::RobotAchieved | Status::ManuallySupplied | Status::Skipped
            );
            assert!(!is_settled || before == now, "seed {seed}");
        }
        seen.insert(low);
    }
    assert!(seen.contains(&0) && seen.contains(&12) && seen.contains(&13), "{seen:?}");
}
