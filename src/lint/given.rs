//! Findings for what is not in a recording: a tool list, a use in source code, a tool's probes.

use std::collections::btree_map::Entry;
use std::rc::Rc;

use super::{Check, Finding, Linter, Place, Scope, run};
use crate::probe::Probed;
use crate::recording::{Document, Recording};
use crate::source::{Use, UseKind};
use crate::tool::{Cause, Refusal, ToolList, is_valid_name};

/// In the order of the file, each with its line in it.
pub fn check_list(list: &ToolList, file: &str) -> Vec<Finding> {
    let mut document = Document { url: file.to_owned(), live: true, ..Document::default() };
    for tool in list.tools().cloned() {
        let cause = match document.tools.entry(tool.name.clone()) {
            _ if !is_valid_name(&tool.name) => Cause::NameInvalid,
            Entry::Occupied(_) => Cause::NameDuplicate,
            Entry::Vacant(entry) => {
                entry.insert(tool);
                continue;
            }
        };
        document.refusals.push(Rc::new(Refusal::new(tool, cause)));
    }
    let mut recording = Recording::default();
    recording.add_document(document);

    let (mut findings, mut locate) = (Linter::check(&recording, Scope::List), list.locator(file));
    for finding in &mut findings {
        for place in finding.related.as_deref_mut().into_iter().chain([&mut finding.place]) {
            place.source = Some(locate(place.tool.as_ref(), place.pointer.as_deref().unwrap_or("/name")));
        }
    }
    findings.sort_by_key(|finding| finding.place.source.as_ref().map(|at| (at.line, at.column)));
    findings
}

pub fn check_source(found: &Use) -> Vec<Finding> {
    run!(Check::Source, &Place { source: Some(found.source.clone()), ..Place::default() }, found)
}

/// As [`check_source`], for a page that is open: its forms are checked in the DOM, not in its source.
pub fn check_page_source(found: &Use) -> Vec<Finding> {
    if found.kind == UseKind::ParamTitle { Vec::new() } else { check_source(found) }
}

pub fn check_probes(probed: &Probed) -> Vec<Finding> {
    run!(Check::Trials, &Place::of_tool(probed.plan.document, &probed.plan.tool), &probed.trials)
}
