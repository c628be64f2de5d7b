//! A text before any format is known. `tokens.rs` cuts it up, `roles.rs` says what each line is, and
//! `captions.rs` tells a harmless caption from one with data in it.

mod captions;
pub mod roles;
pub mod tokens;
