use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "untrusted-hint-missing",
    grade: Grade::GuessedNote,
    when: "A tool returns reviews, comments, mail or other people's text, and lacks \
        `untrustedContentHint`.",
    why: "Whoever wrote that text can put orders in it. The hint tells an agent to treat it as data.",
    bad: tool!(
        "get_reviews",
        "Lists what travellers wrote about an airline.",
        "annotations: { readOnlyHint: true }"
    ),
    good: tool!(
        "get_reviews",
        "Lists what travellers wrote about an airline.",
        "annotations: { readOnlyHint: true, untrustedContentHint: true }"
    ),
    checks: &[Check::Script(check)],
};

const OTHERS_TEXT: &str = "reviews comments emails messages posts tweets replies testimonials";
/// These count only at the end of a name. Elsewhere they are too often a verb, or part of "mail account".
const ONE_TEXT: &str = "review comment tweet thread mail inbox";
/// With one of these, the tool returns something about the texts, or text that no stranger wrote.
const NOT_THE_TEXT: &str = "count number ids settings status stats console log error rates times sent";

fn check(subject: &Subject, report: &mut Report) {
    let hints = subject.tool.hints();
    let reads =
        hints.read_only_hint || subject.intent.as_ref().is_some_and(|intent| intent.effect == Effect::Reads);
    if !reads
        || hints.untrusted_content_hint
        || super::annotation_unknown::attempted(subject, "untrustedContentHint")
    {
        return;
    }
    let name = split(&subject.tool.name);
    let mut opening = split(sentences(&subject.tool.description).next().unwrap_or_default());
    opening.truncate(6);
    let words = || name.iter().chain(&opening);
    let found =
        words().find(|word| among(word, OTHERS_TEXT)).or(name.last().filter(|word| among(word, ONE_TEXT)));
    if let Some(word) = found.filter(|_| !words().any(|word| among(word, NOT_THE_TEXT))) {
        let message =
            format!("It seems to return other people's text ({}), but is not marked untrusted.", quote(word));
        report
            .add(message, "Add the hint to `annotations`.")
            .at("/annotations")
            .js("untrustedContentHint: true,");
    }
}
