//! Every event that the capture scripts send, by who may send it. Commands go the other way: see `command`.
//!
//! The link hands over lines of text. `@KEY` names the document whose port the next lines came from. Any
//! other line is a letter for its sender (`l`ink, `r`elay or `h`ook), then `[time, event]` in JSON. The
//! relay writes the letter and the time, so a page that subverts the hook can forge a [`HookEvent`] and nothing more.

use serde::Deserialize;

use super::frames::Frame;
use super::{Access, Highlight, Navigation, Received, RequestId, Returned, Run, Thrown};
use crate::Millis;
use crate::json::Payload;
use crate::tool::{Form, Registry, Tool, Written};

pub enum Line<'a> {
    Source(&'a str),
    Link(Millis, LinkEvent),
    Relay(Millis, RelayEvent),
    Hook(Millis, HookEvent),
}

impl<'a> Line<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let (sender, rest) = line.split_at_checked(1)?;
        match sender {
            "@" => Ok(Self::Source(rest)),
            "l" => serde_json::from_str(rest).map(|(time, event)| Self::Link(time, event)),
            "r" => serde_json::from_str(rest).map(|(time, event)| Self::Relay(time, event)),
            "h" => serde_json::from_str(rest).map(|(time, event)| Self::Hook(time, event)),
            _ => return None,
        }
        .ok()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum LinkEvent {
    /// A document is now the contents of a frame.
    Document {
        key: String,
        parent: Option<String>,
        frame: i64,
        url: String,
        how: Navigation,
    },
    /// Whether the top frame is on its way to another document.
    Navigating(bool),
    Moved {
        key: String,
        url: String,
    },
    /// Its port closed. Anything that it sent has arrived.
    Gone {
        key: String,
    },
    Unreachable {
        key: String,
        why: Access,
    },
    Sent(Run),
    Undelivered {
        request: RequestId,
    },
    /// The tab opened another one.
    Opened {
        url: String,
        linked_data: Vec<Payload>,
    },
    Dropped {
        count: u64,
    },
    /// The extension was reloaded or removed, which cuts off every page that it had open.
    Invalidated {},
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum RelayEvent {
    Hello {
        origin: String,
        name: String,
        /// Among its parent's frames.
        position: Option<usize>,
    },
    Access(Access),
    /// The DOM is parsed.
    Ready {
        linked_data: Vec<Payload>,
    },
    Loaded {},
    Forms(Vec<Form>),
    Frames(Vec<Frame>),
    /// A development server swapped a module.
    HotUpdate {},
    /// `getTools()` was called. What the hook says after this is newer than its answer.
    Listing {},
    Listed(Listing),
    Accepted(Accepted),
    Settled(Settled),
    Activated {
        name: String,
        form: Option<FormState>,
    },
    Cancelled {
        name: String,
    },
    FormSubmitted {
        name: String,
        form: FormState,
    },
    /// It was waiting for a person when the watch began.
    FormWaiting {
        name: String,
        form: FormState,
    },
    /// The submit event's listeners have run. `target` is as the form or its button names it.
    FormDispatched {
        name: String,
        prevented: bool,
        target: String,
    },
    /// The form stopped being `:tool-form-active`.
    FormIdle {
        name: String,
        why: IdleCause,
        #[serde(default)]
        invalid: Vec<String>,
    },
    Dropped {
        count: u64,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum HookEvent {
    /// `late` when the page's scripts ran before the hook.
    Installed {
        late: bool,
    },
    Registered(Box<Attempt>),
    Refused {
        attempt: Box<Attempt>,
        error: Thrown,
    },
    /// The page has done with a registration, or with one that was refused.
    Unregistered {
        id: u32,
        name: String,
        #[serde(default)]
        stack: String,
    },
    /// How many promises of `waitForToolsUntil` are pending.
    Announced(u32),
    Listing {
        registry: Registry,
    },
    Listed {
        registry: Registry,
        listing: Listing,
    },
    /// The page called `executeTool`.
    Requested(Request),
    Answered {
        id: u32,
        received: Received,
        aborted: bool,
    },
    /// These two are for our own calls to a polyfill's tools.
    Accepted(Accepted),
    Settled(Settled),
    /// `execute` began.
    Started {
        id: u32,
        name: String,
        input: Option<Payload>,
    },
    /// The page called `respondWith` on a form's submit event. An `Ended` with this id follows.
    Responding {
        id: u32,
        name: String,
    },
    RespondRefused {
        name: String,
    },
    Aborted {
        id: u32,
    },
    Ended {
        id: u32,
        ms: Millis,
        returned: Option<Returned>,
        error: Option<Box<Thrown>>,
    },
    /// A polyfill's `toolactivated` and `toolcancel`, which the relay cannot read.
    Activated {
        name: String,
    },
    Cancelled {
        name: String,
    },
}

/// One call of `registerTool`.
#[derive(Deserialize)]
pub struct Attempt {
    pub id: u32,
    /// When it was made, which can be long before anyone watched.
    pub at: Millis,
    pub registry: Registry,
    pub tool: Tool,
    pub written: Written,
    #[serde(default)]
    pub flaws: Vec<Flaw>,
}

/// What the hook saw of an attempt that the definition's text cannot show.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Flaw {
    NoName,
    NoExecute,
    SignalAborted,
}

/// How a registry's tools differ from its last listing.
#[derive(Deserialize)]
pub struct Listing {
    /// Nothing is assumed from earlier listings.
    pub whole: bool,
    pub changed: Vec<Tool>,
    pub removed: Vec<String>,
    /// This is only some of `changed`, and the next part has more.
    #[serde(default)]
    pub more: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub id: u32,
    pub name: String,
    pub input: Option<Payload>,
    /// The tool is in the same document.
    pub own: bool,
    /// Its signal was aborted beforehand, so it will reach no tool.
    #[serde(default)]
    pub already_aborted: bool,
}

/// `executeTool` is about to be called for us. `input` is written as the hook will write it, to pair the two.
#[derive(Deserialize)]
pub struct Accepted {
    pub request: RequestId,
    pub input: Option<Payload>,
}

#[derive(Deserialize)]
pub struct Settled {
    pub request: RequestId,
    pub received: Received,
    /// The caller's own signal was aborted.
    pub aborted: bool,
}

/// A form while an agent uses it.
#[derive(Deserialize)]
pub struct FormState {
    /// Each name with the values that it would submit.
    pub values: Vec<(String, Vec<String>)>,
    /// The controls that the browser has just changed.
    pub filled: Vec<String>,
    /// Those that have just failed validation, each with its message.
    #[serde(default)]
    pub invalid: Vec<String>,
    pub highlight: Highlight,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum IdleCause {
    Reset,
    Invalid,
    Redefined,
}
