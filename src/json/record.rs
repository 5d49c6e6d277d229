//! What is kept between visits: JSON objects that begin with the version of their format.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub trait Record: Default + Serialize + DeserializeOwned {
    const VERSION: u64 = 1;
}

/// A record that cannot be read is left as it is, for the release that can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecordError {
    #[error("a later release stored it, so it is left as it is")]
    Newer,
    #[error("what is stored is damaged, so it is left as it is")]
    Damaged,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u64,
    #[serde(flatten)]
    record: T,
}

pub fn is_newer(stored: &str, version: u64) -> bool {
    #[derive(Deserialize)]
    struct Header {
        version: u64,
    }
    serde_json::from_str(stored).is_ok_and(|header: Header| header.version > version)
}

/// Nothing stored is the default.
pub fn read<T: Record>(stored: Option<&str>) -> Result<T, RecordError> {
    let Some(stored) = stored else { return Ok(T::default()) };
    if is_newer(stored, T::VERSION) {
        return Err(RecordError::Newer);
    }
    serde_json::from_str(stored).map(|read: Versioned<T>| read.record).map_err(|_| RecordError::Damaged)
}

pub fn write<T: Record>(record: &T) -> String {
    super::compact(&Versioned { version: T::VERSION, record })
}
