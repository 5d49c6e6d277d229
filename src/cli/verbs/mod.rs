//! One module a verb, each with its `Args` and its `run`.

pub mod call;
pub mod eval;
pub mod export;
pub mod lint;
pub mod list;
pub mod open;
pub mod probe;
pub mod replay;
pub mod scan;
pub mod unpack;
