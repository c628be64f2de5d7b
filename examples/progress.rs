//! Estimates a large count, starts it, shows its progress, and gives up after two seconds.

use std::time::Duration;

use queens::{CancelToken, Counter, Error};

fn main() -> Result<(), Error> {
    let token = CancelToken::new();
    let counter = Counter::new(22).cancel_token(token.clone()).on_progress(|progress| {
        eprint!("\r{:.1}% done", 100.0 * progress.fraction);
        if progress.elapsed > Duration::from_secs(2) {
            token.cancel();
        }
    });
    println!(
        "Q(22) needs about {:.0} core seconds.",
        counter.estimate(Duration::from_secs(1), 0)?.core_seconds
    );
    match counter.run() {
        Ok(count) => println!("\nQ(22) = {}", count.solutions),
        Err(Error::Cancelled) => println!("\nThat is enough."),
        Err(error) => return Err(error),
    }
    Ok(())
}
