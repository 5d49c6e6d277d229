//! The secrets that calls have had, which later calls can echo and the screen must not show.

use std::collections::HashMap;
use std::rc::Rc;

use super::{Call, CallId, DocumentId, Recording, Returned};
use crate::secrets::{Fields, Mask, Redactor};
use crate::tool::Tool;

/// Of a call that leaves the log. A sign-in is small, and reading hundreds of megabytes would freeze the panel.
const MAX_FORGOTTEN_BYTES: usize = 64 << 10;

/// Reads each definition once for many calls.
#[derive(Default)]
struct FieldsByTool(HashMap<(*const Tool, DocumentId), Fields>);

impl FieldsByTool {
    fn of(&mut self, call: &Call, recording: &Recording) -> &Fields {
        let key = (Rc::as_ptr(&call.tool), call.document);
        self.0.entry(key).or_insert_with(|| recording.fields(&call.tool, call.document))
    }
}

/// How far a reader of inputs has got.
#[derive(Debug, Default)]
pub struct InputCursor {
    next: CallId,
    /// A form's input can still change while it waits.
    unfinished: Vec<CallId>,
}

impl Recording {
    /// One that goes by the user's marks.
    pub fn redactor(&self) -> Redactor {
        Redactor::new(&self.marks)
    }

    pub fn fields(&self, tool: &Tool, document: DocumentId) -> Fields {
        Fields::of(tool, self.document(document).map_or("", |document| &document.origin), &self.marks)
    }

    /// Shows `read` each input that is new since the last time.
    pub(crate) fn read_inputs(&self, cursor: &mut InputCursor, mut read: impl FnMut(&Call, &str, &Fields)) {
        let (unfinished, mut fields) = (std::mem::take(&mut cursor.unfinished), FieldsByTool::default());
        for call in unfinished.into_iter().filter_map(|id| self.call(id)).chain(self.calls_from(cursor.next))
        {
            let may_change = call.outcome.is_pending() && (call.input.is_none() || call.tool.form.is_some());
            cursor.unfinished.extend(may_change.then_some(call.id));
            cursor.next = cursor.next.max(CallId(call.id.0 + 1));
            if let Some(input) = &call.input {
                read(call, &input.text, fields.of(call, self));
            }
        }
    }

    pub fn teach(&self, mask: &mut Mask, cursor: &mut InputCursor) {
        self.read_inputs(cursor, |_, input, fields| mask.learn(input, fields));
    }

    pub(super) fn keep_secrets_of(&mut self, forgotten: &[Call]) {
        let (mut redactor, mut fields) = (std::mem::take(&mut self.forgotten), FieldsByTool::default());
        for call in forgotten {
            let result = match &call.returned {
                Some(Returned::Json(json)) => Some(json),
                _ => None,
            };
            for payload in call.input.iter().chain(result).filter(|it| it.text.len() <= MAX_FORGOTTEN_BYTES) {
                redactor.json(&payload.text, fields.of(call, self));
            }
            if let Some(error) = call.error.as_ref().filter(|it| it.message.len() <= MAX_FORGOTTEN_BYTES) {
                redactor.text(&error.message, fields.of(call, self));
            }
        }
        self.forgotten = redactor;
    }

    /// The name and value of each secret of the calls that have left the log, in an order that does not vary.
    pub(crate) fn forgotten_secrets(&self) -> Vec<(String, String)> {
        let mut all: Vec<_> =
            self.forgotten.secrets().map(|(name, value)| (name.into(), value.into())).collect();
        all.sort();
        all
    }
}
