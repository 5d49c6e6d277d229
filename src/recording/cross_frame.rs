//! Explains a call in one frame by the request that another frame made.

use super::outcome::ran_and_failed;
use super::pairing::{LOOK_AHEAD, Named, Ticket};
use super::{CallId, Caller, Caveat, DocumentId, Received, Recording};
use crate::Millis;
use crate::json::Payload;
use crate::tool::Tool;

/// The most requests to other frames that can wait to be explained.
const MAX_ELSEWHERE: usize = 10_000;
/// Two frames report through two ports, in either order.
const CROSS_FRAME_SLACK: Millis = 100.0;

#[derive(Debug)]
pub(super) struct Elsewhere {
    ticket: Ticket,
    time: Millis,
    name: String,
    input: Option<Payload>,
}

impl Elsewhere {
    fn is_stale(&self, now: Millis) -> bool {
        self.time < now - 60_000.0
    }
}

impl Recording {
    pub(super) fn on_requested_elsewhere(
        &mut self,
        time: Millis,
        ticket: Ticket,
        name: String,
        input: Option<Payload>,
    ) {
        let recent = self.calls_named(&name).rev().take(LOOK_AHEAD);
        let ran = recent
            .take_while(|call| call.started >= time - CROSS_FRAME_SLACK)
            .filter(|call| {
                call.caller == Caller::External && self.may_call(ticket.0, call.document, &call.tool)
            })
            .filter(|call| call.tool.form.is_some() || call.input == input)
            .last()
            .map(|call| call.id);
        let request = Elsewhere { ticket, time, name, input };
        match ran {
            Some(id) => self.attribute(id, request),
            None => {
                let elsewhere = &mut self.capture.pairing.elsewhere;
                while elsewhere.len() >= MAX_ELSEWHERE
                    || elsewhere.front().is_some_and(|old| old.is_stale(time))
                {
                    elsewhere.pop_front();
                }
                elsewhere.push_back(request);
            }
        }
    }

    /// Whether the browser lets one document call another's tool. A frame that it does not let is only pretending.
    fn may_call(&self, caller: DocumentId, owner: DocumentId, tool: &Tool) -> bool {
        let Some((caller, owner)) = self.document(caller).zip(self.document(owner)) else { return false };
        let is_caller = |listed: &String| {
            url::Url::parse(listed).is_ok_and(|url| url.origin().ascii_serialization() == caller.origin)
        };
        let exposed =
            || tool.written.as_ref().is_some_and(|written| written.exposed_to.iter().any(is_caller));
        caller.id != owner.id && caller.origin != "null" && (caller.origin == owner.origin || exposed())
    }

    /// A result means that some frame ran the request and will say so. Without one, this call is the only record.
    pub(super) fn begin_undelivered(
        &mut self,
        ticket: Ticket,
        received: &Received,
        aborted: bool,
    ) -> Option<CallId> {
        if aborted || !matches!(received, Received::Error(error) if !ran_and_failed(error)) {
            return None;
        }
        let waiting = &mut self.capture.pairing.elsewhere;
        let position = waiting.iter().take(LOOK_AHEAD).position(|request| request.ticket == ticket)?;
        let request = waiting.remove(position)?;
        Some(self.begin(request.time, (ticket.0, &request.name), Caller::Page, request.input))
    }

    /// Begins a call that nobody in its own document asked for.
    pub(super) fn begin_unasked(
        &mut self,
        time: Millis,
        (document, name): Named,
        input: Option<Payload>,
    ) -> CallId {
        let tool = self.tool_or_name((document, name));
        let explains = |request: &Elsewhere| {
            request.name == name
                && (input.is_none() || request.input == input)
                && self.may_call(request.ticket.0, document, &tool)
        };
        let waiting = &self.capture.pairing.elsewhere;
        let first = waiting.partition_point(|request| request.is_stale(time));
        let position = waiting.range(first..).take(LOOK_AHEAD).position(explains);
        let request = position.and_then(|position| self.capture.pairing.elsewhere.remove(first + position));
        let id = self.begin(time, (document, name), Caller::External, input);
        if let Some(request) = request {
            self.attribute(id, request);
        }
        id
    }

    fn attribute(&mut self, id: CallId, request: Elsewhere) {
        self.capture.pairing.asked.insert(request.ticket, id);
        self.update_call(id, |call| {
            (call.caller, call.input) = (Caller::Page, request.input);
            call.caveats.retain(|caveat| *caveat != Caveat::InputRebuilt);
        });
    }
}
