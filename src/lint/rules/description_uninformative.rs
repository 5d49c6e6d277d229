use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "description-uninformative",
    grade: Grade::GuessedWarning,
    when: "A description only repeats the name, or is a placeholder.",
    why: "It tells an agent nothing that the name did not.",
    bad: tool!("list_trips", "List the trips"),
    good: tool!("list_trips", "Lists the traveller's booked trips, soonest first."),
    checks: &[Check::Tool(check)],
};

const PLACEHOLDERS: &str = "todo tbd fixme xxx wip placeholder description desc test asdf foo";

fn check(subject: &Subject, report: &mut Report) {
    let tool = subject.tool;
    if let Some(fault) = fault(&tool.name, &tool.description) {
        let help = "Say what the tool does, what it returns and when to use it.";
        report.add(format!("The description {fault}"), help).at("/description");
    }
    let help = "Say what the value means, and give its unit, format or source.";
    for parameter in &subject.parameters {
        // A list of values or a format already says what a short description leaves out.
        let name =
            if parameter.has_any(&["enum", "const", "format", "pattern"]) { "" } else { parameter.name };
        if let Some(fault) = parameter.description().and_then(|text| fault(name, text)) {
            report
                .add(format!("The description of {} {fault}", quote(&parameter.path)), help)
                .at(&parameter.pointer);
        }
    }
    // A control's name often is its label, and rightly.
    for control in tool.form.iter().flat_map(|form| &form.controls) {
        if let Some(fault) = control.description.as_ref().and_then(|text| fault("", text)) {
            report.add(format!("The description of {} {fault}", quote(&control.name)), help).on(control);
        }
    }
}

fn fault(name: &str, description: &str) -> Option<String> {
    let text = description.trim();
    if text.is_empty() || text.len() > 400 {
        return None;
    }
    let words = split(text);
    let said: Vec<_> = words
        .iter()
        .filter(|word| !matches!(word.as_str(), "a" | "an" | "the" | "this" | "tool"))
        .map(|word| stem(word))
        .collect();
    let name = split(name);
    let is_named = |word: &&str| name.iter().any(|part| stem(part) == *word);
    if !name.is_empty() && !said.is_empty() && said.iter().all(is_named) && is_english(&words) {
        return Some(format!("only repeats the name: {}.", quote(text.trim_end_matches('.'))));
    }
    // "Todo" is also a word, in English and in Spanish.
    let marked = ["TODO:", "FIXME", "TBD", "Lorem ipsum"].iter().any(|mark| text.starts_with(mark));
    let only_a_mark = matches!(said[..], [only] if among(only, PLACEHOLDERS)) && text != "Todo";
    (marked || only_a_mark || words.is_empty()).then(|| format!("is a placeholder: {}.", quote(text)))
}
