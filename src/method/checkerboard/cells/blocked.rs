//! The classes of a board with blocked squares.
//!
//! Such a board has no symmetry to use. But a line that has no open square of one colour must go to
//! the other, which rules out half of the sets.

use super::cell::{Set, Squares, complement};
use super::class::{Choices, Class, in_order};
use super::frame::OddChoice;

/// The classes that have a cell, by ascending `a`.
pub fn classes(squares: Squares) -> impl Iterator<Item = Class> {
    let n = squares.size.get();
    let is_open = move |row: usize, column: usize| squares.open[row] >> column & 1 == 1;
    (n % 2..=n.div_ceil(2)).filter_map(move |a| {
        let rows = choices(n, a, is_open);
        let columns = choices(n, a, |column, row| is_open(row, column));
        Class::unsymmetric(squares, a, rows, columns)
    })
}

/// `is_open` takes a line of the kind to choose, and then one across it.
fn choices(n: usize, a: usize, is_open: impl Fn(usize, usize) -> bool) -> Choices {
    let possible = |parity: usize, size: usize| {
        let width = (n + 1 - parity) / 2;
        // A square is dark where the line across has the same parity.
        let [can_be_dark, can_be_light] = [parity, 1 - parity].map(|across| {
            let has_room =
                |place| (across..n).step_by(2).any(|other| is_open(2 * place + parity, other));
            (0..width).map(|place| Set::from(has_room(place)) << place).sum::<Set>()
        });
        let fits = move |&set: &Set| {
            set & !can_be_dark == 0 && complement(set, width) & !can_be_light == 0
        };
        in_order(width, size).into_iter().filter(fits)
    };
    Choices {
        even: possible(0, a).collect(),
        odd: possible(1, a - n % 2).map(OddChoice::plain).collect(),
    }
}
