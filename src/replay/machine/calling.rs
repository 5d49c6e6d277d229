//! Finding a step's tool, calling it, and seeing the call to its end.

use std::rc::Rc;

use super::{Calling, Phase, Status};
use crate::Millis;
use crate::drive::{Outbox, Wait};
use crate::recording::{self, Caller, Command, Document, Recording, StepKind};
use crate::replay::judge::Live;
use crate::replay::place::Found;
use crate::replay::plan::was_submitted;
use crate::replay::{Consent, DEFAULT_TIMEOUT, Forms, Replay, Verdict};
use crate::tool::Tool;
use crate::trace::format::{Call, Moment};
use crate::trace::mirrors::Outcome;

/// How long a page gets to redefine a tool after a call, or to bring one after another has failed to come.
const SETTLE: Millis = 1000.0;

impl Replay {
    pub(super) fn await_tool(
        &mut self,
        step: usize,
        since: Millis,
        recording: &Recording,
        now: Millis,
        outbox: &mut Outbox,
    ) -> Option<Wait> {
        self.progress.phase = Phase::Finding { since: Some(since) };
        if recording.is_navigating() && now < since + self.timeout() {
            return Some(Wait::Until(since + self.timeout()));
        }
        let input = match self.input_to_send(step) {
            Ok(input) => input,
            Err(why) => return self.conclude(Verdict::NotRun, why),
        };
        let (name, top) = (&self.steps[step].tool.name, recording.top());
        let document = match self.find(step, recording) {
            Found::Document(document) => document,
            Found::Several(count) => {
                return self.conclude(
                    Verdict::NotRun,
                    format!("{count} frames fit equally well. Give them names or URLs of their own."),
                );
            }
            Found::Missing(why) => {
                let is_again = self.reports.last().is_some_and(|last| last.verdict == Verdict::ToolGone)
                    && self.steps[step - 1].tool.name == *name;
                let patience = match top.is_some_and(|top| self.progress.lacking.contains(&top.id)) {
                    true if is_again => 0.0,
                    true => SETTLE.min(self.timeout()),
                    false => self.timeout(),
                };
                if now < since + patience {
                    return Some(Wait::Until(since + patience));
                }
                self.progress.lacking.extend(top.map(|top| top.id));
                self.progress.last_place = top.map(|top| (top.id, top.url.clone()));
                return self.conclude(Verdict::ToolGone, why);
            }
        };
        // A form is a tool before its submit handler is there, and a script's tool before the rest of the page.
        // Until the page has loaded, a frame that fits better may yet come.
        let loading = [document].into_iter().chain(top).filter(|document| !document.loaded);
        if loading.clone().any(|document| !self.progress.never_loaded.contains(&document.id)) {
            let until = since + self.patience_for_load(step);
            if now < until {
                return Some(Wait::Until(until));
            }
            self.progress.never_loaded.extend(loading.map(|document| document.id));
        }
        let tool = &document.tools[name];
        if !self.progress.settled.iter().any(|settled| Rc::ptr_eq(settled, tool))
            && !self.is_same_tool(step, tool)
        {
            if now < since + SETTLE {
                return Some(Wait::Until(since + SETTLE));
            }
            self.progress.settled.push(tool.clone());
        }
        self.progress.last_place = top.map(|top| (top.id, top.url.clone()));
        if self.needs_consent(step, tool) {
            self.progress.status = Status::NeedsConsent;
            self.progress.phase = Phase::Finding { since: None };
            return None;
        }
        let request = outbox.run(document, name, input, Caller::Replay);
        let until = Some(now + self.patience_for_call(step));
        self.progress.phase =
            Phase::Calling(Calling { request, document: document.id, sent: now, until, prodded: false });
        None
    }

    fn needs_consent(&self, step: usize, live: &Tool) -> bool {
        let planned = self.is_consequential(&self.steps[step].tool);
        let covered =
            self.options.consent == Consent::All || self.options.consent == Consent::Planned && planned;
        (planned || self.is_consequential(live)) && !covered && self.progress.allowed != Some(step)
    }

    /// A page that never loaded while it was recorded, for an image that does not come, is unlikely to now.
    fn patience_for_load(&self, step: usize) -> Millis {
        let page = &self.trace.pages[self.trace.calls[step].page];
        let never_loads = page.parent.is_none() && page.present && page.listed && !page.loaded;
        if never_loads { SETTLE.min(self.timeout()) } else { self.timeout() }
    }

