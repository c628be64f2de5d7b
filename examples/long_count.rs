//! A count that survives being killed: run it again, and it resumes from its folder.
//!
//! ```text
//! cargo run --release --example long_count -- 21 q21
//! ```

use queens::Counter;
use queens::checkpoint::{self, Scope, Shard};

const SHARDS: u64 = 4;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, n, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: long_count N FOLDER".into());
    };
    let warn = |warning: &checkpoint::Warning| eprintln!("warning: {warning}");
    let counter = Counter::new(n.parse()?).checkpoint(folder).on_warning(warn);

    // On a cluster, each machine would take one of these.
    for shard in (0..SHARDS).filter_map(|index| Shard::new(index, SHARDS)) {
        counter.run_shard(shard)?;
        println!("Shard {shard} is finished.");
    }

    let verification = counter.verify(&Scope::Sample { size: 10, seed: 1 }, Shard::WHOLE)?;
    verification.findings.iter().for_each(|finding| println!("{finding}"));

    let status = checkpoint::status(&[folder], warn)?;
    println!("Q({n}) = {}, in {:.1} core seconds", status.count?.solutions, status.core_seconds);
    Ok(())
}
