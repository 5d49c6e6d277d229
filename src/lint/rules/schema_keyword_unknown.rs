use super::prelude::*;
use crate::schema::keywords;

pub static RULE: Rule = Rule {
    id: "schema-keyword-unknown",
    grade: Grade::Warning,
    when: "A schema has a near miss of a real keyword.",
    why: "Unknown keywords are ignored, so the limit or description is lost.",
    bad: parameter!("code: { type: \"string\", maxlength: 3, description: \"IATA airport code\" }"),
    good: parameter!("code: { type: \"string\", maxLength: 3, description: \"IATA airport code\" }"),
    checks: &[Check::Script(check)],
};

/// The real keyword that an unknown one stands for.
pub(crate) fn meant(key: &str) -> Option<&'static str> {
    match key {
        // OpenAPI's and draft 4's, which generated schemas inherit.
        "example" | "nullable" | "id" => None,
        _ if keywords::ALL.contains_key(key) || key.starts_with("x-") => None,
        "typ" => Some("type"),
        "min" => Some("minimum"),
        "max" => Some("maximum"),
        "desc" => Some("description"),
        "regex" | "regexp" => Some("pattern"),
        "defaultValue" => Some("default"),
        "props" | "property" => Some("properties"),
        _ => nearest(key, keywords::ALL.keys().copied()),
    }
}

fn check(subject: &Subject, report: &mut Report) {
    for (_, node) in subject.nodes() {
        for key in node.keywords.keys() {
            if let Some(keyword) = meant(key).filter(|keyword| !node.keywords.contains_key(*keyword)) {
                let message = format!("{} is not a JSON Schema keyword, so it is ignored.", quote(key));
                report.add(message, format!("Rename it to `{keyword}`.")).at(child(&node.pointer, key));
            }
        }
    }
}
