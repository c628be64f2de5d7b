//! How one thread's memory is shared between the tables and the kernel.
//!
//! The light tables of a tile are all kept at once, and are most of it. With less memory a bundle has
//! fewer units, a tile is cut into parts, and the kernel takes smaller batches. All that costs some sharing, and changes no value.

use super::bundle::{most_units, usual_units};
use super::prepared::{Prepared, TableShape};
use crate::board::Size;
use crate::method::checkerboard::cells::cell::Colour;
use crate::method::checkerboard::cells::class::Class;
use crate::method::checkerboard::cells::frame::Frame;
use crate::method::checkerboard::cells::layout::{Block, Runs};
use crate::method::checkerboard::cost;
use crate::method::checkerboard::kernel::branches::Branches;
use crate::method::checkerboard::kernel::lists::room::Room;
use crate::method::checkerboard::kernel::request::Requester;
use crate::method::checkerboard::kernel::shapes::splits::Splits;
use crate::method::checkerboard::kernel::tables::Tables;
use crate::method::unit::Memory;
use crate::simd::Vectors;

/// For all that is small: the slots, the targets, the lists' index and the thread's stack.
const OTHER_BYTES_PER_LINE: usize = 400_000;

/// The kernel does with this fraction of its ample bytes.
const KERNEL_SHRINKS_BY: usize = 4;

/// Of a budget that is short of the most, the kernel gets this many tenths.
const KERNEL_TENTHS: usize = 3;

/// The dark tables get room for a bundle whose light tables are cut into so many parts.
const USUAL_PARTS: usize = 4;

/// What the classes of one plan need.
#[derive(Clone, Copy)]
pub struct Needs {
    size: Size,
    /// The strips of the dark tables of one call, for a single unit.
    dark: usize,
    /// The strips of the light tables of the thinnest part of a tile, and of a whole unit.
    light: [usize; 2],
    /// The bytes of what all threads share.
    shared: usize,
}

/// One thread's memory.
#[derive(Clone, Copy)]
pub struct Budget {
    pub dark_strips: usize,
    pub light_strips: usize,
    pub kernel: Room,
}

impl Budget {
    /// How many units like this `block` have room for their tables at once. The less work the one colour
    /// has, the more a tile may be cut for the sake of the other's sharing.
    pub fn largest_bundle(&self, class: &Class, prepared: &Prepared, block: &Block) -> usize {
        let (runs, last) = (Runs::of(class), block.re.end - 1);
        let (re, ro) = (class.keys().min(runs.re), class.rows.odd.len().min(runs.ro));
        let (short, long, dark) = match runs.is_ro_longer() {
            true => (re, ro, self.dark_strips / (ro * prepared.dark.lens[last]).max(1)),
            false => (ro, re, usize::MAX),
        };
        let part = (short as f64 * cost::balance(class)).ceil() as usize * long;
        let light = self.light_strips / (part * prepared.light.lens[last]).max(1);
        dark.min(light).clamp(1, most_units(class))
    }
}

impl Needs {
    pub fn new<'a>(size: Size, classes: impl Iterator<Item = &'a Class>) -> Self {
        let mut needs = Self { size, dark: 0, light: [0; 2], shared: 0 };
        for class in classes {
            let runs = Runs::of(class);
            let (re, ro) = (class.keys().min(runs.re), class.rows.odd.len().min(runs.ro));
            let [dark, light] = [Colour::Dark, Colour::Light].map(|colour| {
                let strips = TableShape::longest(class, colour);
                let queens = class.columns.odd[0].of(colour, size).set.count_ones() as usize;
                needs.shared += Splits::bytes(Frame::new(size).odd_lines(), queens, strips);
                strips
            });
            let uncut_run = if runs.is_ro_longer() { ro } else { re };
            needs.dark = needs.dark.max(ro * dark);
            needs.light[0] = needs.light[0].max(uncut_run * light);
            needs.light[1] = needs.light[1].max(re * ro * light);
        }
        needs
    }

    pub fn memory<V: Vectors>(self) -> Memory {
        let with = |kernel, light| self.fixed::<V>() + kernel + light * Tables::<V>::STRIP_BYTES;
        let bundle = usual_units(self.size) * (self.light[1] + self.dark) - self.dark;
        Memory {
            shared: self.shared as u64,
            least: with(Room::ample_bytes(self.size) / KERNEL_SHRINKS_BY, self.light[0]) as u64,
            most: with(Room::most_bytes(self.size), bundle) as u64,
        }
    }

    /// Shares out so many bytes, which are taken to be at least the least.
    pub fn budget<V: Vectors>(self, bytes: u64) -> Budget {
        let Memory { least, most, .. } = self.memory::<V>();
        let bytes = bytes.clamp(least, most) as usize;
        let left = bytes - self.fixed::<V>();
        let [thinnest, whole] = self.light.map(|strips| strips * Tables::<V>::STRIP_BYTES);
        let ample = Room::ample_bytes(self.size);
        let kernel = (bytes / 10 * KERNEL_TENTHS)
            .max(left.saturating_sub(whole).min(ample))
            .clamp(ample / KERNEL_SHRINKS_BY, Room::most_bytes(self.size).min(left - thinnest));
        // The dark tables grow with a bundle too, and most units leave room for one.
        let strips = self.dark + (left - kernel) / Tables::<V>::STRIP_BYTES;
        let share = self.dark as f64 / (self.dark + self.light[1] / USUAL_PARTS).max(1) as f64;
        let dark_strips = ((share * strips as f64) as usize)
            .min(strips - self.light[0])
            .clamp(self.dark, usual_units(self.size) * self.dark);
        Budget { dark_strips, light_strips: strips - dark_strips, kernel: Room::new::<V>(kernel) }
    }

    /// The bytes that cannot shrink.
    fn fixed<V: Vectors>(self) -> usize {
        let width = Frame::new(self.size).odd_lines();
        self.dark * Tables::<V>::STRIP_BYTES
            + Requester::bytes(width)
            + Branches::<V>::BYTES
            + (1 + width) * OTHER_BYTES_PER_LINE
    }
}
