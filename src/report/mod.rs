//! Typed values in, text out.

pub mod export;
