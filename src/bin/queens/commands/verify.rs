//! `queens verify`.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use queens::checkpoint::{CheckpointError, Scope, Shard, Verification};
use queens::{Counter, Error};

use crate::args::options::{LongRunOptions, ReportFormat, ResourceOptions, SimdOption, examples};
use crate::narrator::Narrator;
use crate::process::exit::{incomplete_or_failed, usage};
use crate::reports::verification::Verdict;
use crate::terminal::{Console, human, shell};

const DEFAULT_SAMPLE: u64 = 20;

/// Compute recorded units again on their mirror image, and check the total
#[derive(clap::Args)]
#[command(help_template = examples!(
    "queens count 18 --checkpoint q18",
    "queens verify q18 --sample 10",
    "queens verify q18 --all --shard 0/2",
    "queens verify q18 --fresh --sample 30",
))]
pub struct Args {
    /// The checkpoint folder; with --fresh, any folders and files of one count
    #[arg(value_name = "DIR", required = true)]
    sources: Vec<PathBuf>,

    /// Verify this many units, picked at random; units with different values are always added [default: 20, and with --host all]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    sample: Option<u64>,

    /// Picks the sample [default: 0, and with --fresh a random one]
    #[arg(long, allow_negative_numbers = true)]
    seed: Option<u64>,

    /// Verify the units that this host has computed
    #[arg(long, value_name = "NAME")]
    host: Option<String>,

    /// Verify every unit
    #[arg(long, conflicts_with_all = ["sample", "seed", "host"])]
    all: bool,

    /// Audit the records: believe none of them, compute every chosen unit, and write nothing
    #[arg(long)]
    fresh: bool,

    /// How to print what was found
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: ReportFormat,

    #[command(flatten)]
    resources: ResourceOptions,

    #[command(flatten)]
    simd: SimdOption,

    #[command(flatten)]
    long_run: LongRunOptions,
}

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        if self.fresh && self.long_run.time_limit.is_some() {
            return Err(usage(
                "--fresh saves nothing, so it cannot stop at a --time-limit and go on. For a long \
                 audit, count again in a new folder, and compare the digests of `queens status`",
            ));
        }
        if self.host.is_some() && self.seed.is_some() && self.sample.is_none() {
            return Err(usage("--seed picks a sample: with --host, give --sample K too"));
        }
        let stopper = self.long_run.stopper()?;
        let shards = self.long_run.shards(!self.fresh, console)?.unwrap_or(Shard::WHOLE.into());
        let scope = self.scope();
        let seed = match scope {
            Scope::Sample { seed, .. } | Scope::HostSample { seed, .. } => Some(seed),
            _ => None,
        };
        let consequence =
            if self.fresh { "The audit is unfinished.".into() } else { shell::how_to_resume() };
        let explain = |error| stopper.explain(error, &consequence);

        let on_warning = move |warning: &_| console.warn(warning);
        let counter = match &self.sources[..] {
            sources if self.fresh => Counter::from_records(sources, on_warning),
            [folder] => Counter::from_checkpoint(folder, on_warning),
            _ => {
                return Err(usage("verify adds to one folder: merge these first, or pass --fresh"));
            }
        };
        let counter = self.long_run.apply(counter.map_err(|error| self.incomplete(error))?);
        let counter =
            self.resources.apply(self.simd.apply(counter))?.cancel_token(stopper.cancel.clone());
        let work = |counter: &Counter| match self.fresh {
            true => counter.audit_shards(&scope, &shards),
            false => counter.verify_shards(&scope, &shards),
        };
        let mut found =
            Narrator::new(console, None, None).tell(counter, &stopper, work).map_err(explain)?;

        let host = self.host.as_deref();
        let report = Verdict { found: &found, fresh: self.fresh, seed, shards: &shards, host };
        let printed = self.format.print(report.text(), &report.json());
        if let Some(error) = found.stopped.take() {
            console.always(format_args!("{:#}", explain(error)));
        }
        self.outcome(found).and(printed)
    }

    fn scope(&self) -> Scope {
        // A drawn seed has 53 bits, which a reader of JSON keeps whole.
        let drawn = || if self.fresh { RandomState::new().hash_one(()) >> 11 } else { 0 };
        let seed = self.seed.unwrap_or_else(drawn);
        match (self.host.clone(), self.sample) {
            (Some(host), Some(size)) => Scope::HostSample { host, size, seed },
            (Some(host), None) => Scope::Host(host),
            (None, _) if self.all => Scope::All,
            (None, size) => Scope::Sample { size: size.unwrap_or(DEFAULT_SAMPLE), seed },
        }
    }

    /// Only an audit has an exit code for a count that lacks units.
    fn incomplete(&self, error: Error) -> anyhow::Error {
        if self.fresh { incomplete_or_failed(error) } else { error.into() }
    }

    fn outcome(&self, Verification { findings, count, .. }: Verification) -> Result<()> {
        use CheckpointError::{Disputed, Incomplete};
        match count {
            _ if !findings.is_empty() => {
                Err(anyhow!("found wrong values for {}", human::plural(findings.len(), "unit")))
            }
            // Other shards may still be counting, or settling their disputes.
            Err(Error::Checkpoint(Incomplete(_) | Disputed(_))) if !self.fresh => Ok(()),
            count => count.map(drop).map_err(|error| self.incomplete(error)),
        }
    }
}
