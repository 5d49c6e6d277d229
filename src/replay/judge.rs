//! The verdict on one step.

use std::rc::Rc;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::Replay;
use super::diff::{Change, Diff, Found};
use super::leaves::inner_json;
use super::moved::Candidate;
use super::times::Clock;
use crate::json::Payload;
use crate::json::pointer::{self, in_every_item};
use crate::recording::{self, CallId, Received};
use crate::tool::Tool;
use crate::trace::format::{Call, Moment, NotJson};
use crate::trace::mirrors::{Caller, Outcome};
use crate::trace::{Body, Rule};
use crate::{Millis, evals, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Same,
    /// It ran, and the trace does not say how it should end.
    Ran,
    /// The page made this call by itself.
    Skipped,
    Different,
    ToolChanged,
    ToolGone,
    TimedOut,
    Crashed,
    /// A result was too large to capture whole.
    NotCompared,
    NotRun,
}

impl Verdict {
    pub fn passes(self) -> bool {
        matches!(self, Self::Same | Self::Ran | Self::Skipped)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Same => "Same",
            Self::Ran => "Ran",
            Self::Skipped => "Skipped",
            Self::Different => "Different",
            Self::ToolChanged => "Tool changed",
            Self::ToolGone => "Tool gone",
            Self::TimedOut => "Timed out",
            Self::Crashed => "Crashed",
            Self::NotCompared => "Not compared",
            Self::NotRun => "Not run",
        }
    }
}

/// It has no secrets in it, but for `live`, which is never shown.
#[derive(Clone, Debug)]
pub struct Report {
    pub verdict: Verdict,
    /// Whole sentences.
    pub notes: Vec<String>,
    /// The gist of them for its row, where a pass is less than it seems.
    pub remark: Option<&'static str>,
    pub differences: Vec<Difference>,
    /// The paths of the lists that differ in nothing but their order.
    reordered: Vec<String>,
    pub(super) is_redefined: bool,
    pub(super) live: Option<Box<Live>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// A JSON Pointer under `/outcome`, `/result`, `/error`, `/destination` or `/tool`.
    pub path: String,
    /// JSON text. `None` where that side has nothing.
    pub recorded: Option<String>,
    pub live: Option<String>,
}

impl Difference {
    /// Whether checking only the type would be enough for it to pass, and would still check something.
    pub fn keeps_type(&self) -> bool {
        let kind = |text: &Option<String>| {
            text.as_ref()?.chars().next().map(|first| match first {
                '-' | '0'..='9' => '0',
                'f' => 't',
                other => other,
            })
        };
        kind(&self.recorded) == kind(&self.live) && self.path != "/outcome"
    }

    /// A first draft of a pattern check, where both sides are texts: the recorded one, with any figures.
    pub fn pattern(&self) -> Option<String> {
        let text = |side: &Option<String>| serde_json::from_str::<String>(side.as_ref()?).ok();
        let (recorded, _) = text(&self.recorded).zip(text(&self.live)).filter(|_| self.path != "/outcome")?;
        let pieces: Vec<_> =
            recorded.split(|letter: char| letter.is_ascii_digit()).map(regex::escape).collect();
        let last = pieces.len() - 1;
        let pieces =
            pieces.into_iter().enumerate().filter(|(at, piece)| !piece.is_empty() || [0, last].contains(at));
        Some(format!("^{}$", pieces.map(|(_, piece)| piece).collect::<Vec<_>>().join(r"\d+")))
    }

    /// At most `width` characters of the recorded and the live value, from near where they part.
    pub fn excerpts(&self, width: usize) -> [Option<String>; 2] {
        let sides = [self.recorded.as_deref(), self.live.as_deref()];
        let [recorded, live] = sides.map(|side| side.unwrap_or_default().chars());
        let shared = recorded.zip(live).take_while(|(a, b)| a == b).count();
        let skipped = if shared > width * 3 / 4 { shared - width / 4 } else { 0 };
        sides.map(|side| {
            let (text, lead) = (side?, if skipped > 0 { "…" } else { "" });
            let start = text.char_indices().nth(skipped).map_or(text.len(), |(at, _)| at);
            Some([lead, &text::shorten(&text[start..], width)].concat())
        })
    }
}

