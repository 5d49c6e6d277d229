//! Works out a document's tools and refusals from three sources: listings, the hook and the forms.
//!
//! A listing is always right, but takes some 50 ms for 1,000 tools. So what the hook reports of a name is used
//! until a listing that began after that report has answered.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::event::{Attempt, Flaw, Listing};
use super::pairing::Named;
use super::{Access, DocumentId, EntryKind, Recording, Thrown};
use crate::Millis;
use crate::text::stack;
use crate::tool::{Cause, Form, Refusal, Registry, Tool, is_valid_name};

/// In one document.
const MAX_TOOLS: usize = 10_000;
const MAX_REFUSALS: usize = 1_000;

#[derive(Debug, Default)]
pub(super) struct Catalog {
    /// In order of preference, for a name that several registries have.
    listed: BTreeMap<Registry, HashMap<String, Rc<Tool>>>,
    /// Each standing registration, with its attempt's id.
    written: HashMap<String, (u32, Rc<Tool>)>,
    unconfirmed: HashMap<String, Unconfirmed>,
    /// By id, since each new watcher makes the hook repeat itself.
    refused_attempts: HashMap<u32, Rc<Tool>>,
    /// The parts so far of each listing that is not complete yet.
    arriving: BTreeMap<Registry, Vec<Tool>>,
}

#[derive(Debug)]
struct Unconfirmed {
    registry: Registry,
    /// The registries that have yet to list it anew, each with whether it has begun to. A polyfill lists the
    /// browser's tools too, and the slower listing would bring back what has gone.
    awaited: BTreeMap<Registry, bool>,
}

impl Catalog {
    fn await_listings(&mut self, name: &str, registry: Registry) {
        let listing =
            self.listed.iter().filter(|(_, tools)| tools.contains_key(name)).map(|(registry, _)| *registry);
        let awaited = listing.chain([registry]).map(|registry| (registry, false)).collect();
        self.unconfirmed.insert(name.to_owned(), Unconfirmed { registry, awaited });
    }

    fn resolve(&self, name: &str, forms: &[Rc<Form>]) -> Option<Rc<Tool>> {
        let written = self.written.get(name).map(|(_, tool)| tool);
        if self.unconfirmed.contains_key(name) {
            return written.cloned();
        }
        let listed = self.listed.values().find_map(|tools| tools.get(name))?;
        let written = written.filter(|tool| tool.registry == listed.registry);
        // A polyfill registers its forms through registerTool; the browser does not.
        let may_be_form = written.is_none() || listed.registry != Registry::Native;
        let form = forms
            .iter()
            .filter(|form| may_be_form && declares(form, listed))
            .min_by_key(|form| form.element.0);
        // Only the polyfill's listing shows that the browser got the tool from it.
        let is_filtered = self.listed.values().flat_map(|tools| tools.get(name)).any(|it| it.hints_filtered);
        Some(match (form, written) {
            (None, None) if is_filtered => Rc::new(Tool { hints_filtered: true, ..Tool::clone(listed) }),
            (None, None) => listed.clone(),
            (Some(form), _) => Rc::new(Tool { form: Some(form.clone()), ..Tool::clone(listed) }),
            (None, Some(seen)) => Rc::new(Tool {
                written: seen.written.clone(),
                hints_filtered: seen.hints_filtered,
                ..Tool::clone(listed)
            }),
        })
    }
}

fn declares(form: &Form, tool: &Tool) -> bool {
    form.tool_name.as_deref().map(str::trim) == Some(&tool.name)
        && form.tool_description.as_deref().map(str::trim) == Some(tool.description.trim())
}

impl Recording {
    fn catalog(&mut self, id: DocumentId) -> &mut Catalog {
        self.capture.catalogs.entry(id).or_default()
    }

    pub(super) fn on_registered(&mut self, time: Millis, id: DocumentId, attempt: Attempt) {
        let (number, time) = (attempt.id, self.attempt_time(id, &attempt, time));
        let tool = written_tool(attempt);
        let (name, registry) = (tool.name.clone(), tool.registry);
        let catalog = self.catalog(id);
        let known = catalog.written.get(&name).map(|(known, _)| *known);
        if known == Some(number) || (known.is_none() && catalog.written.len() >= MAX_TOOLS) {
            return;
        }
        catalog.written.insert(name.clone(), (number, tool));
        catalog.await_listings(&name, registry);
        self.publish(time, id, &name);
    }

