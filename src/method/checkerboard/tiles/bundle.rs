//! Counting neighbouring units as one block, and crediting each with its own cells.
//!
//! Neighbours differ only in their run of `ro`. Joined, they give a call more targets, so that more of
//! those share each list.

use super::spot_check::SpotCheck;
use crate::board::Size;
use crate::method::checkerboard::cells::class::Class;
use crate::method::checkerboard::cells::layout::Block;
use crate::method::checkerboard::cost;
use crate::method::unit::{Halt, Tally, Tick};

/// The units that a bundle of any class may have. On larger boards, the tables of eight lose more in the cache than they gain.
pub fn usual_units(size: Size) -> usize {
    if size.get() <= 22 { 8 } else { 4 }
}

/// The most units in a bundle. Where dark has nearly all the work, its lists outweigh its tables.
pub fn most_units(class: &Class) -> usize {
    if cost::light_share(class) < 0.25 { 8 } else { usual_units(class.size) }
}

/// What one unit has come to so far.
pub struct Account {
    pub tally: Tally,
    pub spot_check: SpotCheck,
}

pub struct JoinedUnits {
    /// The cells of all its units.
    pub block: Block,
    accounts: Vec<Account>,
    /// For each `ro` of the class, the position of the unit that has it.
    owners: Vec<u8>,
}

impl JoinedUnits {
    /// From at least one unit, each with its block.
    pub fn new(class: &Class, units: impl IntoIterator<Item = (u64, Block)>) -> Self {
        let (mut accounts, mut owners) = (Vec::new(), vec![0; class.rows.odd.len()]);
        let open_account = |(unit, block): (u64, Block)| {
            block.ro.iter().for_each(|&ro| owners[ro] = accounts.len() as u8);
            accounts.push(Account { tally: Tally::default(), spot_check: SpotCheck::new(unit) });
            block
        };
        let block = units.into_iter().map(open_account).reduce(|mut all, next| {
            assert!(all.re == next.re && all.ce == next.ce, "only neighbours can be joined");
            all.ro.extend(next.ro);
            all
        });
        Self { block: block.expect("a bundle has a unit"), accounts, owners }
    }

    /// That of the unit which has these odd rows.
    pub fn account(&mut self, ro: usize) -> &mut Account {
        &mut self.accounts[usize::from(self.owners[ro])]
    }

    /// The census is that of the pieces, and not of the units, so that a lost piece shows in the total.
    pub fn add_census(&mut self, class: &Class, piece: &Block) {
        for ro in piece.ro.chunk_by(|&a, &b| self.owners[a] == self.owners[b]) {
            let census =
                Block { ro: ro.to_vec(), re: piece.re.clone(), ce: piece.ce.clone() }.census(class);
            self.accounts[usize::from(self.owners[ro[0]])].tally.census += census;
        }
    }

    /// Each unit's tally, if its spot check passes.
    pub fn close(self, class: &Class, tick: Tick) -> Result<Vec<Tally>, Halt> {
        let checked = |it: Account| it.spot_check.check(class, tick).map(|()| it.tally);
        self.accounts.into_iter().map(checked).collect()
    }
}
