use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "event-listener-misplaced",
    grade: Grade::Warning,
    when: "A script waits for `toolactivated` or `toolcancel` only on `window` or `document`.",
    why: "Chrome 156 fires them on `document.modelContext` alone, so the listener never runs.",
    bad: "window.addEventListener(\"toolactivated\", (event) => console.log(event.toolName));",
    good: "document.modelContext.addEventListener(\"toolactivated\", (event) => console.log(event.toolName));",
    checks: &[Check::Source(check)],
};

fn check(found: &Use, report: &mut Report) {
    if let (crate::source::UseKind::MisplacedListener, Some(event)) = (found.kind, &found.name) {
        let message = format!("{} no longer fires on `window` or `document`.", quote(event));
        report
            .add(message, "Listen on `document.modelContext`.")
            .js(format!("document.modelContext.addEventListener({}, listener);", js_string(event)));
    }
}
