//! Computing recorded units again. `scope.rs` chooses them. Then `confirm.rs` adds the second route
//! to the folder, or `audit.rs` only compares.

pub mod audit;
mod confirm;
pub mod scope;
pub mod verification;
