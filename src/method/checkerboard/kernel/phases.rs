//! The kernel's phases one by one, for the benchmarks.

use std::hint::black_box;

use super::super::cell::Colour;
use super::super::class::Class;
use super::super::frame::Frame;
use super::super::prepared::Prepared;
use super::*;
use crate::method::unit::Route;
use crate::simd::{Backend, with_vectors};

/// Takes a phase's name, and a function that runs the phase once.
type Measure<'a> = &'a mut dyn FnMut(&str, &mut dyn FnMut());

/// Hands `measure` each phase, on typical data from the costliest class of n = 24. Every
/// instruction set gets as many lanes as it has bytes.
pub fn for_each_phase(backend: Backend, measure: Measure) {
    with_vectors!(backend, vectors => phases(vectors, measure));
}

fn phases<V: Vectors>(vectors: V, measure: Measure) {
    let size = Size::new(24).expect("24 is within the limit");
    let class = Class::all(size).nth(1).expect("n = 24 has seven classes");
    let (frame, prepared) = (Frame::new(size), Prepared::new(&class));
    let geometry = Geometry::new(frame, Colour::Dark, Route::Direct);
    let side = Side { geometry: &geometry, splits: &prepared.dark.splits };
    let (lanes, all_lanes) = (&class.even_sets[256..], u64::MAX >> (64 - V::BYTES));
    let grown = GrownRows::new::<V>(side, frame.place(class.odd_choices[800]));
    let (head_len, mut kernel) = (side.splits.head_len(), Kernel::new(vectors));
    let head = &side.splits.levels[head_len][250];
    let mut table = vec![Row::zero(vectors); prepared.dark.lens[class.keys() - 1]];
    let targets = [Target { rows: &grown.tail, table: 0..table.len() }];

    // Later phases need the output of the earlier ones, even if a filter skips their measurement.
    let mut phase = |name, run: &mut dyn FnMut()| {
        run();
        measure(name, run);
    };
    phase("seed", &mut || {
        drop(kernel.seed(side, class.even_sets[330], lanes, all_lanes, &mut |_| Ok(())))
    });
    kernel.load_batch(side, Batch { number: 0, of: 1 });
    phase("grow", &mut || kernel.grow(side, &grown.rows, 0..head_len - 1, usize::MAX));
    kernel.grow_last(side, head, grown.rows[head_len - 1]);
    kernel.finish(side, head, &targets, &mut table);

    let Kernel { levels, dealt, slabs, slots, .. } = &mut kernel;
    phase("deal", &mut || dealt.deal(&levels[head_len], geometry.tag_bits()));
    let fold = Fold::apply(vectors, dealt);
    phase("fold", &mut || {
        black_box(Fold::apply(vectors, dealt));
    });
    let tail = Tail { vectors, slabs, fold: &fold, head, targets: &targets };
    phase("tail", &mut || tail.count(slots, &mut table));
    phase("transpose", &mut || {
        planes::transpose(vectors, dealt.rows(8 * slabs.len()), slabs, geometry.diagonal_bits())
    });
    phase("multiply", &mut || {
        let factor = multiply::Factor { table: &table, rows: &prepared.dark.row_of };
        black_box(multiply::multiply(vectors, [factor; 2], 0..factor.rows.len()));
    });
}
