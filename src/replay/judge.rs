//! The verdict on one step.

use std::rc::Rc;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::Replay;
use super::diff::{Change, Diff, Found};
use crate::json::Payload;
use crate::json::pointer::{self, in_every_item};
use crate::recording::{CallId, Received};
use crate::schema::{self, Impact};
use crate::secrets::placeholder;
use crate::tool::{Contract, Tool};
use crate::trace::format::{Call, Moment, NotJson};
use crate::trace::mirrors::{Caveat, Outcome};
use crate::trace::{Body, Rule};
use crate::{Millis, evals, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Same,
    /// It ran, and the trace does not say how it should end.
    Ran,
    /// The page makes this call by itself.
    Skipped,
    Different,
    ToolChanged,
    ToolGone,
    TimedOut,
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
    pub differences: Vec<Difference>,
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
    /// What happened on the way, which stays true whatever the checks are.
    pub notes: Vec<String>,
}

impl Report {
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

    /// Whether a live definition is the recorded one, but for its wording and as far as the checks ask.
    pub(super) fn is_same_tool(&self, step: usize, live: &Tool) -> bool {
        self.tool_changes(step, live).is_empty()
    }

    fn tool_changes(&self, step: usize, live: &Tool) -> Vec<Change> {
        let (call, recorded) = (&self.trace.calls[step], &self.steps[step].tool);
        // A call to a tool that was not listed has no definition to hold the page to.
        let is_unknown = call.expect.is_some()
            || call.caveats.contains(&Caveat::UnknownTool)
            || recorded.description.is_empty() && recorded.input_schema.is_none();
        let mut changes = if is_unknown { Vec::new() } else { Contract::diff(recorded, live) };
        changes.retain(|change| change.impact > Impact::Wording);
        // A stored check names a place as it is written. Where checks cover all of those, nothing has changed.
        for (path, schemas) in [
            ("/inputSchema", [&**recorded, live].map(|tool| tool.input_schema.as_ref())),
            ("/outputSchema", [&**recorded, live].map(Tool::declared_output_schema)),
        ] {
            let compare = |diff: &mut Diff| {
                let [recorded, live] = schemas.map(|schema| schema.map(Payload::value_or_text));
                diff.compare(&format!("/tool{path}"), recorded.as_ref(), live.as_ref());
            };
            if !changes.is_empty() && self.diff(step, None, compare).changes.is_empty() {
                changes.retain(|change| !change.path.starts_with(path));
            }
        }
        changes.dedup_by(|next, one| next.path == one.path);
        let compare = |diff: &mut Diff| {
            for schema::Change { path, values: [recorded, live], .. } in &changes {
                diff.compare_changed(&format!("/tool{path}"), recorded.as_ref(), live.as_ref());
            }
        };
        self.diff(step, None, compare).changes
    }

    /// `sent` is the last step whose secrets the values can echo.
    fn diff(&self, step: usize, sent: Option<usize>, compare: impl FnOnce(&mut Diff)) -> Found {
        let secret = |name: &str| self.secret(name).or(self.fresh.secrets.get(name).map(String::as_str));
        let name = &self.steps[step].tool.name;
        let mut diff = Diff {
            checks: self.trace.checks.iter().filter(|check| check.tool == *name).collect(),
            expected: &|key, text| self.expected_text(key, text),
            key: &|key| placeholder::restore_text(&self.expected_text("id", key), &secret).into_owned(),
            removed: &|recorded, live| self.likeness_to_removed(sent, recorded, live),
            found: Found::default(),
        };
        compare(&mut diff);
        diff.found
    }

