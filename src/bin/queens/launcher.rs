//! Taking a shard from the program that started this process.

use anyhow::Result;
use queens::checkpoint::Shard;

use crate::exit::usage;

/// The shard that `--shard auto` means.
pub fn shard() -> Result<Shard> {
    let variable = |name: &str| std::env::var(name).ok();
    // A batch script has a rank too, always 0, but no step. The shell that salloc starts has a step
    // number from the reserved ones at the top.
    let in_srun_step = variable("SLURM_STEP_ID")
        .and_then(|id| id.parse::<u32>().ok())
        .is_some_and(|id| id < 0xffff_fff0);
    // MPI goes first: under Slurm, mpirun starts its helpers through srun.
    let mpi = [("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"), ("PMI_RANK", "PMI_SIZE")];
    // SLURM_NTASKS can be the size of the whole job, where a step has fewer.
    let slurm = [("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"), ("SLURM_PROCID", "SLURM_NTASKS")];
    for (rank_name, size_name) in mpi.into_iter().chain(slurm.into_iter().filter(|_| in_srun_step))
    {
        if let Some((rank, size)) = variable(rank_name).zip(variable(size_name)) {
            let shard = rank
                .parse()
                .ok()
                .zip(size.parse().ok())
                .and_then(|(rank, size)| Shard::new(rank, size));
            return shard.ok_or_else(|| {
                usage(format!("{rank_name}={rank} and {size_name}={size} name no shard"))
            });
        }
    }
    Err(usage(
        "--shard auto works only under mpirun or srun. \
         In a job array of K tasks, pass --shard $SLURM_ARRAY_TASK_ID/K",
    ))
}
