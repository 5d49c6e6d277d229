//! Reading and checking against JSON Schema.

mod effort;
mod emit;
mod graph;
mod keywords;
pub mod pattern;
mod problem;
#[cfg(test)]
mod tests;
mod validator;

use percent_encoding::percent_decode_str;
use serde_json::Value;

pub use self::graph::{Gap, Graph, Node, NodeId};
pub use self::keywords::Type;
pub use self::problem::Problem;
pub use self::validator::{Unchecked, Validator};

/// The part of `root` that a local `$ref` names by JSON Pointer. Anything else gives `None`.
pub fn resolve<'a>(root: &'a Value, reference: &str) -> Option<&'a Value> {
    root.pointer(&percent_decode_str(reference.strip_prefix('#')?).decode_utf8().ok()?)
}
