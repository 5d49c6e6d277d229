use super::prelude::*;
use crate::recording::Caveat;

pub static RULE: Rule = Rule {
    id: "input-invalid",
    grade: Grade::Warning,
    when: "A caller's input broke the tool's schema.",
    why: "Chrome does not check input, so the tool ran with it. If an agent sent it, the definition may \
        be unclear.",
    bad: concat!(
        "await ",
        parameter!("bags: { type: \"integer\", description: \"Checked bags per traveller\" }"),
        "\nawait call(\"update_trip\", { bags: \"two\" });"
    ),
    good: concat!(
        "await ",
        parameter!("bags: { type: \"integer\", description: \"Checked bags per traveller\" }"),
        "\nawait call(\"update_trip\", { bags: 2 });"
    ),
    checks: &[Check::Call(check)],
};

fn check(subject: &CallSubject, report: &mut Report) {
    let call = subject.call;
    // A probe breaks the schema on purpose, and a rebuilt input is not what the caller sent.
    if call.caller == Caller::Probe || call.caveats.contains(&Caveat::InputRebuilt) {
        return;
    }
    let Some(input) = call.input.as_ref().and_then(|input| input.parse().ok()) else { return };
    if let Some(problems) =
        subject.input_validator().and_then(|validator| describe_problems(validator.problems(&input), &input))
    {
        let help = match call.tool.form {
            Some(_) => "Make the control's label or `toolparamdescription` say what it takes.",
            None => {
                "Check input in `execute` and say what is wrong. Make the description say what the parameter takes."
            }
        };
        report.add(format!("A call's input broke the schema. {problems}"), help);
    }
}
