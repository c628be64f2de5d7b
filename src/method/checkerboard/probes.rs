//! What the benchmarks time: the kernel's phases on typical work, and cells for the cost model.

use super::cells::cell::Colour;
use super::cells::class::Class;
use super::cells::frame::Frame;
use super::cost::Features;
use super::kernel::phases::{Measure, phases};
use super::kernel::request::ColourLayout;
use super::kernel::shapes::geometry::Geometry;
use super::plan::Checkerboard;
use super::tiles::prepared::Prepared;
use crate::board::Size;
use crate::method::unit::{Plan, Route};
use crate::simd::{Backend, with_vectors};

/// Hands `measure` each phase, on typical data from the costliest class of n = 24. Every
/// instruction set gets as many lanes as it has bytes.
pub fn for_each_phase(backend: Backend, measure: Measure) {
    let size = Size::new(24).expect("24 is within the limit");
    let class = Class::all(size).nth(1).expect("n = 24 has seven classes");
    let (frame, prepared) = (Frame::new(size), Prepared::new(&class));
    let geometry = Geometry::new(&class.squares, Colour::Dark, Route::Direct);
    let layout = ColourLayout { geometry: &geometry, splits: &prepared.dark.splits };
    let rows = [class.columns.even[330], frame.place(class.rows.odd[800])];
    let (lanes, strip_of) = (&class.columns.even[256..], &prepared.dark.strip_of);
    with_vectors!(backend, vectors => phases(vectors, layout, rows, lanes, strip_of, measure));
}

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
            let time = worker.sample(&[rng.u64(stratum.units.clone())], &mut rng, &mut |_| Ok(()));
            let seconds = time.unwrap_or_default() * stratum.len() as f64;
            let features = Features::new(class, band.position(class));
            observed.push((features, seconds / band.cells(class) as f64));
        }
    }
    observed
}
