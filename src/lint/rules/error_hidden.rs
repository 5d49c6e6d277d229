use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "error-hidden",
    grade: Grade::Warning,
    when: "A tool threw, so its caller never saw the message.",
    why: "Chrome gives the caller only a general failure, and an agent cannot correct itself from that.",
    bad: called!("execute() { throw new Error(\"No room in the hold\"); }"),
    good: called!("execute: () => ({ isError: true, message: \"No room in the hold\" })"),
    checks: &[Check::Call(check), Check::Trials(check_trials)],
};

const HELP: &str = "Catch the error, and return a message that an agent can act on.";

fn hides_its_error(call: &Call) -> bool {
    // Some polyfills pass the message on.
    let passed_on = match (&call.received, &call.error) {
        (Some(Received::Error(got)), Some(thrown)) => {
            !thrown.message.is_empty() && got.message.contains(&thrown.message)
        }
        (Some(Received::Text(_)), _) => true,
        _ => call.tool.registry != crate::tool::Registry::Native,
    };
    call.outcome == Outcome::Threw && !passed_on
}

fn check(subject: &CallSubject, report: &mut Report) {
    if subject.call.caller != Caller::Probe && hides_its_error(subject.call) {
        add(subject.call, "", report);
    }
}

fn check_trials(trials: &[Trial], report: &mut Report) {
    // When the valid sample throws too, that is the finding.
    let works = trials.iter().any(|trial| trial.aim == Aim::Valid && trial.call.outcome != Outcome::Threw);
    if let Some(trial) =
        trials.iter().find(|trial| works && trial.aim.is_invalid() && hides_its_error(&trial.call))
    {
        add(&trial.call, &format!(" with {}", trial.aim), report);
    }
}

fn add(call: &Call, occasion: &str, report: &mut Report) {
    let finding = report.add(
        format!("It threw {}{occasion}, and its caller got only a general failure.", thrown(call)),
        HELP,
    );
    at_throw(finding, call).js("} catch (error) {\n  return { isError: true, message: error.message };\n}");
}
