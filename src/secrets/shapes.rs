//! What a value looks like, which decides where its name has an innocent sense too.

use serde::{Deserialize, Serialize};

use super::lexicon::STATUS_VALUES;
use super::names::{Sense, words};
use crate::text::words::{among, split_key};

/// What is known of the place that a value is in.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Surroundings {
    pub in_url: bool,
    pub has_card: bool,
    pub has_address: bool,
    pub has_user: bool,
}

impl Sense {
    /// Whether `value` is a secret under a name of this sense.
    pub fn fits(self, value: &str, around: Surroundings) -> bool {
        let (value, digits) = (value.trim(), digit_count(value));
        match self {
            _ if is_blank(value) || is_status(value) => false,
            // The shell's `PWD` is a folder.
            Self::Password => !["/home/", "/Users/"].iter().any(|folder| value.starts_with(folder)),
            Self::Credential => !is_to_fill_in(value),
            Self::Pass => around.has_user || is_cryptic(value),
            // `Authorization` has a scheme before it, and maybe parameters.
            Self::Secrets | Self::Token => {
                is_cryptic(value) || !is_address(value) && !value.contains("://") && noise(value) >= 16
            }
            Self::Session => is_random(value) || digits >= 16,
            Self::Key if around.in_url => is_random(value),
            // A list's keys are UUIDs, a bucket's are files, and a publishable one is public.
            Self::Key => {
                value.len() >= 16
                    && is_random(value)
                    && !has_uuid(value)
                    && !is_file(value)
                    && !value.starts_with("pk_")
            }
            Self::Cookie => is_random(value) && !value.trim_end_matches('=').contains('='),
            Self::Code => digits >= 4 || is_cryptic(value),
            Self::BareCode => {
                around.has_card && (3..=4).contains(&digits) || around.in_url && is_random(value)
            }
            // India's postal codes have six digits.
            Self::PinCode if digits == 6 => !around.has_address && (around.has_card || around.has_user),
            Self::Pin if digits == 6 => !around.has_address || around.has_card,
            Self::Pin | Self::PinCode => (4..=12).contains(&digits),
            Self::CardNumber => (12..=19).contains(&digits),
            Self::CardCode => digits >= 3 || is_cryptic(value),
            Self::Expiry => is_expiry(value),
            Self::CardDetail => around.has_card && is_expiry(value),
            Self::Account => {
                digits >= 6 || value.len() >= 15 && digit_count(value.get(2..4).unwrap_or("")) == 2
            }
            Self::Signature => around.in_url && is_random(value),
            Self::Link | Self::Innocent => false,
        }
    }

    /// Whether it reads its surroundings, which cost a pass over the whole text.
    pub fn looks_around(self) -> bool {
        matches!(self, Self::Pass | Self::BareCode | Self::Pin | Self::PinCode | Self::CardDetail)
    }
}

/// Empty, or masked already.
pub(super) fn is_blank(value: &str) -> bool {
    value.chars().all(|letter| matches!(letter, '*' | '•' | ' '))
}

fn is_status(value: &str) -> bool {
    let word = value.trim_matches(['[', ']', '<', '>']);
    word.len() < 10 && among(&word.to_ascii_lowercase(), STATUS_VALUES)
}

/// `YOUR_API_KEY`, `<key>` or `${KEY}`, in a manual.
fn is_to_fill_in(value: &str) -> bool {
    let is_yours = value.get(..5).is_some_and(|start| among(&start.to_ascii_lowercase(), "your_ your-"));
    is_yours || value.starts_with('<') && value.ends_with('>') || value.starts_with("${")
}

/// How many digits a number has that may be written in groups. Any other text has none.
pub(super) fn digit_count(value: &str) -> usize {
    let is_number = value.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b' ' | b'-')) && !is_time(value);
    if is_number { value.bytes().filter(u8::is_ascii_digit).count() } else { 0 }
}

/// A month, a year or both.
pub(super) fn is_expiry(value: &str) -> bool {
    value.len() <= 10
        && value.starts_with(|letter: char| letter.is_ascii_digit())
        && value.bytes().all(|byte| byte.is_ascii_digit() || b"/-. ".contains(&byte))
}