    pub(super) fn on_unregistered(&mut self, time: Millis, (id, name): Named, attempt: u32, stack: &str) {
        let catalog = self.catalog(id);
        if let Some(refused) = catalog.refused_attempts.remove(&attempt) {
            return self.edit(id).refusals.retain(|refusal| !Rc::ptr_eq(&refusal.tool, &refused));
        }
        if catalog.written.get(name).is_some_and(|(known, _)| *known == attempt)
            && let Some((_, tool)) = catalog.written.remove(name)
        {
            catalog.await_listings(name, tool.registry);
            self.publish(time, id, name);
        }
        let document = self.edit(id);
        if !document.tools.contains_key(name) && document.removed.len() <= MAX_TOOLS {
            document.removed.insert(name.to_owned(), stack::frames(stack).find_map(|frame| frame.location));
        }
    }

    pub(super) fn on_refused(&mut self, time: Millis, id: DocumentId, attempt: Attempt, error: &Thrown) {
        let (number, time) = (attempt.id, self.attempt_time(id, &attempt, time));
        if !self.catalog(id).refused_attempts.contains_key(&number) {
            let cause = match cause_of(&attempt, error) {
                Cause::Policy => self.policy_cause(id),
                cause => cause,
            };
            let tool = written_tool(attempt);
            self.catalog(id).refused_attempts.insert(number, tool.clone());
            self.refuse(time, id, Refusal { error: Some(error.to_string()), ..Refusal::new(tool, cause) });
            self.judge_frames(time);
        }
    }

    pub(super) fn on_forms(&mut self, id: DocumentId, forms: Vec<Form>) {
        let document = self.edit(id);
        let known = std::mem::take(&mut document.forms);
        let kept = |form: Form| {
            known.iter().find(|known| ***known == form).cloned().unwrap_or_else(|| Rc::new(form))
        };
        document.forms = forms.into_iter().map(kept).collect();
    }

    pub(super) fn on_listing(&mut self, id: DocumentId, registry: Registry) {
        let reports = self.catalog(id).unconfirmed.values_mut();
        reports
            .filter_map(|report| report.awaited.get_mut(&registry))
            .for_each(|has_begun| *has_begun = true);
    }

    pub(super) fn on_listed(&mut self, time: Millis, id: DocumentId, registry: Registry, listing: Listing) {
        let catalog = self.catalog(id);
        let arriving = catalog.arriving.entry(registry).or_default();
        // Past the limit a tool is only counted, and its name is enough for that.
        for tool in listing.changed.into_iter().take((100 * MAX_TOOLS).saturating_sub(arriving.len())) {
            arriving.push(if arriving.len() < MAX_TOOLS {
                tool
            } else {
                Tool { name: tool.name, ..Tool::default() }
            });
        }
        if listing.more {
            return;
        }
        let changed = std::mem::take(arriving);
        let listed = catalog.listed.entry(registry).or_default();
        let mut names = listing.removed;
        if listing.whole {
            names.extend(listed.keys().cloned());
        }
        for name in &names {
            listed.remove(name);
        }
        let mut over_limit = 0;
        for tool in changed {
            if listed.len() >= MAX_TOOLS && !listed.contains_key(&tool.name) {
                over_limit += 1;
                continue;
            }
            names.push(tool.name.clone());
            listed.insert(tool.name.clone(), Rc::new(Tool { registry, ..tool }));
        }
        let mut unlisted = Vec::new();
        catalog.unconfirmed.retain(|name, report| {
            if report.awaited.get(&registry) == Some(&true) {
                report.awaited.remove(&registry);
                if report.registry == registry && !listed.contains_key(name) {
                    unlisted.extend(catalog.written.remove(name).map(|(_, tool)| tool));
                }
                names.push(name.clone());
            }
            !report.awaited.is_empty()
        });

        let document = self.edit(id);
        document.tools_over_limit = over_limit + if listing.whole { 0 } else { document.tools_over_limit };
        if registry == Registry::Native {
            document.listed = true;
        } else if !document.polyfills.contains(&registry) {
            document.polyfills.push(registry);
        }
        // A form can change without its tool's definition changing.
        names.extend(document.forms.iter().filter_map(|form| form.tool_name.clone()));
        names.sort_unstable();
        names.dedup();
        for name in &names {
            self.publish(time, id, name);
        }
        // Chrome accepts a schema that serialises to a number or string, and then never lists the tool.
        for tool in unlisted {
            if tool.input_schema.as_ref().is_some_and(|schema| !schema.text.starts_with(['{', '['])) {
                self.refuse(time, id, Refusal::new(tool, Cause::SchemaNotObject));
            }
        }
        self.judge_forms(time, id);
        self.judge_frames(time);
    }

