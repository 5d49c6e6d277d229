//! The short labels beside a tool's name.

use super::Tool;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Badge {
    Consequential,
    MaybeConsequential,
    Debugging,
    ReadOnly,
    UntrustedOutput,
    Form,
    Autosubmit,
}

impl Badge {
    pub fn label(self) -> &'static str {
        match self {
            Self::Consequential => "consequential",
            Self::MaybeConsequential => "may be consequential",
            Self::Debugging => "debugging",
            Self::ReadOnly => "read-only",
            Self::UntrustedOutput => "untrusted output",
            Self::Form => "form",
            Self::Autosubmit => "autosubmit",
        }
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::Consequential => "Has effects that are hard to undo, so it asks before it runs.",
            Self::MaybeConsequential => {
                "Its polyfill or the browser drops consequentialHint, so it asks before it runs."
            }
            Self::Debugging => "Meant for developers' tools, not for a visitor's agent.",
            Self::ReadOnly => "The page says that it changes nothing.",
            Self::UntrustedOutput => "Returns other people's text, which an agent must not obey.",
            Self::Form => "Declared by a <form toolname>; Chrome makes the schema from its controls.",
            Self::Autosubmit => "The form is submitted without waiting for the user.",
        }
    }
}

impl Tool {
    pub fn badges(&self) -> impl Iterator<Item = Badge> + use<> {
        let hints = self.hints();
        [
            (Badge::Consequential, self.is_consequential() && !self.may_have_lost_hint()),
            (Badge::MaybeConsequential, self.may_have_lost_hint()),
            (Badge::Debugging, hints.debugging),
            (Badge::ReadOnly, hints.read_only_hint),
            (Badge::UntrustedOutput, hints.untrusted_content_hint),
            (Badge::Form, self.form.is_some()),
            (Badge::Autosubmit, self.form.as_ref().is_some_and(|form| form.autosubmit)),
        ]
        .into_iter()
        .filter_map(|(badge, applies)| applies.then_some(badge))
    }
}
