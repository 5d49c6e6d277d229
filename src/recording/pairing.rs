//! Joins what a caller saw and what a tool saw into one call.
//!
//! The browser gives the two sides no common id. A request is paired with the first `execute` of the same
//! tool that has the same input; an `execute` that no request explains came from outside.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::rc::Rc;

use super::cross_frame::Elsewhere;
use super::event::{Accepted, FormState, Request, Settled};
use super::outcome::{outcome_at_caller, outcome_at_tool};
use super::{
    Call, CallId, Caller, Caveat, DocumentId, EntryKind, Outcome, Received, Recording, RequestId, Returned,
    Run, StepKind, Thrown,
};
use crate::Millis;
use crate::json::Payload;
use crate::tool::{Registry, Tool};

/// A number that one document's hook gave to a request or to an `execute`.
pub(super) type Ticket = (DocumentId, u32);

/// A tool as events name it.
pub(super) type Named<'a> = (DocumentId, &'a str);

/// A request that has not reached its tool, with its input as the hook would write it.
type Unstarted = (CallId, Option<Payload>);

/// Requests are served in order, so a match further back than this is not looked for.
pub(super) const LOOK_AHEAD: usize = 256;
/// The longest from a `toolactivated` to the start that it tells of.
const ACTIVATION_LEAD: Millis = 1_000.0;
/// Of one call.
const MAX_STEPS: usize = 100;

#[derive(Debug, Default)]
pub(super) struct Pairing {
    unstarted: HashMap<(DocumentId, String), VecDeque<Unstarted>>,
    /// Our own calls that have no answer yet.
    own: HashMap<CallId, RequestId>,
    /// The page's calls that have no answer yet.
    pub asked: HashMap<Ticket, CallId>,
    /// The page's requests to other frames, until some frame runs them.
    pub elsewhere: VecDeque<Elsewhere>,
    pub executing: HashMap<Ticket, CallId>,
    /// `toolactivated` and `toolcancel` carry only a name, but directly follow the start or abort that they tell of.
    last_started: HashMap<DocumentId, CallId>,
    last_aborted: HashMap<DocumentId, CallId>,
    /// The draft has `toolactivated` just before the start instead.
    about_to_start: HashMap<DocumentId, (String, Millis)>,
    /// Pending calls by document. May also hold ended ones.
    open: HashMap<DocumentId, Vec<CallId>>,
}

impl Pairing {
    /// Lets go of the calls that the log has forgotten.
    pub(crate) fn keep_only(&mut self, calls: &BTreeMap<CallId, Call>) {
        self.unstarted.values_mut().for_each(|queue| queue.retain(|(id, _)| calls.contains_key(id)));
        self.unstarted.retain(|_, queue| !queue.is_empty());
        self.open.values_mut().for_each(|open| open.retain(|id| calls.contains_key(id)));
        self.own.retain(|id, _| calls.contains_key(id));
        self.asked.retain(|_, id| calls.contains_key(id));
        self.executing.retain(|_, id| calls.contains_key(id));
    }

    pub(crate) fn request_of(&self, call: CallId) -> Option<RequestId> {
        self.own.get(&call).copied()
    }
}

impl Recording {
    pub(super) fn on_sent(&mut self, time: Millis, document: DocumentId, run: Run) {
        let id = self.begin(time, (document, &run.name), run.caller, Some(Payload::whole(run.input)));
        self.requests.insert(run.request, id);
        self.capture.pairing.own.insert(id, run.request);
    }

    pub(super) fn on_undelivered(&mut self, time: Millis, request: RequestId) {
        let Some(id) = self.requests.get(&request).copied() else { return };
        self.capture.pairing.own.remove(&id);
        self.finish(time, id, Outcome::Interrupted);
    }

    /// Our own call, if this sender is the one to speak of it: a page must not answer in the browser's place.
    fn own_call(&self, document: DocumentId, request: RequestId, from_relay: bool) -> Option<&Call> {
        let call =
            self.requested(request).filter(|call| call.document == document && call.received.is_none())?;
        (from_relay || call.tool.registry != Registry::Native).then_some(call)
    }

    pub(super) fn on_accepted(&mut self, document: DocumentId, accepted: Accepted, from_relay: bool) {
        if let Some(call) = self.own_call(document, accepted.request, from_relay) {
            let (key, id) = ((document, call.tool.name.clone()), call.id);
            self.capture.pairing.unstarted.entry(key).or_default().push_back((id, accepted.input));
        }
    }

    pub(super) fn on_settled(
        &mut self,
        time: Millis,
        document: DocumentId,
        settled: Settled,
        from_relay: bool,
    ) {
        if let Some(id) = self.own_call(document, settled.request, from_relay).map(|call| call.id) {
            self.capture.pairing.own.remove(&id);
            self.answer(time, id, settled.received, settled.aborted);
        }
    }

