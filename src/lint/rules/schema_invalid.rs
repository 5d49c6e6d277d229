use super::prelude::*;
use crate::json::PayloadError;
use crate::lint::meta_schema::{self, Dialect};

pub static RULE: Rule = Rule {
    id: "schema-invalid",
    grade: Grade::Error,
    when: "A schema breaks the JSON Schema meta-schema, or has a dangling `$ref` or a pattern that \
        JavaScript refuses.",
    why: "Chrome passes any schema on unchecked. A model provider may then refuse the whole request, with \
        every other tool in it.",
    bad: parameter!("bags: { type: \"int\", description: \"Checked bags per traveller\" }"),
    good: parameter!("bags: { type: \"integer\", description: \"Checked bags per traveller\" }"),
    checks: &[Check::Script(check)],
};

fn check(subject: &Subject, report: &mut Report) {
    if subject.schema.is_none()
        && let Some(Err(error)) = subject.tool.input_schema.as_ref().map(|schema| schema.parse())
    {
        let finding = report.add(
            format!("The schema could not be checked: {}.", plain(&error.to_string(), 200)),
            "Pass a plain JSON Schema object of moderate size and depth.",
        );
        // The limits of size and depth are ours, so the schema may be sound.
        if !matches!(error, PayloadError::Unreadable(_)) {
            finding.severity = Severity::Warning;
        }
        finding.at("/inputSchema");
    }
    if subject.schema.is_some_and(|root| !root.is_object()) {
        report
            .add("The schema is not an object.", "Pass a JSON Schema object.")
            .at("/inputSchema")
            .js(super::schema_root_not_object::EMPTY);
    }
    for (root, nodes) in &subject.schemas {
        let (dialect, references) = (Dialect::of(root), References::of(root));
        // `$id` moves the base that references start from, and then we cannot tell where they lead.
        let rebased = nodes.iter().skip(1).any(|node| outline::text(node.keywords, "$id").is_some());
        for node in nodes {
            for (keyword, value) in node.keywords {
                for fault in meta_schema::faults(keyword, value, dialect) {
                    let finding = report
                        .add(fault.message, fault.help)
                        .at(child(&node.pointer, keyword) + &fault.below);
                    fault.code.map(|code| finding.js(code));
                }
            }
            check_patterns(node, report);
            if let Some(reference) =
                outline::text(node.keywords, "$ref").filter(|text| text.starts_with("#/") && !rebased)
                && references.resolve(reference).is_none()
            {
                let message = format!("The reference {} leads nowhere.", quote(reference));
                report
                    .add(message, "Add the definition, or correct the path.")
                    .at(child(&node.pointer, "$ref"));
            }
        }
    }
}

fn check_patterns(node: &outline::Node, report: &mut Report) {
    let keys = node.keywords.get("patternProperties").and_then(Value::as_object).into_iter().flatten();
    let keys = keys.map(|(pattern, _)| ("patternProperties", pattern.as_str()));
    for (keyword, pattern) in
        outline::text(node.keywords, "pattern").map(|it| ("pattern", it)).into_iter().chain(keys)
    {
        let compile = |unicode| {
            regress::Regex::with_flags(
                pattern,
                regress::Flags { unicode, no_opt: true, ..Default::default() },
            )
        };
        // Validators differ on the `u` flag, so only a pattern that fails both ways is surely broken.
        if let Err(error) = compile(false).or_else(|_| compile(true)) {
            let message =
                format!("JavaScript refuses the pattern {}: {}.", quote(pattern), plain(&error.text, 100));
            report.add(message, "Try it in `new RegExp(pattern)`.").at(child(&node.pointer, keyword));
        }
    }
}
