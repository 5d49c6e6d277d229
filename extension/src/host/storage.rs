//! What the user keeps between visits: text under a key, in the extension's IndexedDB.
//!
//! Each kind of record has a key prefix of its own and carries its own format version.

use std::cell::RefCell;
use std::rc::Rc;

use idb::{
    Database, DatabaseEvent, Factory, KeyRange, ObjectStore, ObjectStoreParams, Transaction, TransactionMode,
};
use wasm_bindgen::JsValue;
use webmcp_inspector::json::record::{self, Record, RecordError};

const DATABASE: &str = "webmcp-inspector";
const RECORDS: &str = "records";

/// Why storage failed, in words for the user. A full store is one of these.
pub type StorageError = Box<dyn std::error::Error>;

pub async fn get(key: &str) -> Result<Option<String>, StorageError> {
    let (_, records) = begin(TransactionMode::ReadOnly).await?;
    Ok(records.get(JsValue::from(key))?.await?.and_then(|text| text.as_string()))
}

/// The keys that start with `prefix`, in order.
pub async fn keys(prefix: &str) -> Result<Vec<String>, StorageError> {
    let (_, records) = begin(TransactionMode::ReadOnly).await?;
    let range = KeyRange::bound(&prefix.into(), &format!("{prefix}\u{ffff}").into(), None, None)?;
    Ok(records.get_all_keys(Some(range.into()), None)?.await?.iter().filter_map(JsValue::as_string).collect())
}

pub async fn read<T: Record>(key: &str) -> Result<T, StorageError> {
    Ok(record::read(get(key).await?.as_deref())?)
}

/// Changes the record as it is stored now, which the panel of another tab may have changed, and gives it.
pub async fn update<T: Record>(key: &str, change: impl FnOnce(&mut T)) -> Result<T, StorageError> {
    let mut changed = T::default();
    replace(key, T::VERSION, |stored| {
        changed = record::read(stored)?;
        change(&mut changed);
        Ok(Some(record::write(&changed)))
    })
    .await?;
    Ok(changed)
}

/// The only way to write. `new` is given the stored text and gives what replaces it, or `None` to remove it.
/// A record that is newer than `version` is refused. One transaction reads and writes, so no other panel can
/// come between.
pub async fn replace(
    key: &str,
    version: u64,
    new: impl FnOnce(Option<&str>) -> Result<Option<String>, RecordError>,
) -> Result<(), StorageError> {
    let (transaction, records) = begin(TransactionMode::ReadWrite).await?;
    let stored = records.get(JsValue::from(key))?.await?.and_then(|text| text.as_string());
    if stored.as_ref().is_some_and(|stored| record::is_newer(stored, version)) {
        return Err(RecordError::Newer.into());
    }
    match new(stored.as_deref())? {
        Some(text) => drop(records.put(&text.into(), Some(&key.into()))?),
        None => drop(records.delete(JsValue::from(key))?),
    }
    // A quota error does not fail the request: it aborts the transaction afterwards.
    let is_written = transaction.commit()?.await?.is_committed();
    if is_written {
        Ok(())
    } else {
        Err("the browser refused to write it; its storage is probably full".into())
    }
}

/// For what cannot wait for IndexedDB: the first paint, and a panel that is closing.
pub fn local() -> Option<web_sys::Storage> {
    gloo::utils::window().local_storage().ok().flatten()
}

async fn begin(mode: TransactionMode) -> Result<(Transaction, ObjectStore), StorageError> {
    let transaction = database().await?.transaction(&[RECORDS], mode)?;
    let records = transaction.object_store(RECORDS)?;
    Ok((transaction, records))
}

async fn database() -> Result<Rc<Database>, StorageError> {
    thread_local!(static OPEN: RefCell<Option<Rc<Database>>> = const { RefCell::new(None) });
    if let Some(database) = OPEN.with_borrow(Clone::clone) {
        return Ok(database);
    }
    let mut request = Factory::new()?.open(DATABASE, Some(1))?;
    request.on_upgrade_needed(|event| {
        // A failure here shows as one in the first transaction.
        event
            .database()
            .and_then(|database| database.create_object_store(RECORDS, ObjectStoreParams::new()))
            .ok();
    });
    let database = Rc::new(request.await?);
    Ok(OPEN.with_borrow_mut(|open| open.get_or_insert(database).clone()))
}
