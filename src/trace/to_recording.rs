//! Makes a recording of a trace, for the views, the lint rules and the exports.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::format::Moment;
use super::format::*;
use super::mirrors::Convert;
use super::{Body, Trace};
use crate::recording::{self, Document, DocumentId, EntryKind, Recording, Returned, Step};
use crate::{Millis, tool};

type Tools<'a> = BTreeMap<&'a str, Rc<tool::Tool>>;

impl Trace {
    /// The documents that were in the tab at the end are marked live, so that their tools are listed.
    pub fn to_recording(&self) -> Recording {
        let (mut recording, start, tools) = (Recording::default(), self.started(), self.model_tools());
        let refusal = |refusal: &Refusal| {
            let tool = tools[&*refusal.tool].clone();
            Rc::new(tool::Refusal {
                tool,
                cause: refusal.cause.into(),
                error: refusal.error.clone(),
                obstacle: refusal.obstacle.as_ref().map(Convert::convert),
            })
        };
        let mut ids: Vec<DocumentId> = Vec::new();
        for (page, live) in self.pages.iter().zip(self.last_pages()) {
            let listed = page.tools.iter().map(|id| &tools[&**id]);
            ids.push(recording.add_document(Document {
                key: format!("trace-{}", ids.len()),
                parent: page.parent.map(|parent| ids[parent]),
                url: page.url.clone(),
                origin: page.origin.clone(),
                name: page.name.clone(),
                opened: start + page.at,
                live,
                loaded: page.loaded,
                listed: page.listed,
                hooked: page.hooked,
                access: page.access.into(),
                polyfills: page.polyfills.iter().map(|registry| (*registry).into()).collect(),
                tools: listed.map(|tool| (tool.name.clone(), tool.clone())).collect(),
                refusals: page.not_registered.iter().map(refusal).collect(),
                forms: page.forms.iter().map(|form| Rc::new(form.convert())).collect(),
                tools_over_limit: page.tools_over_limit,
                hot_updates: page.hot_updates.iter().map(|at| start + at).collect(),
                ..Document::default()
            }));
        }

        let calls = self.calls.iter().enumerate().map(|(index, call)| (call.at, index, Line::Call(call)));
        let events = self
            .events
            .iter()
            .map(|event| (event.at, event.before_call.unwrap_or(usize::MAX), Line::Event(event)));
        let mut lines: Vec<_> = events.chain(calls).collect();
        lines.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for (at, _, line) in lines {
            match line {
                Line::Call(call) => {
                    let model = call.to_model(tools[&*call.tool].clone(), start);
                    recording.add_call(recording::Call { document: ids[call.page], ..model });
                }
                Line::Event(event) => {
                    let kind = match &event.kind {
                        EventKind::Activated { tool } => EntryKind::Activated(tools[&**tool].clone()),
                        EventKind::Cancelled { tool } => EntryKind::Cancelled(tools[&**tool].clone()),
                        EventKind::Added { tool } => EntryKind::Added(tools[&**tool].clone()),
                        EventKind::Removed { tool } => EntryKind::Removed(tools[&**tool].clone()),
                        EventKind::Refused(refused) => EntryKind::Refused(refusal(refused)),
                        EventKind::Navigated { url, how, .. } => {
                            EntryKind::Navigated { url: url.as_str().into(), how: (*how).into() }
                        }
                        EventKind::Dropped { count } => EntryKind::Dropped(*count),
                    };
                    recording.add_entry(start + at, ids[event.page], kind);
                }
            }
        }
        recording
    }

    /// Each call as the views have it, with the URL of its page or frame at the time, and whether that is a frame.
    pub(crate) fn model_calls(&self) -> impl Iterator<Item = (recording::Call, &str, bool)> {
        let (tools, start) = (self.model_tools(), self.started());
        self.calls.iter().zip(self.places()).map(move |(call, place)| {
            let in_frame = place.top != call.page;
            let url = if in_frame { &self.pages[call.page].url } else { place.url };
            (call.to_model(tools[&*call.tool].clone(), start), url, in_frame)
        })
    }

    pub(crate) fn model_tools(&self) -> Tools<'_> {
        self.tools.iter().map(|(id, tool)| (id.as_str(), Rc::new(tool.to_model()))).collect()
    }

    /// For each page, whether it is to be shown. A selection may have none that was still in the tab.
    pub(crate) fn last_pages(&self) -> Vec<bool> {
        let is_top = |page: &Page| page.parent.is_none();
        let present = self.pages.iter().rposition(|page| is_top(page) && page.present);
        let top = present.or(self.pages.iter().rposition(is_top));
        let mut shown: Vec<bool> = Vec::new();
        for (index, page) in self.pages.iter().enumerate() {
            let in_shown_parent = |parent: usize| shown[parent] && (page.present || present.is_none());
            shown.push(page.parent.map_or(top == Some(index), in_shown_parent));
        }
        shown
    }
}

enum Line<'a> {
    Call(&'a Call),
    Event(&'a Event),
}

fn payload(body: &Option<Body>) -> Option<crate::json::Payload> {
    body.as_ref().map(|body| body.0.clone())
}

impl Tool {
    pub(crate) fn to_model(&self) -> tool::Tool {
        let written = self.written.as_ref().map(|written| tool::Written {
            members: written.members.clone(),
            annotation_keys: written.annotation_keys.clone(),
            annotations: written.annotations.convert(),
            output_schema: payload(&written.output_schema),
            exposed_to: written.exposed_to.clone(),
            stack: written.stack.clone(),
        });
        tool::Tool {
            name: self.name.clone(),
            title: self.title.clone(),
            description: self.description.clone(),
            input_schema: payload(&self.input_schema),
            output_schema: payload(&self.output_schema),
            annotations: self.annotations.convert(),
            hints_filtered: self.hints_filtered,
            registry: self.registry.into(),
            written: written.map(Rc::new),
            form: self.form.as_ref().map(|form| Rc::new(form.convert())),
        }
    }
}

impl Call {
    pub(crate) fn to_model(&self, tool: Rc<tool::Tool>, start: Millis) -> recording::Call {
        let not_json = self.result_not_json.clone().map(|value| match value {
            NotJson::Undefined => Returned::Nothing,
            NotJson::Shown(shown) => Returned::NotJson(shown),
            NotJson::Unserialisable(why) => Returned::Unserialisable(why),
        });
        let step = |(after, moment): &(Millis, Moment)| Step { after: *after, kind: moment.convert() };
        recording::Call {
            tool,
            caller: self.caller.into(),
            started: start + self.at,
            duration: self.duration,
            input: payload(&self.input),
            outcome: self.outcome.into(),
            returned: payload(&self.result).map(Returned::Json).or(not_json),
            error: self.error.as_ref().map(|error| Box::new(error.convert())),
            received: self.received.as_ref().and_then(|received| match received {
                Received::Result => payload(&self.result).map(recording::Received::Text),
                Received::Text(text) => Some(recording::Received::Text(text.0.clone())),
                Received::Null => Some(recording::Received::Null),
                Received::Error(error) => Some(recording::Received::Error(Box::new(error.convert()))),
            }),
            destination: self.destination.as_ref().map(|destination| {
                let linked_data = destination.linked_data.iter().map(|block| block.0.clone()).collect();
                Box::new(recording::Destination { url: destination.url.clone(), linked_data })
            }),
            steps: self.lifecycle.iter().map(step).collect(),
            caveats: self.caveats.iter().map(|caveat| (*caveat).into()).collect(),
            ..Default::default()
        }
    }
}
