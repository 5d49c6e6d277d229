use super::prelude::*;
use crate::secrets::is_secret_control;

pub static RULE: Rule = Rule {
    id: "form-not-a-tool",
    grade: Grade::Note,
    when: "A form has no tool attributes. Forms that take a secret are left alone.",
    why: "Two attributes make it a tool, and spare agents from clicking through it.",
    bad: form!("action=\"/fares\"", city!(), button!()),
    good: form!(concat!("action=\"/fares\" ", named!()), city!(), button!()),
    checks: &[Check::PlainForm(check)],
};

fn check(form: &Form, report: &mut Report) {
    let mut fields = form.controls.iter().filter(|control| is_fillable(control));
    if form.method != "dialog"
        && fields.clone().any(|control| !control.name.is_empty())
        && !fields.any(is_secret_control)
    {
        let markup = format!("{} tooldescription=\"…\"", attribute("toolname", &suggested_name(form)));
        report
            .add(
                format!("{} is not offered to agents.", quote(&form.selector)),
                "If it should be, add these attributes.",
            )
            .html(markup);
    }
}

/// From the form's button, or else its id.
pub(crate) fn suggested_name(form: &Form) -> String {
    let id = form.selector.split_once('#').map_or("", |(_, id)| id);
    let names = [&form.submit_label, id].into_iter().filter_map(|text| identifier(&text.to_lowercase()));
    names.into_iter().find(|name| name != "submit").unwrap_or_else(|| "…".to_owned())
}
