use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "registration-refused",
    grade: Grade::Error,
    when: "A registration was refused for another reason: permissions policy, `exposedTo`, a schema that \
        cannot be serialised, no `execute` or an aborted signal.",
    why: "The tool does not exist, and a page that catches the rejection hides that.",
    bad: register!("name: \"add_bag\"", "description: \"Adds one checked bag to the booking.\""),
    good: tool!("add_bag", "Adds one checked bag to the booking."),
    checks: &[Check::Tool(check)],
};

fn check(subject: &Subject, report: &mut Report) {
    let Some(refusal) = subject.refusal else { return };
    let member = match refusal.cause {
        Cause::NameMissing | Cause::NameInvalid | Cause::NameDuplicate | Cause::DescriptionMissing => return,
        Cause::ExecuteMissing => Some("execute"),
        Cause::SchemaCircular | Cause::SchemaNotObject => Some("inputSchema"),
        _ => None,
    };
    let misnamed =
        subject.members().iter().find(|key| member.is_some() && super::member_unknown::meant(key) == member);
    let help = match misnamed.zip(member) {
        Some((key, member)) => format!("Rename {} to `{member}`.", quote(key)),
        None => plain(refusal.fix(), 1000),
    };
    let finding = report.add(format!("Not registered. {}", plain(refusal.reason(), 300)), help);
    member.map(|member| finding.at(format!("/{member}")));
}
