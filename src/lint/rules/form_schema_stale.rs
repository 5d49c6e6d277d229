use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "form-schema-stale",
    grade: Grade::Warning,
    when: "A `<select>` has options that the registered schema lacks.",
    why: "Chrome does not rebuild the schema when options are added, so an agent never learns of them.",
    bad: concat!(
        form!(named!(), "<label>To <select name=\"city\"><option>Oslo</option></select></label>", button!()),
        "\n<script type=\"module\">\n",
        "  await new Promise((resolve) => setTimeout(resolve, 200)); // As if fetching them.\n",
        "  document.forms[0].city.add(new Option(\"Rome\"));\n</script>"
    ),
    good: concat!(
        form!(named!(), "<label>To <select name=\"city\"><option>Oslo</option></select></label>", button!()),
        "\n<script type=\"module\">\n",
        "  await new Promise((resolve) => setTimeout(resolve, 200)); // As if fetching them.\n",
        "  document.forms[0].city.add(new Option(\"Rome\"));\n",
        "  document.forms[0].city.setAttribute(\"toolparamdescription\", \"One of 2 cities\");\n</script>"
    ),
    checks: &[Check::Form(check)],
};

fn check(subject: &Subject, form: &Form, report: &mut Report) {
    for control in
        form.controls.iter().filter(|control| control.kind.starts_with("select") && !control.disabled)
    {
        let Some(schema) = subject.property(&control.name) else { continue };
        let Some(listed) = schema.get("items").unwrap_or(schema)["enum"].as_array() else { continue };
        let listed: HashSet<_> = listed.iter().filter_map(|value| value.as_str()).collect();
        let missing: Vec<_> =
            control.options.iter().map(String::as_str).filter(|value| !listed.contains(value)).collect();
        if !missing.is_empty() {
            let message = format!("The schema of {} lacks {}.", quote(&control.name), quote_all(missing));
            let help = "Set `toolname` once the options are there, or change `toolparamdescription` with them, which rebuilds the schema.";
            report.add(message, help).on(control);
        }
    }
}
