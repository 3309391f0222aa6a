//! How sure a rate or a mean is.

use std::f64::consts::FRAC_PI_2;

/// The normal quantile that leaves 2.5% above it.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

/// The 95% Wilson score interval of a success rate, or `None` without trials.
pub fn wilson_95(successes: usize, trials: usize) -> Option<[f64; 2]> {
    (trials > 0).then(|| {
        let (k, n, z2) = (successes as f64, trials as f64, Z_95 * Z_95);
        let centre = (k + z2 / 2.0) / (n + z2);
        let half_width = Z_95 * (k * (n - k) / n + z2 / 4.0).sqrt() / (n + z2);
        [
            if successes == 0 { 0.0 } else { centre - half_width },
            if successes == trials { 1.0 } else { centre + half_width },
        ]
    })
}

/// The chance of at most `heads` in so many tosses of a fair coin.
pub fn sign_test_p(heads: usize, tosses: usize) -> f64 {
    // The binomial coefficients are scaled down as they grow, and the scale is kept as a power of 2.
    let (mut term, mut sum, mut power) = (1.0, 1.0, -(tosses as i32));
    for count in 1..=heads.min(tosses) {
        term *= (tosses - count + 1) as f64 / count as f64;
        sum += term;
        if sum > 1e150 {
            (term, sum, power) = (libm::scalbn(term, -400), libm::scalbn(sum, -400), power + 400);
        }
    }
    libm::scalbn(sum, power).min(1.0)
}

/// McNemar's exact two-sided test, from the units that only one side or only the other won.
pub fn mcnemar_p([a, b]: [usize; 2]) -> f64 {
    (2.0 * sign_test_p(a.min(b), a + b)).min(1.0)
}

/// Student's 95% interval for the mean of these values, or `None` for fewer than two.
pub fn mean_95(values: &[f64]) -> Option<[f64; 2]> {
    let freedom = values.len().checked_sub(1).filter(|&freedom| freedom > 0)?;
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let variance =
        values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / freedom as f64;
    let half_width = t_95(freedom) * (variance / values.len() as f64).sqrt();
    Some([mean - half_width, mean + half_width])
}

/// By bisection on the angle whose tangent is t over the root of the degrees of freedom. In that
/// angle the distribution is a finite series (Abramowitz and Stegun, 26.7.3 and 26.7.4).
fn t_95(freedom: usize) -> f64 {
    let within = |angle: f64| {
        let ((sin, cos), is_odd) = (libm::sincos(angle), freedom % 2 == 1);
        let (mut term, mut sum) = (if is_odd { cos } else { 1.0 }, 0.0);
        for power in (freedom % 2..freedom - 1).step_by(2) {
            sum += term;
            term *= cos * cos * (power + 1) as f64 / (power + 2) as f64;
        }
        if is_odd { (angle + sin * sum) / FRAC_PI_2 } else { sin * sum }
    };
    let [low, _] =
        (0..60).fold([0.0, FRAC_PI_2], |[low, high], _| match f64::midpoint(low, high) {
            middle if within(middle) < 0.95 => [middle, high],
            middle => [low, middle],
        });
    libm::tan(low) * (freedom as f64).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_interval_matches_scipy() {
        // From `scipy.stats.t.ppf(0.975, n)` and `scipy.stats.ttest_1samp(values, 0).confidence_interval()`.
        for (freedom, expected) in [
            (1, 12.706204736174694),
            (2, 4.302652729749462),
            (3, 3.1824463052837078),
            (4, 2.7764451051977934),
            (9, 2.262157162798205),
            (49, 2.0095752371292392),
            (1000, 1.9623390808264083),
        ] {
            assert!((t_95(freedom) - expected).abs() < 1e-9, "{freedom}");
        }
        let [low, high] = mean_95(&[0.5, -0.25, 1.75, 0.125]).unwrap();
        assert!((low + 0.8503736576745431).abs() < 1e-9 && (high - 1.912873657674543).abs() < 1e-9);
        assert_eq!(mean_95(&[1.0]), None);
    }

    #[test]
    fn wilson_matches_scipy() {
        // From `scipy.stats.binomtest(k, n).proportion_ci(method="wilson")`.
        for (successes, trials, expected) in [
            (0, 1, [0.0, 0.7934506856227626]),
            (1, 1, [0.20654931437723745, 1.0]),
            (0, 20, [0.0, 0.16112515805281935]),
            (7, 18, [0.2030524657216362, 0.613809583977621]),
            (63, 120, [0.43626995305824834, 0.6121790886208165]),
            (9999, 10000, [0.9994337311025987, 0.9999823473263989]),
        ] {
            let interval = wilson_95(successes, trials).unwrap();
            assert!(
                (0..2).all(|end| (interval[end] - expected[end]).abs() < 1e-12),
                "{interval:?}"
            );
        }
        assert_eq!(wilson_95(0, 0), None);
    }

    #[test]
    fn mcnemar_matches_scipy() {
        // From `scipy.stats.binomtest(a, a + b).pvalue`.
        for (won_alone, expected) in [
            ([0, 1], 1.0),
            ([1, 5], 0.21875),
            ([4, 4], 1.0),
            ([9, 2], 0.0654296875),
            ([30, 34], 0.7079807541347641),
            ([0, 60], 1.734723475976807e-18),
            ([2400, 2600], 0.004883649737517494),
        ] {
            assert!((mcnemar_p(won_alone) / expected - 1.0).abs() < 1e-10, "{won_alone:?}");
        }
        assert_eq!(mcnemar_p([0, 0]), 1.0);
    }
}
