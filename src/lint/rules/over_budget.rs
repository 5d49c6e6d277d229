use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "over-budget",
    grade: Grade::Note,
    when: "A description is over 500 characters, a parameter's over 150, or a name over 30.",
    why: "These are the budgets in Chrome's guide to secure tools. Every definition takes room in the \
        agent's context on every turn.",
    bad: tool!("list_all_trips_of_the_signed_in_traveller", "Lists booked trips, soonest first."),
    good: tool!("list_trips", "Lists the traveller's booked trips, soonest first."),
    checks: &[Check::Tool(check)],
};

const NAME: usize = 30;
const DESCRIPTION: usize = 500;
const PARAMETER_DESCRIPTION: usize = 150;

fn check(subject: &Subject, report: &mut Report) {
    let tool = subject.tool;
    // A longer name than that has its finding from `name-not-portable` or `name-invalid`.
    if tool.name.len() <= super::name_not_portable::MAX_LENGTH {
        over(report, || "The name".into(), &tool.name, NAME).map(|finding| finding.at("/name"));
    }
    over(report, || "The description".into(), &tool.description, DESCRIPTION)
        .map(|finding| finding.at("/description"));
    // References can give one description to many parameters, and it is shortened only once.
    let mut seen = HashSet::new();
    for parameter in &subject.parameters {
        let (path, pointer) = (|| quote(&parameter.path), &parameter.pointer);
        over(report, || format!("The name of {}", path()), parameter.name, NAME).map(|it| it.at(pointer));
        let description =
            parameter.description().filter(|text| seen.insert(text.as_ptr())).unwrap_or_default();
        over(report, || format!("The description of {}", path()), description, PARAMETER_DESCRIPTION)
            .map(|finding| finding.at(format!("{pointer}/description")));
    }
    for control in tool.form.iter().flat_map(|form| groups(form)).map(|group| group[0]) {
        let description = subject.property(&control.name).and_then(|schema| schema["description"].as_str());
        let what = || format!("The description of {}", quote(&control.name));
        over(report, what, description.unwrap_or_default(), PARAMETER_DESCRIPTION)
            .map(|finding| finding.on(control));
    }
}

fn over<'a>(
    report: &'a mut Report,
    what: impl Fn() -> String,
    text: &str,
    budget: usize,
) -> Option<&'a mut Finding> {
    let length = text.chars().count();
    (length > budget).then(|| {
        report.add(format!("{} has {length} characters.", what()), format!("Shorten it to {budget}."))
    })
}
