//! Boards with given queens and blocked squares, on one thread: each method beside the plain count, and
//! how good the automatic choice is. It takes several minutes:
//!
//! ```text
//! cargo bench --bench boards [-- N]
//! ```

use std::time::Duration;

use queens::{Board, Counter, Method};

/// A count that would take longer than this is estimated.
const PATIENCE: Duration = Duration::from_secs(6);

fn seconds(counter: &Counter) -> Result<f64, queens::Error> {
    Ok(counter.estimate(PATIENCE, 0)?.core_seconds)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let n = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(20);
    let mut rng = fastrand::Rng::with_seed(1);
    let mut blocked = |count| {
        let mut squares: Vec<usize> = (0..n * n).collect();
        rng.shuffle(&mut squares);
        squares[..count].iter().try_fold(Board::new(n)?, |board, at| board.block(at / n, at % n))
    };
    let queens = |squares: &[(usize, usize)]| {
        squares.iter().try_fold(Board::new(n)?, |board, &(row, column)| board.queen(row, column))
    };
    let boards = [
        ("a queen in a corner", queens(&[(0, 0)])?),
        ("a queen on an edge", queens(&[(0, 5)])?),
        ("a queen near a corner", queens(&[(1, 1)])?),
        ("a queen in the centre", queens(&[(n / 2, n / 2)])?),
        ("three queens", queens(&[(0, 5), (7, 9), (12, 2)])?),
        ("one blocked square", blocked(1)?),
        ("ten blocked squares", blocked(10)?),
        ("20% blocked", blocked(n * n / 5)?),
        ("30% blocked", blocked(n * n * 3 / 10)?),
        ("40% blocked", blocked(n * n * 2 / 5)?),
        ("dark rows", Board::new(n)?.dark_rows((0..n).filter(|row| row % 4 < 2))?),
    ];

    println!(
        "| Board, n = {n} | `checkerboard` | `sparse` | `auto` takes | Times the plain count |\n|---|--:|--:|---|--:|"
    );
    for (name, board) in boards {
        // The plain count is timed again beside each board, since the machine may drift.
        let (plain, counter) = (seconds(&Counter::new(n))?, Counter::for_board(&board));
        let time = |method| seconds(&counter.clone().method(method));
        let (checkerboard, sparse) = (time(Method::Checkerboard)?, time(Method::Sparse)?);
        let auto = counter.subject()?.method();
        let ratio = if auto == Method::Sparse { sparse } else { checkerboard } / plain;
        println!("| {name} | {checkerboard:.2} | {sparse:.2} | {auto} | {ratio:.2} |");
    }
    Ok(())
}
