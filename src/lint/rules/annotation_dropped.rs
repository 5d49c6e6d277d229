use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "annotation-dropped",
    grade: Grade::Warning,
    when: "The page wrote a hint, and its polyfill or the browser lost it.",
    why: "An agent never sees the hint. With `consequentialHint` lost, it may act without asking.",
    bad: concat!(
        "<script src=\"/npm/@mcp-b/global/dist/index.iife.js\"></script>\n<script>\n",
        tool!("pay_fare", "Charges the saved card.", "annotations: { consequentialHint: true }"),
        "\n</script>"
    ),
    good: tool!("pay_fare", "Charges the saved card.", "annotations: { consequentialHint: true }"),
    checks: &[Check::Script(check)],
};

fn check(subject: &Subject, report: &mut Report) {
    let (written, kept) = (subject.tool.hints(), subject.tool.annotations);
    let hints = [
        ("readOnlyHint", written.read_only_hint, kept.read_only_hint),
        ("untrustedContentHint", written.untrusted_content_hint, kept.untrusted_content_hint),
        ("consequentialHint", written.consequential_hint, kept.consequential_hint),
        ("debugging", written.debugging, kept.debugging),
    ];
    for (hint, ..) in
        hints.into_iter().filter(|(_, written, kept)| *written && !kept && subject.refusal.is_none())
    {
        let help = "Update the polyfill or the browser, or load the polyfill only where `document.modelContext` is missing.";
        report
            .add(format!("The page sets `{hint}`, but the tool is listed without it."), help)
            .at(format!("/annotations/{hint}"));
    }
}
