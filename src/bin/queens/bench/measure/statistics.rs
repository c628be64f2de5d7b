//! Statistics for timings. They use ranks, since one disturbed run can ruin a mean.

use itertools::Itertools;

/// The middle value, or the mean of the middle two. There must be at least one.
pub fn median(values: &[f64]) -> f64 {
    let values = sorted(values.iter().copied());
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

/// The median distance from the median, as a share of it.
pub fn spread(values: &[f64]) -> f64 {
    let middle = median(values);
    median(&values.iter().map(|value| (value - middle).abs()).collect::<Vec<_>>()) / middle
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    values.sorted_by(f64::total_cmp).collect()
}

/// How many times as long one set of runs took as another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    /// The ratio of the medians.
    pub value: f64,
    /// A 95% interval for it, if each side has at least three runs. With just three it covers 90%.
    pub interval: Option<[f64; 2]>,
}

impl Ratio {
    /// Fewer runs than this on a side tell nothing of the noise.
    pub const FEWEST_RUNS: usize = 3;

    /// More runs than this are thinned out, to bound the number of pairs.
    const MOST_RUNS: usize = 1000;

    /// The interval is the one that belongs to the Mann-Whitney test: the middle part of the ratios
    /// of all pairs of runs. It assumes nothing about the shape of the noise.
    pub fn of(above: &[f64], below: &[f64]) -> Self {
        let value = median(above) / median(below);
        let thinned = |runs: &[f64]| {
            sorted(runs.iter().copied().step_by(runs.len().div_ceil(Self::MOST_RUNS)))
        };
        let (above, below) = (thinned(above), thinned(below));
        let interval = (above.len().min(below.len()) >= Self::FEWEST_RUNS).then(|| {
            let ratios = sorted(above.iter().flat_map(|a| below.iter().map(move |b| a / b)));
            let (pairs, runs) = (ratios.len() as f64, (above.len() + below.len()) as f64);
            let deviation = (pairs * (runs + 1.0) / 12.0).sqrt();
            let outside = ((pairs / 2.0 - 1.96 * deviation - 0.5) as usize).min(ratios.len() / 2);
            [ratios[outside].min(value), ratios[ratios.len() - 1 - outside].max(value)]
        });
        Self { value, interval }
    }

    /// Whether the two sides differ by more than their noise, if there are enough runs to tell.
    pub fn exceeds_noise(self) -> Option<bool> {
        self.interval.map(|[low, high]| low > 1.0 || high < 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outlier_moves_neither_the_median_nor_the_spread() {
        assert_eq!(median(&[3.0, 1.0, 2.0]), 2.0);
        assert_eq!(median(&[4.0, 1.0, 900.0, 2.0]), 3.0);
        assert_eq!(spread(&[9.0, 10.0, 11.0, 8.0, 900.0]), 0.1);
    }

    #[test]
    fn five_runs_a_side_leave_out_two_ratios_at_each_end() {
        // The tables of the Mann-Whitney test give U = 2 for five and five at the 5% level.
        let ratio =
            Ratio::of(&[100.0, 200.0, 300.0, 400.0, 500.0], &[100.0, 101.0, 102.0, 103.0, 104.0]);
        assert_eq!(ratio.value, 300.0 / 102.0);
        assert_eq!(ratio.interval, Some([100.0 / 102.0, 500.0 / 102.0]));
        assert_eq!(ratio.exceeds_noise(), Some(false));
    }

    #[test]
    fn two_runs_are_too_few_for_an_interval() {
        assert_eq!(Ratio::of(&[2.0, 2.0], &[1.0; 9]), Ratio { value: 2.0, interval: None });
        assert_eq!(Ratio::of(&[2.0; 3], &[1.0; 3]).exceeds_noise(), Some(true));
    }

    #[test]
    fn the_interval_covers_the_truth_about_95_times_in_100() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut runs =
            |time: f64| (0..10).map(|_| time * (1.0 + rng.f64().powi(3))).collect::<Vec<_>>();
        let intervals = (0..2000).filter_map(|_| Ratio::of(&runs(2.0), &runs(1.0)).interval);
        let covered = intervals.filter(|&[low, high]| (low..=high).contains(&2.0)).count();
        assert!((1870..1950).contains(&covered), "{covered}");
    }
}
