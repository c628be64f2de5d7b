//! `queens verify`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use queens::internal::checkpoint::{Dispute, Folders, Scope, Verification};
use queens::internal::{Route, Shard, backend_for, selected_cost};

use super::launch::Launch;
use super::records;
use crate::args::{LongRunOptions, SimdOption, ThreadsOption, examples};
use crate::exit::usage;
use crate::output::print;
use crate::signals::Stopper;
use crate::terminal::{Console, human};

/// Compute recorded units again on their mirror image, and record that too
#[derive(clap::Args)]
#[command(help_template = examples!(
    "queens count 18 --checkpoint q18",
    "queens verify q18 --sample 10",
    "queens verify q18 --all --shard 0/2",
))]
pub struct Args {
    /// The checkpoint folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Verify this many units, picked at random; units with different values are always added
    #[arg(
        long,
        value_name = "K",
        default_value_t = 20,
        group = "scope",
        allow_negative_numbers = true
    )]
    sample: u64,

    /// Picks the sample
    #[arg(long, default_value_t = 0, conflicts_with_all = ["host", "all"], allow_negative_numbers = true)]
    seed: u64,

    /// Verify the units that this host has computed
    #[arg(long, value_name = "NAME", group = "scope")]
    host: Option<String>,

    /// Verify every unit
    #[arg(long, group = "scope")]
    all: bool,

    #[command(flatten)]
    threads: ThreadsOption,

    #[command(flatten)]
    simd: SimdOption,

    #[command(flatten)]
    long_run: LongRunOptions,
}

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        let stopper = Stopper::install()?;
        stopper.stop_within(self.long_run.time_limit)?;
        let shard = self.long_run.shard()?.unwrap_or(Shard::WHOLE);
        let mut verification =
            Verification::new(&Folders::open(&[&self.folder])?, &self.scope(), shard)?;
        records::warn_of_damage(&verification.ledger.damage, console);
        self.check_host(&verification)?;

        let pending: Vec<u64> = verification.pending().collect();
        let outcome = self.compute(&mut verification, &pending, &stopper, console);
        // What has been found is reported even if the run was cut short.
        let findings: Vec<&Dispute> = verification.findings().collect();
        let printed = print(findings.iter().map(|dispute| describe(dispute)).collect::<String>());
        if !findings.is_empty() {
            if let Err(error) = outcome {
                console.always(format_args!(
                    "{:#}",
                    stopper.explain(error, &records::how_to_resume())
                ));
            }
            return Err(anyhow!(
                "found wrong values for {}",
                human::plural(findings.len(), "unit")
            ));
        }
        outcome.map_err(|error| stopper.explain(error, &records::how_to_resume()))?;
        printed?;
        let (chosen, now) = (human::plural(verification.chosen.len(), "unit"), pending.len());
        print(format!("Verified {chosen} ({now} in this run): both routes agree.\n"))
    }

    fn scope(&self) -> Scope {
        match &self.host {
            Some(host) => Scope::Host(host.clone()),
            None if self.all => Scope::All,
            None => Scope::Sample { size: self.sample, seed: self.seed },
        }
    }

    /// A misspelt host would otherwise pass with nothing verified.
    fn check_host(&self, Verification { hosts, .. }: &Verification) -> Result<()> {
        match &self.host {
            Some(host) if !hosts.iter().any(|known| known.eq_ignore_ascii_case(host)) => {
                Err(usage(format!("no unit is from the host {host:?}: the hosts are {hosts:?}")))
            }
            _ => Ok(()),
        }
    }

    fn compute(
        &self,
        verification: &mut Verification,
        pending: &[u64],
        stopper: &Stopper,
        console: Console,
    ) -> Result<()> {
        let job = &verification.ledger.job();
        let backend = backend_for(job.method(), self.simd.get())?;
        if pending.is_empty() {
            return Ok(());
        }
        let cost = selected_cost(job, &|unit| {
            pending.binary_search(&unit).is_ok().then_some(Route::Flipped)
        });
        let (threads, cancel) = (self.threads.threads, &stopper.cancel);
        let launch =
            Launch { job, backend, threads, cancel, console, cost, cost_before: 0.0, advice: "" };
        Ok(launch.run(|runner| {
            verification.run(runner, &self.folder, &records::origin(backend.simd()))
        })??)
    }
}

fn describe(dispute: &Dispute) -> String {
    let Some(winner) = dispute.winner() else {
        return format!("{dispute}; none of them counts yet\n");
    };
    let wrong = dispute.claims.iter().filter(|claim| claim.tally != winner);
    wrong.map(|claim| format!("unit {} is {}, not {claim}\n", dispute.unit, winner.value)).collect()
}
