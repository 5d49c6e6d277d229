//! Running a trace against a live page, and saying of each step whether it still does the same.

mod diff;
mod fresh;
mod judge;
mod links;
mod machine;
mod place;
mod plan;
mod removed;
#[cfg(test)]
mod tests;
mod update;

use std::collections::{BTreeMap, BTreeSet};

use self::fresh::Fresh;
pub use self::judge::{Difference, Report, Verdict};
pub use self::links::Link;
use self::links::Source;
use self::machine::Progress;
pub use self::machine::Status;
pub use self::place::origin_of;
pub use self::plan::Step;
use self::removed::Removed;
use crate::Millis;
use crate::drive::Risk;
use crate::recording::Recording;
use crate::secrets::{Marks, Redactor, placeholder};
use crate::tool::Tool;
use crate::trace::Trace;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub start: Start,
    /// The origin that takes the place of the recorded one. No step runs on any other.
    pub origin: Option<String>,
    pub timeout: Option<Millis>,
    pub forms: Forms,
    pub consent: Consent,
    pub marks: Marks,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Start {
    /// Load the URL on which the first call was made.
    #[default]
    Recorded,
    /// Use the page as it is.
    Present,
}

/// What to do about a form that waits for a person.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Forms {
    #[default]
    Wait,
    Submit,
    /// Nobody is there to press the button.
    GiveUp,
}

/// Which consequential steps run without stopping at [`Status::NeedsConsent`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Consent {
    #[default]
    None,
    /// Those that the trace marks, which the user has seen in the plan.
    Planned,
    All,
}

/// A plan, and its progress once it has been told to [`run`](Replay::run). Making one runs nothing.
pub struct Replay {
    pub options: Options,
    trace: Trace,
    steps: Vec<Step>,
    sources: Vec<Source>,
    /// The values that the user gave, by name.
    secrets: BTreeMap<String, String>,
    /// Knows those, and every secret that the live page has shown.
    redactor: Redactor,
    removed: Removed,
    fresh: Fresh,
    reports: Vec<Report>,
    progress: Progress,
}

impl Replay {
    pub fn new(trace: Trace, options: Options) -> Self {
        let mut steps = plan::steps(&trace, &options.marks);
        let sources = links::connect(&trace, &mut steps);
        let mut redactor = Redactor::new(&options.marks);
        trace.secrets.iter().for_each(|removal| redactor.reserve(&removal.name));
        let removed = Removed::of(&trace, &steps);
        let (secrets, fresh, reports, progress) = Default::default();
        Self { options, trace, steps, sources, secrets, redactor, removed, fresh, reports, progress }
    }

    /// With the checks, switched-off links and accepted results so far.
    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Each with the position of the step that takes its value.
    pub fn links(&self) -> impl Iterator<Item = (usize, &Link)> + Clone {
        (0..).zip(&self.steps).flat_map(|(index, step)| step.links.iter().map(move |link| (index, link)))
    }

    /// One for each step that is over, in order.
    pub fn reports(&self) -> &[Report] {
        &self.reports
    }

    pub fn failures(&self) -> usize {
        self.reports.iter().filter(|report| !report.verdict.passes()).count()
    }

    /// A step's recorded input, as JSON text.
    pub fn input(&self, step: usize) -> Option<&str> {
        Some(self.trace.calls.get(step)?.input.as_ref()?.text())
    }

    /// The risk of calling `tool` in this replay, which may press a form's button.
    pub fn risk(&self, tool: &Tool) -> Risk {
        Risk::of(tool, self.options.forms == Forms::Submit)
    }

    /// How many steps have at least this risk.
    pub fn steps_at(&self, risk: Risk) -> usize {
        self.steps.iter().filter(|step| self.risk(&step.tool) >= risk).count()
    }

    /// A form that posts may become consequential by this, which consent to the plan did not cover.
    pub fn set_forms(&mut self, forms: Forms) {
        (self.options.forms, self.options.consent) = (forms, Consent::None);
    }