    pub(super) fn judge(&mut self, step: usize, live: Box<Live>) -> Report {
        let (mut recorded, mut seen) = self.observations(step, &live);
        let call = &self.trace.calls[step];
        let (mut notes, mut verdict) = (live.notes.clone(), Verdict::Same);
        let end_is_unknown = matches!(call.outcome, Outcome::Running | Outcome::Unobserved)
            || call.outcome == Outcome::Interrupted && live.call.outcome != Outcome::Interrupted;
        let mut uncompared = false;
        let Found { changes, left_out, by_shape } = self.diff(step, Some(step), |diff| {
            let matcher = call.expect.as_ref().and_then(|expect| expect.result.as_ref());
            let cut = recorded.cut || seen.cut && (call.expect.is_none() || matcher.is_some());
            uncompared = cut && diff.rule("/result") != Some(Rule::Ignore);
            if end_is_unknown {
                if !matches!(
                    live.call.outcome,
                    Outcome::Completed | Outcome::Interrupted | Outcome::Cancelled
                ) {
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
                for value in
                    [&mut recorded.value, &mut seen.value].into_iter().filter_map(Value::as_object_mut)
                {
                    value.retain(|key, _| !left_out.contains(&(true, key.as_str())));
                }
                diff.compare("", Some(&recorded.value), Some(&seen.value));
            }
        });
        if end_is_unknown {
            verdict = Verdict::Ran;
            notes.push("The trace does not say how this call ended.".to_owned());
        } else if uncompared {
            verdict = Verdict::NotCompared;
            notes.push(
                "Only the start of the result was captured. Ignore /result to check the rest.".to_owned(),
            );
        }
        notes.extend(name_shapes(&by_shape));
        if !changes.is_empty() {
            verdict = Verdict::Different;
            self.trace.calls[step].show_to(&mut self.redactor, &self.steps[step].fields);
        }
        let mut differences: Vec<_> =
            changes.into_iter().map(|change| self.without_secrets(step, change)).collect();
        notes.extend(
            (left_out > 0).then(|| format!("{} more not shown.", text::count(left_out, "difference"))),
        );
        if !self.is_same_tool(step, &live.tool) {
            let fields = self.steps[step].fields.clone();
            let mut public = |schema: &Payload| Payload {
                text: self.redactor.schema(&schema.text, &fields).into(),
                ..*schema
            };
            let input_schema = live.tool.input_schema.as_ref().map(&mut public);
            let output_schema = live.tool.declared_output_schema().map(&mut public);
            let changes =
                self.tool_changes(step, &Tool { input_schema, output_schema, ..Tool::clone(&live.tool) });
            notes.extend(name_tool_changes(&changes));
            let shown = |value: Option<Value>| value.map(|value| value.to_string());
            let changes = changes.into_iter().map(|change| Difference {
                path: change.path,
                recorded: shown(change.recorded),
                live: shown(change.live),
            });
            differences.splice(..0, changes);
            verdict = Verdict::ToolChanged;
        }
        Report { differences, live: Some(live), ..self.report(verdict, notes) }
    }

    pub(super) fn report(&mut self, verdict: Verdict, notes: Vec<String>) -> Report {
        let notes =
            notes.iter().map(|note| self.redactor.text(note, &Default::default()).into_owned()).collect();
        Report { verdict, notes, differences: Vec::new(), live: None }
    }

    fn without_secrets(&mut self, step: usize, change: Change) -> Difference {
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
    let inner = result
        .as_str()
        .and_then(|text| super::links::inner_json("", text))
        .filter(|_| !evals::matches(&matcher, result));
    for mismatch in evals::mismatches(&matcher, inner.as_ref().unwrap_or(result)) {
        let path = format!("/result{}", mismatch.pointer);
        if evals::is_matcher(mismatch.expected) && diff.rule(&path).is_none()
            || mismatch.expected.is_array() && diff.rule(&path).is_none()
        {
            diff.note(&path, Some(mismatch.expected), mismatch.actual);
        } else {
            diff.compare(&path, Some(mismatch.expected), mismatch.actual);
        }
    }
}

fn name_shapes(paths: &[String]) -> Option<String> {
    const NAMED: usize = 10;
    let general: indexmap::IndexSet<_> = match paths.len() {
        ..=NAMED => paths.iter().cloned().collect(),
        _ => paths.iter().map(|path| in_every_item(path)).collect(),
    };
    let mut named: Vec<_> = general.iter().take(NAMED).cloned().collect();
    named.extend((general.len() > NAMED).then(|| format!("and {} more", general.len() - NAMED)));
    (!named.is_empty())
        .then(|| format!("Compared by shape only, as the value was removed: {}.", named.join(", ")))
}

fn name_tool_changes(changes: &[Change]) -> impl Iterator<Item = String> {
    let parts = [
        ("/tool/inputSchema", "Its input schema changed."),
        ("/tool/outputSchema", "Its output schema changed."),
        ("/tool/annotations", "Its annotations changed."),
        ("/tool/kind", "It changed between a script tool and a form."),
    ];
    let changed =
        parts.into_iter().filter(|(path, _)| changes.iter().any(|change| change.path.starts_with(path)));
    changed.map(|(_, note)| note.to_owned())
}
