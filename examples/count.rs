//! Counts the solutions and their families for small boards.

fn main() -> Result<(), queens::Error> {
    println!("Eight queens: {} solutions", queens::count(8)?);
    for n in 4..=16 {
        let count = queens::Counter::new(n).unique(true).run()?;
        let families = count.unique.unwrap_or_default();
        println!(
            "n = {n:2}: {:8} solutions in {families:7} families, by {}",
            count.solutions, count.method
        );
    }
    Ok(())
}
