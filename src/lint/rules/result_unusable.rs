use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "result-unusable",
    grade: Grade::Warning,
    when: "A tool returned nothing, or a value that JSON cannot hold.",
    why: "The agent gets the word `undefined` or a failure, and may repeat an action that succeeded.",
    bad: called!("execute() {}"),
    good: called!("execute: () => \"The booking now has 2 bags.\""),
    checks: &[Check::Call(check)],
};

fn check(subject: &CallSubject, report: &mut Report) {
    let message = match &subject.call.returned {
        _ if subject.call.outcome == Outcome::Cancelled => return,
        Some(Returned::Nothing) => "It returned nothing, which tells its caller nothing.".to_owned(),
        Some(Returned::NotJson(text)) => {
            format!("It returned a value that JSON cannot hold, so its caller got {}.", quote(text))
        }
        Some(Returned::Unserialisable(error)) => {
            format!("Its result cannot be serialised, so the call failed: {}.", quote(error))
        }
        _ => return,
    };
    report.add(message, "Return a sentence or a plain object that says what happened.");
}
