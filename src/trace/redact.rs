//! Takes the secrets out of every part of a trace that came from a page or a user.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::format::*;
use super::mirrors::{Caveat, Convert, Form, Thrown};
use super::{Body, Draft, Trace};
use crate::json::{self, Scalar, compact};
use crate::pace::{at_once, pause};
use crate::secrets::{Fields, Redactor, placeholder};

impl Trace {
    /// See [`Draft::of_trace`] and [`Draft::finish`].
    pub fn without_secrets(&self, redactor: &mut Redactor) -> Self {
        at_once(Draft::of_trace(self).finish(redactor))
    }

    /// The names of the removed secrets, each with the number of places that it was in.
    pub(crate) fn removed(&self) -> BTreeMap<&str, usize> {
        let mut counts = BTreeMap::new();
        self.secrets.iter().for_each(|removal| *counts.entry(removal.name.as_str()).or_default() += 1);
        counts
    }

    /// "Removed 2 secrets: CVV, PASSWORD (3 places)."
    pub fn removal_summary(&self) -> String {
        const NAMED: usize = 8;
        let removed = self.removed();
        let mut names: Vec<_> = removed
            .iter()
            .take(NAMED)
            .map(|(name, places)| match places {
                1 => (*name).to_owned(),
                _ => format!("{name} ({places} places)"),
            })
            .collect();
        names.extend((removed.len() > NAMED).then(|| format!("and {} more", removed.len() - NAMED)));
        match removed.len() {
            0 => "No secrets were found.".to_owned(),
            count => format!("Removed {}: {}.", crate::text::count(count, "secret"), names.join(", ")),
        }
    }

    /// Lets `redactor` meet every secret, and changes nothing.
    pub(super) async fn show_to(&mut self, redactor: &mut Redactor) {
        Pass { redactor, edits: false }.trace(self).await;
    }

    /// Removes the secrets, all of which `redactor` has met, and lists their places.
    pub(super) async fn redact(&mut self, redactor: &mut Redactor) {
        if !redactor.is_empty() {
            Pass { redactor, edits: true }.trace(self).await;
        }
        self.secrets = self.removals().await;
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
        let mut pass = Pass { redactor, edits: false };
        pass.json(&mut self.input, fields);
        pass.outcome(self, fields);
    }
}

struct Pass<'a> {
    redactor: &'a mut Redactor,
    edits: bool,
}

impl Pass<'_> {
    async fn trace(&mut self, trace: &mut Trace) {
        let Trace { pages, tools, calls, events, checks, .. } = trace;
        let mut fields: BTreeMap<_, _> =
            tools.iter().map(|(id, tool)| (id.clone(), Fields::of(&tool.to_model()))).collect();
        // A form that a person submits by GET puts its fields in a URL, with no call to show for it.
        let mut of_forms = Fields::default();
        pages.iter().flat_map(|page| &page.forms).for_each(|form| of_forms.add_form(&form.convert()));
        // A form can be called before its definition is known.
        for call in calls.iter().filter(|call| call.caveats.contains(&Caveat::UnknownTool)) {
            if let Some(fields) = fields.get_mut(&call.tool) {
                pages[call.page].forms.iter().for_each(|form| fields.add_form(&form.convert()));
            }
        }

        // Inputs come first, because their keys make the best names.
        for call in calls.iter_mut() {
            self.json(&mut call.input, &fields[&call.tool]);
            pause().await;
        }
        for call in calls {
            self.outcome(call, &fields[&call.tool]);
            pause().await;
        }
        for (id, tool) in tools {
            self.tool(tool, &fields[id]);
            pause().await;
        }
        for page in pages {
            self.texts([&mut page.url, &mut page.name], &of_forms);
            self.texts(page.not_registered.iter_mut().flat_map(|refusal| &mut refusal.error), &of_forms);
            page.forms.iter_mut().for_each(|form| self.form(form, &of_forms));
        }
        for event in events {
            match &mut event.kind {
                EventKind::Navigated { url, .. } => self.texts([url], &of_forms),
                EventKind::Refused(refusal) => self.texts(&mut refusal.error, &of_forms),
                _ => {}
            }
        }
        self.texts(checks.iter_mut().map(|check| &mut check.path), &of_forms);
    }

    fn outcome(&mut self, call: &mut Call, fields: &Fields) {
        self.json(&mut call.result, fields);
        if let Some(NotJson::Shown(text) | NotJson::Unserialisable(text)) = &mut call.result_not_json {
            self.texts([text], fields);
        }
        self.thrown(&mut call.error, fields);
        match &mut call.received {
            Some(Received::Text(text)) => self.body(text, |redactor, text| redactor.text(text, fields)),
            Some(Received::Error(error)) => self.thrown([error], fields),
            _ => {}
        }
        if let Some(destination) = &mut call.destination {
            self.texts([&mut destination.url], fields);
            self.json(&mut destination.linked_data, fields);
        }
        self.json(call.expect.iter_mut().flat_map(|expect| &mut expect.result), fields);
    }

    fn tool(&mut self, tool: &mut Tool, fields: &Fields) {
        self.texts([&mut tool.title, &mut tool.description], fields);
        let (stack, written_schema) =
            tool.written.as_mut().map(|written| (&mut written.stack, &mut written.output_schema)).unzip();
        self.texts(stack, fields);
        for schema in
            [&mut tool.input_schema, &mut tool.output_schema].into_iter().chain(written_schema).flatten()
        {
            self.body(schema, |redactor, text| redactor.schema(text, fields));
        }
        tool.form.iter_mut().for_each(|form| self.form(form, fields));
    }

    fn form(&mut self, form: &mut Form, fields: &Fields) {
        self.texts([&mut form.action, &mut form.submit_label], fields);
        self.texts(form.tool_description.iter_mut().chain(&mut form.tool_title), fields);
        for control in &mut form.controls {
            let labels = [&mut control.label, &mut control.aria_description, &mut control.ignored_label];
            let notes =
                [&mut control.description, &mut control.param_title, &mut control.fieldset_description];
            self.texts(
                labels.into_iter().chain(notes.into_iter().flatten()).chain(&mut control.options),
                fields,
            );
        }
    }

    fn thrown<'a>(&mut self, errors: impl IntoIterator<Item = &'a mut Thrown>, fields: &Fields) {
        for Thrown { name, message, stack } in errors {
            self.texts([name, message, stack], fields);
        }
    }

    fn texts<'a>(&mut self, texts: impl IntoIterator<Item = &'a mut String>, fields: &Fields) {
        for text in texts {
            if let (Cow::Owned(redacted), true) = (self.redactor.text(text, fields), self.edits) {
                *text = redacted;
            }
        }
    }

    fn json<'a>(&mut self, bodies: impl IntoIterator<Item = &'a mut Body>, fields: &Fields) {
        for body in bodies {
            self.body(body, |redactor, text| redactor.json(text, fields));
        }
    }

    fn body(&mut self, body: &mut Body, redact: impl for<'t> Fn(&mut Redactor, &'t str) -> Cow<'t, str>) {
        if self.edits && body.0.is_cut() {
            body.0.text = self.redactor.cut_end(body.text()).into();
        }
        if let (Cow::Owned(redacted), true) = (redact(self.redactor, body.text()), self.edits) {
            body.0.text = redacted.into();
        }
    }
}
