use super::prelude::*;
use crate::secrets::is_secret_control;

pub static RULE: Rule = Rule {
    id: "autosubmit-sensitive",
    grade: Grade::GuessedWarning,
    when: "A form with `toolautosubmit` has password, card or one-time-code fields.",
    why: "An agent can sign in or pay with no chance for the user to look first.",
    bad: form!(
        "toolname=\"pay_fare\" tooldescription=\"Pays for the booking.\" toolautosubmit",
        "<label>Card <input name=\"card\" autocomplete=\"cc-number\"></label>",
        button!()
    ),
    good: form!(
        "toolname=\"pay_fare\" tooldescription=\"Pays for the booking with a saved card.\"",
        "<label>Saved card <select name=\"saved\"><option>Visa</option></select></label>",
        button!()
    ),
    checks: &[Check::Form(check)],
};

fn check(_: &Subject, form: &Form, report: &mut Report) {
    let fields = form.controls.iter().filter(|control| form.autosubmit && is_fillable(control));
    let secret: Vec<_> = fields.filter(|control| is_secret_control(control)).collect();
    if !secret.is_empty() {
        let names =
            quote_all(secret.iter().map(|control| {
                if control.name.is_empty() { &control.selector } else { &control.name }.as_str()
            }));
        let message = format!("The form submits itself, and takes a secret: {names}.");
        report.add(message, "Remove `toolautosubmit`, so that the user checks and submits it.");
    }
}
