use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "control-unnamed",
    grade: Grade::Warning,
    when: "A control has no `name`. It is an error when the control is required.",
    why: "It is left out of the schema, so an agent cannot fill it. If it is required, the form cannot \
        pass validation.",
    bad: form!(named!(), "<label>To <input></label>", button!()),
    good: form!(named!(), city!(), button!()),
    checks: &[Check::Form(check)],
};

fn check(_: &Subject, form: &Form, report: &mut Report) {
    // A custom element without a name, like a control in a shadow root, is part of some widget's insides.
    let own = form.controls.iter().filter(|control| !control.in_shadow_root && control.kind != "custom");
    for control in own.filter(|control| control.name.is_empty() && is_fillable(control)) {
        let label = [&control.label, &control.ignored_label].into_iter().find(|label| !label.is_empty());
        let name = label.and_then(|label| identifier(&label.to_lowercase()));
        let kind = if control.required { "required control" } else { "control" };
        let message = format!(
            "The {kind} {} has no `name`, so an agent cannot fill it.",
            quote(label.unwrap_or(&control.selector))
        );
        let finding = report
            .add(message, "Add a `name`.")
            .on(control)
            .html(attribute("name", name.as_deref().unwrap_or("…")));
        if control.required {
            finding.severity = Severity::Error;
        }
    }
}
