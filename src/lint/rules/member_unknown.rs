use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "member-unknown",
    grade: Grade::Warning,
    when: "A definition has a key that Chrome ignores.",
    why: "Nothing says so: a schema under `parameters` gives a tool that seems to take no input.",
    bad: tool!("add_bag", "Adds one checked bag to the booking.", "parameters: { type: \"object\" }"),
    good: tool!("add_bag", "Adds one checked bag to the booking.", "inputSchema: { type: \"object\" }"),
    checks: &[Check::Script(check)],
};

const MEMBERS: [&str; 7] =
    ["name", "title", "description", "inputSchema", "outputSchema", "annotations", "execute"];

/// The real member that an unknown one stands for.
pub(crate) fn meant(key: &str) -> Option<&'static str> {
    match key {
        _ if MEMBERS.contains(&key) => None,
        "parameters" | "params" | "schema" | "input" | "args" | "arguments" => Some("inputSchema"),
        "handler" | "run" | "callback" | "call" | "fn" | "invoke" => Some("execute"),
        "desc" | "summary" => Some("description"),
        "hints" => Some("annotations"),
        _ => nearest(key, MEMBERS),
    }
}

fn check(subject: &Subject, report: &mut Report) {
    let has = |member: &str| subject.members().iter().any(|key| key == member);
    // An underscore marks a key that the page keeps for itself.
    for key in
        subject.members().iter().filter(|key| !MEMBERS.contains(&key.as_str()) && !key.starts_with('_'))
    {
        let (help, code) =
            match (meant(key).filter(|member| !has(member)), super::annotation_unknown::hint_for(key)) {
                // The error for the missing member names this key.
                (Some("description" | "execute"), _) => continue,
                (Some(member), _) => (format!("Rename it to `{member}`."), None),
                // A list comes from some other program, which may add what it likes.
                _ if subject.from_list => continue,
                (_, Some(hint)) => (
                    "Hints go in `annotations`.".to_owned(),
                    Some(format!("annotations: {{ {hint}: true }},")),
                ),
                _ if among(key, "signal exposedTo") => {
                    let code = format!("document.modelContext.registerTool(tool, {{ {key} }});");
                    ("It belongs in the second argument of `registerTool`.".to_owned(), Some(code))
                }
                _ => ("Remove it, or start its name with `_` if the page needs it.".to_owned(), None),
            };
        let finding =
            report.add(format!("Chrome ignores the member {}.", quote(key)), help).at(child("", key));
        code.map(|code| finding.js(code));
    }
}
