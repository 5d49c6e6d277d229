//! MCP's envelope around a result: `{"content": [{"type": "text", "text": "…"}]}`.

use std::borrow::Cow;

use super::tokens::unquote;
use super::{Payload, quote, tokens, tree};

const MEMBERS: [&str; 4] = ["content", "structuredContent", "isError", "_meta"];
/// A list draws many previews a frame, so of a longer result only the start is read.
const PREVIEW_BYTES: usize = 16 << 10;

impl Payload {
    /// What is inside, if this is an envelope: JSON where the text is JSON, and a list for several blocks.
    pub fn unwrapped(&self) -> Option<Self> {
        // The search spares nearly every other result a parse.
        if self.is_cut() || !self.text.contains("content") {
            return None;
        }
        // A tool can return the envelope as a string, and its caller gets the same text.
        let text = if self.text.starts_with("\"{") { unquote(&self.text) } else { Cow::from(&*self.text) };
        tree::root(&text).and_then(|root| content(&text[root])).map(Self::whole)
    }

    /// The text for a one-line preview. It may be only the start.
    pub fn preview(&self) -> Cow<'_, str> {
        let end = (0..=self.text.len().min(PREVIEW_BYTES)).rfind(|end| self.text.is_char_boundary(*end));
        let start = &self.text[..end.unwrap_or_default()];
        if start.len() == self.text.len() && !self.is_cut() {
            return self.unwrapped().map_or(start.into(), |inside| inside.text.to_string().into());
        }
        let inside = start.strip_prefix(r#"{"content":[{"type":"text","text":"#);
        inside.filter(|it| it.starts_with('"')).map_or(start.into(), unquote)
    }
}

fn content(envelope: &str) -> Option<String> {
    let members = entries(envelope);
    let list = member(&members, "content").filter(|list| list.starts_with('['))?;
    // Any other member makes it the tool's own data, and would be hidden.
    if !members.iter().all(|(key, _)| MEMBERS.contains(&&**key)) {
        return None;
    }
    let blocks: Vec<_> = entries(list).into_iter().map(|(_, block)| (block, text_of(block))).collect();
    match &blocks[..] {
        [] => member(&members, "structuredContent").map(String::from),
        [(_, Some(text))] => Some(as_json(text).unwrap_or_else(|| text.to_string())),
        _ if blocks.iter().all(|(_, text)| text.is_none()) => None,
        _ => {
            let items = blocks.iter().map(|(block, text)| match text {
                Some(text) => as_json(text).unwrap_or_else(|| quote(text)),
                None => block.to_string(),
            });
            Some(format!("[{}]", items.collect::<Vec<_>>().join(",")))
        }
    }
    .filter(|inside| !inside.trim().is_empty())
}

fn text_of(block: &str) -> Option<Cow<'_, str>> {
    let members = entries(block);
    let text = member(&members, "text").filter(|text| text.starts_with('"'))?;
    (member(&members, "type")? == "\"text\"").then(|| unquote(text))
}

/// Without its layout, and with its numbers as written.
fn as_json(text: &str) -> Option<String> {
    tree::root(text).map(|_| tokens(text).map(|token| &text[token]).collect())
}

/// The keys and JSON values of an object, or the items of an array under empty keys.
fn entries(json: &str) -> Vec<(Cow<'_, str>, &str)> {
    let members = tree::members(json, 0..json.len()).into_iter();
    members.map(|it| (it.key.map(|key| unquote(&json[key])).unwrap_or_default(), &json[it.value])).collect()
}

fn member<'a>(members: &[(Cow<str>, &'a str)], name: &str) -> Option<&'a str> {
    members.iter().find(|(key, _)| key == name).map(|(_, value)| *value)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn text(text: &str) -> Value {
        json!({ "type": "text", "text": text })
    }

    #[test]
    fn gives_what_is_inside() {
        let image = json!({ "type": "image", "data": "AA==" });
        for (envelope, inside) in [
            (
                json!({ "content": [text("{\n \"id\": 12345678901234567890123, \"a\": \"b c\"}")] }),
                r#"{"id":12345678901234567890123,"a":"b c"}"#,
            ),
            (json!({ "isError": true, "content": [text("No \"seats\"")] }), r#"No "seats""#),
            (
                json!({ "content": [text("Two"), text("[1, 2]"), image] }),
                r#"["Two",[1,2],{"type":"image","data":"AA=="}]"#,
            ),
            (json!({ "content": [], "structuredContent": { "n": 1 } }), r#"{"n":1}"#),
            (json!({ "content": [text("7")] }).to_string().into(), "7"),
        ] {
            let result = Payload::of(&envelope);
            assert_eq!((result.unwrapped(), &*result.preview()), (Some(Payload::whole(inside)), inside));
        }
    }

    #[test]
    fn leaves_alone_what_only_looks_like_one() {
        for value in [
            json!({ "content": [text("Hello")], "title": "A post" }),
            json!({ "content": [{ "type": "paragraph", "text": "Hello" }] }),
            json!({ "content": [{ "type": "text", "text": 1 }] }),
            json!({ "content": { "a": text("Hello") } }),
            json!({ "content": [text("")] }),
            json!({ "content": [] }),
            json!([{ "content": [text("Hello")] }]),
            json!("{content"),
        ] {
            let result = Payload::of(&value);
            assert_eq!((result.unwrapped(), &*result.preview()), (None, &*result.text));
        }
    }

    #[test]
    fn a_long_or_cut_result_has_a_preview_too() {
        let long =
            Payload::of(&json!({ "content": [text(&json!({ "a": "é".repeat(20_000) }).to_string())] }));
        let cut = Payload { text: long.text[..48].into(), full_length: Some(20_050) };
        assert!([&long, &cut].iter().all(|it| it.preview().starts_with(r#"{"a":"é"#)));
        assert_eq!((long.unwrapped().is_some(), cut.unwrapped()), (true, None));
    }
}
