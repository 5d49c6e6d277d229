use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "name-not-portable",
    grade: Grade::Note,
    when: "A name has a dot, or is over 64 characters.",
    why: "Chrome allows it, but some model providers refuse such a name, so an agent must rewrite it or \
        lose the tool.",
    bad: tool!("bags.add", "Adds one checked bag to the booking."),
    good: tool!("add_bag", "Adds one checked bag to the booking."),
    checks: &[Check::Tool(check)],
};

pub(crate) const MAX_LENGTH: usize = 64;

fn check(subject: &Subject, report: &mut Report) {
    let name = &subject.tool.name;
    let fault = match (name.contains('.'), name.len() > MAX_LENGTH) {
        _ if !crate::tool::is_valid_name(name) => return,
        (_, true) => format!("{} characters", name.len()),
        (true, _) => "a dot".to_owned(),
        _ => return,
    };
    let message = format!("The name has {fault}, which some model providers refuse.");
    super::name_invalid::rename(subject, report.add(message, "Use at most 64 letters, digits, `_` and `-`."));
}
