//! Writes a string that a regular expression is likely to match. The validator then checks it.

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::schema::pattern::{LOOKAROUND, portable};

const MAX_STEPS: usize = 20_000;
const MAX_PATTERN_BYTES: usize = 5_000;
/// What a character class gives, best first.
const READABLE: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890-_.";

/// A match of at least `length` characters, if the pattern allows one. Each `nth` gives another.
pub(super) fn matching(pattern: &str, length: usize, nth: usize) -> Option<String> {
    if pattern.len() > MAX_PATTERN_BYTES {
        return None;
    }
    let syntax =
        ParserBuilder::new().nest_limit(40).build().parse(&without_lookaround(&portable(pattern))).ok()?;
    let write = |extra, is_plain| {
        let mut writer = Writer { text: String::new(), extra, is_plain, nth, steps_left: MAX_STEPS };
        writer.write(&syntax).map(|()| writer.text)
    };
    let shortest = write(0, true)?;
    match length.saturating_sub(shortest.chars().count()) {
        0 => Some(shortest),
        missing => write(missing, true)
            .filter(|text| text.chars().count() >= length)
            .or_else(|| write(missing, false)),
    }
}

/// Lookaround matches no characters of its own, and the parser does not know it.
fn without_lookaround(pattern: &str) -> String {
    let mut kept = String::new();
    let (mut open_groups, mut in_class, mut escaped) = (0usize, false, false);
    for (offset, letter) in pattern.char_indices() {
        let is_syntax = !escaped && !in_class;
        let starts_lookaround = || LOOKAROUND.iter().any(|start| pattern[offset..].starts_with(start));
        if is_syntax && letter == '(' && (open_groups > 0 || starts_lookaround()) {
            open_groups += 1;
        }
        if open_groups == 0 {
            kept.push(letter);
        } else if is_syntax && letter == ')' {
            open_groups -= 1;
        }
        in_class = if escaped { in_class } else { letter == '[' || in_class && letter != ']' };
        escaped = letter == '\\' && !escaped;
    }
    kept
}

struct Writer {
    text: String,
    /// Characters still to add through repetitions beyond their minimum.
    extra: usize,
    /// Adds only letters and digits, where an optional sign or space would do as well.
    is_plain: bool,
    /// Spent digit by digit on the choices that classes offer.
    nth: usize,
    steps_left: usize,
}

impl Writer {
    fn write(&mut self, syntax: &Hir) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(1).filter(|_| self.text.len() < MAX_STEPS)?;
        match syntax.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => self.text.push_str(std::str::from_utf8(&literal.0).ok()?),
            HirKind::Class(Class::Unicode(class)) => {
                let has = |letter: &char| {
                    class.iter().take(200).any(|range| (range.start()..=range.end()).contains(letter))
                };
                let readable: Vec<char> = READABLE.chars().filter(has).take(self.nth + 1).collect();
                let choices = readable.len().max(1);
                self.text.push(
                    readable
                        .get(self.nth % choices)
                        .copied()
                        .or(class.iter().next().map(|range| range.start()))?,
                );
                self.nth /= choices;
            }
            HirKind::Class(Class::Bytes(_)) => return None,
            HirKind::Capture(group) => self.write(&group.sub)?,
            HirKind::Concat(parts) => parts.iter().try_for_each(|part| self.write(part))?,
            HirKind::Alternation(options) => {
                let has_text = |option: &&Hir| option.properties().maximum_len() != Some(0);
                self.write(options.iter().find(has_text).or(options.first())?)?;
            }
            HirKind::Repetition(repetition) => {
                (0..repetition.min).try_for_each(|_| self.write(&repetition.sub))?;
                for _ in repetition.min..repetition.max.unwrap_or(u32::MAX) {
                    let (extra, before) = (std::mem::take(&mut self.extra), self.text.len());
                    if extra == 0 {
                        break;
                    }
                    self.write(&repetition.sub)?;
                    if self.is_plain && !self.text[before..].chars().all(char::is_alphanumeric) {
                        self.text.truncate(before);
                        self.extra = extra;
                        break;
                    }
                    self.extra = extra.saturating_sub((self.text.len() - before).max(1));
                }
            }
        }
        Some(())
    }
}