    /// The tool that a call names. A call to one that is not listed is a surprise worth showing.
    pub(super) fn tool_named(&self, id: DocumentId, name: &str) -> Option<Rc<Tool>> {
        let document = self.document(id)?;
        let form = || document.forms.iter().find(|form| form.tool_name.as_deref() == Some(name));
        // A listing can catch a form half parsed. Its markup then has more to say.
        let is_outdated = |tool: &Tool| {
            !document.loaded && tool.form.as_ref().is_some_and(|listed| !document.forms.contains(listed))
        };
        document.tools.get(name).filter(|tool| !is_outdated(tool)).cloned().or_else(|| form().map(form_tool))
    }

    /// Whether the hook will see this tool start.
    pub(super) fn is_hooked(&self, (id, name): Named) -> bool {
        self.capture.catalogs.get(&id).is_some_and(|catalog| catalog.written.contains_key(name))
    }

    fn attempt_time(&self, id: DocumentId, attempt: &Attempt, now: Millis) -> Millis {
        attempt.at.min(now).max(self.document(id).map_or(now, |document| document.opened))
    }

    /// Brings one name of the document's public list up to date, and logs the change.
    fn publish(&mut self, time: Millis, id: DocumentId, name: &str) {
        let document = &mut self.documents[id.0 as usize];
        let new = self.capture.catalogs.get(&id).and_then(|catalog| catalog.resolve(name, &document.forms));
        if new.as_ref() == document.tools.get(name) {
            return;
        }
        let old = match &new {
            Some(tool) => document.tools.insert(name.to_owned(), tool.clone()),
            None => document.tools.remove(name),
        };
        if new.is_some() {
            document.removed.swap_remove(name);
        } else if document.removed.len() < MAX_TOOLS {
            document.removed.entry(name.to_owned()).or_default();
        }
        self.revisions.tools += 1;
        if let Some(tool) = new.as_ref().filter(|tool| tool.form.is_some()) {
            self.complete_form_call(id, tool);
        }
        // Learning more about one registration is not an event.
        if let (Some(old), Some(new)) = (&old, &new)
            && (old.written.is_some() || new.written.is_some() || is_same_listing(old, new))
        {
            return;
        }
        for kind in old.map(EntryKind::Removed).into_iter().chain(new.map(EntryKind::Added)) {
            self.add_entry(time, id, kind);
        }
    }

    fn refuse(&mut self, time: Millis, id: DocumentId, refusal: Refusal) {
        let refusal = Rc::new(refusal);
        let refusals = &mut self.edit(id).refusals;
        // A component that registers on every render repeats one mistake; the log has each attempt.
        let repeats = |known: &Rc<Refusal>| {
            known.tool.name == refusal.tool.name
                && known.cause == refusal.cause
                && known.tool.site() == refusal.tool.site()
        };
        if refusals.len() < MAX_REFUSALS && !refusals.iter().any(repeats) {
            refusals.push(refusal.clone());
        }
        self.add_entry(time, id, EntryKind::Refused(refusal));
    }

    /// The browser says nothing about a form that it passes over, so the cause is read from the markup.
    fn judge_forms(&mut self, time: Millis, id: DocumentId) {
        let document = &self.documents[id.0 as usize];
        let (before, mut refusals): (Vec<_>, Vec<_>) =
            document.refusals.iter().cloned().partition(|refusal| refusal.tool.form.is_some());
        let mut news = Vec::new();
        for form in &document.forms {
            let earlier = before.iter().find(|refusal| {
                refusal.tool.form.as_ref().is_some_and(|known| known.element == form.element)
            });
            let Some(cause) = self.form_cause(id, form, earlier.map(|refusal| &**refusal)) else { continue };
            let refusal = Rc::new(Refusal::new(form_tool(form), cause));
            // The frames around it have the last word on such a cause.
            let is_judged =
                |earlier: &&Rc<Refusal>| earlier.obstacle.is_some() && earlier.tool == refusal.tool;
            let refusal = earlier.filter(is_judged).cloned().unwrap_or(refusal.clone());
            if earlier.is_none_or(|earlier| earlier.cause != refusal.cause) {
                news.push(refusal.clone());
            }
            refusals.push(earlier.filter(|earlier| **earlier == refusal).cloned().unwrap_or(refusal));
        }
        self.edit(id).refusals = refusals;
        for refusal in news {
            self.add_entry(time, id, EntryKind::Refused(refusal));
        }
    }

