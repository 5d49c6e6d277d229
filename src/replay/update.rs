//! Changes to the trace that follow from a verdict.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use super::ids::Spot;
use super::judge::Live;
use super::leaves::{inner_json, visit_leaves};
use super::sending::{edited_input, edited_url};
use super::{Link, Replay, links, plan};
use crate::json::{self, Scalar};
use crate::trace::format::{self, Call, EventKind, Received};
use crate::trace::{Check, Trace};

/// A value that later steps need, and that a step's live result does not clearly have.
pub struct Lost<'a> {
    /// Its path in the recorded result.
    pub from: &'a str,
    /// The paths in the live result at which it could be.
    pub candidates: Vec<&'a str>,
    /// For [`Replay::choose`].
    pub source: usize,
}

/// Why results were not accepted. The trace is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("step {} takes {to} from {from} of step {}, and the live result does not show where that value is now", .step + 1, .from_step + 1)]
pub struct BrokenLink {
    pub step: usize,
    pub to: String,
    pub from_step: usize,
    pub from: String,
}

impl Replay {
    /// It applies to every call of its tool from now on.
    pub fn add_check(&mut self, check: Check) {
        let tool = check.tool.clone();
        self.trace.checks.retain(|other| (&other.tool, &other.path) != (&check.tool, &check.path));
        self.trace.checks.push(check);
        self.patterns = patterns(&self.trace);
        self.judge_again(&tool);
    }

    pub fn remove_check(&mut self, check: &Check) {
        self.trace.checks.retain(|other| other != check);
        self.judge_again(&check.tool);
    }

