use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "name-duplicate",
    grade: Grade::Error,
    when: "A name is already taken in the same document.",
    why: "The first tool keeps the name and the second is dropped, silently if it is a form.",
    bad: concat!(
        tool!("add_extra", "Adds one checked bag to the booking."),
        "\n",
        tool!("add_extra", "Orders a hot meal for the flight.")
    ),
    good: concat!(
        tool!("add_bag", "Adds one checked bag to the booking."),
        "\n",
        tool!("add_meal", "Orders a hot meal for the flight.")
    ),
    checks: &[Check::Tool(check)],
};

fn check(subject: &Subject, report: &mut Report) {
    let Some(refusal) = subject.refusal.filter(|refusal| refusal.cause == Cause::NameDuplicate) else {
        return;
    };
    let message = format!("The name {} was already taken.", quote(&subject.tool.name));
    let finding = report
        .add(message, if subject.from_list { "Give each tool a name of its own." } else { refusal.fix() });
    finding.at("/name").related = subject.rival.cloned().map(Box::new);
}
