use super::prelude::*;
use crate::secrets::{is_secret_control, is_secret_name};

pub static RULE: Rule = Rule {
    id: "secret-parameter",
    grade: Grade::GuessedWarning,
    when: "A tool asks the agent for a password, card number or token.",
    why: "The value passes through the model, its provider and their logs.",
    bad: parameter!("password: { type: \"string\", description: \"The traveller's own, to sign in\" }"),
    good: parameter!("email: { type: \"string\", description: \"Where to send a sign-in link\" }"),
    checks: &[Check::Script(check), Check::Form(check_form)],
};

/// With one of these, a bare `token` came from an earlier result.
const CURSOR_WORDS: &str = "confirmation continuation cursor next page pagination previous search";
/// With one of these, a `pin` or a `token` is a thing on a map or a board, or a coin.
const PIECE_WORDS: &str = "map marker board piece gpio coin symbol ticker";
/// A token, a cookie or a pass is only a credential when something says so.
const CREDENTIAL_WORDS: &str =
    "access api auth authentication authorization bearer jwt login oauth password refresh secret session";

fn check(subject: &Subject, report: &mut Report) {
    for parameter in &subject.parameters {
        let declared =
            parameter.facets.iter().any(|facet| outline::text(facet, "format") == Some("password"));
        let takes_text = ["string", "integer", "number"].iter().any(|kind| parameter.may_be(kind));
        if !takes_text
            || parameter.has_any(&["enum", "const"])
            || !declared && !is_secret_name(parameter.name)
        {
            continue;
        }
        let name = split(parameter.name);
        let doubtful = !declared && name.last().is_some_and(|word| among(stem(word), "token cookie pass"));
        let said = split(&parameter.opening());
        if !declared && among(parameter.name, "pin token") && said.iter().any(|word| among(word, PIECE_WORDS))
        {
            continue;
        }
        let bare_token = name == ["token"] && !said.iter().any(|word| among(word, CURSOR_WORDS));
        if !doubtful || bare_token || name.iter().chain(&said).any(|word| among(word, CREDENTIAL_WORDS)) {
            let message = format!("Parameter {} asks the agent for a secret.", quote(&parameter.path));
            report
                .add(message, "Use the user's session, or let the user type it into the page.")
                .at(&parameter.pointer);
        }
    }
}

fn check_form(subject: &Subject, form: &Form, report: &mut Report) {
    // With `toolautosubmit`, it is `autosubmit-sensitive`.
    let asked = |name: &str| !form.autosubmit && subject.property(name).is_some();
    let secret: Vec<_> =
        form.controls.iter().filter(|control| asked(&control.name) && is_secret_control(control)).collect();
    if let Some(first) = secret.first() {
        let names = quote_all(secret.iter().map(|control| control.name.as_str()));
        let help = "Ask for it in a later step that is not a tool, so that the user types it.";
        report.add(format!("The form asks the agent for a secret: {names}."), help).on(first);
    }
}
