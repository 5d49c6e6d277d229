//! What the user has dismissed on the inspected origin, kept in storage.

use std::cell::RefCell;

use futures::lock::Mutex;
use wasm_bindgen_futures::spawn_local;
use webmcp_inspector::lint::{Dismissed, Finding};

use super::state::findings;
use crate::storage;
use crate::store::{Notice, store};

#[derive(Default)]
pub struct Dismissals {
    origin: RefCell<String>,
    dismissed: RefCell<Dismissed>,
    /// Makes each reading and writing of the record wait for the one before.
    turn: Mutex<()>,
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
            self.update(None);
        }
    }

    pub fn change(&'static self, change: impl FnOnce(&mut Dismissed) + 'static) {
        self.update(Some(Box::new(change)));
    }

    /// Starts from the stored record, which the panel of another tab may have changed.
    fn update(&'static self, change: Option<Change>) {
        let origin = self.origin();
        spawn_local(async move {
            let _turn = self.turn.lock().await;
            let dismissed =
                read_and_change(&format!("dismissed/{origin}"), change).await.unwrap_or_else(|error| {
                    store().notify(Notice::Failed(format!("Cannot keep dismissed findings: {error}.")));
                    Dismissed::default()
                });
            if origin == self.origin() && self.dismissed.replace(dismissed) != *self.dismissed.borrow() {
                findings().summarise();
            }
        });
    }
}

type Change = Box<dyn FnOnce(&mut Dismissed)>;

async fn read_and_change(key: &str, change: Option<Change>) -> Result<Dismissed, String> {
    let stored = storage::get(key).await.map_err(|error| error.to_string())?;
    let read = stored.map_or_else(|| Ok(Dismissed::default()), |text| serde_json::from_str(&text));
    let mut dismissed = read.map_err(|_| "the stored record is damaged, or from a newer version")?;
    if let Some(change) = change {
        change(&mut dismissed);
        let text = serde_json::to_string(&dismissed).map_err(|error| error.to_string())?;
        storage::put(key, &text).await.map_err(|error| error.to_string())?;
    }
    Ok(dismissed)
}
