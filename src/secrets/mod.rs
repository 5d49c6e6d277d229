//! Finds secrets and takes them out.
//!
//! A [`Redactor`] replaces each secret with a [`placeholder`] and remembers it, so text that it is shown later
//! loses that secret's echoes too. To catch an echo that came first, show it everything twice.

mod base64;
mod controls;
mod escapes;
mod fields;
mod lexicon;
mod marks;
mod mask;
mod names;
mod patterns;
mod payment;
pub mod placeholder;
mod places;
mod prompts;
mod redactor;
mod shapes;
mod spans;
#[cfg(test)]
mod tests;
mod vault;

use std::collections::BTreeMap;

use serde_json::Value;

pub(crate) use self::controls::Controls;
pub use self::fields::Fields;
pub use self::marks::{Mark, Marks};
pub use self::mask::Mask;
pub(crate) use self::names::{is_secret_control, is_secret_name};
pub use self::redactor::Redactor;
pub use self::shapes::Shape;
pub(crate) use self::shapes::{is_cryptic, noise};
pub(crate) use self::spans::is_echo;
use crate::text::count;

/// `input` with a placeholder for each secret.
pub(crate) fn without_secrets(input: &Value, fields: &Fields) -> Value {
    let (mut redactor, text) = (Redactor::default(), input.to_string());
    redactor.json(&text, fields);
    if redactor.is_empty() {
        return input.clone();
    }
    serde_json::from_str(&redactor.json(&text, fields)).unwrap_or_default()
}

/// `sentence`, and then "Removed 2 secrets: CVV, PASSWORD (3 places)." if there are any names, one for each place.
/// It never says that there were no secrets, which cannot be known.
pub fn with_removals<'a>(sentence: &str, places: impl Iterator<Item = &'a str>) -> String {
    const NAMED: usize = 8;
    let mut counts = BTreeMap::new();
    places.for_each(|name| *counts.entry(name).or_insert(0) += 1);
    let name = |(name, places): (&&str, &usize)| match places {
        1 => (*name).to_owned(),
        _ => format!("{name} ({places} places)"),
    };
    let mut names: Vec<_> = counts.iter().take(NAMED).map(name).collect();
    names.extend((counts.len() > NAMED).then(|| format!("and {} more", counts.len() - NAMED)));
    match counts.len() {
        0 => sentence.to_owned(),
        number => {
            format!("{sentence} Removed {}: {}.", count(number, "secret"), names.join(", ")).trim().to_owned()
        }
    }
}

/// One of our messages, without the secrets in the URLs that it names. Our own words about secrets stay.
pub fn without_url_secrets(message: &str) -> String {
    let mut redactor = Redactor::default();
    let words = message.split_inclusive(char::is_whitespace).map(|word| match word.contains(['/', '?']) {
        true => {
            let (url, end) = word.split_at(word.trim_end().trim_end_matches([':', '.', ',']).len());
            redactor.text(url, &Fields::default()).into_owned() + end
        }
        false => word.to_owned(),
    });
    words.collect()
}
