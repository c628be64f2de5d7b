//! Typical work for the kernel, for the benchmarks of its phases.

use super::cells::cell::Colour;
use super::cells::class::Class;
use super::cells::frame::Frame;
use super::kernel::ColourLayout;
use super::kernel::phases::{Example, Measure, phases};
use super::kernel::shapes::geometry::Geometry;
use super::tiles::prepared::Prepared;
use crate::board::Size;
use crate::method::unit::Route;
use crate::simd::{Backend, with_vectors};

/// Hands `measure` each phase, on typical data from the costliest class of n = 24. Every
/// instruction set gets as many lanes as it has bytes.
pub fn for_each_phase(backend: Backend, measure: Measure) {
    let size = Size::new(24).expect("24 is within the limit");
    let class = Class::all(size).nth(1).expect("n = 24 has seven classes");
    let (frame, prepared) = (Frame::new(size), Prepared::new(&class));
    let geometry = Geometry::new(&class.squares, Colour::Dark, Route::Direct);
    let example = Example {
        layout: ColourLayout { geometry: &geometry, splits: &prepared.dark.splits },
        seed_rows: class.columns.even[330],
        grown_rows: frame.place(class.rows.odd[800]),
        lanes: &class.columns.even[256..],
        strip_of: &prepared.dark.strip_of,
    };
    with_vectors!(backend, vectors => phases(vectors, &example, measure));
}
