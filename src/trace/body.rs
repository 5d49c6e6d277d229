//! A schema, input or result in the file: JSON where it can be, and `{"$text": "…"}` where it cannot.

use std::borrow::Cow;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::json::{Payload, tokens};

/// Deeper JSON is kept as text, so that any JSON reader can open the file.
const MAX_DEPTH: usize = 100;

/// It is copied as text in both directions, which keeps every number and escape as the page wrote it.
#[derive(Clone, Debug, PartialEq)]
pub struct Body(pub Payload);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct AsText<'a> {
    #[serde(rename = "$text")]
    text: Cow<'a, str>,
    #[serde(rename = "$fullLength", default, skip_serializing_if = "Option::is_none")]
    full_length: Option<u64>,
}

impl Body {
    /// For text that is meant as JSON, where white space carries nothing.
    pub fn json(payload: &Payload) -> Self {
        let is_spaced = tokens(&payload.text).map(|token| token.len()).sum::<usize>() < payload.text.len();
        let is_json =
            is_spaced && !payload.is_cut() && serde_json::from_str::<&RawValue>(&payload.text).is_ok();
        Self(if is_json { Payload::whole(compact(&payload.text)) } else { payload.clone() })
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The JSON to write, if reading it back would give this very text.
    fn embeddable(&self) -> Option<&RawValue> {
        let text = self.text();
        let (mut depth, mut length) = (0usize, 0);
        for token in tokens(text) {
            length += token.len();
            match text.as_bytes()[token.start] {
                b'{' | b'[' if depth == MAX_DEPTH => return None,
                b'{' | b'[' => depth += 1,
                b'}' | b']' => depth = depth.checked_sub(1)?,
                _ => {}
            }
        }
        let has_lone_surrogate = text.contains("\\ud") && self.0.parse().is_err();
        if self.0.is_cut() || length < text.len() || has_lone_surrogate || is_as_text(text) {
            return None;
        }
        serde_json::from_str(text).ok()
    }
}

fn compact(json: &str) -> String {
    tokens(json).map(|token| &json[token]).collect()
}

fn is_as_text(json: &str) -> bool {
    json.starts_with("{\"$text\":") || json.starts_with("{\"$fullLength\":")
}

impl Serialize for Body {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.embeddable() {
            Some(json) => json.serialize(serializer),
            None => {
                AsText { text: self.text().into(), full_length: self.0.full_length }.serialize(serializer)
            }
        }
    }
}

impl<'de> Deserialize<'de> for Body {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = compact(<&RawValue>::deserialize(deserializer)?.get());
        if !is_as_text(&json) {
            return Ok(Self(Payload::whole(json)));
        }
        let AsText { text, full_length } = serde_json::from_str(&json).map_err(|_| {
            D::Error::custom("$text must be a string, with nothing beside it but $fullLength")
        })?;
        Ok(Self(Payload { text: text.into(), full_length }))
    }
}
