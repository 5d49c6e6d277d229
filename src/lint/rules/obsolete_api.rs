use super::prelude::*;
use crate::source::UseKind;
use crate::tool::Registry;

pub static RULE: Rule = Rule {
    id: "obsolete-api",
    grade: Grade::Warning,
    when: "The page uses `provideContext`, `clearContext` or `toolparamtitle`, or uses \
        `navigator.modelContext` or `unregisterTool` other than as a guarded fallback.",
    why: "Chrome has removed these. A page that tests only for `navigator.modelContext` registers nothing \
        and shows no error.",
    bad: form!(named!(), "<label>To <input name=\"city\" toolparamtitle=\"City\"></label>", button!()),
    good: form!(
        named!(),
        "<label>To <input name=\"city\" toolparamdescription=\"The city to fly to\"></label>",
        button!()
    ),
    checks: &[Check::Script(check), Check::Form(check_form), Check::Source(check_source)],
};

const PARAM_TITLE_HELP: &str = "Remove it. An agent reads `toolparamdescription`, or else the `<label>`.";
const MOVED_HELP: &str = "Use `document.modelContext`, with the old name as a fallback if you need one.";
const MOVED_CODE: &str = "const modelContext = document.modelContext || navigator.modelContext;";

fn check(subject: &Subject, report: &mut Report) {
    if subject.tool.registry == Registry::Legacy {
        let message = "It is registered on a script's own `navigator.modelContext`, where the browser's agent cannot see it.";
        report.add(message, MOVED_HELP).js(MOVED_CODE);
    }
}

fn check_form(_: &Subject, form: &Form, report: &mut Report) {
    let titled: Vec<_> = form.controls.iter().filter(|control| control.param_title.is_some()).collect();
    if let Some(first) = titled.first() {
        let names = quote_all(titled.iter().map(|control| control.name.as_str()));
        let finding =
            report.add(format!("Chrome no longer reads `toolparamtitle`, on {names}."), PARAM_TITLE_HELP);
        if let (None, Some(title)) = (&first.description, &first.param_title) {
            finding.html(attribute("toolparamdescription", title));
        }
        finding.on(first);
    }
}

fn check_source(found: &Use, report: &mut Report) {
    let by_signal = "const registration = new AbortController();\n\
        document.modelContext.registerTool(tool, { signal: registration.signal });\n\
        registration.abort(); // Unregisters the tool.";
    let abort = "Register with a `signal`, and abort it.";
    match found.kind {
        UseKind::NavigatorModelContext => {
            report.add("Chrome no longer has `navigator.modelContext`, so code that relies on it alone registers nothing.", MOVED_HELP).js(MOVED_CODE)
        }
        UseKind::ProvideContext => report
            .add("Chrome no longer has `provideContext`.", "Register each tool on `document.modelContext`.")
            .js("for (const tool of tools) document.modelContext.registerTool(tool);"),
        UseKind::ClearContext => report.add("Chrome no longer has `clearContext`.", abort).js(by_signal),
        UseKind::UnregisterTool => {
            report.add("Chrome no longer has `unregisterTool`, so this call throws.", abort).js(by_signal)
        }
        UseKind::ParamTitle => report.add("Chrome no longer reads `toolparamtitle`.", PARAM_TITLE_HELP),
        _ => return,
    };
}
