use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "name-missing",
    grade: Grade::Error,
    when: "A tool has no name, as with a form that has `tooldescription` and no `toolname`.",
    why: "It is not registered, and for a form the console says nothing.",
    bad: form!("tooldescription=\"Finds fares to a city.\"", city!(), button!()),
    good: form!(named!(), city!(), button!()),
    checks: &[Check::Tool(check)],
};

fn check(subject: &Subject, report: &mut Report) {
    match &subject.tool.form {
        Some(form) if form.tool_name.is_none() => {
            let name = super::form_not_a_tool::suggested_name(form);
            report
                .add(
                    "The form has `tooldescription` but no `toolname`, so it is not registered.",
                    "Add a `toolname`.",
                )
                .html(attribute("toolname", &name));
        }
        None if subject.tool.name.is_empty() => {
            report.add("The tool has no name, so it is not registered.", "Add a `name`.").at("/name");
        }
        _ => {}
    }
}
