//! Lays JSON out for reading and for diffs: short containers on one line, the rest one member a line.

use super::{compact, tokens};
use crate::pace::pause;

/// The most bytes of a container, without white space, that stay on one line.
const INLINE: usize = 88;

pub(crate) async fn lay_out(json: &str) -> String {
    let mut text = String::with_capacity(json.len() + json.len() / 2);
    let (mut depth, mut inline_until) = (0usize, 0);
    let break_line = |text: &mut String, depth| {
        text.push('\n');
        text.extend(std::iter::repeat_n("  ", depth));
    };
    for (index, range) in tokens(json).enumerate() {
        if index % 1024 == 0 {
            pause().await;
        }
        let token = &json[range.clone()];
        if matches!(token, "{" | "[") && range.start >= inline_until {
            inline_until = short_container(&json[range.start..]).map_or(0, |length| range.start + length);
        }
        let inline = range.start < inline_until;
        if matches!(token, "}" | "]") && !inline {
            depth = depth.saturating_sub(1);
            break_line(&mut text, depth);
        }
        text.push_str(token);
        match token {
            ":" => text.push(' '),
            "," if inline => text.push(' '),
            "," => break_line(&mut text, depth),
            "{" | "[" if !inline => {
                depth += 1;
                break_line(&mut text, depth);
            }
            _ => {}
        }
    }
    text
}

/// The length of the container that `json` starts with, if it is short.
fn short_container(json: &str) -> Option<usize> {
    let end = (0..=INLINE.min(json.len())).rfind(|end| json.is_char_boundary(*end))?;
    let mut depth = 0;
    let closing = tokens(&json[..end]).find(|token| {
        match json.as_bytes()[token.start] {
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
        depth == 0
    })?;
    Some(closing.end)
}

/// The JSON of a list, without its brackets.
pub(crate) async fn compact_items(items: impl Iterator<Item: serde::Serialize>) -> String {
    let mut text = String::new();
    for item in items {
        text.extend([if text.is_empty() { "" } else { "," }, &compact(&item)]);
        pause().await;
    }
    text
}
