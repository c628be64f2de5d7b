//! `queens serve`, which only `queens spread` types.

use std::io::{self, BufReader};

use anyhow::{Context, Result};
use queens::Counter;
use same_file::Handle;

use crate::args::options::{ResourceOptions, SimdOption};
use crate::process::signals::Stopper;

/// Compute the units that queens spread asks for on stdin, until that ends
#[derive(clap::Args)]
pub struct Args {
    /// The name for the records
    #[arg(long)]
    label: String,

    #[command(flatten)]
    resources: ResourceOptions,

    #[command(flatten)]
    simd: SimdOption,
}

impl Args {
    pub fn run(&self) -> Result<()> {
        let stopper = Stopper::install()?;
        let stdout = Handle::stdout().context("cannot write the records")?;
        let served = Counter::serve(BufReader::new(io::stdin()), stdout.as_file(), |counter| {
            let counter = self.resources.memory.apply(self.simd.apply(counter));
            let counter = self.resources.threads.into_iter().fold(counter, Counter::threads);
            counter.label(&self.label).cancel_token(stopper.cancel.clone())
        });
        served.map_err(|error| stopper.explain(error, "Its finished units are sent."))
    }
}
