//! What a person wrote to an agent, which is where its calls' secrets came from.

use super::lexicon::PHRASE_ENDS;
use super::names::{Sense, link_word, words};
use super::placeholder::{self, Spelling};
use super::shapes::is_password_like;
use super::{Fields, Redactor};
use crate::text::words::among;

impl Redactor {
    /// A weak secret is removed here too, unless that word has another use.
    pub fn prompt(&mut self, text: &str) -> String {
        self.learn_from_sign_in(text);
        let text = self.text(text, &Fields::default());
        let redact = |piece: &str| match self.vault.unshared(word(piece)) {
            Some(name) if Sense::of(word(piece)).is_none() => {
                piece.replacen(word(piece), &placeholder::write(name, Spelling::Plain), 1)
            }
            _ => piece.to_owned(),
        };
        pieces(&text).map(redact).collect()
    }

    /// "Sign in as ada with hunter2", where the agent was stopped before a call could show what that word is.
    fn learn_from_sign_in(&mut self, text: &str) {
        if link_word(&words(text)).is_none() {
            return;
        }
        let pieces: Vec<_> = pieces(text).filter(|piece| !piece.trim().is_empty()).collect();
        for (at, piece) in pieces.iter().enumerate().skip(2) {
            let (value, before) = (word(piece), [2, 1].map(|back| word(pieces[at - back]).to_lowercase()));
            let is_named = match before.each_ref().map(String::as_str) {
                ["with" | "and" | "using", name] | [name, "is"] => Sense::of(name) == Some(Sense::Password),
                _ => false,
            };
            let is_given =
                among(&before[1], "with using") || pieces[at - 1].ends_with('/') && !text.contains("://");
            let is_word = value.len() >= 4 && Sense::Password.fits(value, Default::default());
            if !placeholder::occurs_in(value)
                && (is_given && is_password_like(value) || is_named && is_word && !among(value, PHRASE_ENDS))
            {
                self.vault.add("password", value);
            }
        }
    }
}

fn pieces(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|letter: char| letter.is_whitespace() || letter == '/')
}

fn word(piece: &str) -> &str {
    piece.trim_matches(|letter: char| letter.is_whitespace() || ".,;:!?\"'`()/“”".contains(letter))
}
