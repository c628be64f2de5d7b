//! Parsers for the values of options. Each error says what is allowed; clap adds the value.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use itertools::Itertools;
use queens::checkpoint::Shards;
use queens::{MAX_BOARD_N, MAX_N, MAX_THREADS, Method, Simd};

/// A value, or `None` for `auto`.
#[derive(Clone, Copy, Debug)]
pub struct Auto<T>(pub Option<T>);

/// One board size, or a range of them, which prints differently even if it holds just one.
#[derive(Clone, Debug, PartialEq)]
pub enum Sizes {
    One(usize),
    Range(RangeInclusive<usize>),
}

type Numbers = RangeInclusive<usize>;

fn whole_number(text: &str, allowed: Numbers) -> Option<usize> {
    text.trim().parse().ok().filter(|number| allowed.contains(number))
}

/// Reads `4..16`, `4..=16` or `4-16`, or gives `None` if the text is no range.
fn range(text: &str, allowed: Numbers) -> Option<Result<Numbers, String>> {
    let ends = ["..=", "..", "-"].iter().find_map(|separator| text.split_once(separator))?;
    let (first, last) = (whole_number(ends.0, allowed.clone())?, whole_number(ends.1, allowed)?);
    let backward = || format!("a range must run upward, as in {last}..{first}");
    Some((first <= last).then_some(first..=last).ok_or_else(backward))
}

pub fn size(text: &str) -> Result<usize, String> {
    whole_number(text, 0..=MAX_N).ok_or(format!("N must be a whole number from 0 to {MAX_N}"))
}

/// The size of a board that may have given queens or blocked squares.
pub fn board_size(text: &str) -> Result<usize, String> {
    whole_number(text, 0..=MAX_BOARD_N).ok_or_else(allowed_sizes)
}

pub fn allowed_sizes() -> String {
    format!(
        "N must be a whole number from 0 to {MAX_N}, or to {MAX_BOARD_N} with given queens or blocked squares"
    )
}

pub fn sizes(text: &str) -> Result<Sizes, String> {
    let one = || board_size(text).map_err(|allowed| allowed + ", or a range such as 4..16");
    range(text, 0..=MAX_N).map_or_else(|| one().map(Sizes::One), |range| range.map(Sizes::Range))
}

/// A square, as the user has named it.
#[derive(Clone, Copy)]
pub enum Square {
    /// Both from 0, and from the top left.
    RowAndColumn(usize, usize),
    /// As in chess, where rank 1 is the bottom row.
    Chess { file: char, rank: usize },
}

impl Square {
    /// Its row and column on a board with n rows.
    pub fn on_board(self, n: usize) -> Result<(usize, usize), String> {
        const FILES: usize = 26;
        let (file, rank) = match self {
            Self::RowAndColumn(row, column) => return Ok((row, column)),
            Self::Chess { file, rank } => (file, rank),
        };
        let column = usize::from(file as u8 - b'a');
        if n > FILES {
            Err(format!("squares such as {file}{rank} go up to n = {FILES}: write ROW,COLUMN"))
        } else if column >= n || !(1..=n).contains(&rank) {
            let size = format!("it has {n} files from a, and {n} ranks from 1");
            Err(format!("{file}{rank} is off the board: {size}"))
        } else {
            Ok((n - rank, column))
        }
    }
}

pub fn square(text: &str) -> Result<Square, String> {
    const ALLOWED: &str =
        "write a square as ROW,COLUMN, both from 0, as in 3,1, or as in chess, such as b4";
    let (text, number) = (text.trim().to_ascii_lowercase(), |part: &str| part.trim().parse().ok());
    let square = match (text.chars().next(), text.split_once(',')) {
        (Some(file @ 'a'..='z'), _) => number(&text[1..]).map(|rank| Square::Chess { file, rank }),
        (_, both) => both.and_then(|it| Some(Square::RowAndColumn(number(it.0)?, number(it.1)?))),
    };
    square.ok_or(ALLOWED.into())
}

/// Some rows, which may be none.
#[derive(Clone)]
pub struct Rows(pub Vec<usize>);

pub fn rows(text: &str) -> Result<Rows, String> {
    let parts = text.split(',').filter(|part| !part.trim().is_empty());
    let rows: Option<_> = parts.map(|part| whole_number(part, 0..=usize::MAX)).collect();
    rows.map(Rows).ok_or("write rows from 0, with commas between them, as in 0,3,4".into())
}

pub fn threads(text: &str) -> Result<usize, String> {
    whole_number(text, 1..=MAX_THREADS)
        .ok_or(format!("threads must be a whole number from 1 to {MAX_THREADS}"))
}

/// Numbers of threads, in ascending order.
#[derive(Clone, Debug, PartialEq)]
pub struct ThreadSteps(pub Vec<usize>);

pub fn thread_steps(text: &str) -> Result<ThreadSteps, String> {
    let one = |part| threads(part).map_err(|allowed| allowed + ", or a list such as 1,2,6 or 1..8");
    let part = |part| range(part, 1..=MAX_THREADS).unwrap_or_else(|| one(part).map(|it| it..=it));
    let steps: BTreeSet<usize> = text.split(',').map(part).flatten_ok().try_collect()?;
    Ok(ThreadSteps(Vec::from_iter(steps)))
}

