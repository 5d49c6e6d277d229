use serde_json::json;

use super::prelude::*;
use crate::json::pointer::{self, within};
use crate::schema::{Problem, Type, Validator};

pub static RULE: Rule = Rule {
    id: "default-invalid",
    grade: Grade::Warning,
    when: "A default or an example breaks its own schema.",
    why: "Agents copy these values.",
    bad: parameter!(
        "bags: { type: \"integer\", default: \"1\", description: \"Checked bags per traveller\" }"
    ),
    good: parameter!("bags: { type: \"integer\", default: 1, description: \"Checked bags per traveller\" }"),
    checks: &[Check::Script(check)],
};

/// Of one subschema. Each may be compared with every value of an `enum`.
const MAX_EXAMPLES: usize = 50;

fn check(subject: &Subject, report: &mut Report) {
    for (root, nodes) in &subject.schemas {
        let doubtful: Vec<_> = nodes.iter().filter(|node| doubtful_values(node).next().is_some()).collect();
        if doubtful.is_empty() {
            continue;
        }
        // One validator checks them all: item `n` of a tuple is the list of the values of node `n`.
        let lists: Vec<_> = doubtful.iter().map(|node| json!({ "items": node.schema })).collect();
        let mut tuple = json!({ "prefixItems": lists });
        for keyword in ["$schema", "$defs", "definitions"] {
            tuple[keyword] = root[keyword].clone();
        }
        let values =
            doubtful.iter().map(|node| doubtful_values(node).map(|(.., it)| it.clone()).collect::<Value>());
        let Ok(validator) = Validator::new(&tuple) else { continue };
        let mut problems = validator.problems(&values.collect());
        for (position, node) in doubtful.iter().enumerate() {
            for (index, (what, keyword, value)) in doubtful_values(node).enumerate() {
                let prefix = format!("/{position}/{index}");
                let own = problems.extract_if(.., |problem| within(&problem.pointer, &prefix).is_some());
                let own = own.map(|it| Problem { pointer: it.pointer[prefix.len()..].to_owned(), ..it });
                if let Some(problems) = describe_problems(own.collect(), value) {
                    let help = match value {
                        Value::Null => format!("Remove the {what}, or add `\"null\"` to `type`."),
                        _ => format!("Correct the {what}, or widen the schema."),
                    };
                    let owner =
                        pointer::split(&node.pointer).filter(|(above, _)| above.ends_with("/properties"));
                    let owner = owner.map(|(_, name)| format!(" of {}", quote(&name))).unwrap_or_default();
                    let finding =
                        report.add(format!("The {what}{owner} breaks its own schema. {problems}"), help);
                    finding.at(format!("{}/{keyword}", node.pointer));
                }
            }
        }
    }
}

/// Each with what to call it and its place in the node.
fn doubtful_values<'a>(node: &outline::Node<'a>) -> impl Iterator<Item = (&'static str, String, &'a Value)> {
    let keywords = node.keywords;
    let default = keywords.get("default").map(|value| ("default", "default".to_owned(), value));
    let examples = outline::list(keywords, "examples").iter().take(MAX_EXAMPLES).enumerate();
    let examples = examples.map(|(index, value)| ("example", format!("examples/{index}"), value));
    default.into_iter().chain(examples).filter(move |(.., value)| !plainly_fits(keywords, value))
}

/// Most defaults sit beside a bare type, and need no validator compiled for them.
fn plainly_fits(keywords: &outline::Keywords, value: &Value) -> bool {
    keywords.iter().all(|(keyword, expected)| match keyword.as_str() {
        "default" | "examples" | "description" | "title" => true,
        "type" => outline::types(keywords).filter_map(Type::named).any(|kind| kind.admits(value)),
        "enum" => expected.as_array().is_some_and(|values| values.contains(value)),
        "anyOf" => {
            let mut branches =
                outline::list(keywords, "anyOf").iter().filter_map(|branch| branch.as_object());
            branches.any(|branch| plainly_fits(branch, value))
        }
        _ => false,
    })
}
