//! The calls that probing one tool would make, worked out before any is made.

use std::fmt;
use std::rc::Rc;

use serde_json::{Value, json};

use crate::drive::Action;
use crate::recording::DocumentId;
use crate::schema::{Validator, parameters};
use crate::text::quote;
use crate::tool::Tool;

/// How many parameters are left out in turn, and how many are given a wrong type.
const PER_KIND: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Aim {
    Valid,
    Missing(String),
    WrongType(String),
    /// The valid sample again, cancelled as soon as it starts. Made only for a tool that proved slow.
    Cancel,
}

impl Aim {
    pub fn is_invalid(&self) -> bool {
        matches!(self, Self::Missing(_) | Self::WrongType(_))
    }
}

/// Fits after "with". Names are in backticks, as in a finding's message.
impl fmt::Display for Aim {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Valid => f.write_str("a valid sample"),
            Self::Missing(name) => write!(f, "{} missing", quote(name)),
            Self::WrongType(name) => write!(f, "{} wrongly typed", quote(name)),
            Self::Cancel => f.write_str("cancellation, if it is slow"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    pub aim: Aim,
    pub input: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub document: DocumentId,
    pub tool: Rc<Tool>,
    /// Empty when no valid sample could be made.
    pub probes: Vec<Probe>,
}

impl Plan {
    pub fn new(Action { document, tool, .. }: &Action) -> Self {
        Self { document: *document, tool: tool.clone(), probes: probes(tool).unwrap_or_default() }
    }
}

fn probes(tool: &Tool) -> Option<Vec<Probe>> {
    let schema = tool.input_schema.as_ref().map_or(Ok(json!({ "type": "object" })), |it| it.parse()).ok()?;
    let sample = crate::form::sample(&schema).filter(Value::is_object)?;
    let mut probes = vec![Probe { aim: Aim::Valid, input: sample.clone() }];
    // The browser checks a form's input and cancels its calls, not the page.
    if tool.form.is_some() {
        return Some(probes);
    }
    let validator = Validator::new(&schema).ok()?;
    let with = |name: &str, value: Option<Value>| {
        let mut input = sample.as_object()?.clone();
        match value {
            Some(value) => input.insert(name.to_owned(), value),
            None => input.shift_remove(name),
        };
        Some(Value::Object(input)).filter(|input| !validator.problems(input).is_empty())
    };
    let declared: Vec<_> = parameters(&schema, "").into_iter().filter(|it| it.is_top_level).collect();
    let sent = sample.as_object()?.keys().map(String::as_str);
    let names: indexmap::IndexSet<_> = sent.chain(declared.iter().map(|it| it.name)).take(30).collect();
    let missing = names
        .iter()
        .filter_map(|name| Some(Probe { aim: Aim::Missing(name.to_string()), input: with(name, None)? }));
    probes.extend(missing.take(PER_KIND));
    // A number where a string belongs could fairly be converted, so the wrong values are beyond repair.
    let mistyped = names.iter().filter_map(|name| {
        let is_text =
            sample[name].is_string() || declared.iter().any(|it| it.name == *name && it.may_be("string"));
        let wrong = if is_text { json!({ "probe": true }) } else { json!("probe") };
        Some(Probe { aim: Aim::WrongType(name.to_string()), input: with(name, Some(wrong))? })
    });
    probes.extend(mistyped.take(PER_KIND));
    probes.push(Probe { aim: Aim::Cancel, input: sample });
    Some(probes)
}
