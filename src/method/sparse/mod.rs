//! The sparse method: always fill the row or column with the fewest open squares.
//!
//! It visits every solution, so it is for tight boards, where few are left and most moves are forced.

mod node;
mod plan;
mod walk;

pub use node::Node;
pub use plan::Sparse;
pub use walk::Walk;
