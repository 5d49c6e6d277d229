use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "name-vague",
    grade: Grade::GuessedNote,
    when: "A name has no precise verb.",
    why: "The name should say what happens, and whether it happens now or only begins.",
    bad: tool!("handle_booking", "Moves a booking to another day."),
    good: tool!("reschedule_booking", "Moves a booking to another day."),
    checks: &[Check::Tool(check)],
};

/// Vague whatever follows.
const VAGUE_VERBS: &str = "do handle manage";
/// Vague unless a precise word goes with them, as in `run_query`.
const VAGUE_WORDS: &str =
    "perform run process execute exec go action tool thing stuff task data it my helper util main";

fn check(subject: &Subject, report: &mut Report) {
    let words = split(&subject.tool.name);
    let vague = match words.first() {
        Some(first) if among(first, VAGUE_VERBS) && words.get(1).is_none_or(|next| next != "not") => first,
        Some(_) if words.iter().all(|word| among(word, VAGUE_WORDS)) => &subject.tool.name,
        _ => return,
    };
    if is_english(&split(&subject.tool.description)) {
        let help = "Use a precise verb: `create-event` for an action, `start-event-creation` for a flow that the user finishes.";
        report.add(format!("{} does not say what the tool does.", quote(vague)), help).at("/name");
    }
}
