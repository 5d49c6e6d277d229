use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "registration-churn",
    grade: Grade::Note,
    when: "An unchanged tool is removed and added again five times within ten seconds.",
    why: "An agent may look while the tool is absent. The usual cause is an effect that runs on every \
        render.",
    bad: concat!(
        "for (let render = 0; render < 6; render++) {\n",
        "  window.registration?.abort();\n",
        "  window.registration = new AbortController();\n",
        "  const tool = { name: \"add_bag\", description: \"Adds one checked bag to the booking.\", execute };\n",
        "  await document.modelContext.registerTool(tool, { signal: registration.signal });\n}"
    ),
    good: tool!("add_bag", "Adds one checked bag to the booking."),
    checks: &[Check::History(check)],
};

const LIMIT: u32 = 5;

fn check(history: &History, report: &mut Report) {
    if history.longest_burst >= LIMIT {
        let help = match history.latest.form {
            Some(_) => "Keep the form's element across renders.",
            None => "Register it once, and let `execute` read the current state.",
        };
        report.add("It is removed and added again and again, unchanged.", help).occurrences =
            history.longest_burst;
    }
}
