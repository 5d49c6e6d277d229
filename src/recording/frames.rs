//! Why a frame may not offer tools, worked out from the `<iframe>`s around it.

use std::rc::Rc;

use serde::Deserialize;

use super::{Access, Document, DocumentId, EntryKind, Recording};
use crate::Millis;
use crate::tool::{Cause, ElementId, Obstacle, Refusal};

/// An `<iframe>` as the relay reads it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Frame {
    element: ElementId,
    selector: String,
    src: String,
    allow: String,
    /// Among the window's frames.
    position: Option<usize>,
    /// Whether the document's own header lets it hand tools on to `src`.
    may_delegate: bool,
}

impl Frame {
    /// The allowlist that its `allow` attribute has for tools.
    fn allowlist(&self) -> Option<Vec<&str>> {
        let mut directives = self.allow.split(';').map(str::split_whitespace);
        directives.find_map(|mut words| (words.next() == Some("tools")).then(|| words.collect()))
    }

    fn admits(&self, inner: &Document, outer: &Document) -> bool {
        let Some(list) = self.allowlist() else { return inner.origin == outer.origin };
        let is_src = origin_of(&self.src).unwrap_or(outer.origin.clone()) == inner.origin;
        let admits = |entry: &&str| match *entry {
            "*" => true,
            "'src'" => is_src,
            "'self'" => inner.origin == outer.origin,
            listed => origin_of(listed).as_ref() == Some(&inner.origin),
        };
        if list.is_empty() { is_src } else { list.iter().any(admits) }
    }

    /// Its `allow` attribute as it should be.
    fn allowing(&self, inner: &Document) -> String {
        let tools = match origin_of(&self.src) {
            _ if inner.origin == "null" => "tools *".to_owned(),
            Some(src) if src != inner.origin => format!("tools {}", inner.origin),
            _ => "tools".to_owned(),
        };
        let others = self.allow.split(';').map(str::trim);
        let others = others.filter(|it| it.split_whitespace().next().is_some_and(|name| name != "tools"));
        others.chain([&*tools]).collect::<Vec<_>>().join("; ")
    }
}

fn origin_of(url: &str) -> Option<String> {
    let origin = url::Url::parse(url).ok()?.origin();
    origin.is_tuple().then(|| origin.ascii_serialization())
}

impl Recording {
    /// Brings the refusals of frames up to date. What they rest on comes from several documents, in any order.
    pub(super) fn judge_frames(&mut self, time: Millis) {
        let is_barred =
            |it: &&Document| !it.is_top() && matches!(it.access, Access::Policy | Access::Insecure);
        let barred = self.live_documents().filter(is_barred);
        let judged: Vec<_> = barred.filter_map(|it| Some((it.id, self.obstacle(it)?))).collect();
        for (id, (cause, obstacle)) in judged {
            let document = &mut self.documents[id.0 as usize];
            let is_unheard = cause == Cause::ApiMissing && document.refusals.is_empty();
            let is_outdated = |refusal: &&mut Rc<Refusal>| {
                matches!(refusal.cause, Cause::Policy | Cause::FrameNotAllowed | Cause::ApiMissing)
                    && refusal.obstacle.as_ref() != Some(&obstacle)
            };
            for refusal in document.refusals.iter_mut().filter(is_outdated) {
                let judged =
                    Rc::new(Refusal { cause, obstacle: Some(obstacle.clone()), ..Refusal::clone(refusal) });
                let logged = self.entries.iter_mut().rev().find_map(|entry| match &mut entry.kind {
                    EntryKind::Refused(logged) if Rc::ptr_eq(logged, refusal) => Some(logged),
                    _ => None,
                });
                if let Some(logged) = logged {
                    *logged = judged.clone();
                }
                *refusal = judged;
                self.revisions.tools += 1;
            }
            // Without the API, no script gets as far as an attempt.
            if is_unheard {
                let refusal =
                    Rc::new(Refusal { obstacle: Some(obstacle), ..Refusal::new(Rc::default(), cause) });
                self.edit(id).refusals.push(refusal.clone());
                self.add_entry(time, id, EntryKind::Refused(refusal));
            }
        }
    }

