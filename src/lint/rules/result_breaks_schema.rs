use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "result-breaks-schema",
    grade: Grade::Warning,
    when: "A result does not fit the tool's `outputSchema`.",
    why: "Nothing enforces the schema, and a caller that trusts it misreads the result.",
    bad: called!(
        "outputSchema: { type: \"object\", required: [\"bags\"], properties: { bags: { type: \"integer\" } } }",
        "execute: () => ({ bags: \"2\" })"
    ),
    good: called!(
        "outputSchema: { type: \"object\", required: [\"bags\"], properties: { bags: { type: \"integer\" } } }",
        "execute: () => ({ bags: 2 })"
    ),
    checks: &[Check::Call(check)],
};

fn check(subject: &CallSubject, report: &mut Report) {
    if subject.call.outcome == Outcome::Completed
        && let Some(validator) = subject.output_validator()
        && let Some(result) = subject.returned_value()
        // In a result of MCP's shape, the schema is for this member.
        && let value = result.get("structuredContent").unwrap_or(&result)
        && let Some(problems) = describe_problems(validator.problems(value), value)
    {
        let message = format!("A result broke `outputSchema`. {problems}");
        report.add(message, "Correct the result, or the schema.").at("/outputSchema");
    }
}
