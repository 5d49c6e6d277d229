//! What the user keeps between visits: text under a key, in the extension's IndexedDB.
//!
//! Each kind of record has a key prefix of its own and carries its own format version.

use std::cell::RefCell;
use std::rc::Rc;

use idb::{
    Database, DatabaseEvent, Factory, KeyRange, ObjectStore, ObjectStoreParams, Transaction, TransactionMode,
};
use wasm_bindgen::JsValue;

const DATABASE: &str = "webmcp-inspector";
const RECORDS: &str = "records";

/// Why storage failed, in words for the user. A full store is one of these.
#[derive(Clone, Debug, PartialEq)]
pub struct StorageError(String);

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

/// Succeeds only once the record is written.
pub async fn put(key: &str, text: &str) -> Result<(), StorageError> {
    let (transaction, records) = begin(TransactionMode::ReadWrite).await?;
    records.put(&text.into(), Some(&key.into()))?;
    commit(transaction).await
}

pub async fn remove(key: &str) -> Result<(), StorageError> {
    let (transaction, records) = begin(TransactionMode::ReadWrite).await?;
    records.delete(JsValue::from(key))?;
    commit(transaction).await
}

async fn commit(transaction: Transaction) -> Result<(), StorageError> {
    // A quota error does not fail the request: it aborts the transaction afterwards.
    if transaction.commit()?.await?.is_committed() {
        Ok(())
    } else {
        Err(StorageError("the browser refused to write it; its storage is probably full".into()))
    }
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

impl From<idb::Error> for StorageError {
    fn from(error: idb::Error) -> Self {
        Self(error.to_string())
    }
}

impl std::fmt::Display for StorageError {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}
