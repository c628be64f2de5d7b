//! Figures as a person would write them.

/// A figure with three significant digits, or all its whole ones.
pub fn figure(value: f64) -> String {
    let decimals = [99.95, 9.995].iter().filter(|&&limit| value < limit).count();
    // An empty sum is -0, and adding 0 takes its sign away.
    format!("{:.decimals$}", value + 0.0)
}

const YEAR: f64 = 365.25 * 86_400.0;

/// A time this long or longer is printed as "over a million years", with no figure.
pub const AGES: f64 = 1e6 * YEAR;

/// A time after a word such as "about", unless it is vague enough without.
pub fn hedged(word: &str, seconds: f64) -> String {
    if seconds >= AGES { time(seconds) } else { format!("{word} {}", time(seconds)) }
}

/// A time, in the largest unit that leaves at least two of them.
pub fn time(seconds: f64) -> String {
    const UNITS: [(f64, &str); 6] = [
        (2.0 * YEAR, "years"),
        (2.0 * 86_400.0, "days"),
        (2.0 * 3600.0, "hours"),
        (2.0 * 60.0, "minutes"),
        (1.0, "s"),
        (1e-3, "ms"),
    ];
    if seconds >= AGES {
        return "over a million years".into();
    }
    let (from, name) = UNITS.into_iter().find(|&(from, _)| seconds >= from).unwrap_or((1e-6, "µs"));
    let unit = if from > 1.0 { from / 2.0 } else { from };
    format!("{} {name}", figure(seconds / unit))
}

/// A large number with the prefix k, M, G, T or P.
pub fn scaled(value: f64) -> String {
    let (size, prefix) = prefix(value);
    format!("{} {prefix}", figure(value / size))
}

/// The power of a thousand that suits a number, and its prefix.
pub fn prefix(value: f64) -> (f64, &'static str) {
    let steps = (1..=5).take_while(|&step| value >= 0.9995 * 1e3f64.powi(step)).count();
    (1e3f64.powi(steps as i32), ["", "k", "M", "G", "T", "P"][steps])
}

/// A size, rounded up so that it is enough when it is typed back in.
pub fn bytes(count: u64) -> String {
    let last_digit = 10u64.pow(count.max(1).ilog10().saturating_sub(2));
    scaled(count.div_ceil(last_digit) as f64 * last_digit as f64) + "B"
}

/// A share, rounded down so that only all of it reads as 100%.
pub fn percent_done(share: f64) -> String {
    format!("{:.1}%", (1000.0 * share).floor() / 10.0)
}

/// A number and its noun, which takes an s unless there is one.
pub fn plural(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_times_read_as_hours_days_or_years() {
        let times = [0.000_012, 0.5, 9.999, 119.0, 600.0, 9000.0, 1e6, 1e9, 1e15].map(time);
        assert_eq!(times[..5], ["12.0 µs", "500 ms", "10.0 s", "119 s", "10.0 minutes"]);
        assert_eq!(times[5..], ["2.50 hours", "11.6 days", "31.7 years", "over a million years"]);
    }

    #[test]
    fn large_numbers_get_a_prefix() {
        assert_eq!([12, 999_900, 221_000_001].map(bytes), ["12.0 B", "1.00 MB", "222 MB"]);
        assert_eq!([0.99999, 1.0].map(percent_done), ["99.9%", "100.0%"]);
    }
}
