//! Bounds a check before it runs. The validator cannot be interrupted, and a few `$ref`s can give it
//! endless work.

use serde_json::Value;

use super::graph::{Graph, NodeId};
use super::{Unchecked, pattern};

/// Schemas applied to one value of the input, and to the whole of a small input.
const MAX_STEPS_IN_PLACE: usize = 30_000;
/// The allowance grows with the input, so that a long list is not taken for a runaway schema.
const STEPS_PER_VALUE: usize = 50;
const MAX_DEPTH: usize = 150;
/// More than a value brings, so that only some hundreds of strings can each backtrack to the limit.
const STEPS_PER_BACKTRACKING_MATCH: usize = 150;

/// Walks every pairing of schema and value that a check could visit, and gives up past the limits.
pub(super) fn affordable(graph: &Graph, root: NodeId, value: &Value) -> Result<(), Unchecked> {
    let values = crate::json::descendants(value).count();
    let steps_left = values.saturating_mul(STEPS_PER_VALUE).saturating_add(MAX_STEPS_IN_PLACE);
    Walk { graph, steps_left }.visit(root, value, 0)
}

struct Walk<'a> {
    graph: &'a Graph,
    steps_left: usize,
}

impl Walk<'_> {
    fn visit(&mut self, id: NodeId, value: &Value, depth: usize) -> Result<(), Unchecked> {
        let node = &self.graph[id];
        let backtracks =
            value.is_string() && node.get("pattern").and_then(Value::as_str).is_some_and(pattern::backtracks);
        let steps = if backtracks { STEPS_PER_BACKTRACKING_MATCH } else { 1 };
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(Unchecked::TooManySteps)?;
        if depth > MAX_DEPTH {
            return Err(Unchecked::TooDeep);
        }
        let singles = |keywords: &'static [&str]| keywords.iter().filter_map(|keyword| node.single(keyword));
        let all_of = |keyword| node.map(keyword).into_iter().flat_map(|schemas| schemas.values().copied());
        let mut visit = |child, value: &Value| self.visit(child, value, depth + 1);

        let branches =
            ["allOf", "anyOf", "oneOf"].into_iter().flat_map(|keyword| node.list(keyword)).copied();
        (branches.chain(node.reference).chain(singles(&["not", "if", "then", "else"])))
            .chain(all_of("dependentSchemas"))
            .try_for_each(|child| visit(child, value))?;
        match value {
            Value::Object(members) => members.iter().try_for_each(|(key, member)| {
                let declared = node.map("properties").and_then(|schemas| schemas.get(key)).copied();
                let others = singles(&["additionalProperties", "unevaluatedProperties"])
                    .filter(|_| declared.is_none());
                singles(&["propertyNames"]).try_for_each(|child| visit(child, &Value::Null))?;
                others
                    .chain(declared)
                    .chain(all_of("patternProperties"))
                    .try_for_each(|child| visit(child, member))
            }),
            Value::Array(items) => items.iter().enumerate().try_for_each(|(index, item)| {
                let own = node.list("prefixItems").get(index).copied().or(node.single("items"));
                singles(&["contains", "unevaluatedItems"]).chain(own).try_for_each(|child| visit(child, item))
            }),
            _ => Ok(()),
        }
    }
}
