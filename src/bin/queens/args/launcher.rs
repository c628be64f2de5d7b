//! Taking a shard from the program that started this process.

use anyhow::Result;
use queens::checkpoint::Shard;

use crate::process::exit::usage;
use crate::terminal::Console;

const IN_AN_ARRAY: &str = "In a job array of K tasks, pass --shard $SLURM_ARRAY_TASK_ID/K";

/// The variables with a process's rank and with the number of ranks. MPI goes first: under Slurm,
/// mpirun starts its helpers through srun. `SLURM_NTASKS` can be the size of the whole job, where a
/// step has fewer.
const RANKS: [[&str; 2]; 4] = [
    ["OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"],
    ["PMI_RANK", "PMI_SIZE"],
    ["SLURM_PROCID", "SLURM_STEP_NUM_TASKS"],
    ["SLURM_PROCID", "SLURM_NTASKS"],
];

/// The shard that `--shard auto` means.
pub fn shard() -> Result<Shard> {
    let Some(([rank_name, size_name], [rank, size])) = rank_and_size() else {
        return Err(usage(format!("--shard auto works only under mpirun or srun. {IN_AN_ARRAY}")));
    };
    let shard = rank.parse().ok().zip(size.parse().ok()).and_then(|(i, k)| Shard::new(i, k));
    shard.ok_or_else(|| usage(format!("{rank_name}={rank} and {size_name}={size} name no shard")))
}

/// For a run that sees no other's records, and so cannot keep out of its way.
pub fn warn_of_equal_work(has_own_shard: bool, console: Console) {
    let warning = match (variable("SLURM_ARRAY_TASK_ID"), rank_and_size()) {
        (Some(_), _) if has_own_shard => {
            format!("--shard auto does not tell the tasks of a job array apart. {IN_AN_ARRAY}")
        }
        // The first rank speaks for all.
        (_, Some((_, [rank, size]))) if !has_own_shard && rank == "0" && size != "1" => format!(
            "each of the {size} ranks that were started with this one has all the units: \
             pass --shard auto to share them"
        ),
        _ => return,
    };
    console.warn(warning);
}

/// The names of those variables and their values, if a launcher has started this process.
fn rank_and_size() -> Option<([&'static str; 2], [String; 2])> {
    // A batch script has a rank too, always 0, but no step. The shell that salloc starts has a step
    // number from the reserved ones at the top.
    let step = variable("SLURM_STEP_ID").and_then(|id| id.parse::<u32>().ok());
    let is_step = step.is_some_and(|id| id < 0xffff_fff0);
    let mut launchers = RANKS.into_iter().filter(|[rank, _]| is_step || !rank.starts_with("SLURM"));
    launchers.find_map(|names| Some((names, [variable(names[0])?, variable(names[1])?])))
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok()
}
