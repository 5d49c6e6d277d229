//! Findings from calls. Each call is checked once, and the same fault in many calls is one finding.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexMap;
use serde_json::Value;

use super::words::{plain, quote};
use super::{Check, Finding, Place, run};
use crate::recording::{Call, CallId, DocumentId, Recording, Returned};
use crate::schema::{Problem, Validator};
use crate::secrets::{Fields, Marks, Redactor, placeholder};
use crate::tool::Tool;

/// How many tools' compiled schemas are kept.
const MAX_COMPILED: usize = 2_000;

pub(crate) struct CallSubject<'a> {
    pub call: &'a Call,
    compiled: &'a Compiled,
}

impl CallSubject<'_> {
    pub(crate) fn input_validator(&self) -> Option<&Validator> {
        self.compiled.input.get_or_init(|| Validator::of(self.call.tool.input_schema.as_ref()?)).as_ref()
    }

    pub(crate) fn output_validator(&self) -> Option<&Validator> {
        self.compiled.output.get_or_init(|| Validator::of(self.call.tool.declared_output_schema()?)).as_ref()
    }

    pub(crate) fn returned_value(&self) -> Option<Value> {
        let Some(Returned::Json(json)) = &self.call.returned else { return None };
        json.parse().ok()
    }
}

/// What a call threw, as a code span, without the secrets that it may repeat from its input.
pub fn thrown(call: &Call) -> String {
    let Some(error) = &call.error else { return "an error".to_owned() };
    let (mut redactor, fields) = (Redactor::default(), Fields::of(&call.tool, "", &Marks::default()));
    if let Some(input) = &call.input {
        redactor.json(&input.text, &fields);
    }
    quote(&redactor.text(&error.to_string(), &fields))
}

/// Points a finding at a call, and at the line that threw.
pub(crate) fn at_throw<'a>(finding: &'a mut Finding, call: &Call) -> &'a mut Finding {
    let site = call
        .error
        .as_ref()
        .and_then(|error| crate::text::stack::frames(&error.stack).find_map(|it| it.location));
    finding.place.source = site.or(finding.place.source.take());
    finding.place.call = Some(call.id);
    finding
}

/// The first few of a value's problems, as sentences. They name places and never repeat the value.
pub(crate) fn describe_problems(mut problems: Vec<Problem>, value: &Value) -> Option<String> {
    // A trace has a placeholder where a secret was, and the secret may well have fitted.
    problems
        .retain(|it| !value.pointer(&it.pointer).and_then(Value::as_str).is_some_and(placeholder::occurs_in));
    let sentences = problems.iter().take(3).map(|problem| match problem.pointer.as_str() {
        "" => format!("{}.", plain(&problem.message, 200)),
        pointer => format!("{}: {}.", quote(pointer), plain(&problem.message, 200)),
    });
    (!problems.is_empty()).then(|| sentences.collect::<Vec<_>>().join(" "))
}

/// What all the calls of one definition share. `place` holds the tool, so its address stays its own.
struct Compiled {
    place: Place,
    input: OnceCell<Option<Validator>>,
    output: OnceCell<Option<Validator>>,
}

impl Compiled {
    fn new(call: &Call) -> Self {
        let place = Place::of_tool(call.document, &call.tool);
        Self { place, input: OnceCell::new(), output: OnceCell::new() }
    }

    fn check(&self, call: &Call) -> Vec<Finding> {
        let subject = CallSubject { call, compiled: self };
        let mut findings = run!(Check::Call, &self.place, &subject);
        findings.iter_mut().for_each(|finding| finding.place.call = Some(call.id));
        findings
    }
}

/// The findings of one call, for its detail view.
pub fn check_call(call: &Call) -> Vec<Finding> {
    Compiled::new(call).check(call)
}

#[derive(Default)]
pub(super) struct Calls {
    next: CallId,
    /// Seen, and not yet ended.
    pending: Vec<CallId>,
    compiled: HashMap<(DocumentId, *const Tool), Compiled>,
    /// By document, tool and rule: the latest call's finding stands for them all.
    findings: IndexMap<(DocumentId, String, &'static str), Rc<Finding>>,
    pub changed: bool,
}

impl Calls {
    /// Returns whether it has caught up with the recording.
    pub fn check(&mut self, recording: &Recording, out_of_time: &mut dyn FnMut() -> bool) -> bool {
        let before = self.findings.len();
        self.findings.retain(|_, finding| finding.place.call.and_then(|id| recording.call(id)).is_some());
        self.changed |= self.findings.len() != before;

        let mut in_time = true;
        let mut pending = std::mem::take(&mut self.pending);
        pending.retain(|id| match recording.call(*id) {
            Some(call) if in_time && !call.outcome.is_pending() => {
                self.add(call);
                in_time = !out_of_time();
                false
            }
            call => call.is_some(),
        });
        self.pending = pending;
        for call in recording.calls_from(self.next) {
            if !in_time {
                break;
            }
            self.next = CallId(call.id.0 + 1);
            if call.outcome.is_pending() {
                self.pending.push(call.id);
            } else {
                self.add(call);
                in_time = !out_of_time();
            }
        }
        in_time
    }

    fn add(&mut self, call: &Call) {
        if self.compiled.len() > MAX_COMPILED {
            self.compiled.clear();
        }
        let compiled = self.compiled.entry((call.document, Rc::as_ptr(&call.tool)));
        for mut finding in compiled.or_insert_with(|| Compiled::new(call)).check(call) {
            let key = (call.document, call.tool.name.clone(), finding.rule.id);
            finding.occurrences += self.findings.get(&key).map_or(0, |earlier| earlier.occurrences);
            self.findings.insert(key, Rc::new(finding));
            self.changed = true;
        }
    }

    pub fn findings(&self) -> impl Iterator<Item = &Rc<Finding>> {
        self.findings.values()
    }
}