#[derive(Clone, Debug)]
pub(super) struct Live {
    pub id: CallId,
    pub call: Call,
    pub tool: Rc<Tool>,
    /// The origin that it ran on.
    pub site: String,
    pub clock: Clock,
    /// The paths of the ids that it made.
    pub made: Vec<String>,
    /// The sources that its result lacks, each with what could be its value.
    pub lost: Vec<(usize, Vec<Candidate>)>,
    /// What happened on the way, which stays true whatever the checks are.
    pub notes: Vec<String>,
}

impl Report {
    pub(super) fn new(verdict: Verdict, notes: Vec<String>) -> Self {
        let (remark, differences, reordered, is_redefined, live) = Default::default();
        Self { verdict, notes, remark, differences, reordered, is_redefined, live }
    }

    /// The call in the live recording.
    pub fn call(&self) -> Option<CallId> {
        Some(self.live.as_ref()?.id)
    }

    pub fn duration(&self) -> Option<Millis> {
        self.live.as_ref()?.call.duration
    }

    /// Whether the live call could take the recorded one's place.
    pub fn can_accept(&self) -> bool {
        matches!(self.verdict, Verdict::Different | Verdict::ToolChanged)
            || self.verdict.passes() && self.is_redefined
    }

    /// The path for an any-order check that would let `difference` pass.
    pub fn reordered_list(&self, difference: &Difference) -> Option<String> {
        let list = self.reordered.iter().find(|list| pointer::within(&difference.path, list).is_some())?;
        Some(in_every_item(list))
    }

    /// The path for a check on `difference`: that in every item of its lists, if several items differ there.
    pub fn path_to_check(&self, difference: &Difference) -> String {
        let general = in_every_item(&difference.path);
        let is_sibling =
            |other: &Difference| other.path != difference.path && in_every_item(&other.path) == general;
        // `/result/*` would cover the whole list.
        let is_common = !general.ends_with('*') && self.differences.iter().any(is_sibling);
        if is_common { general } else { difference.path.clone() }
    }
}

/// How a call ended, as one value to compare.
pub(super) struct Observation {
    pub value: Value,
    /// Whether the result was cut, and so is not in `value`.
    pub cut: bool,
}

/// `as_received` takes the text that the caller got, for when one side did not see what the tool returned.
pub(super) fn observe(call: &Call, tool: &Rc<Tool>, as_received: bool) -> Observation {
    let mut value = Map::from_iter([("outcome".to_owned(), json!(call.outcome))]);
    let received = || Some(call.to_model(tool.clone(), 0.0).received_or_inferred()?.0);
    let mut cut = false;
    if call.outcome != Outcome::Cancelled {
        let result = match (&call.result, &call.result_not_json) {
            (Some(result), _) if !as_received => Some(result.0.clone()),
            (_, Some(other)) if !as_received => {
                let shown = match other {
                    NotJson::Undefined => "undefined",
                    NotJson::Shown(shown) => shown,
                    NotJson::Unserialisable(_) => "a value that cannot be serialised",
                };
                Some(Payload::of(&json!({"$notJson": shown})))
            }
            _ => received()
                .and_then(|received| if let Received::Text(text) = received { Some(text) } else { None }),
        };
        cut = result.as_ref().is_some_and(Payload::is_cut);
        value.extend(result.filter(|_| !cut).map(|result| ("result".to_owned(), result.value_or_text())));
    }
    if let Some(error) = call.error.as_ref().filter(|_| call.outcome == Outcome::Threw) {
        value.insert("error".to_owned(), json!({"name": error.name, "message": error.message}));
    }
    if let Some(destination) = &call.destination {
        cut |= destination.linked_data.iter().any(|block| block.0.is_cut());
        let whole = destination.linked_data.iter().filter(|block| !block.0.is_cut());
        let blocks: Vec<_> = whole.map(|block| block.0.value_or_text()).collect();
        value.insert("destination".to_owned(), json!({"url": destination.url, "linkedData": blocks}));
    }
    Observation { value: value.into(), cut }
}

