use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "cancel-ignored",
    grade: Grade::Note,
    when: "A tool keeps working after its signal aborts.",
    why: "The user has stopped the agent, and the action still happens.",
    bad: slow!("execute: () => new Promise((resolve) => setTimeout(resolve, 400, \"2 fares\"))"),
    good: slow!(
        "execute: (input, { signal }) => new Promise((resolve, reject) => {\n    setTimeout(resolve, 400, \"2 fares\");\n    signal.onabort = () => reject(signal.reason);\n  })"
    ),
    checks: &[Check::Trials(check)],
};

/// A tool may take this long to notice, in milliseconds.
const GRACE: f64 = 50.0;

fn check(trials: &[Trial], report: &mut Report) {
    let at =
        |call: &Call, kind: StepKind| call.steps.iter().find(|step| step.kind == kind).map(|step| step.after);
    let usual = trials.iter().find(|trial| trial.aim == Aim::Valid).and_then(|trial| trial.call.duration);
    for trial in trials.iter().filter(|trial| trial.aim == Aim::Cancel) {
        let times =
            [StepKind::Execute, StepKind::Aborted, StepKind::Returned].map(|kind| at(&trial.call, kind));
        // A tool that looks at its signal between steps stops late, but well before its usual end.
        if let ([Some(began), Some(aborted), Some(returned)], Some(usual)) = (times, usual)
            && returned - aborted > GRACE.max((usual - (aborted - began)) * 0.6)
        {
            let message = format!(
                "It went on for {} after its signal aborted.",
                crate::text::duration(returned - aborted)
            );
            let finding = report.add(message, "Pass the signal on to `fetch`, or look at it between steps.");
            finding
                .js("async execute(input, { signal }) {\n  const response = await fetch(url, { signal });");
            finding.place.call = Some(trial.call.id);
        }
    }
}
