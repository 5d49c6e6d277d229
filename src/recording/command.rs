//! What the core asks of a page. `drive::Outbox` sends these.

use serde::{Deserialize, Serialize};

use super::Caller;
use crate::tool::Registry;

/// Names one of our own calls. `Recording::requested` finds the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RequestId(pub u64);

/// Sent to the link as JSON. `document` is a `Document::key`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Command {
    Run(Run),
    Cancel {
        document: String,
        request: RequestId,
    },
    /// Presses the submit button of a form tool.
    Submit {
        document: String,
        name: String,
    },
    /// Resets a form tool, which is the only way to end another caller's wait.
    Reset {
        document: String,
        name: String,
    },
    Navigate {
        url: String,
    },
    Reload {},
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub document: String,
    pub request: RequestId,
    pub name: String,
    /// JSON text.
    pub input: String,
    pub caller: Caller,
    #[serde(default)]
    pub registry: Registry,
}
