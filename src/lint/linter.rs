//! Keeps a recording's findings up to date, checking only what changed, in slices as short as the host likes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use super::calls::Calls;
use super::history::Histories;
use super::rules::Gist;
use super::{Check, Finding, Place, run, subject};
use crate::pace::Sliced;
use crate::recording::{Document, DocumentId, Recording};
use crate::tool::{Form, Refusal, Tool};

/// While calls wait to be checked, the findings are gathered once in this many slices.
const SLICES_PER_UPDATE: u32 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    /// The documents in the tab now. A call made in an earlier one counts until that page is loaded again.
    #[default]
    Live,
    /// Every document, as for a trace.
    Everything,
    /// One document that stands for a tool list.
    List,
}

/// A registered tool, as the rules that compare tools see it.
pub(crate) struct Listed<'a> {
    pub document: DocumentId,
    pub tool: &'a Rc<Tool>,
    pub place: &'a Place,
    pub gist: &'a Gist,
}

/// Something in a document to check. Holding it keeps its address, the cache's key, from being used again.
#[derive(Clone)]
enum Item {
    Tool(Rc<Tool>),
    Refusal(Rc<Refusal>),
    Form(Rc<Form>),
}

type Key = (DocumentId, *const ());

impl Item {
    fn all(document: &Document) -> impl Iterator<Item = (Key, Self)> {
        let plain = |form: &&Rc<Form>| form.tool_name.is_none() && form.tool_description.is_none();
        let tools = document.tools.values().map(|it| (Rc::as_ptr(it).cast(), Self::Tool(it.clone())));
        let refusals = document.refusals.iter().map(|it| (Rc::as_ptr(it).cast(), Self::Refusal(it.clone())));
        let forms =
            document.forms.iter().filter(plain).map(|it| (Rc::as_ptr(it).cast(), Self::Form(it.clone())));
        tools.chain(refusals).chain(forms).map(|(address, item)| ((document.id, address), item))
    }
}

struct Checked {
    item: Item,
    place: Place,
    gist: Gist,
    /// Until it has given `findings`.
    checking: Option<Sliced<'static, Vec<Finding>>>,
    findings: Vec<Rc<Finding>>,
}

impl Checked {
    fn begin(document: &Document, item: Item, scope: Scope) -> Self {
        let of_tool = |tool| Place::of_tool(document.id, tool);
        let (place, gist) = match &item {
            Item::Tool(tool) => (of_tool(tool), Gist::of(tool)),
            Item::Refusal(refusal) => (of_tool(&refusal.tool), Gist::default()),
            Item::Form(form) => (Place::of_form(document.id, form), Gist::default()),
        };
        let (here, from_list) = (place.clone(), scope == Scope::List);
        let checking = match item.clone() {
            Item::Tool(tool) => Sliced::new(subject::check(here, tool, None, None, from_list)),
            Item::Refusal(refusal) => {
                let rival = refusal.rival(&document.tools).map(of_tool);
                Sliced::new(subject::check(here, refusal.tool.clone(), Some(refusal), rival, from_list))
            }
            Item::Form(form) => Sliced::new(async move { run!(Check::PlainForm, &here, &form) }),
        };
        Self { item, place, gist, checking: Some(checking), findings: Vec::new() }
    }
}

#[derive(Default)]
pub struct Linter {
    scope: Scope,
    checked: HashMap<Key, Checked>,
    /// The keys of `checked` that are in scope, in the order of the report, and the documents in scope.
    order: Vec<Key>,
    documents: Vec<DocumentId>,
    pages: Vec<Rc<Finding>>,
    histories: Histories,
    calls: Calls,
    out_of_date: bool,
    slices_behind: u32,
    findings: Rc<[Rc<Finding>]>,
}

impl Linter {
    /// A linter belongs to one recording.
    pub fn new(scope: Scope) -> Self {
        Self { scope, ..Self::default() }
    }

    /// All the findings of a recording at once.
    pub fn check(recording: &Recording, scope: Scope) -> Vec<Finding> {
        let mut linter = Self::new(scope);
        linter.advance(recording, &mut || false);
        linter.findings.iter().map(|finding| Finding::clone(finding)).collect()
    }

    /// The same `Rc` until something changes.
    pub fn findings(&self) -> &Rc<[Rc<Finding>]> {
        &self.findings
    }

