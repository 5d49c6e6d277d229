//! Version 1 of the file, member for member. docs/trace.schema.json describes the same.
//!
//! Every later release must open these files, so nothing here is renamed or removed, and no type of the
//! in-memory model appears in it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::body::Body;
use super::mirrors::{
    Access, Annotations, Caller, Cause, Caveat, Form, Highlight, Navigation, Obstacle, Outcome, Registry,
    Thrown,
};
use super::notes::Notes;
use crate::Millis;
use crate::evals::present;
use crate::secrets::Shape;

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    #[serde(flatten, skip_deserializing)]
    pub(super) notes: Notes,
    pub(super) format: String,
    pub(super) version: u64,
    #[serde(default)]
    pub generator: String,
    /// RFC 3339. Every `at` counts milliseconds from here.
    pub(super) started: String,
    /// Where the placeholders are. Replay goes by the placeholders themselves, and takes only the shapes from here.
    #[serde(default)]
    pub secrets: Vec<Removal>,
    #[serde(default)]
    pub checks: Vec<Check>,
    pub(crate) pages: Vec<Page>,
    /// By name, with `#2` and so on for further definitions of one name.
    pub(crate) tools: BTreeMap<String, Tool>,
    pub(crate) calls: Vec<Call>,
    #[serde(default)]
    pub(crate) events: Vec<Event>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Removal {
    pub name: String,
    /// From the root of the file.
    pub pointer: String,
    /// What a replay holds a live value to, when the secret itself is not known.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shape: Option<Shape>,
}

/// Lets one path of a tool's calls differ in a replay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    #[serde(flatten, skip_deserializing)]
    pub(crate) notes: Notes,
    pub tool: String,
    /// A JSON Pointer such as `/result/id`, in which `*` is any one segment.
    pub path: String,
    pub rule: Rule,
    /// For [`Rule::Pattern`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub pattern: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    Ignore,
    Type,
    /// A list must have the same items.
    AnyOrder,
    Pattern,
}

/// A top-level page or a frame's document.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Page {
    #[serde(flatten, skip_deserializing)]
    pub(crate) notes: Notes,
    /// Empty for steps that were written, not recorded: they start wherever the replay does.
    pub url: String,
    pub origin: String,
    /// An earlier position in `pages`.
    #[serde(skip_serializing_if = "is_default")]
    pub parent: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    pub at: Millis,
    /// Whether it was in the tab when the trace was made.
    pub present: bool,
    pub loaded: bool,
    pub listed: bool,
    pub hooked: bool,
    pub access: Access,
    #[serde(skip_serializing_if = "is_default")]
    pub polyfills: Vec<Registry>,
    pub tools: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub tools_over_limit: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub not_registered: Vec<Refusal>,
    #[serde(skip_serializing_if = "is_default")]
    pub forms: Vec<Form>,
    /// When a development server swapped a module.
    #[serde(skip_serializing_if = "is_default")]
    pub hot_updates: Vec<Millis>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tool {
    #[serde(flatten, skip_deserializing)]
    pub(crate) notes: Notes,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub title: String,
    #[serde(default)]
    pub description: String,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub input_schema: Option<Body>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub output_schema: Option<Body>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub annotations: Annotations,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hints_filtered: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub registry: Registry,
    #[serde(default, skip_serializing_if = "is_default")]
    pub written: Option<Written>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub form: Option<Form>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Written {
    pub members: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub annotation_keys: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub annotations: Annotations,
    #[serde(deserialize_with = "present", skip_serializing_if = "is_default")]
    pub output_schema: Option<Body>,
    #[serde(skip_serializing_if = "is_default")]
    pub exposed_to: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub stack: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    pub tool: String,
    pub cause: Cause,
    #[serde(default, skip_serializing_if = "is_default")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub obstacle: Option<Obstacle>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    #[serde(flatten, skip_deserializing)]
    pub(crate) notes: Notes,
    pub tool: String,
    pub page: usize,
    #[serde(default)]
    pub caller: Caller,
    #[serde(default)]
    pub at: Millis,
    #[serde(default, skip_serializing_if = "is_default")]
    pub duration: Option<Millis>,
    /// When the call was made whose result was accepted for this one. Times in the result are near that.
    #[serde(default, skip_serializing_if = "is_default")]
    pub accepted_at: Option<Millis>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub input: Option<Body>,
    pub outcome: Outcome,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub result: Option<Body>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub result_not_json: Option<NotJson>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub error: Option<Thrown>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub received: Option<Received>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub destination: Option<Destination>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lifecycle: Vec<(Millis, Moment)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub caveats: Vec<Caveat>,
    /// Pointers into `input` at which a replay sends the recorded value, not a fresh one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unlinked: Vec<String>,
    /// Present for a step from evals.json, which has matchers in place of a recorded result.
    #[serde(default, skip_serializing_if = "is_default")]
    pub expect: Option<Expectation>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NotJson {
    Undefined,
    Shown(String),
    Unserialisable(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Received {
    /// The text of `result`.
    Result,
    Text(Body),
    Null,
    Error(Thrown),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Destination {
    pub url: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub linked_data: Vec<Body>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Expectation {
    #[serde(default, deserialize_with = "present", skip_serializing_if = "is_default")]
    pub result: Option<Body>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Moment {
    Execute,
    Filled(Vec<String>),
    Invalid(Vec<String>),
    Activated,
    FormActivated(Highlight),
    Submitted(Highlight),
    RespondWith,
    RespondWithRefused,
    PreventedWithoutResponse,
    Returned,
    Threw,
    Reset,
    Redefined,
    Aborted,
    Cancelled,
    Navigated,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    #[serde(flatten, skip_deserializing)]
    pub(crate) notes: Notes,
    pub at: Millis,
    pub page: usize,
    /// The position of a call that has the same `at` and came after this. Otherwise calls come first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub before_call: Option<usize>,
    #[serde(flatten)]
    pub kind: EventKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum EventKind {
    Activated {
        tool: String,
    },
    Cancelled {
        tool: String,
    },
    Added {
        tool: String,
    },
    Removed {
        tool: String,
    },
    Refused(Refusal),
    Navigated {
        url: String,
        how: Navigation,
        /// The times of the navigations just before it, to pages that are not in the trace.
        #[serde(default, skip_serializing_if = "is_default")]
        via: Vec<Millis>,
    },
    Dropped {
        count: u64,
    },
}
