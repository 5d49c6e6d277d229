//! What a key, a label or a description says that a value is.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::lexicon::{
    ENDINGS, LINK, PASSWORD, PHRASE_ENDS, POSSESSIVES, PREFIXES, PUBLIC_MEMBERS, QUALIFIERS, SESSION,
};
use crate::text::words::{among, split_key, without_accents};
use crate::tool::Control;

/// In bytes. Longer text is no name.
const MAX_NAME: usize = 120;
const SECRET_AUTOCOMPLETE: &str = "cc-csc cc-exp cc-exp-month cc-exp-year cc-number current-password new-password \
                                   one-time-code";

/// What a name stands for. [`Sense::fits`] says which values are then secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sense {
    Password,
    /// A key or token whose name has no other meaning.
    Credential,
    /// A container of them.
    Secrets,
    Token,
    /// A password beside a user's name, and otherwise a ticket.
    Pass,
    Session,
    Key,
    Cookie,
    /// A one-time code.
    Code,
    BareCode,
    Pin,
    PinCode,
    CardNumber,
    CardCode,
    Expiry,
    /// An expiry, if it is beside a card's number.
    CardDetail,
    Account,
    /// A secret in a URL, and nowhere else.
    Signature,
    /// A URL that lets its holder in.
    Link,
    /// Known to be no secret, which an unknown name is not.
    Innocent,
}

struct Ending {
    sense: Sense,
    /// Whether it is long enough to count at the end of a longer word: `token` does, and `pass` does not.
    stands_out: bool,
}

static BY_ENDING: LazyLock<HashMap<String, Ending>> = LazyLock::new(|| {
    let mut endings = HashMap::new();
    for (sense, befores, lasts) in ENDINGS {
        for last in lasts.split_ascii_whitespace().map(spelt) {
            for before in befores.split(' ').map(spelt) {
                // `resenha` is a review.
                let least = if *sense == Sense::Password { 6 } else { 5 };
                let is_initials = last != "cc" && !last.contains(['a', 'e', 'i', 'o', 'u', 'y']);
                let stands_out =
                    if before.is_empty() { last.len() >= least || is_initials } else { before.len() >= 4 };
                endings.insert(before + &last, Ending { sense: *sense, stands_out });
            }
        }
    }
    endings
});

static PASSWORDS: LazyLock<Vec<String>> =
    LazyLock::new(|| PASSWORD.split_ascii_whitespace().map(spelt).collect());

fn spelt(entry: &str) -> String {
    if entry.is_ascii() { entry.to_owned() } else { words(entry).concat() }
}

pub(super) fn words(name: &str) -> Vec<String> {
    split_key(&without_accents(name))
}

impl Sense {
    /// The end of a name decides: `api_key` holds a secret, and `token_count` does not.
    pub fn of(name: &str) -> Option<Self> {
        let mut words = words(Some(name).filter(|name| name.len() <= MAX_NAME)?);
        // `password_for_db`
        let subject = words.iter().skip(1).position(|word| word == "for").map_or(words.len(), |at| at + 1);
        words.truncate(subject);
        Self::of_words(&words)
    }

    /// What a title or a description is about: "The password of your account".
    pub fn of_description(text: &str) -> Option<Self> {
        let opening = crate::text::shorten(text, MAX_NAME);
        let clause = opening.split([',', ';', ':', '(', '!', '?', '。', '，', '（', '\n']).next()?;
        let words = words(clause.split(". ").next()?);
        let ends =
            |at: &usize| among(&words[*at], PHRASE_ENDS) && !is_password(&words[..words.len().min(at + 2)]);
        let is_qualified = |at: usize| words[..at].iter().all(|word| among(word, QUALIFIERS));
        let end = (1..words.len()).filter(ends).find(|at| !is_qualified(*at)).unwrap_or(words.len());
        // Many languages put the noun first: "Senha atual".
        let noun = &words[usize::from(words.first().is_some_and(|word| among(word, POSSESSIVES)))..];
        let leads = (1..=noun.len().min(3)).any(|length| {
            let start = noun[..length].concat();
            !start.starts_with("pass") && PASSWORDS.contains(&start)
        });
        match &words[..end] {
            _ if leads => Some(Self::Password),
            // "Search the saved passwords"
            [.., last] if last == "passwords" => None,
            subject => Self::of_words(subject),
        }
    }

