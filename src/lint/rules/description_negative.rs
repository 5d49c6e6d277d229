use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "description-negative",
    grade: Grade::GuessedNote,
    when: "A description says what not to do, rather than what the tool does.",
    why: "Limits follow from a precise description, and a prohibition puts the unwanted use in the \
        agent's mind.",
    bad: tool!("find_fares", "Do not use this tool for hotels."),
    good: tool!("find_fares", "Finds air fares between two airports."),
    checks: &[Check::Tool(check)],
};

fn check(subject: &Subject, report: &mut Report) {
    for (index, sentence) in sentences(&subject.tool.description).take(40).enumerate() {
        let words = split(sentence);
        let opening = &words[..words.len().min(5)];
        // Later in a description, "do not guess the id" is a fair instruction; only a ban on the tool counts.
        let phrases: &[&str] = match index {
            0 => &["do not use|call|invoke|run", "dont|never use|call|invoke|run", "not to? be? used? for"],
            _ => &["do not use|call this|it tool? for|to", "dont|never use|call this|it tool? for|to"],
        };
        if find_phrase(opening, phrases).is_some_and(|found| opening.join(" ").starts_with(&found)) {
            let message =
                format!("The description says what not to do: {}.", quote(sentence.trim_end_matches('.')));
            report.add(message, "Say what the tool does, and for which requests.").at("/description");
            return;
        }
    }
}