pub fn method() -> impl TypedValueParser<Value = Auto<Method>> {
    let names = Method::ALL.iter().map(|method| method.name());
    PossibleValuesParser::new(["auto"].into_iter().chain(names)).map(|name| Auto(name.parse().ok()))
}

pub fn simd() -> impl TypedValueParser<Value = Auto<Simd>> {
    let names = Simd::ALL.iter().map(|simd| simd.name());
    PossibleValuesParser::new(["auto"].into_iter().chain(names)).map(|name| Auto(name.parse().ok()))
}

pub fn shards(text: &str) -> Result<Auto<Shards>, String> {
    if text.eq_ignore_ascii_case("auto") {
        return Ok(Auto(None));
    }
    text.parse().map(|shards| Auto(Some(shards))).map_err(|allowed| format!("{allowed}, or `auto`"))
}

/// A time above zero, with units or in the form that Slurm uses.
pub fn duration(text: &str) -> Result<Duration, String> {
    const ALLOWED: &str = "write a time as in 90s, 11h30m, 11:30:00 or 1-12:00:00";
    let text = text.trim().to_lowercase();
    // With more digits than any u64 has, humantime can be made to overflow and panic.
    if text.matches(char::is_numeric).count() > 20 {
        return Err(format!("this has too many digits: {ALLOWED}"));
    }
    let duration = match text.split(':').collect::<Vec<_>>()[..] {
        [first, second] if !text.contains('-') && slurm_seconds(&text).is_some() => {
            return Err(format!("this is ambiguous: write {first}h{second}m or {first}m{second}s"));
        }
        [_] if !text.contains('-') => humantime::parse_duration(&text).ok(),
        _ => slurm_seconds(&text).map(Duration::from_secs),
    };
    match duration {
        Some(Duration::ZERO) => Err(format!("the time must be above zero: {ALLOWED}")),
        duration => duration.ok_or(ALLOWED.into()),
    }
}

/// Like [`duration`], for short times, where a bare number can only mean seconds.
pub fn duration_or_seconds(text: &str) -> Result<Duration, String> {
    if text.parse::<f64>().is_ok() { duration(&format!("{text}s")) } else { duration(text) }
}

/// Reads `[DAYS-]HOURS[:MINUTES[:SECONDS]]`.
fn slurm_seconds(text: &str) -> Option<u64> {
    let (days, clock) = text.split_once('-').unwrap_or(("0", text));
    let mut units = [86_400, 3600, 60, 1].into_iter();
    let seconds = |part: &str| Some(u64::from(part.parse::<u32>().ok()?) * units.next()?);
    [days].into_iter().chain(clock.split(':')).map(seconds).sum()
}

/// A number of bytes, with its unit.
pub fn memory(text: &str) -> Result<u64, String> {
    const ALLOWED: &str = "write a size with its unit, as in 800MB, 16G or 16GiB";
    // Slurm reads a bare number as megabytes, and most other programs as bytes.
    let has_unit = text.trim().ends_with(char::is_alphabetic);
    let bytes = parse_size::parse_size(text.trim()).ok();
    bytes.filter(|&bytes| has_unit && bytes > 0).ok_or(ALLOWED.into())
}

/// A name or a title, on one line.
pub fn one_line(text: &str) -> Result<String, String> {
    if text.chars().any(char::is_control) {
        return Err("this must be one line, without control characters".into());
    }
    Ok(text.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_read_with_units_and_as_slurm_writes_them() {
        let seconds = |text| duration(text).map(|time| time.as_secs());
        for text in ["11h30m", "11H 30M", "11:30:00", "0-11:30", "690m"] {
            assert_eq!(seconds(text), Ok(41_400), "{text}");
        }
        assert_eq!((seconds("1-12:00:00"), seconds("1-12")), (Ok(129_600), Ok(129_600)));
        assert_eq!(seconds("11:30"), Err("this is ambiguous: write 11h30m or 11m30s".into()));
        for text in ["", "90", "0s", "-5s", "1:2:3:4", "a:b", "0:00:00", "99999999999999999999s"] {
            assert!(duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_of_memory_need_a_unit() {
        let sizes = ["800MB", "1.5 g", "2GiB"].map(memory);
        assert_eq!(sizes, [Ok(800_000_000), Ok(1_500_000_000), Ok(2 << 30)]);
        for text in ["", "4000", "0G", "-1G", "G", "2 parsecs", "99999999999EB"] {
            assert!(memory(text).is_err(), "{text}");
        }
    }

    #[test]
    fn thread_steps_are_lists_and_ranges() {
        assert_eq!(thread_steps("6,1..3, 2"), Ok(ThreadSteps(vec![1, 2, 3, 6])));
        for text in ["", "0", "1,,2", "4..2", "1..5000"] {
            assert!(thread_steps(text).is_err(), "{text}");
        }
    }
}
