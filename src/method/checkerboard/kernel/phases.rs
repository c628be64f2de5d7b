//! The kernel's phases one by one, for the benchmarks.

use std::hint::black_box;

use super::*;

/// Takes a phase's name, and a function that runs the phase once.
pub type Measure<'a> = &'a mut dyn FnMut(&str, &mut dyn FnMut());

/// One table to fill.
pub struct Example<'a> {
    pub side: Side<'a>,
    pub seed_rows: Set,
    pub grown_rows: Set,
    pub lanes: &'a [Set],
    /// The table's row for each choice of odd columns.
    pub row_of: &'a [u16],
}

/// Hands `measure` each phase, on a head from the middle of the example's.
pub fn phases<V: Vectors>(vectors: V, example: &Example, measure: Measure) {
    let &Example { side, seed_rows, grown_rows, lanes, row_of } = example;
    let (geometry, all_lanes) = (side.geometry, u64::MAX >> (64 - V::BYTES));
    let grown = GrownRows::new::<V>(side, grown_rows);
    let (head_len, mut kernel) = (side.splits.head_len(), Kernel::new(vectors));
    let heads = &side.splits.levels[head_len];
    let head = &heads[heads.len() / 3];
    let mut table = vec![Row::zero(vectors); row_of.len()];
    let targets = [Target { rows: &grown.tail, table: 0..table.len() }];

    // Later phases need the output of the earlier ones, even if a filter skips their measurement.
    let mut phase = |name, run: &mut dyn FnMut()| {
        run();
        measure(name, run);
    };
    phase("seed", &mut || drop(kernel.seed(side, seed_rows, lanes, all_lanes, &mut |_| Ok(()))));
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
        let factor = multiply::Factor { table: &table, rows: row_of };
        black_box(multiply::multiply(vectors, [factor; 2], 0..factor.rows.len()));
    });
}
