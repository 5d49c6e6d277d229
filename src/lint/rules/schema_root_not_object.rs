use super::prelude::*;
use crate::schema::Type;

pub static RULE: Rule = Rule {
    id: "schema-root-not-object",
    grade: Grade::Warning,
    when: "An input schema's root is not `type: \"object\"`, or is a union.",
    why: "A tool's input is always an object, and some model providers refuse `anyOf`, `oneOf` or `allOf` \
        at the root.",
    bad: tool!("add_bag", "Adds one checked bag to the booking.", "inputSchema: { type: \"string\" }"),
    good: parameter!("tag: { type: \"string\", description: \"The number on the bag's label\" }"),
    checks: &[Check::Script(check)],
};

pub(crate) const EMPTY: &str = "inputSchema: { type: \"object\", properties: {} },";

fn check(subject: &Subject, report: &mut Report) {
    let Some(root) = subject.schema.and_then(|root| root.as_object()) else { return };
    let types: Vec<_> = outline::types(root).collect();
    if let Some(union) = ["anyOf", "oneOf", "allOf"].into_iter().find(|keyword| root.contains_key(*keyword)) {
        let message = format!("The schema has `{union}` at its root, which some model providers refuse.");
        report
            .add(message, "Move it into a property, or make a tool of each branch.")
            .at(format!("/inputSchema/{union}"));
    } else if !root.contains_key("type") {
        let is_parameter =
            |(key, value): (&String, &Value)| key != "properties" && value.get("type").is_some();
        let help = match root.iter().any(is_parameter) {
            true => "Put the parameters under `properties`, beside `type: \"object\"`.",
            false => "Add `type: \"object\"`.",
        };
        report.add("The schema's root has no type.", help).at("/inputSchema").js("type: \"object\",");
    } else if types != ["object"] && !types.is_empty() && types.iter().all(|name| Type::named(name).is_some())
    {
        let message = format!("The schema's root is {}, but input is always an object.", quote_all(types));
        report.add(message, "Make the value a property of an object.").at("/inputSchema/type");
    }
}