    fn form_cause(&self, id: DocumentId, form: &Form, earlier: Option<&Refusal>) -> Option<Cause> {
        let document = self.document(id)?;
        let Some(name) = &form.tool_name else {
            return form.tool_description.is_some().then_some(Cause::NameMissing);
        };
        let holder = document.tools.get(name);
        if holder.and_then(|tool| tool.form.as_ref()).is_some_and(|own| own.element == form.element) {
            return None;
        }
        let unconfirmed =
            self.capture.catalogs.get(&id).is_some_and(|catalog| catalog.unconfirmed.contains_key(name));
        let lost_before = earlier
            .is_some_and(|refusal| refusal.cause == Cause::NameDuplicate && refusal.tool.name == *name);
        match document.access {
            _ if form.tool_description.is_none() => Some(Cause::DescriptionMissing),
            _ if !is_valid_name(name) => Some(Cause::NameInvalid),
            _ if lost_before || (holder.is_some() && !unconfirmed) => Some(Cause::NameDuplicate),
            Access::Policy => Some(self.policy_cause(id)),
            Access::DocumentDomain => Some(Cause::DocumentDomain),
            Access::FlagOff | Access::Insecure if document.polyfills.is_empty() => Some(Cause::ApiMissing),
            // It is sound, and the next listing will have it.
            _ => None,
        }
    }
}

/// To the letter, and not by meaning: the log shows every registration, even of an equal contract.
fn is_same_listing(a: &Tool, b: &Tool) -> bool {
    (&a.title, &a.description, &a.input_schema, &a.output_schema, a.annotations)
        == (&b.title, &b.description, &b.input_schema, &b.output_schema, b.annotations)
}

fn written_tool(attempt: Attempt) -> Rc<Tool> {
    let Attempt { tool, written, registry, .. } = attempt;
    Rc::new(Tool { registry, annotations: written.annotations, written: Some(Rc::new(written)), ..tool })
}

fn form_tool(form: &Rc<Form>) -> Rc<Tool> {
    Rc::new(Tool {
        name: form.tool_name.clone().unwrap_or_default(),
        title: form.tool_title.clone().unwrap_or_default(),
        description: form.tool_description.clone().unwrap_or_default(),
        form: Some(form.clone()),
        ..Tool::default()
    })
}

/// Chrome and the polyfills each have their own words, so the definition decides where it can.
fn cause_of(attempt: &Attempt, error: &Thrown) -> Cause {
    let message = error.message.to_lowercase();
    let says = |words: &[&str]| words.iter().any(|word| message.contains(word));
    let has = |flaw| attempt.flaws.contains(&flaw);
    match error.name.as_str() {
        "NotAllowedError" => Cause::Policy,
        "SecurityError" if says(&["document.domain"]) => Cause::DocumentDomain,
        "SecurityError" => Cause::ExposedTo,
        _ if has(Flaw::NoName) => Cause::NameMissing,
        _ if says(&["duplicate", "already registered"]) => Cause::NameDuplicate,
        _ if !is_valid_name(&attempt.tool.name) => Cause::NameInvalid,
        _ if attempt.tool.description.is_empty() => Cause::DescriptionMissing,
        _ if has(Flaw::NoExecute) => Cause::ExecuteMissing,
        _ if says(&["circular"]) => Cause::SchemaCircular,
        _ if says(&["input schema", "inputschema"]) => Cause::SchemaNotObject,
        _ if has(Flaw::SignalAborted) => Cause::SignalAborted,
        _ if says(&["exposedto"]) => Cause::ExposedTo,
        _ => Cause::Other,
    }
}