    pub(super) fn on_requested(&mut self, time: Millis, document: DocumentId, request: Request) {
        let Request { id: number, name, input, own, already_aborted } = request;
        let ticket = (document, number);
        if own || already_aborted {
            let id = self.begin(time, (document, &name), Caller::Page, input.clone());
            self.capture.pairing.asked.insert(ticket, id);
            if !already_aborted {
                self.capture.pairing.unstarted.entry((document, name)).or_default().push_back((id, input));
            }
        } else {
            self.on_requested_elsewhere(time, ticket, name, input);
        }
    }

    pub(super) fn on_answered(&mut self, time: Millis, ticket: Ticket, received: Received, aborted: bool) {
        let asked = self.capture.pairing.asked.remove(&ticket);
        if let Some(id) = asked.or_else(|| self.begin_undelivered(ticket, &received, aborted)) {
            self.answer(time, id, received, aborted);
        }
    }

    pub(super) fn on_started(&mut self, time: Millis, ticket: Ticket, name: &str, input: Option<Payload>) {
        let id = self
            .claim(time, (ticket.0, name), Some(&input))
            .unwrap_or_else(|| self.begin_unasked(time, (ticket.0, name), input));
        self.capture.pairing.executing.insert(ticket, id);
        let announced = self.capture.pairing.about_to_start.remove(&ticket.0);
        if announced.is_some_and(|(tool, at)| tool == name && time - at <= ACTIVATION_LEAD) {
            self.activate(time, id);
        } else {
            self.capture.pairing.last_started.insert(ticket.0, id);
        }
        self.step(time, id, StepKind::Execute);
    }

    fn activate(&mut self, time: Millis, id: CallId) {
        self.step(time, id, StepKind::Activated(None));
        // A polyfill's form, which runs inside an `execute`.
        if self.call(id).and_then(|call| call.tool.form.as_ref()).is_some_and(|form| !form.autosubmit) {
            self.wait_for_submit(id);
        }
    }

    pub(super) fn on_ended(
        &mut self,
        time: Millis,
        ticket: Ticket,
        ms: Millis,
        returned: Option<Returned>,
        error: Option<Box<Thrown>>,
    ) {
        let Some(id) = self.capture.pairing.executing.remove(&ticket) else { return };
        self.step(time, id, if error.is_some() { StepKind::Threw } else { StepKind::Returned });
        self.update_call(id, |call| {
            call.returned = error.is_none().then(|| returned.unwrap_or(Returned::Nothing));
            call.error = error;
            if call.tool.form.is_none() && call.outcome != Outcome::Cancelled {
                call.duration = Some(ms.max(0.0));
            }
            // A page can come back from the back/forward cache and finish what it had begun.
            if matches!(call.outcome, Outcome::Interrupted | Outcome::Unobserved) && call.received.is_none() {
                call.outcome = Outcome::Running;
                call.caveats.retain(|caveat| *caveat != Caveat::EventsDropped);
            }
        });
        if let Some(outcome) = self.call(id).and_then(outcome_at_tool) {
            self.finish(time, id, outcome);
        }
    }

    pub(super) fn on_aborted(&mut self, time: Millis, ticket: Ticket) {
        let Some(&id) = self.capture.pairing.executing.get(&ticket) else { return };
        self.capture.pairing.last_aborted.insert(ticket.0, id);
        self.step(time, id, StepKind::Aborted);
        self.finish(time, id, Outcome::Cancelled);
    }

    pub(super) fn on_activated(&mut self, time: Millis, (document, name): Named, form: Option<FormState>) {
        let started = self.capture.pairing.last_started.remove(&document).and_then(|id| self.call(id));
        let started = started.filter(|call| call.tool.name == name).map(|call| call.id);
        match (started, form) {
            (Some(id), _) => self.activate(time, id),
            (None, Some(state)) => self.on_form_activated(time, (document, name), state),
            (None, None) if self.is_hooked((document, name)) => {
                self.capture.pairing.about_to_start.insert(document, (name.to_owned(), time));
            }
            (None, None) => {
                let id = self
                    .claim(time, (document, name), None)
                    .unwrap_or_else(|| self.begin_unasked(time, (document, name), None));
                self.step(time, id, StepKind::Activated(None));
                self.update_call(id, |call| {
                    call.caveats.push(Caveat::NotHooked);
                    if call.caller == Caller::External {
                        call.outcome = Outcome::Unobserved;
                    }
                });
            }
        }
        let tool = self.tool_or_name((document, name));
        self.add_entry(time, document, EntryKind::Activated(tool));
    }

    pub(super) fn on_cancelled(&mut self, time: Millis, (document, name): Named) {
        let aborted = self.capture.pairing.last_aborted.remove(&document).and_then(|id| self.call(id));
        let id = aborted.filter(|call| call.tool.name == name).map(|call| call.id);
        let id = id.or_else(|| self.capture.forms.call((document, name))).or_else(|| {
            // Without a signal to go by, the name must be enough.
            let recent = self.calls_named(name).rev().take(LOOK_AHEAD);
            let mut open = recent.filter(|call| call.document == document && call.outcome.is_pending());
            open.next().filter(|_| open.next().is_none()).map(|call| call.id)
        });
        if let Some(id) = id {
            self.step(time, id, StepKind::Cancelled);
            self.finish(time, id, Outcome::Cancelled);
        }
        let tool = self.tool_or_name((document, name));
        self.add_entry(time, document, EntryKind::Cancelled(tool));
    }

