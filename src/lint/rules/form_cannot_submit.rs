use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "form-cannot-submit",
    grade: Grade::Error,
    when: "A form has neither `toolautosubmit` nor a submit button.",
    why: "Chrome refuses every call.",
    bad: form!(named!(), city!()),
    good: form!(named!(), city!(), button!()),
    checks: &[Check::Form(check)],
};

fn check(_: &Subject, form: &Form, report: &mut Report) {
    if !form.autosubmit && !form.has_submit_button {
        let help = "Add a submit button for the user, or `toolautosubmit` if the agent may submit it.";
        report
            .add("The form has no submit button, so every call fails.", help)
            .html("<button type=\"submit\">Submit</button>");
    }
}
