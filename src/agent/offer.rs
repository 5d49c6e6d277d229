//! The page's tools as a model is told of them, under names that every provider accepts.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use serde_json::{Value, json};

use super::parameters::{self, Parameters};
use crate::recording::{Document, DocumentId, Recording};
use crate::tool::Tool;

const NAME_LIMIT: usize = 64;
/// OpenAI's limit, and the lowest among the presets.
pub(crate) const TOOL_LIMIT: usize = 128;

/// The tools of one step.
#[derive(Debug, Default)]
pub struct Offer {
    pub tools: Vec<Offered>,
    /// How it differs from the page's own list, in words for the user.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Offered {
    /// The name that the model knows it by.
    pub alias: String,
    pub document: DocumentId,
    pub tool: Rc<Tool>,
    pub description: String,
    pub parameters: Value,
}

impl Offer {
    pub fn of(recording: &Recording, with_debugging: bool) -> Self {
        let mut notes = Vec::new();
        let mut wanted = recording.tools().filter(|(_, tool)| with_debugging || !tool.hints().debugging);
        let mut usable = Vec::new();
        for (document, tool) in wanted.by_ref().take(TOOL_LIMIT) {
            match parameters::of(tool) {
                Ok(Parameters { schema, moved }) => {
                    notes.extend((!moved.is_empty()).then(|| {
                        let (name, moved) = (&tool.name, moved.join(", "));
                        format!("{name} has its top-level {moved} in words, as OpenAI or Anthropic would refuse it.")
                    }));
                    usable.push((document, tool, schema));
                }
                Err(reason) => notes.push(format!("{} is left out: its schema {reason}.", tool.name)),
            }
        }
        if let over @ 1.. = wanted.count() {
            notes.push(format!("Only the first {TOOL_LIMIT} tools are offered; {over} more are left out."));
        }

        let names: Vec<&str> = usable.iter().map(|(_, tool, _)| tool.name.as_str()).collect();
        let mut uses = HashMap::<&str, usize>::new();
        for name in &names {
            *uses.entry(name).or_default() += 1;
        }
        let tools = usable.into_iter().zip(aliases(&names)).map(|((document, tool, parameters), alias)| {
            if alias != tool.name {
                notes.push(format!("{} ({}) is offered as {alias}.", tool.name, document.label()));
            }
            let description = describe(document, tool, uses[tool.name.as_str()] > 1);
            Offered { alias, document: document.id, tool: tool.clone(), description, parameters }
        });
        Self { tools: tools.collect(), notes }
    }

    pub fn find(&self, alias: &str) -> Option<&Offered> {
        self.tools.iter().find(|offered| offered.alias == alias)
    }

    pub(super) fn declarations(&self) -> impl Iterator<Item = Value> {
        self.tools.iter().map(|offered| {
            json!({"name": offered.alias, "description": offered.description, "parameters": offered.parameters})
        })
    }
}

/// Tools of one name can be told apart only by their frames.
fn describe(document: &Document, tool: &Tool, repeated: bool) -> String {
    if repeated {
        format!("{} (Frame: {})", tool.description, crate::text::shorten(&document.label(), 200))
    } else {
        tool.description.clone()
    }
}

/// A name within OpenAI's and Anthropic's alphabet that starts as Gemini requires.
pub(super) fn acceptable(name: &str) -> String {
    let start =
        if name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') { "" } else { "_" };
    let rest = name.chars().map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' });
    start.chars().chain(rest).take(NAME_LIMIT).collect()
}

/// Distinct acceptable names. The first tool with an acceptable name keeps it, whatever others turn into.
fn aliases(names: &[&str]) -> Vec<String> {
    let mut taken = HashSet::new();
    let kept: Vec<bool> =
        names.iter().map(|&name| acceptable(name) == name && taken.insert(name.to_owned())).collect();
    let alias = |(name, kept): (&&str, bool)| {
        let base = acceptable(name);
        let (mut alias, mut number) = (base.clone(), 1);
        while !kept && !taken.insert(alias.clone()) {
            number += 1;
            let suffix = format!("_{number}");
            alias = format!("{}{suffix}", &base[..base.len().min(NAME_LIMIT - suffix.len())]);
        }
        alias
    };
    names.iter().zip(kept).map(alias).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_mapped_name_never_takes_a_real_one() {
        let names = ["cart.add", "cart_add", "3d", "find", "find", "find_2"];
        assert_eq!(aliases(&names), ["cart_add_2", "cart_add", "_3d", "find", "find_3", "find_2"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 64, ..Default::default()
        })]

        #[test]
        fn aliases_are_distinct_and_acceptable(names in prop::collection::vec("(a{63})?[a2._ ü-]{0,3}", 0..30)) {
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            let aliases = aliases(&names);
            let rule = regex::Regex::new("^[A-Za-z_][A-Za-z0-9_-]{0,63}$").unwrap();
            prop_assert!(aliases.iter().all(|alias| rule.is_match(alias)));
            prop_assert_eq!(aliases.iter().collect::<HashSet<_>>().len(), names.len());
        }
    }
}
