//! Follows a form tool's call from fill to response or navigation. A form serves one call at a time.

use std::collections::HashMap;
use std::rc::Rc;

use super::event::{FormState, IdleCause};
use super::form_input::{holds_input, rebuild_input, unfit_arguments};
use super::pairing::{Named, Ticket};
use super::{CallId, Caller, Caveat, Destination, DocumentId, Outcome, Recording, StepKind};
use crate::Millis;
use crate::json::Payload;
use crate::tool::Tool;

/// A submission that has led nowhere by now, such as a download, never will.
const NAVIGATION_PATIENCE: Millis = 60_000.0;

#[derive(Debug, Default)]
pub(super) struct FormCalls {
    /// Each form's latest call.
    latest: HashMap<(DocumentId, String), CallId>,
    departures: Vec<Departure>,
}

#[derive(Debug)]
struct Departure {
    call: CallId,
    from: DocumentId,
    time: Millis,
    target: String,
}

impl FormCalls {
    pub fn call(&self, (document, name): Named) -> Option<CallId> {
        self.latest.get(&(document, name.to_owned())).copied()
    }
}

impl Recording {
    /// The form's latest call, if it has taken one of these two steps and not the other.
    fn form_call_between(&self, named: Named, done: &StepKind, due: &StepKind) -> Option<CallId> {
        let call = self.call(self.capture.forms.call(named)?)?;
        let over = !call.outcome.is_pending() && matches!(done, StepKind::Activated(_));
        (call.has_step(done) && !call.has_step(due) && !over).then_some(call.id)
    }

    /// With `toolautosubmit` the submit comes before `toolactivated`; without, after.
    pub(super) fn on_form_submitted(&mut self, time: Millis, named: Named, state: FormState) {
        let submitted = StepKind::Submitted(state.highlight);
        let waiting = self.form_call_between(named, &StepKind::Activated(None), &submitted);
        let id = waiting.unwrap_or_else(|| self.begin_form_call(time, named, state));
        self.take_over_form(time, named, id);
        self.step(time, id, submitted);
        self.update_call(id, |call| call.outcome = Outcome::Running);
    }

    pub(super) fn on_form_activated(&mut self, time: Millis, named: Named, state: FormState) {
        let highlight = state.highlight;
        let activated = StepKind::Activated(Some(highlight));
        if let Some(id) = self.form_call_between(named, &StepKind::Submitted(highlight), &activated) {
            return self.step(time, id, activated);
        }
        let untouched = state.filled.is_empty();
        let latest = self.capture.forms.call(named).and_then(|id| self.call(id));
        let another_waits = latest.is_some_and(|call| call.outcome == Outcome::WaitingForSubmit);
        let (values, invalid) = (state.values.clone(), state.invalid.clone());
        let id = self.begin_form_call(time, named, state);
        self.step(time, id, activated);
        let Some(call) = self.call(id) else { return };
        let autosubmit = call.tool.form.as_ref().is_some_and(|form| form.autosubmit);
        // The highlight may be the waiting call's. This one took over only if the form now holds its input.
        let bounced =
            another_waits && untouched && (call.caller == Caller::External || !holds_input(call, values));
        if highlight.form && !autosubmit && !bounced {
            self.take_over_form(time, named, id);
            return self.wait_for_submit(id);
        }
        let faults = if invalid.is_empty() { unfit_arguments(call) } else { invalid };
        // Arguments that the browser refuses never reach the form, whose state then says nothing of them.
        self.update_call(id, |call| {
            if untouched && call.caller == Caller::External {
                call.input = None;
                call.caveats.retain(|caveat| *caveat != Caveat::InputRebuilt);
            }
        });
        self.refuse_fields(time, id, faults);
    }

    /// The relay repeats this for each new watcher, so the call may be known.
    pub(super) fn on_form_waiting(&mut self, time: Millis, named: Named, state: FormState) {
        let latest = self.capture.forms.call(named).and_then(|id| self.call(id));
        if latest.is_none_or(|call| !call.outcome.is_pending() && call.outcome != Outcome::Cancelled) {
            self.on_form_activated(time, named, state);
        }
    }

    fn refuse_fields(&mut self, time: Millis, id: CallId, faults: Vec<String>) {
        if !faults.is_empty() {
            self.step(time, id, StepKind::Invalid(faults.into()));
        }
        self.infer_refusal(time, id);
    }

    pub(super) fn wait_for_submit(&mut self, id: CallId) {
        self.update_call(id, |call| {
            if call.outcome.is_pending() {
                call.outcome = Outcome::WaitingForSubmit;
            }
        });
    }

    pub(super) fn on_responding(&mut self, time: Millis, ticket: Ticket, name: &str) {
        if let Some(id) = self.capture.forms.call((ticket.0, name)) {
            self.capture.pairing.executing.insert(ticket, id);
            self.step(time, id, StepKind::RespondWith);
        }
    }

    pub(super) fn on_respond_refused(&mut self, time: Millis, named: Named) {
        if let Some(id) = self.capture.forms.call(named) {
            self.step(time, id, StepKind::RespondWithRefused);
        }
    }

