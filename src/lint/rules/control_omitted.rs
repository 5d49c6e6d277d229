use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "control-omitted",
    grade: Grade::Warning,
    when: "Chrome left a control out of the schema: it shares its name, takes a file, is a custom element \
        or is in a shadow root.",
    why: "An agent cannot fill it, and nothing says so.",
    bad: form!(named!(), city!(), "<label>Via <input name=\"city\"></label>", button!()),
    good: form!(named!(), city!(), "<label>Via <input name=\"via\"></label>", button!()),
    checks: &[Check::Form(check)],
};

fn check(subject: &Subject, form: &Form, report: &mut Report) {
    let shared: HashSet<_> =
        groups(form).iter().filter(|group| group.len() > 1).map(|group| &group[0].name).collect();
    let mut seen = HashSet::new();
    for control in form.controls.iter().filter(|control| !control.name.is_empty() && is_fillable(control)) {
        if !subject.has_form_schema()
            || subject.property(&control.name).is_some()
            || !seen.insert(&control.name)
        {
            continue;
        }
        let (reason, help) = match control.kind.as_str() {
            _ if control.in_shadow_root => {
                ("it is in a shadow root", "Put the control in the same tree as its form.")
            }
            _ if shared.contains(&control.name) => (
                "several controls share the name",
                "Give each its own `name`. Only radio buttons, or checkboxes, can share one.",
            ),
            "file" => {
                ("it takes a file", "Leave the upload to the user, or offer a script tool that takes a URL.")
            }
            "custom" => (
                "it is a custom element",
                "Mirror its value in a hidden `<input>` with `toolparamdescription`.",
            ),
            // The form was read after it changed, and its new schema is on the way.
            _ => continue,
        };
        report
            .add(format!("Control {} is not in the schema, because {reason}.", quote(&control.name)), help)
            .on(control);
    }
}
