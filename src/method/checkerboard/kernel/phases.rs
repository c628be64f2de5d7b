//! The kernel's phases one by one, for the benchmarks.

use std::hint::black_box;

use super::*;

/// Takes a phase's name, and a function that runs the phase once.
pub type Measure<'a> = &'a mut dyn FnMut(&str, &mut dyn FnMut());

/// One table to fill.
pub struct Example<'a> {
    pub layout: ColourLayout<'a>,
    pub seed_rows: Set,
    pub grown_rows: Set,
    pub lanes: &'a [Set],
    /// The table's row for each choice of odd columns.
    pub row_of: &'a [u16],
}

/// Hands `measure` each phase, on a head from the middle of the example's.
pub fn phases<V: Vectors>(vectors: V, example: &Example, measure: Measure) {
    let &Example { layout, seed_rows, grown_rows, lanes, row_of } = example;
    let all_lanes = u64::MAX >> (64 - V::BYTES);
    let tables = std::iter::once(0..row_of.len());
    let targets =
        request::Requester::default().requests::<V>(layout, seed_rows, &[grown_rows], tables);
    let grown = &targets[0];
    let (head_len, mut kernel) = (layout.splits.head_len(), Kernel::new(vectors));
    let heads = &layout.splits.levels[head_len];
    let head = &heads[heads.len() / 3];
    let mut table = vec![Row::zero(vectors); row_of.len()];

    // Later phases need the output of the earlier ones, even if a filter skips their measurement.
    let mut phase = |name, run: &mut dyn FnMut()| {
        run();
        measure(name, run);
    };
    phase("seed", &mut || drop(kernel.seed(layout, seed_rows, lanes, all_lanes, &mut |_| Ok(()))));
    kernel.load_batch(Batch { number: 0, of: 1 });
    phase("grow", &mut || kernel.grow(layout, &targets, &grown.rows, 0..head_len - 1));
    phase("grow_last", &mut || kernel.grow_last(layout, head, grown.rows[head_len - 1]));

    let Kernel { lists, dealt, pass, slabs, slots, agenda, .. } = &mut kernel;
    phase("stack", &mut || {
        black_box(Stock::new(vectors, dealt).take(pass));
    });
    phase("transpose", &mut || planes::transpose(vectors, dealt, pass, slabs));
    agenda.sort(vectors, head, row_of.len(), grown.tail.gap);
    let tail = Tail { vectors, slabs, pass, head, agenda, targets: &targets };
    phase("tail", &mut || tail.count(slots, &mut table, &mut ReadAhead::new(lists, head, None)));
    phase("multiply", &mut || {
        let factor = multiply::Factor { table: &table, rows: row_of };
        black_box(multiply::multiply(vectors, [factor; 2], 0..factor.rows.len()));
    });
}
