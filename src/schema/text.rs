//! Gets as much of a schema as can be had from its text.

use std::borrow::Cow;

use serde_json::Value;

use crate::json::{Payload, Scalar, quote, rewrite, splice, tokens};

/// A longer schema takes too long to read and compile between two frames.
const MAX_BYTES: usize = 2_000_000;
/// Below what the JSON parser allows, and above the depth to which a schema is read.
const MAX_LEVELS: usize = 120;

/// The schema, or why there is none.
pub(crate) fn read(schema: &Payload) -> Result<Value, String> {
    if schema.text.len() > MAX_BYTES {
        return Err(format!("it is larger than {} MB", MAX_BYTES / 1_000_000));
    }
    schema.parse().or_else(|error| {
        let mended =
            Payload { text: without_lone_surrogates(&pruned(&schema.text)).into(), ..schema.clone() };
        mended.parse().map_err(|_| error.to_string())
    })
}

/// A description that was shortened in the middle of an emoji has one. It becomes U+FFFD.
fn without_lone_surrogates(text: &str) -> Cow<'_, str> {
    rewrite(text, |_, scalar| match scalar {
        Scalar::Key(text) | Scalar::String(text) if text.contains('\u{fffd}') => Some(quote(text)),
        _ => None,
    })
}

/// `text` with `{}` for what is nested too deeply.
fn pruned(text: &str) -> Cow<'_, str> {
    let (mut edits, mut level, mut cut_from) = (Vec::new(), 0usize, 0);
    for range in tokens(text) {
        match &text[range.clone()] {
            "{" | "[" => {
                level += 1;
                if level == MAX_LEVELS {
                    cut_from = range.start;
                }
            }
            "}" | "]" => {
                if level == MAX_LEVELS {
                    edits.push((cut_from..range.end, "{}".into()));
                }
                level = level.saturating_sub(1);
            }
            _ => {}
        }
    }
    splice(text, edits)
}
