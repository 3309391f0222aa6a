//! The interval for a gap, by simulation, and the fewest flips, by exhaustive search.

use audit::duel::{CrownRule, Recount, Trial, Trials};

/// For each skill: its units, and the chances that only the king and only the challenger succeed.
type Design = [(usize, [f64; 2])];

fn simulate(design: &Design, random: &mut fastrand::Rng) -> Trials {
    let mut trials = Trials::default();
    for (number, &(units, [king_alone, challenger_alone])) in design.iter().enumerate() {
        let skill = trials.skill_number(&number.to_string());
        trials.trials.extend((0..units).map(|_| {
            let success = match random.f64() {
                draw if draw < king_alone => [true, false],
                draw if draw < king_alone + challenger_alone => [false, true],
                _ => [random.bool(); 2],
            };
            Trial {
                skill,
                is_void: false,
                is_unscored: false,
                success: success.map(Some),
                metric: [f64::NAN; 2],
            }
        }));
    }
    trials
}

#[test]
fn the_interval_covers_the_true_gap_about_95_times_in_100() {
    const RUNS: usize = 3000;
    let mut random = fastrand::Rng::with_seed(3);
    // Few units can only be covered with room to spare, but many must not be.
    let designs: [(&Design, f64); 7] = [
        (&[(3, [0.2, 0.3]), (3, [0.1, 0.1])], 1.0),
        (&[(9, [0.05, 0.3]), (9, [0.2, 0.2])], 0.99),
        (&[(42, [0.15, 0.18]), (38, [0.2, 0.2])], 0.975),
        (&[(42, [0.01, 0.02]), (42, [0.0, 0.05])], 1.0),
        (&[(100, [0.1, 0.3]), (8, [0.3, 0.2])], 0.99),
        (&[(1, [0.2, 0.3]); 16], 0.99),
        (&[(10, [0.2, 0.25]); 16], 0.97),
    ];
    for (design, at_most) in designs {
        let truth = design.iter().map(|(_, [king, challenger])| challenger - king).sum::<f64>()
            / design.len() as f64;
        let covers = |_: &usize| {
            simulate(design, &mut random)
                .recount(None)
                .difference_95()
                .is_some_and(|[low, high]| (low..=high).contains(&truth))
        };
        let coverage = (0..RUNS).filter(covers).count() as f64 / RUNS as f64;
        assert!((0.93..=at_most).contains(&coverage), "{coverage} for {design:?}");
    }
}

#[test]
fn pairing_narrows_the_interval() {
    // Both sides succeed on about half, and on the very same units.
    let agreeing = simulate(&[(200, [0.0, 0.0])], &mut fastrand::Rng::with_seed(1)).recount(None);
    let [low, high] = agreeing.difference_95().unwrap();
    assert!(low < 0.0 && high > 0.0 && high - low < 0.03, "unpaired, it would be 0.2 wide");
}

#[test]
fn no_smaller_set_of_flips_changes_the_crown() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..60 {
        let trials = simulate(&[(2, [0.3, 0.4]), (3, [0.3, 0.4])], &mut random);
        let rule = CrownRule { margin_points: f64::from(random.u8(0..60)), sign_test_level: None };
        let flipped = |choice: u32| -> Recount {
            let mut other = trials.clone();
            for (bit, flag) in
                other.trials.iter_mut().flat_map(|trial| &mut trial.success).enumerate()
            {
                *flag = flag.map(|success| success != (choice >> bit & 1 == 1));
            }
            other.recount(None)
        };
        let fewest = (0..1 << 10)
            .filter(|&choice| rule.decides(&flipped(choice)) != rule.decides(&flipped(0)))
            .map(u32::count_ones)
            .min();
        assert_eq!(flipped(0).flips_to_change(rule), fewest.map(|flips| flips as usize));
    }
}

#[test]
fn a_sign_test_can_keep_the_crown_where_the_margin_alone_would_not() {
    let rule = CrownRule { margin_points: 3.0, sign_test_level: Some(0.05) };
    // Five wins in five have a chance of 1/32, and four in four of 1/16.
    assert!(rule.dethrones([Some(0.5), Some(0.6)], [0, 5]));
    assert!(!rule.dethrones([Some(0.5), Some(0.6)], [0, 4]));
}

/// One skill of ten units, in the rest of which both succeed.
fn with_wins(king_alone: usize, challenger_alone: usize) -> Recount {
    let mut trials = simulate(&[(10, [0.0, 0.0])], &mut fastrand::Rng::with_seed(1));
    for (at, trial) in trials.trials.iter_mut().enumerate() {
        trial.success = [Some(at < 10 - challenger_alone), Some(at >= king_alone)];
    }
    trials.recount(None)
}

#[test]
fn with_one_skill_the_interval_is_bonett_and_prices() {
    // Their formula: 3/12 ± 1.959964 √((7/12 − (3/12)²) / 12).
    let [low, high] = with_wins(1, 4).difference_95().unwrap();
    assert!((low + 0.158326).abs() < 1e-5 && (high - 0.658326).abs() < 1e-5, "{low} {high}");
}

#[test]
fn a_side_is_called_better_only_if_the_interval_leaves_out_zero() {
    for (wins, headline) in [
        ((1, 4), "Too close to call on 10 units."),
        ((4, 1), "Too close to call on 10 units."),
        ((0, 6), "Clear on 10 units: B is better."),
        ((6, 0), "Clear on 10 units: A is better."),
    ] {
        assert_eq!(with_wins(wins.0, wins.1).certainty(["A", "B"]).unwrap().0, headline);
    }
}

#[test]
fn another_threshold_changes_only_results_that_have_a_distance() {
    let flags = |success, metric| {
        let trial = Trial { skill: 0, is_void: false, is_unscored: false, success, metric };
        trial.at_threshold(5.0).success
    };
    assert_eq!(flags([Some(false), Some(true)], [5.0, 5.1]), [Some(true), Some(false)]);
    assert_eq!(flags([Some(true), None], [f64::NAN, 1.0]), [Some(true), None]);
}
