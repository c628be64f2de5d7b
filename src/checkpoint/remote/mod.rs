//! Records for machines that cannot reach the folder. Start at `print.rs`, which runs on such a machine.
//! At the folder, `inventory.rs` knows what it can skip, and `receive.rs` saves what it prints.

pub mod inventory;
pub mod print;
pub mod receive;
