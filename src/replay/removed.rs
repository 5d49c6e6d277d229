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
        let shapes = trace.secrets.iter().filter_map(|it| Some((it.name.clone(), it.shape?))).collect();
        let mut senders = HashMap::new();
        for (index, (step, call)) in steps.iter().zip(&trace.calls).enumerate().rev() {
            let url = (index == 0 || step.is_opened_by_us()).then_some(&*step.url);
            let texts =
                call.input.iter().map(|input| input.text()).chain(url).filter(|_| step.part_of.is_none());
            senders.extend(texts.flat_map(placeholder::find).map(|found| (found.name.to_owned(), index)));
        }
        Self { shapes, senders }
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
                    self.redactor.know(hole.name, &value);
                    self.fresh.secrets.entry(hole.name.to_owned()).or_insert(value.into_owned());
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
        match self.sent_secret(step, hole.name) {
            Some(secret) if is_echo(part, secret) || is_shortened && secret.starts_with(part) => {
                Likeness::Same
            }
            None if Shape::could_be(self.removed.shapes.get(hole.name).copied(), part) => Likeness::ByShape,
            _ => Likeness::Different,
        }
    }

    fn sent_secret(&self, step: Option<usize>, name: &str) -> Option<&str> {
        let sender = self.removed.senders.get(name).filter(|sender| Some(**sender) <= step)?;
        self.secret_for(*sender, name)
    }
}
