//! Undoes the escapes that hide an echo, and remembers where each part of the text was.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Escaping {
    /// `%26`, `%C3%A4`, `%E4`
    Percent,
    /// `&amp;`, `&#38;`, `&#x26;`
    Html,
    /// `\"`, `\/`, `\u0026`, `\x26`
    Backslash,
}

pub(super) struct Unescaped {
    pub text: String,
    /// The end of each escape: in `text`, and in the original.
    ends: Vec<(usize, usize)>,
}

impl Unescaped {
    pub(crate) fn original(&self, range: Range<usize>) -> Range<usize> {
        let place = |at: usize| {
            let passed = &self.ends[..self.ends.partition_point(|(end, _)| *end <= at)];
            passed.last().map_or(at, |(end, original)| original + at - end)
        };
        place(range.start)..place(range.end)
    }
}

impl Escaping {
    /// `None` if `text` has no such escapes.
    pub fn undo(self, text: &str) -> Option<Unescaped> {
        let mark = match self {
            Self::Percent => '%',
            Self::Html => '&',
            Self::Backslash => '\\',
        };
        let (mut plain, mut ends, mut copied) = (String::new(), Vec::new(), 0);
        for (at, _) in text.match_indices(mark) {
            let Some((length, letter)) = self.read(&text[at + 1..]).filter(|_| at >= copied) else {
                continue;
            };
            plain.push_str(&text[copied..at]);
            plain.push(letter);
            copied = at + 1 + length;
            ends.push((plain.len(), copied));
        }
        (!ends.is_empty()).then(|| Unescaped { text: plain + &text[copied..], ends })
    }

    /// The length and meaning of the escape whose first character came before `rest`.
    fn read(self, rest: &str) -> Option<(usize, char)> {
        let hex = |range: Range<usize>| number(rest.get(range)?, 16);
        let (length, code) = match (self, rest.bytes().next()?) {
            (Self::Html, _) => {
                let name = &rest[..rest.bytes().take(10).position(|byte| byte == b';')?];
                (name.len() + 1, entity(name)?)
            }
            (_, b'u') => match hex(1..5)? {
                high @ 0xd800..0xdc00 => (11, 0x10000 + ((high & 0x3ff) << 10 | hex(7..11)? & 0x3ff)),
                code => (5, code),
            },
            (Self::Percent, _) => {
                let byte = |at: usize| hex(at..at + 2).filter(|_| at == 0 || rest.as_bytes()[at - 1] == b'%');
                let bytes: Vec<_> = [0, 3, 6, 9].into_iter().map_while(byte).map(|byte| byte as u8).collect();
                match bytes.utf8_chunks().next()?.valid().chars().next() {
                    Some(letter) => (3 * letter.len_utf8() - 1, letter.into()),
                    // `escape()` writes Latin-1, and so does a form on an old page.
                    None => (2, bytes[0].into()),
                }
            }
            (_, b'x') => (3, hex(1..3)?),
            (_, byte) => (1, byte.is_ascii_punctuation().then_some(byte.into())?),
        };
        Some((length, char::from_u32(code)?))
    }
}

fn entity(name: &str) -> Option<u32> {
    let named = [("amp", '&'), ("lt", '<'), ("gt", '>'), ("quot", '"'), ("apos", '\'')];
    match name.strip_prefix('#') {
        Some(digits) => digits.strip_prefix(['x', 'X']).map_or(number(digits, 10), |hex| number(hex, 16)),
        None => named.into_iter().find(|(known, _)| *known == name).map(|(_, letter)| letter.into()),
    }
}

fn number(digits: &str, radix: u32) -> Option<u32> {
    u32::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))
}
