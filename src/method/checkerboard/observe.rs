//! Timings of cells, for the benchmark that fits the cost model.

use super::cost::Features;
use super::plan::Checkerboard;
use crate::board::Size;
use crate::method::unit::Plan;
use crate::simd::Backend;

/// Times `samples` slices of units, spread evenly over the expected cost. Returns each one's features
/// and its seconds for one cell.
pub fn observe_cells(n: usize, samples: usize, backend: Backend) -> Vec<(Features, f64)> {
    let plan = Checkerboard::new(Size::new(n).expect("the benchmark's sizes are within the limit"));
    let (mut worker, mut rng) =
        (plan.worker(backend, u64::MAX), fastrand::Rng::with_seed(n as u64));
    let spacing = plan.strata.iter().map(|stratum| stratum.cost()).sum::<f64>() / samples as f64;
    let (mut observed, mut owed) = (Vec::new(), 0.5);
    for (stratum, (position, band)) in plan.strata.iter().zip(&plan.bands) {
        let class = &plan.classes[*position].0;
        owed += stratum.cost() / spacing;
        while owed >= 1.0 {
            owed -= 1.0;
            let time = worker.sample(rng.u64(stratum.units.clone()), &mut rng, &mut |_| Ok(()));
            let seconds = time.unwrap_or_default() * stratum.len() as f64;
            observed.push((
                Features::new(class, band.position(class)),
                seconds / band.cells(class) as f64,
            ));
        }
    }
    observed
}
