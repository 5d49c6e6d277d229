use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "group-description-misplaced",
    grade: Grade::Warning,
    when: "`toolparamdescription` is on a radio button or checkbox of a group, and did not reach the \
        schema.",
    why: "Chrome 156 reads a group's description from its `<fieldset>`.",
    bad: form!(
        named!(),
        "<label><input type=\"radio\" name=\"cabin\" value=\"eco\" toolparamdescription=\"Class of travel\"> Economy</label>",
        "<label><input type=\"radio\" name=\"cabin\" value=\"biz\"> Business</label>",
        button!()
    ),
    good: form!(
        named!(),
        "<fieldset toolparamdescription=\"Class of travel\">",
        "  <label><input type=\"radio\" name=\"cabin\" value=\"eco\"> Economy</label>",
        "  <label><input type=\"radio\" name=\"cabin\" value=\"biz\"> Business</label>",
        "</fieldset>",
        button!()
    ),
    checks: &[Check::Form(check)],
};

fn check(subject: &Subject, form: &Form, report: &mut Report) {
    for group in groups(form).iter().filter(|group| group.len() > 1) {
        let written = group.iter().find_map(|control| {
            Some((control, control.description.as_ref().filter(|text| !text.is_empty())?))
        });
        if let Some((control, text)) = written
            && subject
                .property(&control.name)
                .is_some_and(|schema| schema["description"].as_str().is_none_or(str::is_empty))
        {
            let message = format!(
                "The description of {} is on one of the group's controls, where this browser ignores it.",
                quote(&control.name)
            );
            let markup = format!("<fieldset {}>", attribute("toolparamdescription", text));
            report.add(message, "Move it to a `<fieldset>` around the group.").on(control).html(markup);
        }
    }
}
