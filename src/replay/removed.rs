//! What a live text must be where the trace has a placeholder.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;

use super::Replay;
use super::plan::Step;
use crate::secrets::placeholder::{self, Placeholder, Spelling};
use crate::secrets::{Shape, is_cryptic, is_echo};
use crate::trace::Trace;

/// What the trace says of each removed secret, by name.
#[derive(Default)]
pub(super) struct Removed {
    shapes: HashMap<String, Shape>,
    /// The first step that sends it. From there on, the page can echo it.
    senders: HashMap<String, usize>,
    /// The first step that has it in its input or URL, whose origin it belongs to.
    first_users: HashMap<String, usize>,
    /// What each step's live result first had for it.
    seen: HashMap<(usize, String), String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Different,
    /// It has a secret that nobody supplied, and which looks right.
    ByShape,
    Same,
}

impl Removed {
    pub fn of(trace: &Trace, steps: &[Step]) -> Self {
        let (mut senders, mut first_users) = (HashMap::new(), HashMap::new());
        for (index, (step, call)) in steps.iter().zip(&trace.calls).enumerate().rev() {
            let all =
                call.input.iter().map(|input| input.text()).chain([&*step.url]).flat_map(placeholder::find);
            first_users.extend(all.map(|found| (found.name.to_owned(), index)));
            let url = (index == 0 || step.is_opened_by_us()).then_some(&*step.url);
            let texts =
                call.input.iter().map(|input| input.text()).chain(url).filter(|_| step.part_of.is_none());
            senders.extend(texts.flat_map(placeholder::find).map(|found| (found.name.to_owned(), index)));
        }
        let mut removed = Self { senders, first_users, ..Self::default() };
        removed.read_shapes(trace);
        removed
    }

    pub fn shape(&self, name: &str) -> Option<Shape> {
        self.shapes.get(name).copied()
    }

    pub fn first_user(&self, name: &str) -> Option<usize> {
        self.first_users.get(name).copied()
    }

    pub fn read_shapes(&mut self, trace: &Trace) {
        self.shapes = trace.secrets.iter().filter_map(|it| Some((it.name.clone(), it.shape?))).collect();
    }
}

impl Replay {
    /// How `live` compares with a recorded text that has placeholders, once the steps up to `step` have sent theirs.
    pub(super) fn likeness_to_removed(&self, step: Option<usize>, recorded: &str, live: &str) -> Likeness {
        // A secret may have the very text in it that stands between two placeholders.
        let filled = placeholder::restore_text(recorded, &|name| self.sent_secret(step, name));
        let compare = |template: &str| {
            let parts = placeholder::capture(template, live).unwrap_or_default();
            let each = parts.iter().map(|(hole, part)| self.likeness_to_secret(step, template, hole, part));
            each.min().unwrap_or(Likeness::Different)
        };
        if filled == live { Likeness::Same } else { compare(&filled).max(compare(recorded)) }
    }

    /// Learns what the live page has for each placeholder in `recorded`, so that later steps can send it and no
    /// report shows it.
    pub(super) fn take_secrets(&mut self, step: usize, recorded: &str, live: &str) {
        for (hole, part) in placeholder::capture(recorded, live).unwrap_or_default() {
            let value = if hole.spelling == Spelling::Url {
                percent_decode_str(part).decode_utf8_lossy()
            } else {
                part.into()
            };
            match self.likeness_to_secret(Some(step), recorded, &hole, part) {
                Likeness::Same => {}
                Likeness::ByShape => {
                    self.removed.seen.entry((step, hole.name.to_owned())).or_insert(value.to_string());
                    self.redactor.know(hole.name, &value);
                    self.fresh.secrets.entry(hole.name.to_owned()).or_insert((value.into_owned(), step));
                }
                Likeness::Different if is_cryptic(part) && Shape::could_be(None, part) => {
                    self.redactor.learn(hole.name, &value);
                }
                Likeness::Different => {}
            }
        }
    }

    fn likeness_to_secret(
        &self,
        step: Option<usize>,
        template: &str,
        hole: &Placeholder,
        part: &str,
    ) -> Likeness {
        let is_shortened = template[hole.range.end..].starts_with('…');
        let is = |secret: &str| is_echo(part, secret) || is_shortened && secret.starts_with(part);
        if let Some(secret) = self.sent_secret(step, hole.name) {
            return if is(secret) { Likeness::Same } else { Likeness::Different };
        }
        // The first may be the one that was escaped or shortened.
        let fits = match step.and_then(|step| self.removed.seen.get(&(step, hole.name.to_owned()))) {
            Some(first) => is(first) || is_echo(first, part) || part.starts_with(first),
            None => Shape::could_be(self.removed.shape(hole.name).filter(|_| !is_shortened), part),
        };
        if fits { Likeness::ByShape } else { Likeness::Different }
    }

    fn sent_secret(&self, step: Option<usize>, name: &str) -> Option<&str> {
        let sender = self.removed.senders.get(name).filter(|sender| Some(**sender) <= step)?;
        self.secret_for(*sender, name)
    }
}
