//! Running a trace against a live page, and saying of each step whether it still does the same.

mod definition;
mod diff;
mod fresh;
mod ids;
mod judge;
mod leaves;
mod links;
mod machine;
mod made;
mod moved;
mod order;
mod origins;
mod place;
mod plan;
mod removed;
mod sending;
mod swaps;
#[cfg(test)]
mod tests;
mod times;
mod update;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use self::fresh::Fresh;
pub use self::judge::{Difference, Report, Verdict};
pub use self::links::Link;
use self::links::Source;
use self::machine::Progress;
pub use self::machine::Status;
pub use self::origins::{Crossing, origin_of};
pub use self::plan::Step;
use self::removed::Removed;
pub use self::update::{BrokenLink, Lost};
use crate::Millis;
use crate::drive::Risk;
use crate::recording::Recording;
use crate::secrets::{Marks, Redactor, placeholder};
use crate::tool::{Effect, Tool};
use crate::trace::Trace;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub start: Start,
    /// Where the steps of each recorded origin run. Once the first is here, all must be.
    pub origins: BTreeMap<String, String>,
    /// The origins that may be sent another's secrets.
    pub trusted: BTreeSet<String>,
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
    /// The owner has just loaded it, so what the page has done is a part of the replay.
    Loaded,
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
    patterns: HashMap<String, regex::Regex>,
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
        let (removed, patterns) = (Removed::of(&trace, &steps), update::patterns(&trace));
        let (secrets, fresh, reports, progress) = Default::default();
        Self {
            options,
            trace,
            steps,
            sources,
            secrets,
            redactor,
            removed,
            patterns,
            fresh,
            reports,
            progress,
        }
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

    /// The risk of calling `tool` in this replay. A trace can come from anyone, and nobody chose its calls one
    /// by one, so a tool that only looks consequential counts as that.
    pub fn risk(&self, tool: &Tool) -> Risk {
        self.risk_given(tool, tool.seems_to(Effect::Commits))
    }

    /// The same for a step's recorded definition.
    pub fn risk_of(&self, step: &Step) -> Risk {
        self.risk_given(&step.tool, step.seems_to_commit)
    }

    fn risk_given(&self, tool: &Tool, seems_to_commit: bool) -> Risk {
        let submits = self.options.forms == Forms::Submit;
        let is_left_to_a_person = !submits && tool.form.as_ref().is_some_and(|form| !form.autosubmit);
        if seems_to_commit && !is_left_to_a_person { Risk::Consequential } else { Risk::of(tool, submits) }
    }

    /// Why a tool needs consent, to follow its name.
    pub fn consequence(&self, tool: &Tool) -> &'static str {
        match Risk::of(tool, self.options.forms == Forms::Submit) {
            Risk::Consequential => tool.consequence(),
            _ => "is consequential, to judge by its name",
        }
    }

    /// How many steps have at least this risk.
    pub fn steps_at(&self, risk: Risk) -> usize {
        self.steps.iter().filter(|step| self.risk_of(step) >= risk).count()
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
        // The user opened these files.
        let files: Vec<_> = self.unnamed_origins().into_iter().map(str::to_owned).collect();
        self.options.origins.extend(files.into_iter().map(|file| (file.clone(), file)));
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

    /// Every secret in the steps' inputs and URLs. Some are needed only if the page does not get to a URL itself.
    pub fn secret_names(&self) -> BTreeSet<&str> {
        let inputs = (0..self.steps.len()).filter_map(|step| self.input(step));
        let texts = inputs.chain(self.steps.iter().map(|step| &*step.url));
        texts.flat_map(placeholder::find).map(|found| found.name).collect()
    }

    /// The secrets that the steps send or start from, and that no earlier step will provide.
    pub fn needed_secrets(&self) -> BTreeSet<&str> {
        (0..self.steps.len()).flat_map(|step| self.secrets_of(step)).collect()
    }

    /// Not those of calls that the page may well make itself.
    pub fn missing_secrets(&self) -> Vec<&str> {
        let steps = (0..self.steps.len()).filter(|step| self.steps[*step].part_of.is_none());
        let names: BTreeSet<_> = steps.flat_map(|step| self.secrets_of(step)).collect();
        names.into_iter().filter(|name| self.secret(name).is_none()).collect()
    }

    fn secrets_of(&self, index: usize) -> impl Iterator<Item = &str> {
        let step = &self.steps[index];
        let texts = self.input(index).into_iter().chain(self.opens(index).then_some(&*step.url));
        texts
            .flat_map(placeholder::find)
            .map(|found| found.name)
            .filter(|name| step.carrier_of(name).is_none())
    }

    /// Whether the replay is expected to load a step's page.
    fn opens(&self, step: usize) -> bool {
        if step == 0 { self.options.start == Start::Recorded } else { self.steps[step].is_opened_by_us() }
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
