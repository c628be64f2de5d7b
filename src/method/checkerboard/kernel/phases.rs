//! The kernel's phases one by one, for the benchmarks.

use std::hint::black_box;

use super::branches::sieve::{Part, SWEEP, Sieve};
use super::request::Requester;
use super::tables::multiply::{Factor, multiply};
use super::*;
use crate::method::checkerboard::cells::cell::Set;

/// Takes a phase's name, and a function that runs the phase once.
pub type Measure<'a> = &'a mut dyn FnMut(&str, &mut dyn FnMut());

/// Hands `measure` each phase, on a head from the middle of one table's. `strip_of` has its strip for each
/// choice of odd columns.
pub fn phases<V: Vectors>(
    vectors: V,
    layout: ColourLayout,
    [seed_rows, grown_rows]: [Set; 2],
    lanes: &[Set],
    strip_of: &[u16],
    measure: Measure,
) {
    const FITS: &str = "the example is small, and never cancelled";
    let mut tables = Tables::new(vectors, strip_of.len());
    let table = tables.append(strip_of.len());
    let targets =
        Requester::default().requests::<V>(layout, seed_rows, [(grown_rows, table.clone())]);
    let call = &Call { layout, seed_rows, lanes, wanted: u64::MAX >> (64 - V::BYTES), targets };
    let (targets, size) = (&call.targets[..], layout.geometry.size);
    let mut kernel = Kernel::new(vectors, Room::new::<V>(Room::most_bytes(size)));
    let (rows, levels) = (&targets[0].rows, layout.stored_levels());
    let heads = &layout.splits.levels[levels + 1];
    let head = &heads[heads.len() / 3];
    let tick = &mut |_| Ok(());
    let pulse = &mut Pulse::new(tick);

    // Later phases need the output of the earlier ones, even if a filter skips their measurement.
    let mut phase = |name, run: &mut dyn FnMut()| {
        run();
        measure(name, run);
    };
    phase("seed", &mut || kernel.seed(call, Share::ALL, pulse).expect(FITS));
    kernel.load_batch(Share::ALL).expect(FITS);
    phase("grow", &mut || kernel.grow(call, targets, rows, 0..levels, pulse).expect(FITS));
    phase("grow_last", &mut || kernel.grow_last(layout, head, rows[levels]));

    let Kernel { lists, dealt, planes: Planes { pass, slabs }, slots, agenda, .. } = &mut kernel;
    phase("stack", &mut || _ = black_box(Stock::new(vectors, &dealt.lanes()).take(pass)));
    phase("transpose", &mut || planes::transpose(vectors, dealt.lanes().words, pass, slabs));
    agenda.sort(vectors, head, table.len(), targets[0].gap);
    phase("tail", &mut || {
        let (targets, tables) = (&[&targets[0]], &mut tables);
        let ahead = &mut ReadAhead::new(lists, head, None);
        Tail { vectors, slabs, pass, head, agenda, targets, slots, tables, ahead }.run_for(pass);
    });
    let row = layout.geometry.grown_squares(rows[levels + 1]);
    let (mut sieve, columns) = (Sieve::new(), Vec::from_iter(ones(head.free).take(SWEEP)));
    let part = Part::all::<V>(dealt.placements()).next().expect("the list is not empty");
    phase("sift", &mut || sieve.sift(vectors, &dealt.lanes(), part, row, &columns));
    let factor = Factor { tables: &tables, table, strip_of };
    let factors = [factor.clone(), factor];
    phase("multiply", &mut || _ = black_box(multiply(vectors, &factors, 0..strip_of.len())));
}
