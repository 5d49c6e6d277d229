use super::prelude::*;
use crate::lint::words::has_english;

pub static RULE: Rule = Rule {
    id: "parameter-format-unstated",
    grade: Grade::GuessedNote,
    when: "A parameter takes a date or time as a string, and nothing says how to write it.",
    why: "An agent may send `3/4/2030`, `March 4` or `tomorrow`.",
    bad: parameter!("departureDate: { type: \"string\", description: \"The day of the outward flight\" }"),
    good: parameter!(
        "departureDate: { type: \"string\", format: \"date\", description: \"The day of the outward flight\" }"
    ),
    checks: &[Check::Script(check)],
};

/// Words that follow the one that counts: `date_from`.
const BOUNDS: &str = "from to start end min max gte lte gt lt before after";
/// A description with one of these says how to write the value, or that any way will do.
const FORMAT_WORDS: &str =
    "yyyy mm hh iso rfc utc unix epoch format formatted natural free relative example eg";

fn check(subject: &Subject, report: &mut Report) {
    for parameter in &subject.parameters {
        let name = split(parameter.name);
        let Some(word) = name.iter().rfind(|word| !among(word, BOUNDS)) else { continue };
        let code = match word.as_str() {
            "date" | "birthdate" | "birthday" | "dob" => "format: \"date\",",
            "datetime" | "deadline" => "format: \"date-time\",",
            "time" if name.iter().any(|word| word == "date") => "format: \"date-time\",",
            "time" => "pattern: \"^([01][0-9]|2[0-3]):[0-5][0-9]$\",",
            _ => continue,
        };
        let description = parameter.opening();
        let said = split(&description);
        let stated = parameter.has_any(&["format", "pattern", "enum", "const", "examples", "example"])
            || parameter.facets[0].get("default").is_some_and(|default| default.is_string())
            || description.contains(|c: char| c.is_ascii_digit())
            || description.contains("e.g")
            || description.ends_with('…')
            || said.iter().any(|word| among(word, FORMAT_WORDS));
        let is_span =
            word == "time" && said.iter().any(|word| among(word, "long far duration minutes seconds"));
        let surely_english = said.is_empty() || said.contains(word) || has_english(&said);
        if parameter.may_be("string") && !stated && !is_span && is_english(&said) && surely_english {
            let message = format!(
                "Parameter {} sounds like a {word}, and nothing says how to write it.",
                quote(&parameter.path)
            );
            report
                .add(message, "Add `format` or `pattern`, or an example in the description.")
                .at(&parameter.pointer)
                .js(code);
        }
    }
}
