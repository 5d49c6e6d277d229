//! One call of a tool, by any caller.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::DocumentId;
use crate::Millis;
use crate::json::Payload;
use crate::tool::Tool;

/// Rises in the order in which calls were recorded, and is never used again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CallId(pub u32);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Call {
    pub id: CallId,
    pub document: DocumentId,
    /// The definition that it ran against.
    pub tool: Rc<Tool>,
    pub caller: Caller,
    pub started: Millis,
    /// Present once it has ended, if that was seen.
    pub duration: Option<Millis>,
    /// JSON. Absent when it could not be captured.
    pub input: Option<Payload>,
    pub outcome: Outcome,
    /// What the tool gave back. A cancelled call can have one too.
    pub returned: Option<Returned>,
    /// What the tool threw.
    pub error: Option<Box<Thrown>>,
    /// What the caller got, where that was seen. See also [`Call::received_or_inferred`].
    pub received: Option<Received>,
    /// Where a form's submission led.
    pub destination: Option<Box<Destination>>,
    pub steps: Vec<Step>,
    pub caveats: Vec<Caveat>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Caller {
    /// Run from the panel or by the `call` verb.
    You,
    Replay,
    Probe,
    Agent,
    /// The page's own `executeTool`.
    Page,
    /// The browser's agent, another extension or a CDP client: nothing tells them apart.
    #[default]
    External,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    #[default]
    Running,
    WaitingForSubmit,
    Completed,
    /// Completed, with `isError: true` in its result.
    ReportedFailure,
    Threw,
    /// The browser refused the input or the result, or found no such tool.
    Refused,
    Cancelled,
    /// Its document went away first.
    Interrupted,
    /// It began, and nothing could see how it ended.
    Unobserved,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Returned {
    /// A value as JSON text, so a string is in quotes.
    Json(Payload),
    /// `undefined`.
    Nothing,
    /// A value that JSON has no word for (`NaN`, `10n`, a function), with the text that a caller gets for it.
    NotJson(String),
    /// Serialising it threw, with this message. The caller gets a failure.
    Unserialisable(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Thrown {
    /// Empty when the value was not an `Error`.
    pub name: String,
    pub message: String,
    pub stack: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Received {
    /// Plain text, which may or may not be JSON.
    Text(Payload),
    /// A real `null`: the form navigated.
    Null,
    Error(Box<Thrown>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Destination {
    pub url: String,
    /// The text of its `application/ld+json` blocks.
    pub linked_data: Vec<Payload>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// Since the call's start.
    pub after: Millis,
    pub kind: StepKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum StepKind {
    Execute,
    /// The browser changed these controls.
    Filled(Box<[String]>),
    /// The browser refused these fields or keys. Each has its name, a colon and the cause.
    Invalid(Box<[String]>),
    Activated(Option<Highlight>),
    /// A `submit` event with `agentInvoked`.
    Submitted(Highlight),
    RespondWith,
    /// `respondWith` threw: it came too late, or before `preventDefault`.
    RespondWithRefused,
    /// The submit was prevented, and nobody responded.
    PreventedWithoutResponse,
    Returned,
    Threw,
    Reset,
    /// The form was removed or redefined.
    Redefined,
    /// The tool's `signal` aborted.
    Aborted,
    /// `toolcancel`.
    Cancelled,
    Navigated,
}

/// Whether `:tool-form-active` and `:tool-submit-active` matched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Highlight {
    pub form: bool,
    pub submit: bool,
}

/// Something about a call that was inferred, or could not be captured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Caveat {
    InputRebuilt,
    NotHooked,
    RefusalInferred,
    AnswerNotDelivered,
    TakenOver,
    EventsDropped,
    UnknownTool,
}

impl Call {
    /// What the tool returned as JSON text, or else the text that its caller got.
    pub fn result(&self) -> Option<&Payload> {
        match (&self.returned, &self.received) {
            (Some(Returned::Json(text)), _) | (None, Some(Received::Text(text))) => Some(text),
            _ => None,
        }
    }

    /// What the tool threw, or else the error that its caller got.
    pub fn any_error(&self) -> Option<&Thrown> {
        let received = if let Some(Received::Error(error)) = &self.received { Some(error) } else { None };
        self.error.as_ref().or(received).map(|error| &**error)
    }

    /// Why the browser refused a form's call, where its own error does not say: only Chrome 156's `UnknownError` does.
    pub fn why_refused(&self) -> Option<String> {
        let is_untold =
            self.outcome == Outcome::Refused && self.any_error().is_none_or(|it| it.name != "UnknownError");
        self.steps.iter().filter(|_| is_untold).find_map(|step| match &step.kind {
            StepKind::Invalid(faults) => Some(faults.join(" ")),
            StepKind::PreventedWithoutResponse => {
                Some("The page called preventDefault() without respondWith().".into())
            }
            _ => None,
        })
    }

    /// What the caller got, and whether that is inferred from the browser's rules instead of seen.
    pub fn received_or_inferred(&self) -> Option<(Received, bool)> {
        match &self.received {
            Some(received) => Some((received.clone(), false)),
            None => self.infer_received().map(|received| (received, true)),
        }
    }

    fn infer_received(&self) -> Option<Received> {
        if self.tool.registry != crate::tool::Registry::Native {
            return None;
        }
        let text = |text: &str| Some(Received::Text(Payload::whole(text)));
        let failure = |message: &str| {
            let error = Thrown { name: "UnknownError".into(), message: message.into(), stack: String::new() };
            Some(Received::Error(Box::new(error)))
        };
        match (self.outcome, &self.returned) {
            (Outcome::Threw, _) | (Outcome::Refused, Some(Returned::Unserialisable(_))) => {
                failure("a general failure, without the tool's message")
            }
            (Outcome::Completed | Outcome::ReportedFailure, Some(returned)) => match returned {
                Returned::Json(json) if &*json.text == "\"\"" => text("Operation succeeded"),
                Returned::Json(json) => match serde_json::from_str::<String>(&json.text) {
                    Ok(string) => text(&string),
                    Err(_) => Some(Received::Text(json.clone())),
                },
                Returned::Nothing => text("undefined"),
                Returned::NotJson(shown) => text(shown),
                Returned::Unserialisable(_) => None,
            },
            _ => None,
        }
    }

    pub(super) fn payload_bytes(&self) -> usize {
        self.result().map_or(0, |result| result.text.len())
            + self.error.as_ref().map_or(0, |error| error.message.len() + error.stack.len())
            + self.input.as_ref().map_or(0, |input| input.text.len())
    }

    /// Whether it has a step of this kind, whatever that step's details.
    pub(crate) fn has_step(&self, kind: &StepKind) -> bool {
        self.steps.iter().any(|step| std::mem::discriminant(&step.kind) == std::mem::discriminant(kind))
    }
}

impl Outcome {
    pub const ALL: [Self; 9] = [
        Self::Running,
        Self::WaitingForSubmit,
        Self::Completed,
        Self::ReportedFailure,
        Self::Threw,
        Self::Refused,
        Self::Cancelled,
        Self::Interrupted,
        Self::Unobserved,
    ];

    pub fn is_pending(self) -> bool {
        matches!(self, Self::Running | Self::WaitingForSubmit)
    }

    pub(crate) fn is_failure(self) -> bool {
        matches!(self, Self::ReportedFailure | Self::Threw | Self::Refused)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Running => "Running",
            Self::WaitingForSubmit => "Waiting for submit",
            Self::Completed => "Completed",
            Self::ReportedFailure => "Reported failure",
            Self::Threw => "Threw",
            Self::Refused => "Refused",
            Self::Cancelled => "Cancelled",
            Self::Interrupted => "Interrupted",
            Self::Unobserved => "End not seen",
        }
    }
}

impl Caller {
    pub fn label(self) -> &'static str {
        match self {
            Self::You => "you",
            Self::Replay => "replay",
            Self::Probe => "probe",
            Self::Agent => "agent",
            Self::Page => "page",
            Self::External => "external",
        }
    }
}

impl std::fmt::Display for Thrown {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match (self.name.as_str(), self.message.as_str()) {
            (only, "") | ("", only) => f.write_str(only),
            (name, message) => write!(f, "{name}: {message}"),
        }
    }
}

impl std::fmt::Display for StepKind {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Self::Execute => "execute",
            Self::Filled(names) => return write!(f, "filled {}", names.join(", ")),
            Self::Invalid(faults) => return write!(f, "invalid {}", faults.join(" ")),
            Self::Activated(None) => "toolactivated",
            Self::Activated(Some(highlight)) => return write!(f, "toolactivated ({highlight})"),
            Self::Submitted(highlight) => return write!(f, "submit with agentInvoked ({highlight})"),
            Self::RespondWith => "respondWith",
            Self::RespondWithRefused => "respondWith threw",
            Self::PreventedWithoutResponse => "preventDefault without respondWith",
            Self::Returned => "returned",
            Self::Threw => "threw",
            Self::Reset => "cancelled by a form reset",
            Self::Redefined => "cancelled, because the form was removed or changed",
            Self::Aborted => "signal aborted",
            Self::Cancelled => "toolcancel",
            Self::Navigated => "navigated",
        })
    }
}

impl std::fmt::Display for Highlight {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let state = |holds| if holds { "on" } else { "off" };
        write!(f, ":tool-form-active {}, :tool-submit-active {}", state(self.form), state(self.submit))
    }
}

impl Caveat {
    pub fn explanation(self) -> &'static str {
        match self {
            Self::InputRebuilt => {
                "The input is rebuilt from the form's state: a page cannot see another caller's arguments."
            }
            Self::NotHooked => {
                "The tool was registered before the inspector could watch it. Reload the page to capture all of each call. If it stays so, add your polyfill or origin trial token before the script that registers it, not in that script."
            }
            Self::RefusalInferred => {
                "The refusal is inferred from the form's state. Only the caller has the browser's message."
            }
            Self::AnswerNotDelivered => "The document went away before the caller was seen to get an answer.",
            Self::TakenOver => "A later call took over the form. The browser never answers this one.",
            Self::EventsDropped => "Events were dropped while it ran, and its end may be among them.",
            Self::UnknownTool => "No tool of this name was listed when it was called.",
        }
    }
}
