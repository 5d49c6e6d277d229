//! Why a text is not JSON, in the words of whoever edited it.

/// What a merge or an editor left where the parser stopped, or else the parser's own words.
pub(crate) fn syntax_fault(text: &str, error: &serde_json::Error) -> String {
    let number = error.line();
    let start: usize = text.split_inclusive('\n').take(number.saturating_sub(1)).map(str::len).sum();
    let Some((before, rest)) = text.split_at_checked(start + error.column().saturating_sub(1)) else {
        return error.to_string();
    };
    if ["<<<<<<<", "=======", "|||||||", ">>>>>>>"].iter().any(|marker| text[start..].starts_with(marker)) {
        format!("line {number} is a git conflict marker. Resolve the merge conflict")
    } else if rest.starts_with("//") || rest.starts_with("/*") {
        format!("line {number} has a comment, which JSON does not allow. Put it in a \"comment\" member")
    } else if rest.starts_with([']', '}']) && before.trim_end().ends_with(',') {
        let number = before.trim_end().lines().count();
        format!("line {number} has a trailing comma, which JSON does not allow")
    } else {
        error.to_string()
    }
}

/// Whether a member is what people add to a format that has no comments.
pub(crate) fn is_note(key: &str) -> bool {
    key.starts_with(['_', '$', '/'])
        || key.starts_with("x-")
        || ["comment", "description", "note"].contains(&key)
}

#[cfg(test)]
mod tests {
    use serde_json::Value;
    use serde_json::value::RawValue;

    use super::*;

    #[test]
    fn names_what_an_editor_left_whichever_way_the_text_is_parsed() {
        for (text, fault) in [
            ("[\r\n1,\r\n<<<<<<< HEAD\r\n2]", "line 3 is a git conflict marker"),
            ("{\"a\": 1\n=======\n}", "line 2 is a git conflict marker"),
            ("// mine\n{}", "line 1 has a comment"),
            ("{\"ä\": \"http://a\", /* b */ \"b\": 1}", "line 1 has a comment"),
            ("{}\n// end", "line 2 has a comment"),
            ("{\"a\": [1,\n]}", "line 1 has a trailing comma"),
            ("{\n\"a\": 1,\n\n}", "line 2 has a trailing comma"),
            ("[ä]", "expected value at line 1"),
        ] {
            let errors =
                [serde_json::from_str::<Value>(text).err(), serde_json::from_str::<&RawValue>(text).err()];
            for error in errors {
                let found = syntax_fault(text, &error.unwrap());
                assert!(found.starts_with(fault), "{text}: {found}");
            }
        }
    }
}
