use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "tool-description-missing",
    grade: Grade::Error,
    when: "A tool's description is absent, empty or blank.",
    why: "The description is all that an agent has to choose a tool by. Chrome drops a tool that has \
        none, and accepts a blank one.",
    bad: tool!("list_trips", " "),
    good: tool!("list_trips", "Lists the traveller's booked trips, soonest first."),
    checks: &[Check::Tool(check)],
};

fn check(subject: &Subject, report: &mut Report) {
    let tool = subject.tool;
    if !tool.description.trim().is_empty() {
        return;
    }
    let effect =
        if subject.refused_for(Cause::DescriptionMissing) { ", so it is not registered" } else { "" };
    let advice = "that says what it does and when to use it.";
    let finding = if tool.form.is_some() {
        report
            .add(format!("The form has no `tooldescription`{effect}."), format!("Add one {advice}"))
            .html(format!("<form {} tooldescription=\"…\">", attribute("toolname", &tool.name)))
    } else {
        let help = match subject
            .members()
            .iter()
            .find(|key| super::member_unknown::meant(key) == Some("description"))
        {
            Some(key) => format!("Rename {} to `description`.", quote(key)),
            None => format!("Add a `description` {advice}"),
        };
        report.add(format!("The tool has no description{effect}."), help)
    };
    finding.at("/description");
}
