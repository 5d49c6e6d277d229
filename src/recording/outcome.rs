//! Judges how a call ended, from what its tool gave and what its caller got.

use super::{Call, Outcome, Received, Returned, StepKind, Thrown};
use crate::json::Payload;
use crate::tool::Registry;

pub(super) fn outcome_at_tool(call: &Call) -> Option<Outcome> {
    match (&call.error, &call.returned) {
        (Some(_), _) => Some(Outcome::Threw),
        (None, Some(Returned::Unserialisable(_))) => Some(Outcome::Refused),
        (None, Some(Returned::Json(json))) => Some(outcome_of_result(json)),
        (None, Some(_)) => Some(Outcome::Completed),
        (None, None) => None,
    }
}

fn outcome_of_result(result: &Payload) -> Outcome {
    #[derive(serde::Deserialize)]
    struct Flagged {
        #[serde(rename = "isError")]
        is_error: bool,
    }
    // The search spares nearly every result a parse.
    let text = &result.text;
    let failed = text.starts_with('{')
        && text.contains("\"isError\"")
        && serde_json::from_str(text).is_ok_and(|result: Flagged| result.is_error);
    if failed { Outcome::ReportedFailure } else { Outcome::Completed }
}

pub(super) fn outcome_at_caller(call: &Call, received: &Received) -> Outcome {
    let at_tool = outcome_at_tool(call);
    match received {
        Received::Text(text) => match at_tool {
            // Some implementations turn a throw or a circular result into text.
            Some(Outcome::Refused) => Outcome::Completed,
            at_tool => at_tool.unwrap_or_else(|| outcome_of_result(text)),
        },
        Received::Null => at_tool.unwrap_or(Outcome::Completed),
        Received::Error(error) => match at_tool {
            Some(Outcome::Threw) => Outcome::Threw,
            _ if is_browsers_form(call) => outcome_of_form(call, error),
            _ if error.message.starts_with("Tool execution cancelled") => Outcome::Cancelled,
            Some(_) => Outcome::Refused,
            None if ran_and_failed(error) => Outcome::Threw,
            None if call.has_step(&StepKind::Execute) => Outcome::Interrupted,
            None => Outcome::Refused,
        },
    }
}

fn is_browsers_form(call: &Call) -> bool {
    call.tool.form.is_some() && call.tool.registry == Registry::Native
}

/// Each version of Chrome has other words for why a form gave no result, so its steps decide.
fn outcome_of_form(call: &Call, error: &Thrown) -> Outcome {
    let has = |steps: &[StepKind]| steps.iter().any(|step| call.has_step(step));
    if has(&[StepKind::Invalid(Box::default()), StepKind::PreventedWithoutResponse])
        && call.returned.is_none()
    {
        // Without the hook, a response is not seen.
        if error.message.contains("promise was rejected") { Outcome::Threw } else { Outcome::Refused }
    } else if has(&[StepKind::Reset, StepKind::Redefined])
        || error.name == "AbortError"
        || error.message.starts_with("Tool execution cancelled")
    {
        Outcome::Cancelled
    } else {
        Outcome::Refused
    }
}

/// Whether a caller's error says that the tool's own code failed.
pub(super) fn ran_and_failed(error: &Thrown) -> bool {
    error.name == "OperationError"
        || error.message.starts_with("Tool was executed but")
        || error.message.contains("promise was rejected")
}
