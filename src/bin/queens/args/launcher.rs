//! Taking a shard from the program that started this process.

use anyhow::Result;
use queens::checkpoint::Shard;

use crate::process::exit::usage;
use crate::terminal::Console;

const IN_AN_ARRAY: &str = "In a job array of K tasks, pass --shard $SLURM_ARRAY_TASK_ID/K";

/// The shard that `--shard auto` means.
pub fn shard() -> Result<Shard> {
    let no_launcher =
        || usage(format!("--shard auto works only under mpirun or srun. {IN_AN_ARRAY}"));
    rank().ok_or_else(no_launcher)?
}

/// For a run that sees no other's records, and so cannot keep out of its way.
pub fn warn_of_equal_work(has_own_shard: bool, console: Console) {
    let ranks = RANKS.iter().find_map(|&names| values(names));
    match (variable("SLURM_ARRAY_TASK_ID"), ranks) {
        (Some(_), _) if has_own_shard => {
            console.warn(format_args!(
                "--shard auto does not tell the tasks of a job array apart. {IN_AN_ARRAY}"
            ));
        }
        // The first rank speaks for all.
        (_, Some((rank, size))) if !has_own_shard && rank == "0" && size != "1" => {
            console.warn(format_args!(
                "each of the {size} ranks that were started with this one has all the units: \
             pass --shard auto to share them"
            ))
        }
        _ => {}
    }
}

/// The variables with a process's rank and with the number of ranks. MPI goes first: under Slurm,
/// mpirun starts its helpers through srun. `SLURM_NTASKS` can be the size of the whole job, where a
/// step has fewer.
const RANKS: [(&str, &str); 4] = [
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("PMI_RANK", "PMI_SIZE"),
    ("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"),
    ("SLURM_PROCID", "SLURM_NTASKS"),
];

/// This process's rank as a shard, if a launcher has started it.
fn rank() -> Option<Result<Shard>> {
    RANKS.iter().find_map(|&(rank_name, size_name)| {
        let (rank, size) = values((rank_name, size_name))?;
        let numbers = rank.parse().ok().zip(size.parse().ok());
        let shard = numbers.and_then(|(rank, size)| Shard::new(rank, size));
        let unusable = || usage(format!("{rank_name}={rank} and {size_name}={size} name no shard"));
        Some(shard.ok_or_else(unusable))
    })
}

fn values((rank_name, size_name): (&str, &str)) -> Option<(String, String)> {
    // A batch script has a rank too, always 0, but no step. The shell that salloc starts has a step
    // number from the reserved ones at the top.
    let step = variable("SLURM_STEP_ID").and_then(|id| id.parse::<u32>().ok());
    let is_launched = !rank_name.starts_with("SLURM") || step.is_some_and(|id| id < 0xffff_fff0);
    variable(rank_name).zip(variable(size_name)).filter(|_| is_launched)
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok()
}
