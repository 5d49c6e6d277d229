use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "valid-input-fails",
    grade: Grade::Warning,
    when: "A sample that fits the schema makes the tool throw.",
    why: "The tool needs something that its schema does not say, and its caller is not told what.",
    bad: probed!("execute: ({ code }) => ({ OSL: \"Oslo\" })[code].toUpperCase()"),
    good: probed!(
        "execute: ({ code }) => ({ OSL: \"Oslo\" })[code] ?? \"Unknown code. Send one such as OSL.\""
    ),
    checks: &[Check::Trials(check)],
};

fn check(trials: &[Trial], report: &mut Report) {
    if let Some(trial) =
        trials.iter().find(|trial| trial.aim == Aim::Valid && trial.call.outcome == Outcome::Threw)
    {
        let message = format!("It threw {} on a sample that fits its schema.", thrown(&trial.call));
        let help = "Return a message that says what is wrong, or narrow the schema to what the tool accepts.";
        at_throw(report.add(message, help), &trial.call);
    }
}
