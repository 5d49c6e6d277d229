//! JavaScript's regular expressions, as schemas write them.

/// Rewrites what JavaScript allows in a character class without the `u` flag and Rust's engines refuse or
/// read another way, such as the `-` of `[\w-.]`.
pub(crate) fn portable(pattern: &str) -> String {
    let is_class_escape = |letter: char| "dDwWsS".contains(letter);
    let mut written = String::with_capacity(pattern.len());
    let (mut in_class, mut after_class_escape) = (false, false);
    let mut letters = pattern.chars();
    while let Some(letter) = letters.next() {
        let follows_class_escape = std::mem::take(&mut after_class_escape);
        let precedes_class_escape =
            || letters.as_str().strip_prefix('\\').is_some_and(|rest| rest.starts_with(is_class_escape));
        match letter {
            '-' if in_class && (follows_class_escape || precedes_class_escape()) => written.push('\\'),
            '[' | '&' | '~' if in_class => written.push('\\'),
            '[' => in_class = true,
            ']' => in_class = false,
            _ => {}
        }
        written.push(letter);
        if letter == '\\'
            && let Some(escaped) = letters.next()
        {
            written.push(escaped);
            after_class_escape = is_class_escape(escaped);
        }
    }
    written
}

pub(crate) const LOOKAROUND: [&str; 4] = ["(?=", "(?!", "(?<=", "(?<!"];

/// Whether it has lookaround or a back-reference. Any other pattern is matched in linear time.
pub(super) fn backtracks(pattern: &str) -> bool {
    LOOKAROUND.iter().any(|start| pattern.contains(start))
        || pattern
            .split('\\')
            .skip(1)
            .any(|rest| rest.starts_with(|letter| matches!(letter, '1'..='9' | 'k')))
}
