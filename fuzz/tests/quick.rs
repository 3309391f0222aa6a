//! What is left of fuzzing in every test run.

use recount_fuzz::{TARGETS, Target};

/// A target whose samples were refused would fuzz nothing but the refusal.
#[test]
fn every_sample_is_read_and_no_damage_to_one_is_a_crash() {
    let mut random = fastrand::Rng::with_seed(9);
    for (name, _) in TARGETS {
        let target = Target::named(name);
        let seeds: Vec<_> = target.seeds().collect();
        for seed in &seeds {
            assert_eq!(target.run(seed), [""; 0], "{name}, sample {}", seed[0]);
        }
        let mut refused = 0;
        for _ in 0..40 {
            let mut input = random.choice(&seeds).unwrap().clone();
            for _ in 0..random.usize(1..20) {
                let at = random.usize(1..input.len());
                input[at] = *random.choice(b"\0\x01\x7f\xff09e-.[]{}()<\",\n").unwrap();
            }
            refused += usize::from(!target.run(&input).is_empty());
        }
        assert!(refused > 0, "{name} never noticed any damage");
    }
}
