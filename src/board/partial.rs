//! A board with queens on its first rows.

/// The squares of the next row that the queens so far attack, as one bit for each column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Partial {
    /// Attacked from straight above.
    pub columns: u64,
    /// Attacked along diagonals that run down toward higher columns.
    pub rightward: u64,
    /// Attacked along diagonals that run down toward lower columns.
    pub leftward: u64,
}

impl Partial {
    /// The squares of the next row that are safe, among the columns `all`.
    #[inline(always)]
    pub fn open(self, all: u64) -> u64 {
        all & !(self.columns | self.rightward | self.leftward)
    }

    /// The board one row on, with a queen on the single bit `queen`, or with none for 0.
    #[inline(always)]
    pub fn place(self, queen: u64) -> Self {
        Self {
            columns: self.columns | queen,
            rightward: (self.rightward | queen) << 1,
            leftward: (self.leftward | queen) >> 1,
        }
    }

    /// Whether each of the next two rows has a safe square. Looking at the second drops many dead
    /// ends before they cost a branch.
    #[inline(always)]
    pub fn has_room_for_two(self, all: u64) -> bool {
        self.open(all).min(self.place(0).open(all)) != 0
    }

    /// The number of queens placed.
    #[inline(always)]
    pub fn queens(self) -> usize {
        self.columns.count_ones() as usize
    }
}
