//! Takes the secrets out of a trace. Every text in it is read, so a new member is safe as it arrives.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::mem::{replace, take};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::format::*;
use super::mirrors::{Caveat, Convert};
use super::notes::MEMBERS;
use super::{Body, Draft, Trace};
use crate::json::{self, Payload, Scalar, compact};
use crate::pace::{at_once, pause};
use crate::secrets::{Fields, Redactor, Shape, placeholder, with_removals};

impl Trace {
    /// See [`Draft::of_trace`] and [`Draft::finish`].
    pub fn without_secrets(&self, redactor: &mut Redactor) -> Self {
        at_once(Draft::of_trace(self).finish(redactor))
    }

    /// `sentence`, and then which secrets were removed, if any.
    pub fn with_removals(&self, sentence: &str) -> String {
        with_removals(sentence, self.secrets.iter().map(|removal| &*removal.name))
    }

    /// Lets `redactor` meet every secret, and changes nothing.
    pub(super) async fn show_to(&mut self, redactor: &mut Redactor) {
        Pass::new(redactor, false).trace(self).await;
    }

    /// Removes the secrets, all of which `redactor` has met, and lists their places.
    pub(super) async fn redact(&mut self, redactor: &mut Redactor) {
        let earlier = take(&mut self.secrets);
        if !redactor.is_empty() {
            Pass::new(redactor, true).trace(self).await;
        }
        let mut shapes: HashMap<_, _> =
            redactor.secrets().map(|(name, value)| (name, Shape::of(value))).collect();
        shapes.extend(earlier.iter().filter(|it| it.shape.is_some()).map(|it| (&*it.name, it.shape)));
        self.secrets = self.removals().await;
        let mut is_supplied = HashMap::new();
        for removal in &mut self.secrets {
            // What the user supplies is compared by its value, and its shape is nobody's business.
            let in_call = removal.pointer.strip_prefix("/calls/").and_then(|rest| rest.split('/').nth(1));
            let Some(member) = in_call else { continue };
            if !*is_supplied.entry(removal.name.clone()).or_insert(member == "input") && member != "input" {
                removal.shape = shapes.get(&*removal.name).copied().flatten();
            }
        }
    }

    pub(super) async fn removals(&self) -> Vec<Removal> {
        let mut removals = Vec::new();
        let calls = self.calls.iter().enumerate().map(|(at, call)| (format!("/calls/{at}"), compact(call)));
        let events =
            self.events.iter().enumerate().map(|(at, event)| (format!("/events/{at}"), compact(event)));
        for (pointer, text) in [(String::new(), self.head())].into_iter().chain(calls).chain(events) {
            if placeholder::occurs_in(&text) {
                json::rewrite(&text, |path, scalar| {
                    let (Scalar::Key(text) | Scalar::String(text) | Scalar::Bare(text)) = scalar;
                    removals.extend(placeholder::find(text).map(|found| Removal {
                        name: found.name.to_owned(),
                        pointer: format!("{pointer}{}", json::pointer::of(path)),
                        shape: None,
                    }));
                    None
                });
            }
            pause().await;
        }
        removals.dedup();
        removals
    }
}

impl Call {
    pub(crate) fn show_to(&mut self, redactor: &mut Redactor, fields: &Fields) {
        Pass::new(redactor, false).part(self, fields);
    }
}

/// How a body is read: by its own paths, which a tool's definition speaks of.
type Reading = for<'t> fn(&mut Redactor, &'t str, &Fields) -> Cow<'t, str>;

trait Part: Serialize + DeserializeOwned {
    /// One that is not named here is still redacted, as plain JSON.
    fn bodies(&mut self) -> Vec<(&mut Body, Reading)> {
        Vec::new()
    }
}

impl Part for Trace {}
impl Part for Page {}
impl Part for Event {}

impl Part for Call {
    fn bodies(&mut self) -> Vec<(&mut Body, Reading)> {
        let linked = self.destination.iter_mut().flat_map(|destination| &mut destination.linked_data);
        let expected = self.expect.iter_mut().flat_map(|expect| &mut expect.result);
        let json = self.input.iter_mut().chain(&mut self.result).chain(linked).chain(expected);
        let mut bodies: Vec<_> = json.map(|body| (body, Redactor::json as Reading)).collect();
        if let Some(Received::Text(text)) = &mut self.received {
            bodies.push((text, Redactor::text));
        }
        bodies
    }
}

impl Part for Tool {
    fn bodies(&mut self) -> Vec<(&mut Body, Reading)> {
        let written = self.written.iter_mut().flat_map(|written| &mut written.output_schema);
        let schemas = self.input_schema.iter_mut().chain(&mut self.output_schema).chain(written);
        schemas.map(|schema| (schema, Redactor::schema as Reading)).collect()
    }
}

struct Pass<'a> {
    redactor: &'a mut Redactor,
    edits: bool,
    /// Each tool's id, as it is and as it will be. All that refer to one must change alike.
    ids: HashMap<String, String>,
}