fn saw_return(call: &Call) -> bool {
    call.result.is_some() || call.result_not_json.is_some()
}

impl Replay {
    pub(super) fn observations(&self, step: usize, live: &Live) -> (Observation, Observation) {
        let recorded = &self.trace.calls[step];
        let as_received = recorded.expect.is_none() && saw_return(recorded) != saw_return(&live.call);
        (observe(recorded, &self.steps[step].tool, as_received), observe(&live.call, &live.tool, as_received))
    }

    /// When a step's call ran in the recording, and live.
    pub(super) fn clocks(&self, step: usize, live: &Live) -> [Clock; 2] {
        let call = &self.trace.calls[step];
        let start = self.trace.started() + call.accepted_at.unwrap_or(call.at);
        [
            Clock { first: start - call.at.max(0.0), start, end: start + call.duration.unwrap_or_default() },
            live.clock,
        ]
    }

    pub(super) fn judge(&mut self, step: usize, live: Box<Live>) -> Report {
        let [failed, fails] = [&self.trace.calls[step], &live.call]
            .map(|call| recording::Outcome::from(call.outcome).is_failure());
        // The page chose that call's input, so only its failing says something.
        let mut report = if live.call.caller == Caller::Page && (failed || !fails) {
            Report::new(Verdict::Skipped, live.notes.clone())
        } else {
            self.judge_call(step, &live)
        };
        if report.verdict == Verdict::Same && failed {
            report.remark = Some("failed as recorded");
            report.notes.push("It failed, as it did in the recording.".to_owned());
        }
        self.judge_definition(step, &live.tool, &mut report);
        Report { live: Some(live), ..self.without_secrets(report) }
    }

    fn judge_call(&mut self, step: usize, live: &Live) -> Report {
        let (mut recorded, mut seen) = self.observations(step, live);
        let call = &self.trace.calls[step];
        let (mut notes, mut verdict) = (live.notes.clone(), Verdict::Same);
        let end_is_unknown = matches!(call.outcome, Outcome::Running | Outcome::Unobserved)
            || call.outcome == Outcome::Interrupted && live.call.outcome != Outcome::Interrupted;
        let diff = &mut Diff::new(self, step, Some(self.clocks(step, live)));
        let matcher = call.expect.as_ref().and_then(|expect| expect.result.as_ref());
        let cut = recorded.cut || seen.cut && (call.expect.is_none() || matcher.is_some());
        let uncompared = cut && diff.check("/result").is_none_or(|check| check.rule != Rule::Ignore);
        if end_is_unknown {
            if !matches!(live.call.outcome, Outcome::Completed | Outcome::Interrupted | Outcome::Cancelled) {
                diff.compare("", Some(&recorded.value), Some(&seen.value));
            }
        } else if call.expect.is_some() {
            check_expectation(diff, matcher.filter(|_| !cut), &seen.value);
        } else {
            // An error that one side could not see is no difference, and a cut result is not one yet.
            let unseen =
                call.outcome == live.call.outcome && call.error.is_some() != live.call.error.is_some();
            // Nor is a destination that was not waited for, since the trace ended before its own came.
            let unarrived = call.destination.is_none()
                && call.lifecycle.iter().any(|(_, moment)| *moment == Moment::Navigated);
            let left_out = [(cut, "result"), (unseen, "error"), (unarrived, "destination")];
            for value in [&mut recorded.value, &mut seen.value].into_iter().filter_map(Value::as_object_mut) {
                value.retain(|key, _| !left_out.contains(&(true, key.as_str())));
            }
            diff.compare("", Some(&recorded.value), Some(&seen.value));
        }
        let Found { changes, left_out, secrets, times, reordered } = std::mem::take(&mut diff.found);
        if end_is_unknown {
            verdict = Verdict::Ran;
            notes.push("The trace does not say how this call ended.".to_owned());
        } else if uncompared {
            verdict = Verdict::NotCompared;
            notes.push(
                "Only the start of the result was captured. Ignore /result to check the rest.".to_owned(),
            );
        }
        let by_shape = [
            ("Compared by shape only, as the call made a new id", &live.made),
            ("Compared by shape only, as the time is the call's own", &times),
            ("Compared by shape only, as the value was removed", &secrets),
        ];
        let remark = by_shape.iter().any(|(_, paths)| !paths.is_empty()).then_some("partly by shape");
        notes.extend(by_shape.into_iter().filter_map(|(why, paths)| name_paths(why, paths)));
        notes.extend(name_paths("Only the order differs, which an \"any-order\" check allows", &reordered));
        if !changes.is_empty() {
            verdict = Verdict::Different;
            self.trace.calls[step].show_to(&mut self.redactor, &self.steps[step].fields);
        }
        let differences = changes.into_iter().map(|change| self.difference(step, change)).collect();
        notes.extend(
            (left_out > 0).then(|| format!("{} more not shown.", text::count(left_out, "difference"))),
        );
        Report { remark, differences, reordered, ..Report::new(verdict, notes) }
    }