    /// For calls of the open page's own log, whose secrets `redactor` learnt and so need not be asked for.
    pub fn take_over(&mut self, redactor: &Redactor, is_selection: bool, live: &Recording) {
        let names: BTreeSet<_> = self.secret_names().into_iter().map(str::to_owned).collect();
        for (name, value) in redactor.secrets().filter(|(name, _)| names.contains(*name)) {
            self.set_secret(name, value);
        }
        // A few calls from the middle of a visit depend on the state that a reload would lose.
        if is_selection && live.top().is_some_and(|top| self.start_url().is_ok_and(|url| url == top.url)) {
            self.options.start = Start::Present;
        }
    }

    /// The URL of the first step, on the chosen origin and with its secrets, or why it cannot be opened.
    pub fn start_url(&self) -> Result<String, String> {
        self.url_to_open(0)
    }

    /// For a message that may quote a URL or a result.
    pub fn redact(&mut self, text: &str) -> String {
        self.secrets.iter().for_each(|(name, value)| self.redactor.know(name, value));
        self.redactor.text(text, &Default::default()).into_owned()
    }

    /// The origin of the first step. Steps from an evals.json have none.
    pub fn recorded_origin(&self) -> Option<&str> {
        self.steps.first()?.origin.as_deref()
    }

    /// The origins that the steps will run on, in the order of their first use.
    pub fn origins(&self) -> Vec<&str> {
        let mut seen = BTreeSet::new();
        let origins = self.steps.iter().filter_map(|step| Some(self.moved_origin(step.origin.as_deref()?)));
        origins.filter(|origin| seen.insert(*origin)).collect()
    }

    /// Every secret in the steps' inputs and URLs. Some are needed only if the page does not get to a URL itself.
    pub fn secret_names(&self) -> BTreeSet<&str> {
        let inputs = (0..self.steps.len()).filter_map(|step| self.input(step));
        let texts = inputs.chain(self.steps.iter().map(|step| &*step.url));
        texts.flat_map(placeholder::find).map(|found| found.name).collect()
    }

    /// The secrets that the steps send or start from, and that no earlier step will provide.
    pub fn needed_secrets(&self) -> BTreeSet<&str> {
        let mut names = BTreeSet::new();
        for (index, step) in self.steps.iter().enumerate().filter(|(_, step)| step.part_of.is_none()) {
            let opens =
                if index == 0 { self.options.start == Start::Recorded } else { step.is_opened_by_us() };
            let texts = self.input(index).into_iter().chain(opens.then_some(&*step.url));
            let found = texts.flat_map(placeholder::find).map(|found| found.name);
            names.extend(found.filter(|name| !step.carries_secret(name)));
        }
        names
    }

    pub fn missing_secrets(&self) -> Vec<&str> {
        self.needed_secrets().into_iter().filter(|name| self.secret(name).is_none()).collect()
    }

    pub fn secret(&self, name: &str) -> Option<&str> {
        self.secrets.get(name).map(String::as_str)
    }

    /// An empty value takes the secret away.
    pub fn set_secret(&mut self, name: &str, value: &str) {
        if value.is_empty() {
            self.secrets.remove(name);
        } else {
            self.secrets.insert(name.to_owned(), value.to_owned());
        }
    }

    /// Switches the links into one place of a step on or off, and notes that in the trace.
    pub fn set_link(&mut self, step: usize, to: &str, on: bool) {
        let Some((step, call)) = self.steps.get_mut(step).zip(self.trace.calls.get_mut(step)) else { return };
        step.links.iter_mut().filter(|link| link.to == to).for_each(|link| link.on = on);
        call.unlinked.retain(|pointer| pointer != to);
        call.unlinked.extend((!on).then(|| to.to_owned()));
    }

    /// Back to the plan. Checks, accepted results, options and secrets stay, but consent lasts one run.
    pub fn rewind(&mut self) {
        let secrets = std::mem::take(&mut self.secrets);
        *self = Self {
            secrets,
            ..Self::new(self.trace.clone(), Options { consent: Consent::None, ..self.options.clone() })
        };
    }
}
