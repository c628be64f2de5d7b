//! Prints one board of each family, completes a board with given queens, and checks one that somebody typed in.

use queens::{Board, Counter, Solution};

fn main() -> Result<(), queens::Error> {
    for solution in queens::solutions(7)?.filter(Solution::is_canonical) {
        println!("{solution}\n");
    }

    let board = Board::new(8)?.queen(3, 1)?.queen(4, 3)?;
    let solutions = Counter::for_board(&board).run()?.solutions;
    println!("This board has {solutions} solutions:\n{board}\n");
    if let Some(solution) = board.any_solution() {
        println!("One of them is:\n{solution}\n");
    }

    if let Err(why) = Solution::new([0, 2, 3, 1]) {
        println!("0 2 3 1 is no solution: {why}");
    }
    Ok(())
}