    pub(super) fn without_secrets(&mut self, mut report: Report) -> Report {
        for text in report.notes.iter_mut().chain(&mut report.reordered) {
            *text = self.redactor.text(text, &Default::default()).into_owned();
        }
        report
    }

    fn difference(&mut self, step: usize, change: Change) -> Difference {
        let fields = &self.steps[step].fields;
        let keys: Vec<_> = pointer::keys(&change.path).skip(1).collect();
        let keys: Vec<_> = keys.iter().map(|key| &**key).collect();
        let mut shown = |value: Option<Value>| {
            Some(self.redactor.json_at(&keys, &value?.to_string(), fields).into_owned())
        };
        let (recorded, live) = (shown(change.recorded), shown(change.live));
        Difference { path: self.redactor.text(&change.path, fields).into_owned(), recorded, live }
    }
}

/// A step from evals.json must complete, with a result that its matcher accepts.
fn check_expectation(diff: &mut Diff, matcher: Option<&Body>, seen: &Value) {
    let Some(matcher) =
        matcher.and_then(|matcher| matcher.0.parse().ok()).filter(|_| seen.get("error").is_none())
    else {
        diff.compare("/outcome", Some(&json!(Outcome::Completed)), seen.get("outcome"));
        return diff.compare("/error", None, seen.get("error"));
    };
    let Some(result) = seen.get("result") else { return diff.note("/result", Some(&matcher), None) };
    // webmcp-evals gets text from the browser, and cannot tell JSON in a string from JSON.
    let inner =
        result.as_str().and_then(|text| inner_json("", text)).filter(|_| !evals::matches(&matcher, result));
    for mismatch in evals::mismatches(&matcher, inner.as_ref().unwrap_or(result)) {
        let path = format!("/result{}", mismatch.pointer);
        if (evals::is_matcher(mismatch.expected) || mismatch.expected.is_array())
            && diff.check(&path).is_none()
        {
            diff.note(&path, Some(mismatch.expected), mismatch.actual);
        } else {
            diff.compare(&path, Some(mismatch.expected), mismatch.actual);
        }
    }
}

pub(super) fn name_paths(lead: &str, paths: &[String]) -> Option<String> {
    const NAMED: usize = 10;
    let general: indexmap::IndexSet<_> = match paths.len() {
        ..=NAMED => paths.iter().cloned().collect(),
        _ => paths.iter().map(|path| in_every_item(path)).collect(),
    };
    let mut named: Vec<_> = general.iter().take(NAMED).cloned().collect();
    named.extend((general.len() > NAMED).then(|| format!("and {} more", general.len() - NAMED)));
    (!named.is_empty()).then(|| format!("{lead}: {}.", named.join(", ")))
}