    fn patience_for_call(&self, step: usize) -> Millis {
        let recorded = self.trace.calls[step].duration.filter(|_| !self.steps[step].waits_for_person);
        self.options
            .timeout
            .unwrap_or(DEFAULT_TIMEOUT + 2.0 * recorded.unwrap_or_default().clamp(0.0, 300_000.0))
    }

    pub(super) fn await_answer(
        &mut self,
        step: usize,
        mut calling: Calling,
        recording: &Recording,
        now: Millis,
        outbox: &mut Outbox,
    ) -> Option<Wait> {
        let (recorded, live) = (&self.trace.calls[step], recording.requested(calling.request));
        let waits = live.is_some_and(|live| live.outcome == recording::Outcome::WaitingForSubmit);
        let overdue = calling.until.is_some_and(|until| now >= until);
        let mut wake = *calling.until.get_or_insert(now + self.patience_for_call(step));
        self.progress.status = Status::Running;
        match (live, recording.document(calling.document)) {
            (Some(live), _) if !live.outcome.is_pending() => {
                // A download has no destination, and then neither has the trace.
                let expects_page = recorded.destination.is_some() || recorded.expect.is_some();
                if overdue || !(expects_page && is_leaving(live)) {
                    return self.finish(step, live);
                }
            }
            (Some(live), _) if waits && recorded.outcome == Outcome::WaitingForSubmit => {
                cancel(calling, recording, outbox);
                return self.finish(step, live);
            }
            _ if overdue => {
                cancel(calling, recording, outbox);
                let waited = crate::text::duration(self.patience_for_call(step));
                return self.conclude(Verdict::TimedOut, format!("It gave no answer in {waited}."));
            }
            (Some(live), Some(document)) if !calling.prodded && !live.steps.is_empty() => {
                let (key, name) = (document.key.clone(), live.tool.name.clone());
                let cancelled = recorded.outcome == Outcome::Cancelled && !(waits && was_submitted(recorded));
                if cancelled {
                    // Early, so that a page that is faster today is still at work.
                    let after = (recorded.duration.unwrap_or_default() / 2.0).min(self.timeout() / 2.0);
                    let due = if waits { now } else { calling.sent + after };
                    calling.prodded = now >= due;
                    match (
                        calling.prodded,
                        recorded.lifecycle.iter().any(|(_, moment)| *moment == Moment::Reset),
                    ) {
                        (true, true) => outbox.push(Command::Reset { document: key, name }),
                        (true, false) => cancel(calling, recording, outbox),
                        (false, _) => wake = wake.min(due),
                    }
                } else if waits {
                    return self.attend_form(calling, document, name, recording, outbox);
                }
            }
            _ => {}
        }
        self.progress.phase = Phase::Calling(calling);
        Some(Wait::Until(wake))
    }

    fn attend_form(
        &mut self,
        calling: Calling,
        document: &Document,
        name: String,
        recording: &Recording,
        outbox: &mut Outbox,
    ) -> Option<Wait> {
        match self.options.forms {
            Forms::Wait => {
                self.progress.status = Status::WaitingForSubmit;
                self.progress.phase = Phase::Calling(Calling { until: None, ..calling });
                Some(Wait::Event)
            }
            Forms::Submit => {
                outbox.push(Command::Submit { document: document.key.clone(), name });
                self.progress.phase = Phase::Calling(Calling { prodded: true, ..calling });
                None
            }
            Forms::GiveUp => {
                cancel(calling, recording, outbox);
                self.conclude(
                    Verdict::NotRun,
                    "The form waits for a person. --submit-forms presses its button.".to_owned(),
                )
            }
        }
    }

    fn finish(&mut self, step: usize, call: &recording::Call) -> Option<Wait> {
        let notes = std::mem::take(&mut self.progress.notes);
        let mut live = Box::new(Live { id: call.id, call: Call::of(call), tool: call.tool.clone(), notes });
        let (recorded, seen) = self.observations(step, &live);
        live.notes.extend(self.take_fresh(step, &recorded.value, &seen.value));
        live.call.show_to(&mut self.redactor, &self.steps[step].fields);
        let report = self.judge(step, live);
        self.reports.push(report);
        self.move_on()
    }
}

/// Whether a form is on its way to a page. Its caller's `null` can come before the word that it navigates.
fn is_leaving(call: &recording::Call) -> bool {
    let got_null = call.tool.form.is_some() && matches!(call.received, Some(recording::Received::Null));
    call.destination.is_none() && (got_null || call.has_step(&StepKind::Navigated))
}

pub(super) fn cancel(calling: Calling, recording: &Recording, outbox: &mut Outbox) {
    if let Some(document) = recording.document(calling.document) {
        outbox.cancel(document, calling.request);
    }
}
