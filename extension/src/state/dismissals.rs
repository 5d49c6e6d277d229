//! What the user has dismissed on the inspected origin, kept in storage.

use std::cell::RefCell;

use wasm_bindgen_futures::spawn_local;
use webmcp_inspector::lint::{Dismissed, Finding};

use super::findings::findings;
use crate::host::storage::{self, StorageError};
use crate::state::store;

#[derive(Default)]
pub struct Dismissals {
    origin: RefCell<String>,
    dismissed: RefCell<Dismissed>,
}

impl Dismissals {
    pub fn hides(&self, finding: &Finding) -> bool {
        self.dismissed.borrow().hides(finding)
    }

    pub fn hides_its_rule(&self, finding: &Finding) -> bool {
        self.dismissed.borrow().hides_rule(finding.rule)
    }

    pub fn origin(&self) -> String {
        self.origin.borrow().clone()
    }

    /// Switches to the dismissals of `origin`.
    pub fn follow(&'static self, origin: &str) {
        if self.origin.replace(origin.to_owned()) != origin {
            self.show(async |key| storage::read(key).await);
        }
    }

    pub fn change(&'static self, change: impl FnOnce(&mut Dismissed) + 'static) {
        self.show(async |key| storage::update(key, change).await);
    }

    /// Takes up the present origin's record as `get` gives it, unless the page has left that origin by then.
    fn show(&'static self, get: impl AsyncFnOnce(&str) -> Result<Dismissed, StorageError> + 'static) {
        let origin = self.origin();
        spawn_local(async move {
            let stored = get(&format!("dismissed/{origin}")).await;
            let dismissed =
                stored.inspect_err(|error| store().fail(format!("Cannot keep dismissed findings: {error}.")));
            if origin == self.origin()
                && self.dismissed.replace(dismissed.unwrap_or_default()) != *self.dismissed.borrow()
            {
                findings().summarise();
            }
        });
    }
}