    /// Works until it has caught up, and then returns true, or until `out_of_time`, which it asks after each
    /// tool and call, and between the rules of a large tool.
    pub fn advance(&mut self, recording: &Recording, out_of_time: &mut dyn FnMut() -> bool) -> bool {
        let in_scope = |document: &&Document| document.live || self.scope != Scope::Live;
        let documents: Vec<&Document> = recording.documents().iter().filter(in_scope).collect();
        let mut order = Vec::with_capacity(self.order.len());
        for document in &documents {
            for (key, item) in Item::all(document) {
                order.push(key);
                let checked =
                    self.checked.entry(key).or_insert_with(|| Checked::begin(document, item, self.scope));
                if let Some(checking) = &mut checked.checking {
                    let Some(findings) = checking.advance(out_of_time) else { return false };
                    (checked.checking, checked.findings) =
                        (None, findings.into_iter().map(Rc::new).collect());
                    if out_of_time() {
                        return false;
                    }
                }
            }
        }
        let ids: Vec<_> = documents.iter().map(|document| document.id).collect();
        if order != self.order || ids != self.documents {
            let current: HashSet<_> = order.iter().collect();
            self.checked.retain(|key, _| current.contains(key));
            self.histories.retain(|key| ids.binary_search(&key.document).is_ok());
            (self.order, self.documents) = (order, ids);
            self.pages = self.check_pages(recording);
            self.out_of_date = true;
        }
        self.out_of_date |= self.histories.read(recording);
        let histories_done = self.histories.check(out_of_time);
        let caught_up = histories_done && self.calls.check(recording, out_of_time);
        // A busy page may never let us clear the backlog of calls, so what is known is published on the way.
        self.slices_behind = if caught_up { 0 } else { self.slices_behind + 1 };
        if self.out_of_date || self.calls.changed && self.slices_behind.is_multiple_of(SLICES_PER_UPDATE) {
            self.collect(recording, &documents);
            (self.out_of_date, self.calls.changed) = (!histories_done, false);
        }
        caught_up
    }

    fn check_pages(&self, recording: &Recording) -> Vec<Rc<Finding>> {
        let mut pages = BTreeMap::<DocumentId, Vec<Listed>>::new();
        for key @ (document, _) in &self.order {
            if let Some(Checked { item: Item::Tool(tool), place, gist, .. }) = self.checked.get(key) {
                let ancestors = std::iter::successors(Some(*document), |id| recording.document(*id)?.parent);
                // The bound is for a trace whose frames were edited into a circle.
                let top = ancestors.take(64).last().unwrap_or(*document);
                pages.entry(top).or_default().push(Listed { document: *document, tool, place, gist });
            }
        }
        let findings = pages.iter().flat_map(|(top, tools)| {
            run!(Check::Page, &Place { document: Some(*top), ..Place::default() }, tools)
        });
        findings.map(Rc::new).collect()
    }

    fn collect(&mut self, recording: &Recording, documents: &[&Document]) {
        let urls: HashSet<_> = documents.iter().map(|document| address(document)).collect();
        let document_of = |finding: &Finding| recording.document(finding.place.document?);
        let in_scope = |document: &Document| self.documents.binary_search(&document.id).is_ok();
        let still_stands = |finding: &&Rc<Finding>| {
            document_of(finding)
                .is_some_and(|document| in_scope(document) || !urls.contains(address(document)))
        };
        let definitions =
            self.order.iter().filter_map(|key| self.checked.get(key)).flat_map(|it| &it.findings);
        let histories =
            self.histories.findings().filter(|finding| document_of(finding).is_some_and(in_scope));
        let all =
            definitions.chain(&self.pages).chain(histories).chain(self.calls.findings().filter(still_stands));
        // A trace has a document for each time that a page was loaded.
        let mut first_seen = HashMap::new();
        let first_time = |finding: &&Rc<Finding>| {
            self.scope != Scope::Everything || urls.len() == documents.len() || {
                let key = (document_of(finding).map(address), finding.key(), finding.message.clone());
                *first_seen.entry(key).or_insert(finding.place.document) == finding.place.document
            }
        };
        let findings: Rc<[_]> = all.filter(first_time).cloned().collect();
        let same = |(new, old): (&Rc<Finding>, &Rc<Finding>)| Rc::ptr_eq(new, old) || new == old;
        if findings.len() != self.findings.len() || !findings.iter().zip(&*self.findings).all(same) {
            self.findings = findings;
        }
    }
}

fn address(document: &Document) -> &str {
    document.url.split('#').next().unwrap_or_default()
}
