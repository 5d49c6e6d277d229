//! Checks values against a schema from an untrusted page.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use jsonschema::{Draft, PatternOptions};
use serde_json::{Value, json};

use super::effort::affordable;
use super::emit::{Emitted, emit};
use super::graph::{Gap, Graph, NodeId};
use super::problem::{Explainer, Problem};
use crate::json::Payload;

/// Errors past this many are not worded.
const MAX_ERRORS: usize = 200;
const MAX_BACKTRACKING: usize = 50_000;
/// Compiled size, of one pattern and of all together. Time to compile goes with it.
const MAX_PATTERN_BYTES: usize = 2 << 20;
const MAX_ALL_PATTERN_BYTES: usize = 8 << 20;

/// Why a value was not checked at all.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unchecked {
    #[error("the schema is not an object")]
    NotASchema,
    #[error("the schema cannot be compiled: {0}")]
    Uncompilable(String),
    #[error("the schema's branches, $refs or patterns would take too long")]
    TooManySteps,
    #[error("the schema's $refs loop, or the value is nested too deeply")]
    TooDeep,
    #[error("a pattern in the schema backtracks too much")]
    RunawayPattern,
}

/// A compiled schema. It checks all that it can, lists the rest in [`Validator::gaps`] and fetches nothing.
#[derive(Debug)]
pub struct Validator {
    graph: Rc<Graph>,
    root: NodeId,
    compiled: jsonschema::Validator,
    unions: HashMap<String, Vec<NodeId>>,
    patterns: HashMap<String, String>,
    gaps: Vec<Gap>,
}

impl Validator {
    pub fn new(schema: &Value) -> Result<Self, Unchecked> {
        if !super::keywords::is_schema(schema) {
            return Err(Unchecked::NotASchema);
        }
        Self::at(Rc::new(Graph::new(schema)), NodeId::ROOT)
    }

    /// `None` for a schema that cannot be read or compiled.
    pub fn of(schema: &Payload) -> Option<Self> {
        Self::new(&schema.parse().ok()?).ok()
    }

    /// A validator for one schema of a graph.
    pub fn at(graph: Rc<Graph>, root: NodeId) -> Result<Self, Unchecked> {
        let mut emitted = emit(&graph, root, &HashSet::new());
        let pattern_bytes = (MAX_ALL_PATTERN_BYTES / emitted.patterns.len().max(1)).min(MAX_PATTERN_BYTES);
        let compile = |schema: &Value| compile(schema, pattern_bytes);
        let compiled = compile(&emitted.schema).or_else(|_| {
            // One bad pattern fails the whole schema, so find which and do without them.
            let refused = (emitted.patterns.drain())
                .filter(|(portable, _)| compile(&json!({ "pattern": portable })).is_err())
                .map(|(_, written)| written);
            let refused = refused.collect();
            emitted = emit(&graph, root, &refused);
            compile(&emitted.schema)
        })?;
        let Emitted { unions, patterns, gaps, .. } = emitted;
        let gaps = graph.gaps.iter().cloned().chain(gaps).collect();
        Ok(Self { graph, root, compiled, unions, patterns, gaps })
    }

    /// The parts of the schema that no check covers.
    pub(crate) fn gaps(&self) -> &[Gap] {
        &self.gaps
    }

    /// What is known to be wrong with `value`. See [`Validator::check`] to tell valid from unchecked.
    pub fn problems(&self, value: &Value) -> Vec<Problem> {
        self.check(value).unwrap_or_default()
    }

    pub fn check(&self, value: &Value) -> Result<Vec<Problem>, Unchecked> {
        self.check_branches(value, &|_, _| false)
    }

    /// Like [`Validator::check`]. A failed union reports from the branch that `is_chosen` for a pointer.
    pub(crate) fn check_branches(
        &self,
        value: &Value,
        is_chosen: &dyn Fn(&str, NodeId) -> bool,
    ) -> Result<Vec<Problem>, Unchecked> {
        affordable(&self.graph, self.root, value)?;
        let explainer = Explainer { unions: &self.unions, patterns: &self.patterns, is_chosen };
        let errors: Vec<_> = self.compiled.iter_errors(value).take(MAX_ERRORS).collect();
        explainer.explain(&errors)
    }

    /// Whether `value` is known to be valid.
    pub(crate) fn accepts(&self, value: &Value) -> bool {
        affordable(&self.graph, self.root, value).is_ok() && self.compiled.is_valid(value)
    }
}

fn compile(schema: &Value, pattern_bytes: usize) -> Result<jsonschema::Validator, Unchecked> {
    let patterns = PatternOptions::fancy_regex().backtrack_limit(MAX_BACKTRACKING).size_limit(pattern_bytes);
    jsonschema::options()
        .with_draft(Draft::Draft202012)
        .offline()
        .should_validate_formats(true)
        .with_pattern_options(patterns)
        .build(schema)
        .map_err(|error| Unchecked::Uncompilable(error.masked().to_string()))
}
