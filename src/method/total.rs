//! The checks on a total that need no published count of all solutions.

use super::subject::Subject;
use crate::published;

/// How far a total may be from the trend, one, two and three sizes beyond the published counts.
const TREND_TOLERANCE: [f64; 3] = [0.05, 0.10, 0.25];

/// Checks the number of `all` solutions. If the `turns` were counted, which are the solutions that a half turn and a
/// quarter turn leave unchanged, it returns the number of families.
pub fn checked(
    subject: &Subject,
    all: u128,
    turns: Option<[u128; 2]>,
) -> Result<Option<u128>, String> {
    let n = subject.n();
    if let Some(published) = published::turns(n).filter(|_| subject.board().is_none()) {
        for (at, found) in turns.into_iter().flatten().enumerate() {
            let (turn, published) = (["half", "quarter"][at], published[at]);
            if found != published {
                return Err(format!("a {turn} turn fixes {published} solutions, not {found}"));
            }
        }
        if n > published::LARGEST {
            families(n, all, published)?;
            expect_trend(n, all)?;
        }
    }
    turns.map(|turns| families(n, all, turns)).transpose()
}

/// Burnside's lemma: the families number the mean, over the eight symmetries, of the solutions that
/// each leaves unchanged.
fn families(n: usize, all: u128, [half, quarter]: [u128; 2]) -> Result<u128, String> {
    // A reflection maps a queen onto its own line, so it fixes no board with two queens.
    let mirrored = if n < 2 { all } else { 0 };
    let fixed = [all, half, quarter, quarter].into_iter().chain([mirrored; 4]);
    match fixed.into_iter().try_fold(0, u128::checked_add) {
        Some(fixed) if fixed.is_multiple_of(8) => Ok(fixed / 8),
        _ => Err(format!(
            "the total, {all}, does not divide into families: with the {half} solutions that a half \
             turn fixes and twice the {quarter} that a quarter turn does, it is no multiple of 8"
        )),
    }
}

fn expect_trend(n: usize, all: u128) -> Result<(), String> {
    let steps = n - published::LARGEST;
    let (expected, tolerance) = (trend(published::LARGEST, steps), TREND_TOLERANCE[steps - 1]);
    if (all as f64 / expected - 1.0).abs() <= tolerance {
        return Ok(());
    }
    Err(format!(
        "the total, {all}, is not within {:.0}% of {expected:.2e}, where the smaller boards point",
        100.0 * tolerance
    ))
}

/// Roughly Q(`last` + `steps`), if the ratio Q(n) / Q(n - 1) goes on growing as it did up to `last`.
fn trend(last: usize, steps: usize) -> f64 {
    let count = |n| published::all(n).expect("the trend starts from published counts") as f64;
    let ratio = |n| count(n) / count(n - 1);
    let growth = ratio(last) - ratio(last - 1);
    (1..=steps).fold(count(last), |count, step| count * (ratio(last) + step as f64 * growth))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Method;
    use crate::method::testing::plain;

    #[test]
    fn the_trend_would_have_predicted_the_last_six_published_counts() {
        for (steps, miss) in [(1, "0.9"), (2, "2.8"), (3, "18.9")] {
            let error =
                |n| (published::all(n).unwrap() as f64 / trend(n - steps, steps) - 1.0).abs();
            let worst = (24..=29).map(error).fold(0.0, f64::max);
            assert_eq!(format!("{:.1}", 100.0 * worst), miss);
            assert!(worst < TREND_TOLERANCE[steps - 1]);
        }
        assert_eq!(format!("{:.2e}", trend(29, 1)), "3.36e20");
    }

    #[test]
    fn an_unpublished_total_must_divide_into_families_and_follow_the_trend() {
        for (n, tolerance) in [(30, 0.05), (31, 0.10), (32, 0.25)] {
            let [half, quarter] = published::turns(n).unwrap();
            let near =
                |factor: f64| (trend(29, n - 29) * factor) as u128 / 8 * 8 - half - 2 * quarter;
            let check = |all| checked(&plain(n, Method::Backtrack), all, None);
            for sign in [-1.0, 1.0] {
                let (inside, outside) =
                    (near(1.0 + 0.99 * sign * tolerance), near(1.0 + 1.01 * sign * tolerance));
                assert_eq!(check(inside), Ok(None));
                assert!(check(inside + 4).unwrap_err().contains("no multiple of 8"));
                assert!(check(outside).unwrap_err().contains(&format!("{outside}, is not within")));
            }
        }
    }

    #[test]
    fn wrong_symmetric_counts_and_huge_totals_fail() {
        let check = |all, turns| checked(&plain(8, Method::Backtrack), all, Some(turns));
        assert_eq!(check(92, [4, 0]), Ok(Some(12)));
        assert_eq!(check(92, [12, 0]), Err("a half turn fixes 4 solutions, not 12".into()));
        assert!(check(u128::MAX - 3, [4, 0]).is_err());
    }
}
