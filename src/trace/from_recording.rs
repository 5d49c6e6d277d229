//! Makes a trace of a recording.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use super::extent::Extent;
use super::format::*;
use super::mirrors::{Convert, Navigation, Thrown};
use super::{Body, Draft, Trace};
use crate::pace::at_once;
use crate::recording::{self, CallId, Entry, EntryKind, Recording, Returned};
use crate::{Millis, tool};

impl Trace {
    /// See [`Draft::of`]. Secrets are removed.
    pub fn of(recording: &Recording, selection: Option<&[CallId]>) -> Self {
        at_once(Draft::of(recording, selection).finish(&mut recording.redactor()))
    }

    pub(super) fn with_secrets(recording: &Recording, extent: &Extent) -> Self {
        let documents: Vec<_> = extent.documents.iter().filter_map(|id| recording.document(*id)).collect();
        let positions: HashMap<_, _> =
            documents.iter().enumerate().map(|(at, document)| (document.id, at)).collect();
        let page_of = |entry: &Entry| match entry.kind {
            // A loss is the whole log's.
            EntryKind::Dropped(_) => (!documents.is_empty()).then_some(0),
            _ => positions.get(&entry.document).copied(),
        };
        let entries = || recording.entries().iter().filter(|entry| extent.has(entry));
        let first = entries().find(|entry| page_of(entry).is_some());
        let start = first.map(|entry| entry.time).or(documents.first().map(|first| first.opened));
        let mut trace = Self::empty(start.unwrap_or_default());
        let start = trace.started();

        let mut tools = Tools::default();
        let (mut undated, mut via, mut located) = (0, Vec::new(), HashSet::new());
        for entry in entries() {
            let at = rounded(entry.time - start);
            let Some(page) = page_of(entry) else {
                // A replay must not take a page that a call led to for the next one that was recorded.
                let is_detour = matches!(entry.kind, EntryKind::Navigated { .. }) && !trace.calls.is_empty();
                via.extend(is_detour.then_some(at));
                continue;
            };
            let kind = match &entry.kind {
                EntryKind::Call(id) => {
                    let Some(call) = recording.call(*id) else { continue };
                    let top =
                        recording.with_ancestors(call.document).last().filter(|top| located.insert(top.id));
                    // The entry that gave its URL has left the log.
                    if let Some((top, url)) = top.and_then(|top| Some((top.id, top.forgotten_url.clone()?))) {
                        let kind = EventKind::Navigated { url, how: Navigation::Present, via: Vec::new() };
                        trace.events.extend(positions.get(&top).map(|page| Event::new(at, *page, kind)));
                    }
                    for event in trace.events[undated..].iter_mut().filter(|event| event.at == at) {
                        event.before_call = Some(trace.calls.len());
                    }
                    undated = trace.events.len();
                    trace.calls.push(Call { tool: tools.id(&call.tool), page, at, ..Call::of(call) });
                    continue;
                }
                EntryKind::Activated(tool) => EventKind::Activated { tool: tools.id(tool) },
                EntryKind::Cancelled(tool) => EventKind::Cancelled { tool: tools.id(tool) },
                EntryKind::Added(tool) => EventKind::Added { tool: tools.id(tool) },
                EntryKind::Removed(tool) => EventKind::Removed { tool: tools.id(tool) },
                EntryKind::Refused(refusal) => EventKind::Refused(tools.refusal(refusal)),
                EntryKind::Navigated { url, how } => {
                    located.insert(entry.document);
                    EventKind::Navigated {
                        url: url.to_string(),
                        how: (*how).into(),
                        via: std::mem::take(&mut via),
                    }
                }
                EntryKind::Dropped(count) => EventKind::Dropped { count: *count },
            };
            trace.events.push(Event::new(at, page, kind));
        }
        for document in documents {
            let parent = document.parent.and_then(|parent| positions.get(&parent).copied());
            trace.pages.push(Page {
                notes: Default::default(),
                url: document.url.clone(),
                origin: document.origin.clone(),
                parent: parent.filter(|parent| *parent < trace.pages.len()),
                name: document.name.clone(),
                at: rounded(document.opened - start),
                present: document.live,
                loaded: document.loaded,
                listed: document.listed,
                hooked: document.hooked,
                access: document.access.into(),
                polyfills: document.polyfills.iter().map(|registry| (*registry).into()).collect(),
                tools: document.tools.values().map(|tool| tools.id(tool)).collect(),
                tools_over_limit: document.tools_over_limit,
                not_registered: document.refusals.iter().map(|refusal| tools.refusal(refusal)).collect(),
                forms: document.forms.iter().map(|form| form.convert()).collect(),
                hot_updates: document.hot_updates.iter().map(|time| rounded(time - start)).collect(),
            });
        }
        Self { tools: tools.definitions, ..trace }
    }
}

