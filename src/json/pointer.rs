//! JSON Pointers (RFC 6901).

use std::borrow::Cow;

use super::Segment;

/// The pointer to `key` inside the value at `parent`.
pub fn child(parent: &str, key: &str) -> String {
    if key.contains(['~', '/']) {
        [parent, "/", &key.replace('~', "~0").replace('/', "~1")].concat()
    } else {
        [parent, "/", key].concat()
    }
}

/// The pointer to the place that a [`rewrite`](super::rewrite) has reached.
pub(crate) fn of(path: &[Segment]) -> String {
    path.iter().fold(String::new(), |parent, segment| child(&parent, &segment.text()))
}

/// The parent's pointer and the last key. `None` for the root.
pub fn split(pointer: &str) -> Option<(&str, Cow<'_, str>)> {
    pointer.rsplit_once('/').map(|(parent, key)| (parent, unescape(key)))
}

/// The keys from the root down.
pub fn keys(pointer: &str) -> impl Iterator<Item = Cow<'_, str>> {
    pointer.split('/').skip(1).map(unescape)
}

/// What follows `ancestor` in `pointer`: empty for the same value, `None` for one outside it.
pub fn within<'a>(pointer: &'a str, ancestor: &str) -> Option<&'a str> {
    pointer.strip_prefix(ancestor).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// `pointer` with `*` for each array position.
pub fn in_every_item(pointer: &str) -> String {
    let segments = pointer.split('/').map(|it| if it.parse::<usize>().is_ok() { "*" } else { it });
    segments.collect::<Vec<_>>().join("/")
}

fn unescape(key: &str) -> Cow<'_, str> {
    if key.contains('~') { key.replace("~1", "/").replace("~0", "~").into() } else { key.into() }
}
