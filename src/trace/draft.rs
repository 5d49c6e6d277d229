//! A trace that still has its secrets, and so cannot be read or written.

use super::Trace;
use crate::pace::pause;
use crate::recording::{CallId, Recording};
use crate::secrets::Redactor;

/// A copy, so the recording can go on while it is finished.
pub struct Draft {
    trace: Trace,
    /// The whole log, when the trace is a selection: a selected call may echo what another was sent.
    context: Option<Trace>,
    /// The secrets of calls that have left the log.
    forgotten: Vec<(String, String)>,
    /// Whether it may have placeholders already, whose names are then taken.
    is_from_file: bool,
}

impl Draft {
    /// The whole log, or the selected calls with their pages.
    pub fn of(recording: &Recording, selection: Option<&[CallId]>) -> Self {
        let context = selection.map(|_| Trace::with_secrets(recording, None));
        let forgotten = recording.forgotten_secrets.list();
        Self { trace: Trace::with_secrets(recording, selection), context, forgotten, is_from_file: false }
    }

    /// For a trace that was edited by hand, or made of an evals.json.
    pub fn of_trace(trace: &Trace) -> Self {
        Self { trace: trace.clone(), context: None, forgotten: Vec::new(), is_from_file: true }
    }

    /// Removes the secrets, and the echoes of those that `redactor` knows. It learns this trace's.
    pub async fn finish(mut self, redactor: &mut Redactor) -> Trace {
        pause().await;
        self.trace.secrets.clear();
        if self.is_from_file {
            self.trace.removals().await.iter().for_each(|removal| redactor.reserve(&removal.name));
        }
        self.trace.show_to(redactor).await;
        if let Some(context) = &mut self.context {
            context.show_to(redactor).await;
        }
        // Last, so that this trace's own secrets get the plain names.
        self.forgotten.iter().for_each(|(name, value)| redactor.learn(name, value));
        self.trace.redact(redactor).await;
        self.trace
    }
}
