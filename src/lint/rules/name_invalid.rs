use super::prelude::*;
use crate::tool::is_valid_name;

pub static RULE: Rule = Rule {
    id: "name-invalid",
    grade: Grade::Error,
    when: "A name is not 1 to 128 of `A-Z`, `a-z`, `0-9`, `_`, `.` and `-`.",
    why: "Chrome refuses the tool.",
    bad: tool!("add bag", "Adds one checked bag to the booking."),
    good: tool!("add_bag", "Adds one checked bag to the booking."),
    checks: &[Check::Tool(check)],
};

fn check(subject: &Subject, report: &mut Report) {
    let (name, form) = (&subject.tool.name, subject.tool.form.as_ref());
    let missing = form.map_or(name.is_empty(), |form| form.tool_name.is_none());
    if missing || is_valid_name(name) {
        return;
    }
    let message = match name.chars().find(|c| !is_valid_name(c.encode_utf8(&mut [0; 4]))) {
        Some(' ') => format!("The name {} contains a space.", quote(name)),
        Some(c) => format!("The name {} contains {}.", quote(name), quote(&c.to_string())),
        None => format!("The name has {} characters.", name.len()),
    };
    rename(subject, report.add(message, "Use 1 to 128 letters (A to Z), digits, `_`, `.` and `-`."));
}

/// Offers the nearest name that works everywhere.
pub(crate) fn rename(subject: &Subject, finding: &mut Finding) {
    finding.at("/name");
    if let Some(name) = identifier(&subject.tool.name) {
        match subject.tool.form {
            Some(_) => finding.html(attribute("toolname", &name)),
            None => finding.js(format!("name: {},", js_string(&name))),
        };
    }
}