/// No view shows the frames of extensions, and the hook's would make every release's traces differ.
fn pages_frames(stack: &str) -> String {
    let is_ours = |line: &&str| line.trim_start().starts_with("at ") && line.contains("chrome-extension://");
    stack.split('\n').filter(|line| !is_ours(line)).collect::<Vec<_>>().join("\n")
}

/// To a microsecond, which is finer than a page's clock.
fn rounded(time: Millis) -> Millis {
    Some((time * 1000.0).round() / 1000.0).filter(|time| time.is_finite()).unwrap_or_default()
}

/// Gives each distinct definition one id.
#[derive(Default)]
struct Tools {
    definitions: BTreeMap<String, Tool>,
    by_address: HashMap<*const tool::Tool, String>,
    by_content: HashMap<String, String>,
    versions: HashMap<String, usize>,
}

impl Tools {
    fn id(&mut self, tool: &Rc<tool::Tool>) -> String {
        let id = self.by_address.entry(Rc::as_ptr(tool)).or_insert_with(|| {
            let definition = Tool::of(tool);
            let content = serde_json::to_string(&definition).unwrap_or_default();
            let id = self.by_content.entry(content).or_insert_with(|| {
                let mut id = tool.name.clone();
                while self.definitions.contains_key(&id) {
                    let version = self.versions.entry(tool.name.clone()).or_insert(1);
                    *version += 1;
                    id = format!("{}#{version}", tool.name);
                }
                self.definitions.insert(id.clone(), definition);
                id
            });
            id.clone()
        });
        id.clone()
    }

    fn refusal(&mut self, refusal: &tool::Refusal) -> Refusal {
        Refusal {
            tool: self.id(&refusal.tool),
            cause: refusal.cause.into(),
            error: refusal.error.clone(),
            obstacle: refusal.obstacle.as_ref().map(Convert::convert),
        }
    }
}

impl Event {
    fn new(at: Millis, page: usize, kind: EventKind) -> Self {
        Self { notes: Default::default(), at, page, before_call: None, kind }
    }
}

impl Tool {
    pub(crate) fn of(tool: &tool::Tool) -> Self {
        Self {
            notes: Default::default(),
            name: tool.name.clone(),
            title: tool.title.clone(),
            description: tool.description.clone(),
            input_schema: tool.input_schema.as_ref().map(Body::json),
            output_schema: tool.output_schema.as_ref().map(Body::json),
            annotations: tool.annotations.convert(),
            hints_filtered: tool.hints_filtered,
            registry: tool.registry.into(),
            written: tool.written.as_ref().map(|written| Written {
                members: written.members.clone(),
                annotation_keys: written.annotation_keys.clone(),
                annotations: written.annotations.convert(),
                output_schema: written.output_schema.as_ref().map(Body::json),
                exposed_to: written.exposed_to.clone(),
                stack: pages_frames(&written.stack),
            }),
            form: tool.form.as_ref().map(|form| form.convert()),
        }
    }
}

impl Call {
    /// All but its place in a trace: `tool`, `page` and `at`.
    pub(crate) fn of(call: &recording::Call) -> Self {
        let (result, result_not_json) = match &call.returned {
            None => (None, None),
            Some(Returned::Json(json)) => (Some(Body::json(json)), None),
            Some(Returned::Nothing) => (None, Some(NotJson::Undefined)),
            Some(Returned::NotJson(shown)) => (None, Some(NotJson::Shown(shown.clone()))),
            Some(Returned::Unserialisable(why)) => (None, Some(NotJson::Unserialisable(why.clone()))),
        };
        let received = call.received.as_ref().map(|received| match received {
            recording::Received::Text(text) if result.as_ref().is_some_and(|result| result.0 == *text) => {
                Received::Result
            }
            recording::Received::Text(text) => Received::Text(Body(text.clone())),
            recording::Received::Null => Received::Null,
            recording::Received::Error(error) => Received::Error(error.convert()),
        });
        Self {
            caller: call.caller.into(),
            duration: call.duration.map(rounded),
            input: call.input.as_ref().map(Body::json),
            outcome: call.outcome.into(),
            result,
            result_not_json,
            error: call
                .error
                .as_ref()
                .map(|error| Thrown { stack: pages_frames(&error.stack), ..error.convert() }),
            received,
            destination: call.destination.as_ref().map(|destination| Destination {
                url: destination.url.clone(),
                linked_data: destination.linked_data.iter().map(Body::json).collect(),
            }),
            lifecycle: call.steps.iter().map(|step| (rounded(step.after), step.kind.convert())).collect(),
            caveats: call.caveats.iter().map(|caveat| (*caveat).into()).collect(),
            ..Self::default()
        }
    }
}