    pub(super) fn on_dropped(&mut self, time: Millis, document: DocumentId, count: u64) {
        self.add_entry(time, document, EntryKind::Dropped(count));
        for id in self.open_calls(document) {
            self.capture.pairing.own.remove(&id);
            self.update_call(id, |call| call.caveats.push(Caveat::EventsDropped));
            self.finish(time, id, Outcome::Unobserved);
        }
    }

    /// Ends the calls of a document that has gone.
    pub(super) fn interrupt(&mut self, time: Millis, document: DocumentId) {
        for id in self.open_calls(document) {
            self.capture.pairing.own.remove(&id);
            let navigated = |call: &Call| call.has_step(&StepKind::Navigated).then_some(Outcome::Completed);
            let ended = self.call(id).and_then(|call| outcome_at_tool(call).or_else(|| navigated(call)));
            if ended.is_some() {
                self.update_call(id, |call| call.caveats.push(Caveat::AnswerNotDelivered));
            }
            self.finish(time, id, ended.unwrap_or(Outcome::Interrupted));
        }
        self.capture.pairing.unstarted.retain(|(owner, _), _| *owner != document);
    }

    fn open_calls(&mut self, document: DocumentId) -> Vec<CallId> {
        let open = self.capture.pairing.open.entry(document).or_default();
        open.retain(|id| self.calls.get(id).is_some_and(|call| call.outcome.is_pending()));
        open.clone()
    }

    pub(super) fn tool_or_name(&self, (document, name): Named) -> Rc<Tool> {
        self.tool_named(document, name)
            .unwrap_or_else(|| Rc::new(Tool { name: name.to_owned(), ..Tool::default() }))
    }

    pub(super) fn begin(
        &mut self,
        time: Millis,
        (document, name): Named,
        caller: Caller,
        input: Option<Payload>,
    ) -> CallId {
        let tool = self.tool_or_name((document, name));
        let mut call = Call { document, tool, caller, started: time, input, ..Call::default() };
        if self.tool_named(document, name).is_none()
            && self.document(document).is_some_and(|document| document.listed)
        {
            call.caveats.push(Caveat::UnknownTool);
        }
        let id = self.add_call(call);
        self.capture.pairing.open.entry(document).or_default().push(id);
        id
    }

    /// The oldest request for this tool that has not started, with this input if one is given.
    pub(super) fn claim(
        &mut self,
        time: Millis,
        (document, name): Named,
        input: Option<&Option<Payload>>,
    ) -> Option<CallId> {
        let queue = self.capture.pairing.unstarted.get_mut(&(document, name.to_owned()))?;
        // A request that was aborted on its way can still start, but only just after.
        let can_start = |id: &CallId| {
            self.calls.get(id).is_some_and(|call| match call.outcome {
                Outcome::Cancelled => {
                    input.is_some() && time < call.started + call.duration.unwrap_or(0.0) + 5_000.0
                }
                outcome => outcome.is_pending(),
            })
        };
        while queue.front().is_some_and(|(id, _)| !can_start(id)) {
            queue.pop_front();
        }
        let fits = |(id, asked): &Unstarted| input.is_none_or(|input| input == asked) && can_start(id);
        let position = queue.iter().take(LOOK_AHEAD).position(fits)?;
        queue.remove(position).map(|(id, _)| id)
    }

    pub(super) fn step(&mut self, time: Millis, id: CallId, kind: StepKind) {
        self.update_call(id, |call| {
            if call.steps.len() < MAX_STEPS {
                call.steps.push(super::Step { after: (time - call.started).max(0.0), kind });
            }
        });
    }

    /// Ends a pending call. One of our own ends only with its answer, so that it is whole when it ends.
    pub(super) fn finish(&mut self, time: Millis, id: CallId, outcome: Outcome) {
        if !self.capture.pairing.own.contains_key(&id) {
            self.update_call(id, |call| {
                if call.outcome.is_pending() {
                    call.outcome = outcome;
                    call.duration.get_or_insert((time - call.started).max(0.0));
                }
            });
        }
    }

    /// What the caller got decides the outcome.
    fn answer(&mut self, time: Millis, id: CallId, mut received: Received, aborted: bool) {
        let mut document = None;
        self.update_call(id, |call| {
            call.outcome = if aborted { Outcome::Cancelled } else { outcome_at_caller(call, &received) };
            call.duration.get_or_insert((time - call.started).max(0.0));
            call.caveats.retain(|caveat| {
                !matches!(
                    caveat,
                    Caveat::RefusalInferred | Caveat::AnswerNotDelivered | Caveat::EventsDropped
                )
            });
            if let (Received::Text(text), Some(Returned::Json(json))) = (&mut received, &call.returned)
                && text == json
            {
                *text = json.clone(); // One copy in memory.
            }
            call.received = Some(received);
            document = Some(call.document);
        });
        if let (true, Some(document)) = (aborted, document) {
            self.capture.pairing.last_aborted.insert(document, id);
        }
    }
}