    pub(super) fn on_form_dispatched(&mut self, time: Millis, named: Named, prevented: bool, target: String) {
        let Some(call) = self.capture.forms.call(named).and_then(|id| self.call(id)) else {
            return;
        };
        let id = call.id;
        if call.has_step(&StepKind::RespondWith) {
            return;
        }
        if prevented {
            self.step(time, id, StepKind::PreventedWithoutResponse);
            self.infer_refusal(time, id);
        } else {
            self.capture.forms.departures.push(Departure { call: id, from: named.0, time, target });
            self.step(time, id, StepKind::Navigated);
            self.finish(time, id, Outcome::Completed);
        }
    }

    pub(super) fn on_form_idle(&mut self, time: Millis, named: Named, why: IdleCause, invalid: Vec<String>) {
        let Some(call) = self.capture.forms.call(named).and_then(|id| self.call(id)) else { return };
        // A caller's answer can overtake this event, and then the step still explains it.
        let unexplained = call.outcome == Outcome::Cancelled && !call.has_step(&StepKind::Cancelled);
        let answered = call.returned.is_some() || call.error.is_some() || call.has_step(&StepKind::Navigated);
        if answered || !(call.outcome.is_pending() || unexplained) {
            return;
        }
        let id = call.id;
        let step = match why {
            IdleCause::Invalid => return self.refuse_fields(time, id, invalid),
            IdleCause::Reset => StepKind::Reset,
            IdleCause::Redefined => StepKind::Redefined,
        };
        self.step(time, id, step);
        self.finish(time, id, Outcome::Cancelled);
    }

    /// A document has been parsed, in this tab or (without an id) in one that it opened.
    pub(super) fn on_arrival(&mut self, time: Millis, arrived: Option<DocumentId>, destination: Destination) {
        self.capture.forms.departures.retain(|departure| time - departure.time < NAVIGATION_PATIENCE);
        let position =
            self.capture.forms.departures.iter().rposition(|departure| self.leads_to(departure, arrived));
        if let Some(position) = position {
            let id = self.capture.forms.departures.remove(position).call;
            self.update_call(id, |call| call.destination = Some(Box::new(destination)));
        }
    }

    fn leads_to(&self, departure: &Departure, arrived: Option<DocumentId>) -> bool {
        let target = departure.target.to_ascii_lowercase();
        let Some(arrived) = arrived.and_then(|id| self.document(id)) else {
            return !matches!(target.as_str(), "" | "_self" | "_parent" | "_top");
        };
        let replaces = |old| self.capture.frames.get(&old) == self.capture.frames.get(&arrived.id);
        let parent = self.document(departure.from).and_then(|document| document.parent);
        let submitted = self.call(departure.call).map_or(departure.time, |call| call.started);
        let in_place = match target.as_str() {
            "" | "_self" => replaces(departure.from),
            "_parent" => replaces(parent.unwrap_or(departure.from)),
            "_top" => arrived.is_top(),
            _ => arrived.name == departure.target,
        };
        in_place && arrived.id != departure.from && arrived.opened >= submitted
    }

    /// A form can be called before its first listing has answered. That call then gets the definition after all.
    pub(super) fn complete_form_call(&mut self, document: DocumentId, tool: &Rc<Tool>) {
        if let Some(id) = self.capture.forms.call((document, &tool.name)) {
            self.update_call(id, |call| {
                if call.tool.input_schema.is_none() {
                    call.tool = tool.clone();
                }
            });
        }
    }

    fn infer_refusal(&mut self, time: Millis, id: CallId) {
        self.update_call(id, |call| {
            if call.received.is_none() {
                call.caveats.push(Caveat::RefusalInferred);
            }
        });
        self.finish(time, id, Outcome::Refused);
    }

    fn begin_form_call(&mut self, time: Millis, named: Named, state: FormState) -> CallId {
        let id = self.claim(time, named, None).unwrap_or_else(|| self.begin_unasked(time, named, None));
        self.update_call(id, |call| {
            if call.caller == Caller::External {
                call.input = Some(Payload::of(&rebuild_input(&call.tool, state.values)));
                call.caveats.push(Caveat::InputRebuilt);
            }
        });
        if !state.filled.is_empty() {
            self.step(time, id, StepKind::Filled(state.filled.into()));
        }
        id
    }

    fn take_over_form(&mut self, time: Millis, (document, name): Named, id: CallId) {
        let earlier = self.capture.forms.latest.insert((document, name.to_owned()), id);
        let waits = |id| self.call(id).is_some_and(|call| call.outcome == Outcome::WaitingForSubmit);
        if let Some(earlier) = earlier.filter(|earlier| *earlier != id && waits(*earlier)) {
            self.update_call(earlier, |call| {
                call.caveats.push(Caveat::TakenOver);
                call.outcome = Outcome::Interrupted;
                call.duration = Some((time - call.started).max(0.0));
            });
        }
    }
}
