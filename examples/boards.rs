//! Prints one board of each family, and checks a board that somebody typed in.

use queens::Solution;

fn main() -> Result<(), queens::Error> {
    for solution in queens::solutions(7)?.filter(Solution::is_canonical) {
        println!("{solution}\n");
    }
    if let Err(why) = Solution::new([0, 2, 3, 1]) {
        println!("0 2 3 1 is no solution: {why}");
    }
    Ok(())
}