impl<'a> Pass<'a> {
    fn new(redactor: &'a mut Redactor, edits: bool) -> Self {
        Self { redactor, edits, ids: HashMap::new() }
    }

    async fn trace(&mut self, trace: &mut Trace) {
        // A part that is redacted is read back, which would lose its notes.
        let notes = MEMBERS.map(|(list, _)| trace.notes_in(list).into_iter().map(take).collect::<Vec<_>>());
        let ids: Vec<_> = trace.tools.keys().cloned().collect();
        self.parts(trace).await;
        for ((list, _), mut notes) in MEMBERS.into_iter().zip(notes) {
            if list == "tools" && self.edits {
                let by_id: BTreeMap<_, _> = ids.iter().map(|id| &self.ids[id]).zip(notes).collect();
                notes = by_id.into_values().collect();
            }
            for (place, notes) in trace.notes_in(list).into_iter().zip(notes).filter(|(_, it)| !it.is_empty())
            {
                let redacted = self.redactor.json(&compact(&notes), &Fields::default()).into_owned();
                *place = if self.edits { serde_json::from_str(&redacted).unwrap_or_default() } else { notes };
            }
        }
    }

    async fn parts(&mut self, trace: &mut Trace) {
        let (mut pages, tools) = (take(&mut trace.pages), take(&mut trace.tools));
        let (mut calls, mut events) = (take(&mut trace.calls), take(&mut trace.events));
        // A form that a person submits by GET puts its fields in a URL, with no call to show for it.
        let mut of_forms = Fields::default();
        pages.iter().flat_map(|page| &page.forms).for_each(|form| of_forms.add_form(&form.convert()));

        let mut fields: BTreeMap<_, Fields> = BTreeMap::new();
        let key = |call: &Call| (call.tool.clone(), call.page, call.caveats.contains(&Caveat::UnknownTool));
        // Inputs come first, because their keys make the best names.
        for call in &calls {
            let fields = fields.entry(key(call)).or_insert_with_key(|(id, page, is_unknown)| {
                let mut fields = self.redactor.fields(&tools[id].to_model(), &pages[*page].origin);
                // A form can be called before its definition is known.
                let forms = pages[*page].forms.iter().filter(|_| *is_unknown);
                forms.for_each(|form| fields.add_form(&form.convert()));
                fields
            });
            if let Some(input) = call.input.as_ref().filter(|_| !self.edits) {
                self.redactor.json(input.text(), fields);
            }
            pause().await;
        }
        for id in tools.keys() {
            self.ids.insert(id.clone(), self.redactor.text(id, &Fields::default()).into_owned());
        }
        for call in &mut calls {
            let (fields, input) = (&fields[&key(call)], call.input.take_if(|_| !self.edits));
            self.part(call, fields);
            call.input = call.input.take().or(input);
            pause().await;
        }
        let origins: HashMap<_, _> =
            pages.iter().flat_map(|page| page.tools.iter().map(|id| (id, &*page.origin))).collect();
        for (id, mut tool) in tools {
            let fields =
                self.redactor.fields(&tool.to_model(), origins.get(&id).copied().unwrap_or_default());
            self.part(&mut tool, &fields);
            trace.tools.insert(if self.edits { self.ids[&id].clone() } else { id }, tool);
            pause().await;
        }
        for page in &mut pages {
            self.part(page, &of_forms);
            pause().await;
        }
        for event in &mut events {
            self.part(event, &of_forms);
            pause().await;
        }
        let tools = take(&mut trace.tools);
        self.part(trace, &of_forms);
        (trace.pages, trace.tools, trace.calls, trace.events) = (pages, tools, calls, events);
    }

    fn part(&mut self, part: &mut impl Part, fields: &Fields) {
        let stand_in = Body(Payload::whole("0"));
        let mut bodies = Vec::new();
        for (place, read) in part.bodies() {
            let mut body = replace(place, stand_in.clone());
            if self.edits && body.0.is_cut() {
                body.0.text = self.redactor.cut_end(body.text()).into();
            }
            if let (Cow::Owned(redacted), true) = (read(self.redactor, body.text(), fields), self.edits) {
                body.0.text = redacted.into();
            }
            bodies.push(body);
        }
        let own = |member: &str, text: &str| match member {
            "tool" | "tools" | "name" => self.ids.get(text).cloned(),
            // These have the format's own words, and every call has them.
            "format" | "started" | "caller" | "outcome" | "type" => Some(text.to_owned()),
            "lifecycle" | "received" if text.bytes().all(|byte| byte.is_ascii_lowercase()) => {
                Some(text.to_owned())
            }
            // A replay must know where a step belongs, even if a password is a part of the host.
            "origin" => {
                url::Url::parse(text).ok().map(|it| it.origin().ascii_serialization()).filter(|it| it == text)
            }
            _ => None,
        };
        if let (Some(redacted), true) = (self.redactor.whole(part, fields, own), self.edits) {
            *part = redacted;
        }
        part.bodies().into_iter().zip(bodies).for_each(|((place, _), body)| *place = body);
    }
}
