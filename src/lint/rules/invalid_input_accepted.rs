use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "invalid-input-accepted",
    grade: Grade::GuessedWarning,
    when: "A missing or wrongly typed value gives a plain success.",
    why: "Chrome does not check input. An agent that slipped takes the answer for true, instead of trying \
        again.",
    bad: probed!("execute: ({ code }) => ({ code, open: true })"),
    good: probed!(
        "execute: ({ code }) => (typeof code === \"string\" ? { code, open: true } : { isError: true, message: \"code must be a string\" })"
    ),
    checks: &[Check::Trials(check)],
};

/// A result with one of these is taken for a complaint.
const COMPLAINTS: &str = "error errors invalid required missing must expected unknown provide specify cannot \
    unable failed unsupported unrecognized needs need should sorry please";
/// A result with one of these is empty or untroubled, whatever its keys are called.
const NO_COMPLAINTS: [&str; 4] = ["\"isError\":false", "\"error\":null", "\"errors\":[]", "\"error\":false"];

fn check(trials: &[Trial], report: &mut Report) {
    let accepted: Vec<_> =
        trials.iter().filter(|trial| trial.aim.is_invalid() && plainly_succeeded(trial)).collect();
    if let Some(first) = accepted.first() {
        let aims: Vec<_> = accepted.iter().map(|trial| trial.aim.to_string()).collect();
        let message = format!("It gave a plain success with {}.", aims.join("; with "));
        let finding = report.add(
            message,
            "Check input in `execute`, and return a message that names the parameter and what it takes.",
        );
        finding.js("return { isError: true, message: \"…\" };").place.call = Some(first.call.id);
    }
}

fn plainly_succeeded(Trial { aim, call }: &Trial) -> bool {
    let text = match (&call.returned, &call.received) {
        _ if call.outcome != Outcome::Completed => return false,
        (Some(Returned::Json(result)), _) | (_, Some(Received::Text(result))) => {
            crate::text::shorten(&result.text, 2_000)
        }
        _ => return true,
    };
    let text = NO_COMPLAINTS.iter().fold(text.into_owned(), |text, harmless| text.replace(harmless, ""));
    let words = split(&text);
    let complains = words.iter().any(|word| among(word, COMPLAINTS))
        || find_phrase(
            &words,
            &["ok|success|valid false", "not a? valid|allowed|found|number|string", "no such", "try again"],
        )
        .is_some();
    !complains && is_english(&words) && !asks_for(aim, &text, &words)
}

/// Whether the result is a sentence, in any language, that names the parameter and did not swallow its value.
fn asks_for(aim: &Aim, text: &str, words: &[String]) -> bool {
    let (Aim::Missing(name) | Aim::WrongType(name)) = aim else { return false };
    let name = split(name);
    let is_prose = text.starts_with('"') && !text.starts_with("\"{")
        || text.starts_with("{\"content\":[") && !text.contains(":\"{");
    let swallowed = text.contains("[object Object]")
        || words.iter().any(|word| among(word, "undefined null nan na probe"));
    is_prose && !swallowed && !name.is_empty() && words.windows(name.len()).any(|run| run == name)
}
