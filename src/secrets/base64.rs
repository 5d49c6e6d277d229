//! Reads the parts of a text that may be base64, in either alphabet.

use std::ops::Range;
use std::sync::LazyLock;

use data_encoding::{BASE64_NOPAD, Encoding};

static LENIENT: LazyLock<Encoding> = LazyLock::new(|| {
    let mut specification = BASE64_NOPAD.specification();
    (specification.translate.from, specification.translate.to) = ("-_".into(), "+/".into());
    specification.check_trailing_bits = false;
    specification.encoding().expect("the specification is a constant")
});

pub(super) struct Decoded {
    pub text: String,
    /// Otherwise it is read as Latin-1, which `btoa` writes, and is most likely no text at all.
    pub is_utf8: bool,
}

pub(super) fn decode(encoded: &str) -> Option<Decoded> {
    let digits = encoded.trim_end_matches('=').as_bytes();
    let bytes = LENIENT.decode(&digits[..digits.len() - usize::from(digits.len() % 4 == 1)]).ok()?;
    Some(match String::from_utf8(bytes) {
        Ok(text) => Decoded { text, is_utf8: true },
        Err(error) => {
            Decoded { text: error.as_bytes().iter().copied().map(char::from).collect(), is_utf8: false }
        }
    })
}

/// The user and the password in the token of `Basic …`.
pub(super) fn credentials(token: &str) -> Option<[String; 2]> {
    let decoded = decode(token).filter(|decoded| decoded.is_utf8)?;
    decoded.text.split_once(':').map(|(user, password)| [user.to_owned(), password.to_owned()])
}

/// Each stretch of base64 in whose meaning `judge` finds something.
pub(super) fn find<T>(text: &str, mut judge: impl FnMut(&Decoded) -> Option<T>) -> Vec<(Range<usize>, T)> {
    let mut finds = Vec::new();
    let padded = |range: Range<usize>| {
        range.start..range.end + text[range.end..].bytes().take(2).take_while(|byte| *byte == b'=').count()
    };
    for run in runs(text, 0..text.len(), b"+/-_") {
        let Some(whole) = decode(&text[run.clone()]) else { continue };
        let before = finds.len();
        // Its marks may belong to the text around it: `/session/…`, `token_…`.
        if !whole.is_utf8 {
            let mut read = |part: Range<usize>| {
                let found = judge(&decode(&text[part.clone()]).filter(|_| part != run)?)?;
                Some((padded(part), found))
            };
            let prefix = text[run.clone()].find(['-', '_']).map_or(0, |at| at + 1);
            finds.extend(runs(text, run.clone(), b"+").filter_map(&mut read));
            if finds.len() == before {
                finds.extend(read(run.start + prefix..run.end));
            }
        }
        if finds.len() == before {
            finds.extend(judge(&whole).map(|found| (padded(run), found)));
        }
    }
    finds
}

/// The runs of letters, digits and `marks`, but for ordinary words: encoded text has capitals all through it.
fn runs<'a>(text: &'a str, within: Range<usize>, marks: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
    let mut start = within.start;
    let runs = text.as_bytes()[within].split(|byte| !byte.is_ascii_alphanumeric() && !marks.contains(byte));
    runs.filter_map(move |run| {
        let range = start..start + run.len();
        start = range.end + 1;
        (run.len() >= 4 && run[1..].iter().any(u8::is_ascii_uppercase)).then_some(range)
    })
}