/// Whether it begins as a date or a time of day does.
fn is_time(value: &str) -> bool {
    let begins = |pattern: &str| {
        let fits =
            |(byte, wanted): (u8, u8)| if wanted == b'9' { byte.is_ascii_digit() } else { byte == wanted };
        value.len() >= pattern.len() && value.bytes().zip(pattern.bytes()).all(fits)
    };
    ["9999-99-99", "99/99/9999", "99.99.9999", "99:99"].into_iter().any(begins)
}

pub(super) fn is_file(value: &str) -> bool {
    let ending = value.rsplit_once('.').map_or("", |(_, ending)| ending);
    (2..=4).contains(&ending.len()) && ending.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
}

/// A sentence, a URL, a path, a mail address, a time, a value in CSS or a blockchain's address.
fn is_readable(value: &str) -> bool {
    let is_colour = value
        .strip_prefix('#')
        .is_some_and(|it| it.len() <= 8 && it.bytes().all(|it| it.is_ascii_hexdigit()));
    let is_measure =
        among(value.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.'), "em ms px rem");
    // Seconds or milliseconds since 1970.
    let is_timestamp = matches!(digit_count(value), 10 | 13) && ("15".."2").contains(&value);
    value.contains(char::is_whitespace)
        || is_timestamp
        || value.contains("://")
        || ["./", "~/", "--", "${", "rgb", "hsl", "var("].iter().any(|start| value.starts_with(start))
        || value.contains(['@', '/']) && is_file(value)
        || is_time(value)
        || is_colour
        || is_measure
        || is_address(value)
}

fn is_address(value: &str) -> bool {
    value.len() == 42 && value.starts_with("0x")
}

/// Long, and made by a program.
pub(super) fn is_random(value: &str) -> bool {
    value.len() >= 10 && !is_readable(value) && noise(value) >= value.len().min(12)
}

/// Neither a word nor a name made of words: `hunter2` and `dev-token`, but not `ETH`, `oatmeal` or `blue-500`.
pub(crate) fn is_cryptic(value: &str) -> bool {
    if let Some((scheme, token)) = value.split_once(' ').filter(|(_, token)| !token.contains(' ')) {
        let is_known = among(scheme, "Bearer bearer Basic Token");
        return is_known || scheme.chars().all(char::is_alphabetic) && is_random(token);
    }
    // A step on a scale of colours or sizes.
    let unnumbered =
        value.rsplit_once(['-', '.', '_']).filter(|(_, step)| (1..=3).contains(&digit_count(step)));
    let says_so = |word: &String| among(word, "key pass password secret tok token");
    value.len() >= 6
        && !is_readable(value)
        && (unnumbered.map_or(value, |(stem, _)| stem).contains(is_unlike_a_word)
            || noise(value) >= 8
            || value.len() <= 80 && matches!(&words(value)[..], all @ [_, _, ..] if all.iter().any(says_so)))
}

/// Where a password or a key is expected, any word with a digit or a sign in it will do: `plum-42`.
pub(super) fn is_password_like(value: &str) -> bool {
    let is_mixed =
        value.contains(char::is_alphabetic) && value.trim_end_matches(['!', '?']).contains(is_unlike_a_word);
    value.len() >= 6 && !is_readable(value) && (is_mixed || digit_count(value) >= 6 || noise(value) >= 8)
}

/// What a password rule asks for. Little else has it all, so it tells even under a name in an unknown language.
pub(super) fn is_strong_password(value: &str) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let is_handle = || value.rsplit_once('#').is_some_and(|(_, number)| digit_count(number) == 4);
    (8..=40).contains(&value.len())
        && has(|byte| b"!#$%&*@^".contains(byte))
        && [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase].into_iter().all(has)
        && !is_readable(value)
        && !is_handle()
}

fn is_unlike_a_word(letter: char) -> bool {
    letter.is_ascii_digit() || "!#$%&*@^+=?~".contains(letter)
}

