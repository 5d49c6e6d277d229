//! A trace that still has its secrets, and so cannot be read or written.

use super::Trace;
use super::extent::Extent;
use crate::pace::{at_once, pause};
use crate::recording::{CallId, Recording};
use crate::secrets::Redactor;

/// A copy, so the recording can go on while it is finished.
pub struct Draft {
    trace: Trace,
    /// The rest of the log: a call may echo what another was sent, or what an earlier page's URL had.
    context: Option<Trace>,
    /// The secrets of calls that have left the log.
    forgotten: Vec<(String, String)>,
    /// Whether it may have placeholders already, whose names are then taken.
    is_from_file: bool,
}

impl Draft {
    /// The whole log or the selected calls, with the pages that they need. No calls need the present page.
    pub fn of(recording: &Recording, selection: Option<&[CallId]>) -> Self {
        let extent = Extent::of(recording, selection);
        let context = extent.rest(recording).map(|rest| Trace::with_secrets(recording, &rest));
        let forgotten = recording.forgotten_secrets();
        Self { trace: Trace::with_secrets(recording, &extent), context, forgotten, is_from_file: false }
    }

    /// For a trace that was edited by hand, or made of an evals.json.
    pub fn of_trace(trace: &Trace) -> Self {
        Self { trace: trace.clone(), context: None, forgotten: Vec::new(), is_from_file: true }
    }

    /// Removes the secrets, and the echoes of those that `redactor` knows. It learns this trace's.
    pub async fn finish(mut self, redactor: &mut Redactor) -> Trace {
        self.teach(redactor).await;
        self.trace.redact(redactor).await;
        self.trace
    }

    /// `redactor`, once it has met every secret, for a text that may echo one.
    pub fn redactor(mut self, mut redactor: Redactor) -> Redactor {
        at_once(self.teach(&mut redactor));
        redactor
    }

    async fn teach(&mut self, redactor: &mut Redactor) {
        pause().await;
        if self.is_from_file {
            self.trace.removals().await.iter().for_each(|removal| redactor.reserve(&removal.name));
        }
        self.trace.show_to(redactor).await;
        if let Some(context) = &mut self.context {
            context.show_to(redactor).await;
        }
        // Last, so that this trace's own secrets get the plain names.
        self.forgotten.iter().for_each(|(name, value)| redactor.learn(name, value));
    }
}