    pub fn lost_links(&self, step: usize) -> impl Iterator<Item = Lost<'_>> {
        let lost = self
            .reports
            .get(step)
            .and_then(|report| report.live.as_ref())
            .into_iter()
            .flat_map(|it| &it.lost);
        let lost =
            lost.filter(|(source, _)| self.is_used(*source) && !self.fresh.by_source.contains_key(source));
        lost.map(|(source, candidates)| Lost {
            from: &self.sources[*source].path,
            candidates: candidates.iter().map(|candidate| &*candidate.path).collect(),
            source: *source,
        })
    }

    /// The user's word on where a lost value is now.
    pub fn choose(&mut self, source: usize, candidate: usize) {
        let Some(step) = self.sources.get(source).map(|source| source.step) else { return };
        let Some(mut live) = self.reports.get_mut(step).and_then(|report| report.live.take()) else { return };
        let chosen =
            live.lost.iter().find(|(lost, _)| *lost == source).and_then(|(_, it)| it.get(candidate)).cloned();
        live.notes.extend(chosen.and_then(|chosen| self.carry(source, chosen)));
        self.reports[step] = self.judge(step, live);
    }

    /// Puts the live result and definition of each of these steps into the trace, without secrets. Ids and
    /// origins stay as recorded, so that the steps still fit together. Gives the number that changed.
    pub fn accept(&mut self, steps: impl IntoIterator<Item = usize>) -> Result<usize, BrokenLink> {
        let steps =
            steps.into_iter().filter(|step| self.reports.get(*step).is_some_and(|it| it.can_accept()));
        let steps: Vec<_> = steps.collect();
        if steps.is_empty() {
            return Ok(0);
        }
        let mut trace = self.trace.clone();
        steps.iter().for_each(|step| self.write_step(*step, &mut trace));
        let is_accepted: BTreeSet<_> = steps.iter().copied().collect();
        self.write_changed_links(&mut trace, &is_accepted);
        let trace = trace.without_secrets(&mut self.redactor);
        self.keep_links(&trace, &is_accepted)?;
        self.trace = trace;
        self.removed.read_shapes(&self.trace);
        let tools = self.trace.model_tools();
        for (step, call) in self.steps.iter_mut().zip(&self.trace.calls) {
            step.tool = tools[&*call.tool].clone();
        }
        let names: BTreeSet<_> = steps.iter().map(|step| self.steps[*step].tool.name.clone()).collect();
        names.iter().for_each(|name| self.judge_again(name));
        Ok(steps.len())
    }

    fn write_step(&self, step: usize, trace: &mut Trace) {
        let (report, started) = (&self.reports[step], trace.started());
        let (Some(live), call) = (&report.live, &mut trace.calls[step]) else { return };
        if let Some(tool) =
            trace.tools.get_mut(&call.tool).filter(|_| report.is_redefined || call.expect.is_some())
        {
            *tool = format::Tool { notes: std::mem::take(&mut tool.notes), ..format::Tool::of(&live.tool) };
        }
        if !report.verdict.passes() {
            let Call { notes, tool, page, caller, at, input, unlinked, .. } = std::mem::take(call);
            let accepted_at = Some((live.clock.start - started).round());
            *call = Call {
                notes,
                tool,
                page,
                caller,
                at,
                accepted_at,
                input,
                unlinked,
                ..self.as_recorded(step, live)
            };
        }
    }

    /// A linked value that is accepted as changed takes the old one's place in the steps that use it.
    fn write_changed_links(&self, trace: &mut Trace, accepted: &BTreeSet<usize>) {
        let mut urls = HashMap::new();
        for (step, call) in self.steps.iter().zip(&mut trace.calls) {
            let is_changed = |link: &&Link| link.on && self.has_changed(link, accepted);
            let edits = self.edits(step.links.iter().filter(is_changed)).unwrap_or_default();
            if let Some(input) = call.input.as_mut().filter(|_| !edits.is_empty()) {
                input.0.text = edited_input(input.text(), &edits).into();
            }
            urls.extend(edits.contains_key(links::URL).then(|| (&*step.url, edited_url(&step.url, &edits))));
        }
        let visited = trace.events.iter_mut().filter_map(|event| match &mut event.kind {
            EventKind::Navigated { url, .. } => Some(url),
            _ => None,
        });
        for url in visited.chain(trace.pages.iter_mut().map(|page| &mut page.url)) {
            if let Some(edited) = urls.get(&**url) {
                *url = edited.to_string();
            }
        }
    }

    fn has_changed(&self, link: &Link, accepted: &BTreeSet<usize>) -> bool {
        accepted.contains(&link.from_step) && self.fresh.changed.contains(&link.source)
    }

    /// A trace that lost a link would send the recorded id for ever, to work on what the recording left.
    fn keep_links(&mut self, trace: &Trace, accepted: &BTreeSet<usize>) -> Result<(), BrokenLink> {
        let mut planned = plan::steps(trace, &self.options.marks);
        links::connect(trace, &mut planned);
        let mut kept = Vec::new();
        for (step, (old, new)) in self.steps.iter().zip(&planned).enumerate() {
            let new: HashMap<_, _> = new.links.iter().map(|link| ((&link.to, &link.value), link)).collect();
            for (position, link) in old.links.iter().enumerate() {
                let (live, has_changed) =
                    (self.fresh.by_source.get(&link.source), self.has_changed(link, accepted));
                let again = new.get(&(&link.to, live.filter(|_| has_changed).unwrap_or(&link.value)));
                if link.on && accepted.contains(&link.from_step) && !has_changed && again.zip(live).is_none()
                {
                    let Link { to, from_step, from, .. } = link.clone();
                    return Err(BrokenLink { step, to, from_step, from });
                }
                kept.extend(
                    again.map(|again| (step, position, Link { source: link.source, ..Link::clone(again) })),
                );
            }
        }
        kept.into_iter().for_each(|(step, position, link)| self.steps[step].links[position] = link);
        self.steps.iter_mut().zip(planned).for_each(|(step, planned)| step.url = planned.url);
        Ok(())
    }

    /// The live call, with the recorded ids and origins.
    fn as_recorded(&self, step: usize, live: &Live) -> Call {
        let (mut call, mut recorded) = (live.call.clone(), HashMap::new());
        visit_leaves(&self.observations(step, live).0.value, &mut |path, text| {
            recorded.insert(path.to_owned(), text.to_owned());
        });
        let put_back = |path: &str, text: &str| {
            let spot = Spot { tool: &live.tool.name, path };
            self.text_at_home(&self.fresh.backward.apply(spot, text, recorded.get(path).map(String::as_str)))
                .into_owned()
        };
        let received = call
            .received
            .iter_mut()
            .filter_map(|it| if let Received::Text(text) = it { Some(text) } else { None });
        for body in call.result.iter_mut().chain(received) {
            let is_json = body.0.is_cut() || body.0.parse().is_ok();
            let text = if is_json {
                rewrite_leaves("/result", body.text(), &put_back)
            } else {
                put_back("/result", body.text())
            };
            body.0.text = text.into();
        }
        if let Some(error) = &mut call.error {
            [&mut error.message, &mut error.stack]
                .into_iter()
                .for_each(|text| *text = put_back("/error/message", text));
        }
        if let Some(destination) = &mut call.destination {
            destination.url = put_back("/destination/url", &destination.url);
            for (at, block) in destination.linked_data.iter_mut().enumerate() {
                block.0.text =
                    rewrite_leaves(&format!("/destination/linkedData/{at}"), block.text(), &put_back).into();
            }
        }
        call
    }

    fn judge_again(&mut self, tool: &str) {
        for step in 0..self.reports.len() {
            if self.steps[step].tool.name == tool
                && let Some(live) = self.reports[step].live.take()
            {
                self.reports[step] = self.judge(step, live);
            }
        }
    }
}

/// The trace's patterns, compiled, by their text.
pub(super) fn patterns(trace: &Trace) -> HashMap<String, regex::Regex> {
    trace.checks.iter().filter_map(|check| check.pattern.clone().zip(check.regex().ok()?)).collect()
}

/// The JSON text at `path` with each key, string and number edited, and those of the JSON in its strings.
fn rewrite_leaves(path: &str, text: &str, edit: &dyn Fn(&str, &str) -> String) -> String {
    let rewritten: Cow<str> = json::rewrite(text, |within, scalar| {
        let path = [path, &json::pointer::of(within)].concat();
        let (Scalar::Key(old) | Scalar::String(old) | Scalar::Bare(old)) = scalar;
        let new = match scalar {
            Scalar::Key(_) => edit(Spot::of_member_name("").path, old),
            Scalar::String(_) if inner_json(&path, old).is_some() => rewrite_leaves(&path, old, edit),
            _ => edit(&path, old),
        };
        (new != old).then(|| scalar.replaced_by(&new))
    });
    rewritten.into_owned()
}