/// Whether innocent data could well have the same value: it is short, a word, or digits such as `123456`.
pub(super) fn is_weak(value: &str) -> bool {
    let length = value.chars().take(32).count();
    // `BlueHorse` was made up, and so was a Chinese phrase of that length.
    let is_word = length <= 10
        && (value.chars().skip(1).all(char::is_lowercase) || value.chars().all(char::is_uppercase))
        && value.starts_with(char::is_alphabetic)
        && noise(value) == 0;
    let is_counting = || {
        let mut steps = value.as_bytes().windows(2).map(|pair| (10 + pair[1] - pair[0]) % 10);
        let first = steps.next();
        steps.all(|step| Some(step) == first)
    };
    let is_number = value.bytes().all(|byte| byte.is_ascii_digit());
    length < 6
        || is_word
        || is_number && length <= 10 && is_counting()
        || value.contains('/') && is_expiry(value)
}

/// How many of its characters are in stretches that nobody could pronounce.
pub(crate) fn noise(value: &str) -> usize {
    let runs = value.split(|letter: char| !letter.is_ascii_alphanumeric());
    let noisy: usize = runs.filter(|run| is_noisy(run)).map(str::len).sum();
    if has_uuid(value) { noisy.max(32) } else { noisy }
}

fn is_noisy(run: &str) -> bool {
    let letters = run.bytes().filter(u8::is_ascii_alphabetic).count();
    if run.len() < 5 || letters == 0 {
        return false;
    }
    if letters < run.len()
        && (run.len() >= 20 || run.len() >= 16 && run.bytes().all(|it| it.is_ascii_hexdigit()))
    {
        return true;
    }
    let pieces = split_key(run);
    let numbers = pieces.iter().filter(|piece| digit_count(piece) > 0).count();
    let is_word = |piece: &&String| {
        let consonants = || piece.split(['a', 'e', 'i', 'o', 'u', 'y']);
        piece.len() >= 3 && consonants().count() > 1 && consonants().all(|run| run.len() < 5)
    };
    let in_words: usize = pieces.iter().filter(is_word).map(String::len).sum();
    numbers >= if run.len() >= 10 { 2 } else { 3 } || in_words * 10 < letters * 6
}

fn has_uuid(value: &str) -> bool {
    let fits = |(at, byte): (usize, &u8)| {
        if matches!(at, 8 | 13 | 18 | 23) { *byte == b'-' } else { byte.is_ascii_hexdigit() }
    };
    value.as_bytes().windows(36).any(|window| window[8] == b'-' && window.iter().enumerate().all(fits))
}

/// As much of a removed secret as a replay needs in order to tell a fresh one from rubbish. It is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    Jwt,
    Uuid,
    Digits,
    Random,
    /// It has no space in it.
    Word,
}

impl Shape {
    pub(crate) fn of(value: &str) -> Option<Self> {
        let is_clear = |shape: &Self| *shape != Self::Random || noise(value) >= 16;
        let shapes = [Self::Jwt, Self::Uuid, Self::Digits, Self::Random, Self::Word].into_iter();
        shapes
            .filter(|shape| *shape != Self::Digits || digit_count(value) > 0)
            .filter(is_clear)
            .find(|it| it.admits(value))
    }

    /// Leniently, since a random value may happen to have no digit, or no letter.
    fn admits(self, value: &str) -> bool {
        match self {
            Self::Jwt => value.starts_with("eyJ") && value.matches('.').count() >= 2,
            Self::Uuid => value.len() == 36 && has_uuid(value),
            Self::Digits => {
                value.len() >= 3
                    && (digit_count(value) > 0 || value.bytes().all(|byte| byte.is_ascii_hexdigit()))
            }
            Self::Word => !value.contains(char::is_whitespace),
            Self::Random => !is_readable(value) && (noise(value) >= 5 || digit_count(value) >= 12),
        }
    }

    /// Whether `value` could be another secret like one of this shape, or of an unknown one.
    pub(crate) fn could_be(shape: Option<Self>, value: &str) -> bool {
        // What JavaScript writes for a value that is not there.
        let is_rubbish = value.contains("[object ")
            || value.split([' ', '_', '-', '.', ':']).any(|part| among(part, "undefined null NaN"));
        !is_blank(value) && !is_rubbish && !is_status(value) && shape.is_none_or(|shape| shape.admits(value))
    }
}
