//! How one call went.

use serde_json::{Value, json};

use super::terminal::{safe, safe_lines};
use super::{Format, Output, Report, Status, pretty};
use crate::Millis;
use crate::pace::at_once;
use crate::recording::{Call, Outcome, Received, Recording, Returned};
use crate::schema::{Problem, Validator};
use crate::secrets::{placeholder, with_removals};
use crate::text::{self, stack};
use crate::trace::Draft;

pub struct Called {
    call: Call,
    /// How its input breaks the schema.
    problems: Vec<String>,
    shows_secrets: bool,
    /// Present if it was cancelled for taking this long.
    pub timeout: Option<Millis>,
    /// What came of saving its trace, if that was asked for.
    pub saved: Option<Result<String, String>>,
}

impl Called {
    pub fn new(call: &Call, recording: &Recording, shows_secrets: bool) -> Self {
        let (mut call, mut problems) = (call.clone(), schema_problems(call).unwrap_or_default());
        if !shows_secrets {
            let mut redactor = recording.redactor();
            let trace = at_once(Draft::of(recording, Some(&[call.id])).finish(&mut redactor));
            call = trace.model_calls().next().map(|(public, ..)| public).unwrap_or_default();
            for text in problems.iter_mut().flat_map(|it| [&mut it.pointer, &mut it.message]) {
                *text = redactor.text(text, &Default::default()).into_owned();
            }
        }
        let describe = |Problem { pointer, message }| {
            let place = if pointer.is_empty() { "" } else { " at " };
            safe(&format!("The input breaks the schema{place}{pointer}: {message}")).into_owned()
        };
        Self {
            call,
            problems: problems.into_iter().map(describe).collect(),
            shows_secrets,
            timeout: None,
            saved: None,
        }
    }
}

impl Report for Called {
    fn render(&self, format: Format) -> Output {
        let call = &self.call;
        let error =
            self.timeout.map(|timeout| format!("no result in {}", text::as_typed(timeout))).or(failure(call));
        let status = Status::of(!matches!(self.saved, Some(Err(_))), error.is_none());
        let mut notes = self.problems.clone();
        let body = if format == Format::Json {
            pretty(&as_json(call, error))
        } else {
            as_text(call, error, &mut notes)
        };
        let printed = [&body].into_iter().chain(&notes).filter(|_| !self.shows_secrets);
        let removed = with_removals("", printed.flat_map(|text| placeholder::find(text)).map(|it| it.name));
        notes.extend((!removed.is_empty()).then(|| format!("{removed} --show-secrets prints them.")));
        notes.extend(self.saved.clone().and_then(Result::ok));
        let errors = Vec::from_iter(self.saved.clone().and_then(Result::err));
        Output { body, notes, errors, status, shows_secrets: self.shows_secrets }
    }
}

/// Chrome does not check a call against its schema, and trying bad input is a fair use.
fn schema_problems(call: &Call) -> Option<Vec<Problem>> {
    let validator = Validator::of(call.tool.input_schema.as_ref()?)?;
    Some(validator.problems(&call.input.as_ref()?.parse().ok()?).into_iter().take(10).collect())
}

/// What went wrong, in the most exact words that were seen.
fn failure(call: &Call) -> Option<String> {
    match (call.outcome, &call.error, &call.returned, &call.received) {
        (Outcome::Completed, ..) => None,
        (_, Some(thrown), ..) => Some(thrown.to_string()),
        (_, _, Some(Returned::Unserialisable(why)), _) => Some(format!("the result is not JSON: {why}")),
        (Outcome::ReportedFailure, ..) => Some("the result has isError: true".into()),
        (Outcome::WaitingForSubmit, ..) => Some("the form is filled in. --submit presses its button".into()),
        (Outcome::Interrupted, ..) => Some("the page went away during the call".into()),
        (.., Some(Received::Error(error))) => call.why_refused().or(Some(error.to_string())),
        (outcome, ..) => Some(outcome.label().to_lowercase()),
    }
}

fn as_json(call: &Call, error: Option<String>) -> Value {
    let mut caveats: Vec<_> = call.caveats.iter().map(|caveat| caveat.explanation().to_owned()).collect();
    let output = match &call.returned {
        Some(Returned::Json(json)) => json.parse().unwrap_or_else(|why| {
            caveats.push(format!("output is null because {why}."));
            Value::Null
        }),
        _ => Value::Null,
    };
    let (received, received_error) = match call.received_or_inferred() {
        Some((Received::Text(text), _)) => (Some(text.text), None),
        Some((Received::Error(error), _)) => (None, Some(error.to_string())),
        _ => (None, None),
    };
    let mut report = json!({
        "status": call.outcome,
        "output": output,
        "received": received,
        "error": error,
        "receivedError": received_error,
        "duration": call.duration,
        "caveats": caveats,
    });
    if let Some(destination) = &call.destination {
        let blocks: Vec<_> = destination.linked_data.iter().filter_map(|block| block.parse().ok()).collect();
        report["destination"] = json!({ "url": destination.url, "linkedData": blocks });
    }
    report
}

/// The result alone, where a script can take it. All else is a note.
fn as_text(call: &Call, error: Option<String>, notes: &mut Vec<String>) -> String {
    let mut lines = Vec::new();
    match &call.returned {
        Some(Returned::NotJson(shown)) => lines.push(safe(shown).into_owned()),
        Some(Returned::Nothing) => notes.push("The tool returned nothing.".into()),
        _ => {}
    }
    notes.extend(call.destination.as_ref().map(|to| format!("The form led to {}", safe(&to.url))));
    for payload in call.result().into_iter().chain(call.destination.iter().flat_map(|to| &to.linked_data)) {
        let cut = |length| format!("This is only the start of the result's {length} characters.");
        notes.extend(payload.full_length.map(cut));
        lines.push(payload.parse().map_or_else(|_| safe_lines(&payload.text), |value| pretty(&value)));
    }
    let took = call.duration.map(|ms| format!(" after {}", text::duration(ms))).unwrap_or_default();
    let why = error.map(|error| format!(": {}", safe(&error))).unwrap_or_default();
    notes.push(format!("{}{took}{why}", call.outcome.label()));
    let frames = call.error.iter().flat_map(|thrown| stack::frames(&thrown.stack));
    notes.extend(
        frames.filter_map(|frame| Some(format!("    at {} {}", frame.location?.in_full(), frame.function))),
    );
    notes.extend(call.caveats.iter().map(|caveat| caveat.explanation().to_owned()));
    lines.join("\n")
}
