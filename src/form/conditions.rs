//! Fields that come and go with `if` and `dependentSchemas`. One that goes takes its value out of the input,
//! and brings it along when it is back.

use std::collections::BTreeSet;

use super::{Edit, Editor, Label};
use crate::json::pointer;

/// Taking a value out can change a condition in turn, and a schema can make that go round for ever.
const MAX_ROUNDS: usize = 8;

/// The fields that the schema named before an edit.
pub(super) struct Before {
    named: BTreeSet<String>,
    /// At and below this pointer the edit itself decides what there is.
    edited: String,
}

impl Editor {
    /// `None` where no edit can change which fields there are.
    pub(super) fn before(&self, at: &str, edit: &Edit) -> Option<Before> {
        let is_list = |parent: &&str| self.value.pointer(parent).is_some_and(|it| it.is_array());
        let list = pointer::split(at).map(|(parent, _)| parent).filter(is_list);
        let edited = list.filter(|_| matches!(edit, Edit::Remove | Edit::MoveTo(_))).unwrap_or(at).into();
        self.catalog.graph.has_conditions().then(|| Before { named: self.named_fields(), edited })
    }

    pub(super) fn follow_conditions(&mut self, Before { mut named, edited }: Before) {
        for _ in 0..MAX_ROUNDS {
            let before = std::mem::replace(&mut named, self.named_fields());
            if before == named {
                return;
            }
            let is_elsewhere = |at: &&String| pointer::within(at, &edited).is_none();
            // Parents sort first, so an object goes and comes back whole.
            for at in before.difference(&named).filter(is_elsewhere) {
                if let Some(value) = self.take_member(at) {
                    self.locals.retain(|other, _| pointer::within(other, at).is_none());
                    self.local(at).set_aside = Some(value);
                }
            }
            for at in named.difference(&before).filter(is_elsewhere) {
                let value = self.locals.get_mut(at).and_then(|local| local.set_aside.take());
                if let Some(value) = value.filter(|_| self.value.pointer(at).is_none()) {
                    self.apply(at, Edit::Set(value));
                }
            }
        }
    }

    fn named_fields(&self) -> BTreeSet<String> {
        let rows = self.sheet(usize::MAX).rows.into_iter();
        rows.filter(|row| matches!(row.label, Label::Name(_))).map(|row| row.pointer.clone()).collect()
    }

    fn take_member(&mut self, at: &str) -> Option<serde_json::Value> {
        let (parent, key) = pointer::split(at)?;
        self.value.pointer_mut(parent)?.as_object_mut()?.shift_remove(&*key)
    }
}
