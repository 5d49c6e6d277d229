//! What a replay will do, worked out from the trace alone.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::links::Link;
use super::origins::origin_of;
use crate::Millis;
use crate::drive::waits;
use crate::secrets::{Fields, Marks, placeholder};
use crate::tool::{Effect, Tool};
use crate::trace::Trace;
use crate::trace::format::{Call, Moment};
use crate::trace::mirrors::{Caller, Outcome};

#[derive(Clone, Debug)]
pub struct Step {
    /// The definition in the trace.
    pub tool: Rc<Tool>,
    /// The top-level page's URL when the call was made.
    pub url: Rc<str>,
    pub origin: Option<Rc<str>>,
    /// The origin of the document that has the tool.
    pub(super) site: Option<Rc<str>>,
    /// Whether it matters which origin that is. A frame that is only read is whichever the page embeds.
    pub(super) is_bound: bool,
    /// The URL of the frame that has the tool, if that is not the page itself.
    pub frame: Option<String>,
    /// For the first step of an evals.json case, the case's title.
    pub case: Option<String>,
    /// Whether it is the first step, or runs on another page than the one before.
    pub changes_page: bool,
    pub links: Vec<Link>,
    /// Whether a person submitted the form.
    pub waits_for_person: bool,
    /// The step during which the page made this call, and so may again.
    pub part_of: Option<usize>,
    /// The step that may set it off, and how long after that one's end the page gets to make it.
    pub(super) follows: Option<(usize, Millis)>,
    /// By its hint or its name. It then makes no ids.
    pub(super) only_reads: bool,
    pub(super) seems_to_commit: bool,
    /// Present when the page differs from that of the step before.
    pub(super) arrival: Option<Arrival>,
    pub(super) fields: Rc<Fields>,
    /// Whether no other frame of its origin had tools beside its own. Its path then need not tell it apart.
    pub(super) frame_is_alone: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    /// Otherwise only the URL changed, as with `pushState`.
    pub new_document: bool,
    /// How long to leave the page to get there by itself.
    pub grace: Millis,
    /// Whether one navigation led there.
    pub direct: bool,
    /// Whether the step before is known to have navigated.
    pub caused: bool,
}

impl Step {
    pub(super) fn is_opened_by_us(&self) -> bool {
        self.arrival.is_some_and(|arrival| arrival.new_document && !arrival.caused)
    }

    /// The link by which it gets this secret from an earlier result.
    pub(super) fn carrier_of(&self, name: &str) -> Option<&Link> {
        let is_it = |link: &&Link| placeholder::whole(&link.value).is_some_and(|found| found.name == name);
        self.links.iter().filter(|link| link.on).find(is_it)
    }
}

pub(super) fn steps(trace: &Trace, marks: &Marks) -> Vec<Step> {
    let (tools, mut fields) = (trace.model_tools(), BTreeMap::new());
    let mut frames_with_tools: BTreeMap<_, usize> = BTreeMap::new();
    for page in trace.pages.iter().filter(|page| !page.tools.is_empty()) {
        *frames_with_tools.entry((page.parent, &page.origin)).or_default() += 1;
    }

    let guess =
        |tool: &Tool| (tool.is_read_only() || tool.seems_to(Effect::Reads), tool.seems_to(Effect::Commits));
    let (mut steps, mut guesses, mut last_chosen) = (Vec::<Step>::new(), BTreeMap::new(), None);
    // The last step that was no part of another, with its top-level page.
    let (mut previous, mut since_previous): (Option<(usize, usize)>, Vec<Millis>) = (None, Vec::new());
    for (index, ((call, part_of), place)) in trace.calls_and_outers().zip(trace.places()).enumerate() {
        since_previous.extend(place.navigations);
        let page = &trace.pages[call.page];
        let before = previous.map(|(previous, _)| (&trace.calls[previous], &steps[previous]));
        let new_document = previous.is_none_or(|(_, top)| top != place.top);
        let (url, origin) = match before {
            Some((_, step)) if *step.url == *place.url => (step.url.clone(), step.origin.clone()),
            // A password such as `example` takes a part of the host with it.
            _ => {
                let origin = origin_of(place.url).or_else(|| origin_of(&trace.pages[place.top].origin));
                (place.url.into(), origin.map(Rc::from))
            }
        };
        let arrival = before.filter(|(_, step)| part_of.is_none() && (new_document || step.url != url)).map(
            |(before, _)| {
                let gap = since_previous.first().map(|at| (at - end(before)).max(0.0));
                Arrival {
                    new_document,
                    grace: gap
                        .filter(|gap| *gap <= waits::CAUSED_NAVIGATION)
                        .map_or(0.0, |gap| gap + waits::NAVIGATION_SLACK),
                    direct: since_previous.len() == 1,
                    caused: before.destination.is_some() || before.outcome == Outcome::Interrupted,
                }
            },
        );
        let tool = tools[&*call.tool].clone();
        let read = || Rc::new(Fields::of(&tool, &page.origin, marks));
        let fields = Rc::clone(fields.entry((&call.tool, &page.origin)).or_insert_with(read));
        let is_manual = tool.form.as_ref().is_some_and(|form| !form.autosubmit);
        let (only_reads, seems_to_commit) = *guesses.entry(&call.tool).or_insert_with(|| guess(&tool));
        // Waiting for each call of a script that made thousands would take hours.
        let cause =
            index.checked_sub(1).filter(|_| seems_to_commit || tool.is_consequential()).or(last_chosen);
        let follows = cause.filter(|_| call.caller == Caller::Page && !only_reads).and_then(|cause| {
            let delay = (call.at - end(&trace.calls[cause])).max(0.0);
            (delay <= waits::CAUSED_CALL).then_some((cause, delay + waits::QUIET))
        });
        last_chosen = last_chosen.max((call.caller != Caller::Page).then_some(index));
        let frames_origin = page.parent.and_then(|_| origin_of(&page.origin).or(origin_of(&page.url)));
        let sends_secret = call.input.as_ref().is_some_and(|input| placeholder::occurs_in(input.text()));
        steps.push(Step {
            site: frames_origin.filter(|origin| origin.starts_with("http")).map(Rc::from).or(origin.clone()),
            is_bound: !tool.is_read_only() || sends_secret,
            follows,
            only_reads,
            seems_to_commit,
            waits_for_person: is_manual && was_submitted(call),
            frame: page.parent.map(|_| page.url.clone()),
            case: (new_document && page.url.is_empty()).then(|| page.name.clone()),
            changes_page: index == 0 || arrival.is_some(),
            frame_is_alone: frames_with_tools.get(&(page.parent, &page.origin)).copied().unwrap_or_default()
                == usize::from(!page.tools.is_empty()),
            links: Vec::new(),
            tool,
            url,
            origin,
            part_of,
            arrival,
            fields,
        });
        if part_of.is_none() {
            previous = Some((index, place.top));
            since_previous.clear();
        }
    }
    steps
}

fn end(call: &Call) -> Millis {
    call.at + call.duration.unwrap_or_default()
}

pub(super) fn was_submitted(call: &Call) -> bool {
    call.lifecycle.iter().any(|(_, moment)| matches!(moment, Moment::Submitted(_)))
        || matches!(call.outcome, Outcome::Completed | Outcome::ReportedFailure | Outcome::Threw)
}
