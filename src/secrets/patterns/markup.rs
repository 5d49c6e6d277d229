//! Secrets in HTML and XML, where a tag or another attribute gives the name.

use std::sync::LazyLock;

use regex::Regex;

use super::{Find, compile};
use crate::secrets::names::{Names, Sense, has_secret_autocomplete};
use crate::secrets::shapes::{Surroundings, is_cryptic};
use crate::text::words::among;

static ELEMENTS: LazyLock<Regex> = LazyLock::new(|| compile("<([A-Za-z][A-Za-z0-9:_-]*)([^<>]*)>([^<>]*)"));
static ATTRIBUTES: LazyLock<Regex> =
    LazyLock::new(|| compile(r#"([A-Za-z-]+) *= *(?:"([^"]*)"|'([^']*)'|([^\x00- "']+))"#));

pub(in crate::secrets) fn find<'a>(text: &'a str, names: &mut Names) -> Vec<Find<'a>> {
    let mut finds = Vec::new();
    for element in text.contains('<').then(|| ELEMENTS.captures_iter(text)).into_iter().flatten() {
        let [Some(tag), Some(inside), Some(content)] = [1, 2, 3].map(|group| element.get(group)) else {
            continue;
        };
        let mut fits = |name: &str, value: &str| {
            let sense = if has_secret_autocomplete(name) { Some(Sense::Password) } else { names.sense(name) };
            sense.is_some_and(|sense| sense.fits(value, Surroundings::default()))
        };
        let written = content.as_str().trim();
        let start = content.end() - content.as_str().trim_start().len();
        let own_text = start..start + written.len();
        if text[content.end()..].starts_with("</") && fits(tag.as_str(), written) {
            finds.push(Find::plain(own_text.clone(), tag.as_str()));
        }
        let has_value =
            ["value", "content", "VALUE", "CONTENT"].iter().any(|name| inside.as_str().contains(name));
        // `<label id="password">Password</label>` has a name and no secret.
        let mut values = Vec::from_iter(is_cryptic(written).then_some(own_text));
        if !has_value && values.is_empty() {
            continue;
        }
        let (mut given, mut is_button) = (Vec::new(), false);
        for attribute in ATTRIBUTES.captures_iter(inside.as_str()) {
            let Some(value) = (2..=4).find_map(|group| attribute.get(group)) else { continue };
            match &*attribute[1].to_ascii_lowercase() {
                "value" | "content" => {
                    values.push(inside.start() + value.start()..inside.start() + value.end())
                }
                "type" if among(value.as_str(), "button checkbox radio submit") => is_button = true,
                name if among(name, "autocomplete id itemprop name property type") => {
                    given.push(value.as_str())
                }
                _ => {}
            }
        }
        for range in values.into_iter().take(3).filter(|_| !is_button) {
            let name = given.iter().find(|name| fits(name, &text[range.clone()]));
            finds.extend(name.map(|name| Find::plain(range, name)));
        }
    }
    finds
}
