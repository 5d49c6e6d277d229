//! Tells code from comments, strings and prose, and marks the words that the matcher wants.

use std::ops::Range;

use super::Syntax;

const WORDS: [&str; 10] = [
    "modelContext",
    "registerTool",
    "useWebMCP",
    "provideContext",
    "clearContext",
    "unregisterTool",
    "toolactivated",
    "toolcancel",
    "ontoolactivated",
    "ontoolcancel",
];
const ATTRIBUTES: [&str; 2] = ["toolname", "toolparamtitle"];
/// The most that is read twice when a quote or a slash turns out to open nothing.
const MAX_RETRY: usize = 4_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Code,
    /// The whole of a string.
    String,
    /// An attribute's name: in a tag, in JSX, or in markup inside a string.
    Attribute,
}

#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub word: &'static str,
    pub at: usize,
    pub setting: Setting,
}

pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// Where the script being read ends. Markup is being read while `at` is not before it.
    script_end: usize,
    /// For each `${` that is open, how many braces are open inside it.
    templates: Vec<u32>,
    /// Whether a slash here would divide, instead of starting a regular expression.
    after_value: bool,
    pub marks: Vec<Mark>,
}

pub(crate) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}

fn is_line_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, syntax: Syntax) -> Self {
        let script_end = if syntax == Syntax::Script { text.len() } else { 0 };
        Self { text, at: 0, script_end, templates: Vec::new(), after_value: false, marks: Vec::new() }
    }

    pub fn advance(&mut self, bytes: usize) -> bool {
        let end = self.at.saturating_add(bytes).min(self.text.len());
        while self.at < end {
            if self.at < self.script_end { self.script_token() } else { self.markup_token() }
        }
        self.at >= self.text.len()
    }

    /// The position after the next `needle` from `from`, or `limit`.
    fn after(&self, needle: &str, from: usize, limit: usize) -> usize {
        let found = self.text.get(from..limit).and_then(|rest| rest.find(needle));
        found.map_or(limit, |index| from + index + needle.len())
    }

    fn markup_token(&mut self) {
        let (bytes, length) = (self.text.as_bytes(), self.text.len());
        let start = self.after("<", self.at, length);
        self.at = start;
        if bytes[start..].starts_with(b"!--") {
            self.at = self.after("-->", start + 1, length);
        } else if bytes.get(start).is_some_and(u8::is_ascii_alphabetic) {
            self.tag();
            let tag = self.text[start..self.at].to_ascii_lowercase();
            let name = tag.split(|c: char| c.is_whitespace() || c == '>').next().unwrap_or_default();
            if name == "script" && !tag.ends_with("/>") {
                let closes = |window: &[u8]| window.eq_ignore_ascii_case(b"</script");
                let end =
                    bytes[self.at..].windows(8).position(closes).map_or(length, |index| self.at + index);
                (self.after_value, self.script_end) = (false, end);
                self.templates.clear();
                if tag.contains("json") || tag.contains("text/plain") {
                    self.at = end;
                }
            }
        }
    }

    /// Reads to the end of a start tag. Svelte puts code between braces there, `=>` included.
    fn tag(&mut self) {
        let (bytes, mut braces) = (self.text.as_bytes(), 0_u32);
        while let Some(&byte) = bytes.get(self.at) {
            self.at += 1;
            match byte {
                b'>' if braces == 0 => return,
                b'{' => braces += 1,
                b'}' => braces = braces.saturating_sub(1),
                b'"' | b'\'' if self.text[..self.at - 1].trim_end().ends_with('=') => {
                    self.at = self.after(if byte == b'"' { "\"" } else { "'" }, self.at, bytes.len());
                }
                _ if byte.is_ascii_whitespace() || matches!(byte, b':' | b'.' | b'[') => {
                    self.attribute(self.at)
                }
                _ => {}
            }
        }
    }

    /// Marks an attribute if one starts here and is given a value. Angular closes `[attr.name]` first.
    fn attribute(&mut self, at: usize) {
        let rest = &self.text.as_bytes()[at..];
        for word in ATTRIBUTES {
            if let Some((name, after)) = rest.split_at_checked(word.len())
                && name.eq_ignore_ascii_case(word.as_bytes())
                && matches!(after.trim_ascii_start(), [b'=', ..] | [b']', b'=', ..])
            {
                self.marks.push(Mark { word, at, setting: Setting::Attribute });
            }
        }
    }

    fn script_token(&mut self) {
        let (start, end) = (self.at, self.script_end);
        let bytes = &self.text.as_bytes()[..end];
        let (byte, before) = (bytes[start], start.checked_sub(1).map_or(b' ', |index| bytes[index]));
        self.at += 1;
        match (byte, bytes.get(self.at)) {
            _ if byte.is_ascii_whitespace() => return,
            // After a colon, it is a URL in JSX text.
            (b'/', Some(b'/')) if before != b':' => {
                return self.at =
                    bytes[start..].iter().position(|it| is_line_break(*it)).map_or(end, |it| start + it);
            }
            (b'/', Some(b'*')) => return self.at = self.after("*/", start + 2, end),
            _ if is_word_byte(byte) => return self.word(start),
            (b'/', next) if !self.after_value && before != b'<' && next != Some(&b'>') => self.regex(),
            // An apostrophe in JSX text follows a letter.
            (b'"' | b'\'', _) if !(is_word_byte(before) && self.after_value) => self.string(byte),
            (b'`', _) => return self.template(),
            (b'{', _) => self.templates.last_mut().into_iter().for_each(|braces| *braces += 1),
            (b'}', _) => match self.templates.pop() {
                Some(0) => return self.template(),
                Some(braces) => self.templates.push(braces - 1),
                None => {}
            },
            _ => {}
        }
        self.after_value = self.at > start + 1 || matches!(byte, b')' | b']' | b'}');
    }

    fn word(&mut self, start: usize) {
        let bytes = &self.text.as_bytes()[..self.script_end];
        self.at = start + bytes[start..].iter().take_while(|byte| is_word_byte(**byte)).count();
        let word = &self.text[start..self.at];
        self.after_value =
            !matches!(word, "return" | "typeof" | "case" | "in" | "of" | "void" | "else" | "from" | "import");
        self.mark(start..self.at, Setting::Code);
        if let Some(word) = ATTRIBUTES.into_iter().find(|attribute| *attribute == word) {
            match bytes[self.at..] {
                [b'=', b'"' | b'\'' | b'{', ..] => self.attribute(start),
                [b':', ..] => self.marks.push(Mark { word, at: start, setting: Setting::Code }),
                _ => {}
            }
        }
    }

    fn mark(&mut self, range: Range<usize>, setting: Setting) {
        let attributes = if setting == Setting::String { &ATTRIBUTES[..] } else { &[] };
        let found = self.text.get(range.clone()).filter(|found| found.len() >= 8);
        if let Some(&word) =
            found.and_then(|found| WORDS.iter().chain(attributes).find(|word| **word == found))
        {
            self.marks.push(Mark { word, at: range.start, setting });
        }
    }

    fn quoted(&mut self, range: Range<usize>) {
        self.mark(range.clone(), Setting::String);
        let inside = self.text.get(range.clone()).unwrap_or_default();
        for (index, _) in
            inside.match_indices("tool").filter(|(index, _)| inside[..*index].ends_with(char::is_whitespace))
        {
            self.attribute(range.start + index);
        }
    }

    /// A quote that its line does not close was no string, and is passed over.
    fn string(&mut self, quote: u8) {
        let (bytes, mut at) = (&self.text.as_bytes()[..self.script_end], self.at);
        while let Some(&byte) = bytes.get(at).filter(|byte| !is_line_break(**byte)) {
            if byte == quote {
                self.quoted(self.at..at);
                return self.at = at + 1;
            }
            at += if bytes[at..].starts_with(b"\\\r\n") { 3 } else { 1 + usize::from(byte == b'\\') };
        }
        if at - self.at > MAX_RETRY {
            self.at = at.min(bytes.len());
        }
    }

    fn template(&mut self) {
        let (bytes, start) = (&self.text.as_bytes()[..self.script_end], self.at);
        while self.at < bytes.len() && bytes[self.at] != b'`' && !bytes[self.at..].starts_with(b"${") {
            self.at += if bytes[self.at] == b'\\' { 2 } else { 1 };
        }
        self.quoted(start..self.at.min(bytes.len()));
        self.after_value = bytes.get(self.at) != Some(&b'$');
        if !self.after_value {
            self.templates.push(0);
        }
        self.at = bytes.len().min(self.at + if self.after_value { 1 } else { 2 });
    }

    fn regex(&mut self) {
        let bytes = &self.text.as_bytes()[..self.script_end.min(self.at + MAX_RETRY)];
        let (mut at, mut in_class) = (self.at, false);
        while let Some(&byte) = bytes.get(at).filter(|byte| !is_line_break(**byte)) {
            match byte {
                b'/' if !in_class => return self.at = at + 1,
                b'[' | b']' => in_class = byte == b'[',
                b'\\' => at += 1,
                _ => {}
            }
            at += 1;
        }
    }
}
