use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "respond-with-missing",
    grade: Grade::Error,
    when: "A form's `submit` listener calls `preventDefault()` without `respondWith()`, or calls the two \
        in the wrong order.",
    why: "Chrome fails the call, even though the form did its work.",
    bad: concat!(
        form!(concat!(named!(), " toolautosubmit"), city!()),
        "\n<script type=\"module\">\n",
        "  document.forms[0].onsubmit = (event) => event.preventDefault();\n",
        "  await call(\"find_fares\", { city: \"Oslo\" });\n</script>"
    ),
    good: concat!(
        form!(concat!(named!(), " toolautosubmit"), city!()),
        "\n<script type=\"module\">\n",
        "  document.forms[0].onsubmit = (event) => {\n",
        "    event.preventDefault();\n",
        "    if (event.agentInvoked) event.respondWith(Promise.resolve(\"2 fares\"));\n",
        "  };\n",
        "  await call(\"find_fares\", { city: \"Oslo\" });\n</script>"
    ),
    checks: &[Check::Call(check)],
};

fn check(subject: &CallSubject, report: &mut Report) {
    let message = if subject.call.has_step(&StepKind::RespondWithRefused) {
        "`respondWith()` threw: it came before `preventDefault()`, or after the listener had returned."
    } else if subject.call.has_step(&StepKind::PreventedWithoutResponse) {
        "The `submit` listener called `preventDefault()` without `respondWith()`, so the call failed."
    } else {
        return;
    };
    report
        .add(message, "Call `preventDefault()` and then `respondWith()`, both before any `await`.")
        .js("event.preventDefault();\nif (event.agentInvoked) event.respondWith(resultPromise);");
}
