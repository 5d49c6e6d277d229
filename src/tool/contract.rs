//! What a caller relies on in a definition, and how that changed.

use serde_json::{Value, json};

use super::Tool;
use crate::json::Payload;
use crate::schema::{self, Change, Direction, Impact};

pub struct Contract;

impl Contract {
    /// The only comparison of two definitions. Paths start at the definition: `/inputSchema/required`.
    pub(crate) fn diff(old: &Tool, new: &Tool) -> Vec<Change> {
        let mut changes = Vec::new();
        for ((path, before, [when_set, when_cleared]), (_, after, _)) in
            traits(old).into_iter().zip(traits(new))
        {
            if before != after && !before.is_null() && !after.is_null() {
                let impact = if after == false { when_cleared } else { when_set };
                changes.push(Change { impact, path: path.to_owned(), values: [Some(before), Some(after)] });
            }
        }
        let inputs = [old, new].map(|tool| tool.input_schema.as_ref());
        let outputs = [old, new].map(Tool::declared_output_schema);
        changes.extend(diff_schemas("/inputSchema", inputs, Direction::Input));
        changes.extend(diff_schemas("/outputSchema", outputs, Direction::Output));
        changes
    }
}

/// All but the schemas, each with the impact of its being set and cleared. Null where it does not apply.
fn traits(tool: &Tool) -> [(&'static str, Value, [Impact; 2]); 8] {
    use Impact::{Breaking, Compatible, Wording};
    let (hints, form) = (tool.hints(), tool.form.as_ref());
    [
        ("/description", json!(tool.description), [Wording; 2]),
        ("/title", json!(tool.title), [Wording; 2]),
        ("/kind", json!(if form.is_some() { "form" } else { "script" }), [Breaking; 2]),
        // An agent runs a read-only tool unasked.
        ("/annotations/readOnlyHint", json!(hints.read_only_hint), [Compatible, Breaking]),
        ("/annotations/untrustedContentHint", json!(hints.untrusted_content_hint), [Compatible, Breaking]),
        // Set, it stops a caller that runs unattended. Cleared, it lets one act without asking.
        ("/annotations/consequentialHint", json!(hints.consequential_hint), [Breaking; 2]),
        ("/annotations/debugging", json!(hints.debugging), [Breaking, Compatible]),
        ("/annotations/autosubmit", json!(form.map(|form| form.autosubmit)), [Breaking; 2]),
    ]
}

fn diff_schemas(path: &str, schemas: [Option<&Payload>; 2], direction: Direction) -> Vec<Change> {
    if schemas[0] == schemas[1] {
        return Vec::new();
    }
    let values = schemas.map(|schema| schema.map(Payload::value_or_text));
    let whole = |impact| vec![Change { impact, path: path.to_owned(), values: values.clone() }];
    // A tool without an input schema takes any object.
    let any_object = json!({"type": "object"});
    let is_given = |schema: &&Value| direction == Direction::Output || **schema != json!({});
    match (values.each_ref().map(Option::as_ref), direction) {
        ([None, _], Direction::Output) => whole(Impact::Compatible),
        ([_, None], Direction::Output) => whole(Impact::Breaking),
        (roots, _) => {
            let changes = schema::diff(roots.map(|it| it.filter(is_given).unwrap_or(&any_object)), direction);
            changes.into_iter().map(|it| Change { path: [path, &it.path].concat(), ..it }).collect()
        }
    }
}
