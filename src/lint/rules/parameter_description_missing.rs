use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "parameter-description-missing",
    grade: Grade::Warning,
    when: "A parameter at any depth, or a form control, has no description.",
    why: "An agent has to guess the meaning, unit and source of the value from its name.",
    bad: parameter!("bags: { type: \"integer\" }"),
    good: parameter!("bags: { type: \"integer\", description: \"Checked bags per traveller\" }"),
    checks: &[Check::Script(check), Check::Form(check_form)],
};

fn check(subject: &Subject, report: &mut Report) {
    for parameter in &subject.parameters {
        // A constant leaves an agent nothing to decide.
        let own = parameter.facets[0];
        let constant = own.contains_key("const") || outline::list(own, "enum").len() == 1;
        let misspelt = own.keys().any(|key| super::schema_keyword_unknown::meant(key) == Some("description"));
        // A reference that leads nowhere is another rule's, and its target may well be described.
        let unresolved = own.contains_key("$ref") && parameter.facets.len() == 1;
        if parameter.description().is_none() && !constant && !misspelt && !unresolved {
            let message = format!("Parameter {} has no description.", quote(&parameter.path));
            let help = "Add a `description` that says what the value means and where to get it.";
            report.add(message, help).at(&parameter.pointer);
        }
    }
}

fn check_form(subject: &Subject, form: &Form, report: &mut Report) {
    for group in groups(form) {
        let (control, grouped) = (group[0], group.len() > 1);
        let property = subject.property(&control.name);
        let offered = property.is_some() || !subject.has_form_schema() && is_fillable(control);
        let filled = |text: &str| !text.trim().is_empty();
        // An attribute on a group's member is `group-description-misplaced`.
        let described = group.iter().any(|control| control.description.as_deref().is_some_and(filled))
            || match grouped {
                true => control.fieldset_description.as_deref().is_some_and(filled),
                false => filled(&control.label) || filled(&control.aria_description),
            };
        // Chrome's own sentence about the format of dates does not say which date.
        let listed = property.and_then(|schema| schema["description"].as_str());
        if !offered || described || listed.is_some_and(|text| filled(text) && control.kind != "date") {
            continue;
        }
        let message = format!("Control {} has no description.", quote(&control.name));
        let text = Some(control.ignored_label.as_str()).filter(|text| filled(text) && !grouped);
        let markup = attribute("toolparamdescription", text.unwrap_or("…"));
        let finding = if grouped {
            let help =
                "Put the group in a `<fieldset>` with `toolparamdescription`. Chrome ignores `<legend>`.";
            report.add(message, help).html(format!("<fieldset {markup}>"))
        } else {
            let help = "Add a `<label>` or `toolparamdescription`. Chrome ignores `placeholder`, `title` and `aria-label`.";
            report.add(message, help).html(markup)
        };
        finding.on(control);
    }
}