    fn obstacle(&self, document: &Document) -> Option<(Cause, Obstacle)> {
        let chain: Vec<_> = self.with_ancestors(document.id).collect();
        let place =
            |frame: &Frame, outer: &Document| (Some((outer.id.0, frame.element)), frame.selector.clone());
        if document.access == Access::Insecure {
            let (outer, frame) = (chain.get(1)?, self.frame_of(document)?);
            let is_meant = frame.allowlist().is_some() && document.polyfills.is_empty() && self.has_webmcp();
            let insecure = chain.iter().rfind(|it| it.access == Access::Insecure)?;
            let reason = "This frame is not a secure context, so it has no WebMCP.".to_owned();
            let fix = format!("Serve {} over HTTPS, or from localhost.", insecure.origin);
            let (element, selector) = place(frame, outer);
            return is_meant.then_some((Cause::ApiMissing, Obstacle { reason, fix, element, selector }));
        }
        let (mut reason, mut fixes, mut iframe) = (String::new(), Vec::new(), None);
        let header = |owner: usize| {
            let others = chain[..owner].iter().filter(|it| it.origin != chain[owner].origin);
            let others: indexmap::IndexSet<_> = others.map(|it| format!(" \"{}\"", it.origin)).collect();
            let others: String = others.into_iter().collect();
            format!("Have {} send Permissions-Policy: tools=(self{others}).", chain[owner].address())
        };
        // From the inside out, so that the outermost cause is the one that is named.
        for (depth, inner) in chain.iter().enumerate().take_while(|(_, it)| it.access == Access::Policy) {
            let outer = chain.get(depth + 1);
            let frame = if let Some(outer) = outer { Some((self.frame_of(inner)?, outer)) } else { None };
            let is_outermost = outer.is_none_or(|outer| outer.access != Access::Policy);
            let which = if depth == 0 { "this frame" } else { "a frame around it" };
            let is_admitted = frame.is_none_or(|(frame, outer)| frame.admits(inner, outer));
            if let Some((frame, outer)) = frame.filter(|_| !is_admitted) {
                reason = format!("The <iframe> of {which} does not allow it to offer tools.");
                fixes.push(format!(
                    "Set allow=\"{}\" on {} in {}.",
                    frame.allowing(inner),
                    frame.selector,
                    outer.address()
                ));
                iframe = Some(place(frame, outer));
            }
            let owner = match frame {
                Some((frame, _)) if is_outermost && !frame.may_delegate => depth + 1,
                _ if is_outermost && is_admitted => depth,
                _ => continue,
            };
            reason =
                format!("The Permissions-Policy header of {} turns its tools off.", chain[owner].address());
            fixes.push(header(owner));
        }
        let cause = if iframe.is_some() { Cause::FrameNotAllowed } else { Cause::Policy };
        let (element, selector) = iframe.unwrap_or_default();
        Some((cause, Obstacle { reason, fix: fixes.join(" "), element, selector }))
    }

    /// The `<iframe>` that holds a document. Its position is from when it loaded, and its URL may have changed.
    fn frame_of(&self, document: &Document) -> Option<&Frame> {
        let frames = &self.document(document.parent?)?.frames;
        let likeness = |frame: &&Frame| {
            (frame.src == document.url, frame.position.is_some() && frame.position == document.position)
        };
        frames.iter().max_by_key(likeness).filter(|frame| likeness(frame) != (false, false))
    }

    /// The browser words a missing `allow` attribute and a forbidding header alike. This is the likelier one.
    pub(super) fn policy_cause(&self, id: DocumentId) -> Cause {
        let origin = |id| self.document(id).map(|document| &document.origin);
        let parent = self.document(id).and_then(|document| self.document(document.parent?));
        match parent {
            Some(parent) if parent.access != Access::Policy && origin(id) != origin(parent.id) => {
                Cause::FrameNotAllowed
            }
            _ => Cause::Policy,
        }
    }
}