    pub fn of_words(words: &[String]) -> Option<Self> {
        let is_qualifier =
            |word: &String| among(word, QUALIFIERS) || word.bytes().all(|it| it.is_ascii_digit());
        let plain = words.iter().rposition(|word| !is_qualifier(word)).map_or(0, |at| at + 1);
        if words.last().is_some_and(|last| among(last, "url uri link href")) {
            // A `tokenURI` is a picture's, and a `tokenUrl` is where to ask for one.
            let lets_in = link_word(words).is_some_and(|word| word != "token");
            return Some(if lets_in { Self::Link } else { Self::Innocent });
        }
        let by_ending = (plain..=words.len()).rev().find_map(|end| by_ending(&words[..end]));
        // Frameworks put these anywhere in a name: `csrf_test_name`, `wordpress_logged_in_3f2b`.
        let has = |list| words.iter().any(|word| among(word, list));
        match by_ending {
            None | Some(Self::Innocent) if has("csrf xsrf") => Some(Self::Session),
            // `passwordAdmin`, `senha_atual`
            None if has_password(words) => Some(Self::Token),
            None if has(SESSION) && !words.last().is_some_and(|it| among(it, PUBLIC_MEMBERS)) => {
                Some(Self::Session)
            }
            // Many languages put the noun first: `codigo_seguridad`.
            None if words.iter().any(|word| among(word, "codice codigo код")) => Some(Self::BareCode),
            sense => sense,
        }
    }

    /// Whether a field of this name is there to take a secret, whatever is in it now.
    pub fn is_certain(self) -> bool {
        matches!(self, Self::Password | Self::Credential | Self::Code | Self::CardCode)
    }
}

pub(super) fn has_password(words: &[String]) -> bool {
    let name = words.concat();
    PASSWORDS.iter().any(|word| name.contains(word))
}

fn is_password(words: &[String]) -> bool {
    words.last().is_some_and(|word| word == "passe") && by_ending(words) == Some(Sense::Password)
}

fn by_ending(words: &[String]) -> Option<Sense> {
    let (name, mut start) = (words.concat(), 0);
    words.iter().find_map(|word| {
        let from = start;
        start += word.len();
        word.char_indices().find_map(|(at, _)| {
            let ending = BY_ENDING.get(&name[from + at..])?;
            (at == 0 || ending.stands_out || among(&word[..at], PREFIXES)).then_some(ending.sense)
        })
    })
}

/// The word that makes a link one to reset a password, accept an invitation, sign in or call a webhook.
pub(super) fn link_word(words: &[String]) -> Option<&str> {
    let pairs =
        words.windows(2).filter(|pair| among(&pair[0], "sign log") && pair[1] == "in").map(|_| "login");
    words
        .iter()
        .map(String::as_str)
        .filter(|word| among(word, LINK))
        .chain(pairs)
        .next()
        .or(has_password(words).then_some("password"))
}

/// Remembers the sense of each name, since data repeats its keys.
#[derive(Debug, Default)]
pub(super) struct Names(HashMap<String, Option<Sense>>);

impl Names {
    pub fn sense(&mut self, name: &str) -> Option<Sense> {
        const REMEMBERED: usize = 10_000;
        if let Some(known) = self.0.get(name) {
            return *known;
        }
        let sense = Sense::of(name);
        if self.0.len() < REMEMBERED && name.len() <= MAX_NAME {
            self.0.insert(name.to_owned(), sense);
        }
        sense
    }
}

/// Whether a parameter's name asks for a secret, with no value to go by.
pub(crate) fn is_secret_name(name: &str) -> bool {
    use Sense::*;
    match Sense::of(name) {
        Some(Token | Pass) => by_ending(&words(name)).is_some(),
        Some(Cookie) => words(name).len() == 1,
        Some(CardNumber) => !among(&name.to_ascii_lowercase(), "card cc pan"),
        sense => sense.is_some_and(|it| it.is_certain() || matches!(it, Secrets | Pin | PinCode | Expiry)),
    }
}

/// Whether a control's markup says that it takes a password, card details or a one-time code.
pub(super) fn is_declared_secret(control: &Control) -> bool {
    control.kind == "password" || has_secret_autocomplete(&control.autocomplete)
}

pub(super) fn has_secret_autocomplete(hints: &str) -> bool {
    hints.split_whitespace().any(|hint| among(&hint.to_ascii_lowercase(), SECRET_AUTOCOMPLETE))
}

/// The same, or its name does.
pub(crate) fn is_secret_control(control: &Control) -> bool {
    let takes_text =
        !matches!(control.kind.as_str(), "checkbox" | "radio" | "select-one" | "select-multiple");
    is_declared_secret(control) || takes_text && is_secret_name(&control.name)
}
