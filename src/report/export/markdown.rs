//! A bug report in Markdown. A page's words go only into code spans and code blocks, where they stay text.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use crate::json::{Payload, lay_out};
use crate::pace::{at_once, pause};
use crate::recording::{Call, Outcome, Received, Returned, Thrown};
use crate::report::markdown::{MAX_BLOCK, block, code};
use crate::text::{count, duration, shorten};
use crate::trace::Trace;

pub(crate) async fn markdown(trace: &Trace) -> String {
    let failed = trace.calls.iter().filter(|call| Outcome::from(call.outcome).is_failure()).count();
    let generator = Some(&trace.generator).filter(|generator| !generator.is_empty());
    let credit =
        generator.map(|generator| format!(" Recorded with {}.", code(generator))).unwrap_or_default();
    let mut parts = vec![
        "# WebMCP bug report".to_owned(),
        format!("{}, {failed} failed.{credit}", count(trace.call_count(), "call")),
    ];
    parts.extend(
        (!trace.secrets.is_empty())
            .then(|| format!("{} Each is marked `{{{{secret:NAME}}}}`.", trace.with_removals(""))),
    );
    parts.push("## Steps to reproduce".to_owned());
    let (mut place, mut tools) = (None, BTreeMap::new());
    for (index, (call, url, in_frame)) in trace.model_calls().enumerate() {
        let here = (trace.calls[index].page, url);
        if place.replace(here) != Some(here) {
            let kind = if in_frame { "In the frame" } else { "On the page" };
            parts.push(format!("{kind} {}:", code(url)));
        }
        parts.push(format!("### {}. {}: {}", index + 1, code(&call.tool.name), call.outcome.label()));
        describe(&call, &mut parts);
        let (name, id) = (call.tool.name.clone(), &trace.calls[index].tool);
        let definitions: &mut IndexMap<_, _> = tools.entry(name).or_default();
        definitions.entry(id).or_insert((call.tool, Vec::new())).1.push((index + 1).to_string());
        pause().await;
    }
    parts.extend((!tools.is_empty()).then(|| "## Tools called".to_owned()));
    for (name, definitions) in tools {
        for (tool, steps) in definitions.values() {
            let badges: Vec<_> = tool.badges().map(|badge| format!(" ({})", badge.label())).collect();
            let plural = if steps.len() > 1 { "s" } else { "" };
            let which = (definitions.len() > 1).then(|| format!(", as in step{plural} {}", steps.join(", ")));
            parts.push(format!("### {}{}{}", code(&name), badges.concat(), which.unwrap_or_default()));
            parts.push(block("text", &tool.description));
            parts.extend(tool.input_schema.as_ref().map(|schema| json("Input schema", schema)));
        }
    }
    parts.join("\n\n") + "\n"
}

fn describe(call: &Call, parts: &mut Vec<String>) {
    let took = call.duration.map(|time| format!(" It took {}.", duration(time))).unwrap_or_default();
    parts.push(format!("Caller: {}.{took}", call.caller.label()));
    parts.extend(call.input.as_ref().map(|input| json("Input", input)));
    parts.extend(match (&call.returned, &call.received) {
        (Some(Returned::Json(result)), _) => Some(json("Result", result)),
        (Some(Returned::Nothing), _) => Some("It returned `undefined`.".to_owned()),
        (Some(Returned::NotJson(shown)), _) => Some(format!("It returned {}.", code(shown))),
        (Some(Returned::Unserialisable(why)), _) => {
            Some(format!("Its result could not be serialised: {}", code(why)))
        }
        (None, Some(Received::Text(text))) => Some(json("The caller received", text)),
        (None, _) => None,
    });
    parts.extend(
        call.error.as_ref().map(|error| format!("It threw:\n\n{}", block("text", &with_stack(error)))),
    );
    if let Some(Received::Error(error)) = &call.received {
        parts.push(format!("The caller received {}.", code(&error.to_string())));
    }
    parts.extend(call.destination.as_ref().map(|to| format!("It led to {}.", code(&to.url))));
    parts.extend(call.caveats.iter().map(|caveat| caveat.explanation().to_owned()));
}

fn with_stack(error: &Thrown) -> String {
    let frames = crate::text::stack::frames(&error.stack)
        .filter_map(|frame| Some(format!("\n    at {} ({})", frame.function, frame.location?.in_full())));
    error.to_string() + &frames.collect::<String>()
}

fn json(label: &str, payload: &Payload) -> String {
    let start = shorten(&payload.text, MAX_BLOCK);
    if payload.is_cut() || start.len() != payload.text.len() {
        let length = payload.length();
        return format!("{label} (the start of {length} characters):\n\n{}", block("text", &start));
    }
    let block = if payload.parse().is_ok() {
        block("json", &at_once(lay_out(&start)))
    } else {
        block("text", &start)
    };
    format!("{label}:\n\n{block}")
}
