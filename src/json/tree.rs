//! Opens JSON text one level at a time, so that showing a value costs only what is shown.
//!
//! It works on the text, so it keeps long numbers as written and takes any depth and lone surrogates.

use std::ops::Range;

use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// A member of an object or array, as places in the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// With its quotes. Absent in an array.
    pub key: Option<Range<usize>>,
    pub value: Range<usize>,
}

/// The place of the one value in `text`, if it is JSON.
pub fn root(text: &str) -> Option<Range<usize>> {
    serde_json::from_str(text).ok().map(|value| place(text, value))
}

/// The members of the object or array at `container`. Anything else has none.
pub fn members(text: &str, container: Range<usize>) -> Vec<Member> {
    let json = text.get(container).unwrap_or_default();
    serde_json::Deserializer::from_str(json).deserialize_any(Members(text)).unwrap_or_default()
}

fn place(text: &str, part: &RawValue) -> Range<usize> {
    let start = part.get().as_ptr().addr() - text.as_ptr().addr();
    start..start + part.get().len()
}

struct Members<'a>(&'a str);

impl<'de> Visitor<'de> for Members<'_> {
    type Value = Vec<Member>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object or an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut members = Vec::new();
        while let Some(item) = items.next_element()? {
            members.push(Member { key: None, value: place(self.0, item) });
        }
        Ok(members)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut members = Vec::new();
        while let Some((key, value)) = entries.next_entry()? {
            members.push(Member { key: Some(place(self.0, key)), value: place(self.0, value) });
        }
        Ok(members)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opens_what_serde_json_would_refuse() {
        let deep = format!("{}{}", "[".repeat(10_000), "]".repeat(10_000));
        let text = format!(r#" {{"\ud800": 9007199254740993123456789, "deep": {deep}}}"#);
        let top = members(&text, root(&text).unwrap());
        let shown: Vec<_> = top
            .iter()
            .map(|member| (&text[member.key.clone().unwrap()], &text[member.value.clone()]))
            .collect();
        assert_eq!(shown, [(r#""\ud800""#, "9007199254740993123456789"), ("\"deep\"", &deep)]);
        assert_eq!(members(&text, top[1].value.clone())[0].value.len(), deep.len() - 2);
    }

    #[test]
    fn text_that_is_not_json_has_no_root() {
        assert_eq!(root("{\"cut\": "), None);
    }
}
