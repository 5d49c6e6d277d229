use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "parameter-untyped",
    grade: Grade::Note,
    when: "A parameter has no type, list of values or reference.",
    why: "An agent has to guess between `2` and `\"2\"`.",
    bad: parameter!("bags: { description: \"Checked bags per traveller\" }"),
    good: parameter!("bags: { type: \"integer\", description: \"Checked bags per traveller\" }"),
    checks: &[Check::Script(check)],
};

fn check(subject: &Subject, report: &mut Report) {
    for parameter in &subject.parameters {
        let misspelt = |key: &String| {
            matches!(super::schema_keyword_unknown::meant(key), Some("type" | "enum" | "$ref"))
        };
        if !parameter.has_any(&["type", "enum", "const", "$ref", "$dynamicRef"])
            && !parameter.facets[0].keys().any(misspelt)
        {
            let message = format!("Parameter {} has no type.", quote(&parameter.path));
            report.add(message, "Add `type`, or list its values in `enum`.").at(&parameter.pointer);
        }
    }
}
