//! Reading, checking and comparing JSON Schema. No other module resolves a `$ref`.

mod diff;
mod effort;
mod emit;
mod graph;
pub(crate) mod keywords;
pub(crate) mod merge;
pub(crate) mod outline;
mod parameters;
pub(crate) mod pattern;
mod places;
mod problem;
mod references;
#[cfg(test)]
mod tests;
pub(crate) mod text;
mod validator;
mod written;

pub(crate) use self::diff::{Change, Direction, Impact, diff};
pub(crate) use self::graph::{Gap, Graph, Node, NodeId};
pub(crate) use self::keywords::Type;
pub(crate) use self::parameters::{Parameter, parameters, required};
pub(crate) use self::places::Places;
pub(crate) use self::problem::Problem;
pub(crate) use self::references::References;
pub(crate) use self::validator::{Unchecked, Validator};
