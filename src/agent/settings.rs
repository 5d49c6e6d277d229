//! The panel's choice of model, and the form in which it is stored.

use serde::{Deserialize, Serialize};

use super::model::{Endpoint, Model, ModelError, PRESETS, Preset, Remote};
use crate::json::record::Record;

pub const BUILT_IN: &str = "built-in";
pub const CUSTOM: &str = "custom";
pub const MAX_STEP_LIMIT: u32 = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    /// A preset's id, [`BUILT_IN`] or [`CUSTOM`]. Empty until the user has chosen.
    pub provider: String,
    pub endpoint: String,
    pub model: String,
    pub step_limit: u32,
    pub with_debugging: bool,
}

/// A key that the user asked to have remembered. It is filed under its endpoint.
#[derive(Default, Serialize, Deserialize)]
pub struct SavedKey {
    pub key: String,
}

impl Record for Settings {}
impl Record for SavedKey {}

impl Default for Settings {
    fn default() -> Self {
        let (provider, endpoint, model, with_debugging) = Default::default();
        Self { provider, endpoint, model, with_debugging, step_limit: super::DEFAULT_STEP_LIMIT }
    }
}

impl Settings {
    pub fn preset(&self) -> Option<Preset> {
        PRESETS.into_iter().find(|preset| preset.id == self.provider)
    }

    /// A preset brings its endpoint, and a model to start from.
    pub fn choose(&mut self, provider: String) {
        self.provider = provider;
        let (endpoint, model) =
            self.preset().map_or(("", ""), |preset| (preset.endpoint, preset.example_model));
        (self.endpoint, self.model) = (endpoint.to_owned(), model.to_owned());
    }

    /// `key_of` is asked for the key of the chosen endpoint and no other.
    pub fn model(&self, key_of: impl FnOnce(&Endpoint) -> String) -> Result<Model, ModelError> {
        match self.provider.as_str() {
            "" => Err(ModelError::NotChosen),
            BUILT_IN => Ok(Model::BuiltIn),
            _ => {
                let endpoint = Endpoint::parse(&self.endpoint)?;
                let key = key_of(&endpoint);
                Remote::new(endpoint, &self.model, &key).map(Model::Remote)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::record;

    #[test]
    fn version_1_opens_and_a_later_one_is_left_alone() {
        let stored = r#"{"version":1,"provider":"custom","endpoint":"http://h/v1","model":"m","stepLimit":4,"withDebugging":true}"#;
        let settings: Settings = record::read(Some(stored)).unwrap();
        assert_eq!(settings.model(|_| String::new()).unwrap().to_string(), "m at h");
        assert_eq!(record::write(&settings), stored);
        assert_eq!(
            record::read::<Settings>(Some(&stored.replace(":1,", ":2,"))),
            Err(record::RecordError::Newer)
        );
        assert_eq!(record::read::<SavedKey>(Some(r#"{"version":1,"key":"k"}"#)).unwrap().key, "k");
    }
}
