//! Finds where a later input or URL reused a value from an earlier result.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::ids::{self, Id, Kind, MIN_UNIQUE_LENGTH, Sign, Spot, word_ranges};
use super::judge::observe;
use super::leaves::visit_leaves;
use super::plan::Step;
use crate::json::{self, Scalar};
use crate::secrets::placeholder::{self, Spelling};
use crate::text::words::split_key;
use crate::trace::Trace;
use crate::trace::format::Call;

/// In place of a pointer into the input, when the value is in the page's URL.
pub(super) const URL: &str = "url";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub from_step: usize,
    /// A path such as `/result/id`.
    pub from: String,
    /// A JSON Pointer into the input, or `url`.
    pub to: String,
    /// As recorded.
    pub value: String,
    pub on: bool,
    pub(super) source: usize,
    /// Where the value is in the text at `to`.
    pub(super) ranges: Vec<Range<usize>>,
}

/// A value in a result that some later step may need.
#[derive(Clone, Debug)]
pub(super) struct Source {
    pub step: usize,
    pub path: String,
    pub value: String,
    pub kind: Kind,
    /// Where it begins in the text at `path`, when it is not all of that.
    pub within: Option<usize>,
    /// What the first step to use it takes it for.
    pub used_as: Option<Kind>,
    /// The step and the position of each link from it.
    pub links: Vec<(usize, usize)>,
}

/// A value in an input or URL that may have come from a result.
pub(super) struct Use {
    to: String,
    range: Range<usize>,
    pub value: String,
    pub kind: Kind,
}

/// Values, each with the kinds of id that it has been.
#[derive(Debug, Default)]
pub(super) struct Met(HashMap<String, Vec<Kind>>);

impl Met {
    pub fn add(&mut self, value: &str, kind: &Kind) {
        let kinds = self.0.entry(value.to_owned()).or_default();
        if !kinds.contains(kind) {
            kinds.push(kind.clone());
        }
    }

    pub fn has(&self, value: &str, kind: &Kind) -> bool {
        self.0.get(value).is_some_and(|kinds| kinds.iter().any(|known| known.fits(kind, value)))
    }
}

/// Adds the links to `steps`. The sources are in the order of their steps.
pub(super) fn connect(trace: &Trace, steps: &mut [Step]) -> Vec<Source> {
    let uses: Vec<_> = steps.iter().zip(&trace.calls).map(|(step, call)| uses(step, call)).collect();
    let mut linker =
        Linker { wanted: uses.iter().flatten().map(|used| &*used.value).collect(), ..Linker::default() };
    for (index, (step, call)) in steps.iter_mut().zip(&trace.calls).enumerate() {
        if !linker.wanted.is_empty() {
            step.links = linker.link(index, step, &uses[index], &call.unlinked);
            let observed = observe(call, &step.tool, false).value;
            visit_leaves(&observed, &mut |path, text| linker.read(index, step, path, text));
        }
    }
    linker.sources
}

/// Goes through the steps in order, linking each input to the results before it.
#[derive(Default)]
struct Linker<'a> {
    /// Every value that some step uses.
    wanted: HashSet<&'a str>,
    sources: Vec<Source>,
    /// Positions in `sources`, by value.
    offered: HashMap<String, Vec<usize>>,
    /// What was sent before any result had it. A result that has it later is only an echo.
    sent: Met,
}

impl Linker<'_> {
    fn link(&mut self, index: usize, step: &Step, uses: &[Use], unlinked: &[String]) -> Vec<Link> {
        let unlinked: HashSet<_> = unlinked.iter().collect();
        let (mut links, mut positions) = (Vec::<Link>::new(), HashMap::new());
        // A value of several words that is linked whole needs no links for its words.
        let mut linked = (&String::new(), 0..0);
        for Use { to, range, value, kind } in uses {
            if linked.0 == to && linked.1.contains(&range.start) {
                continue;
            }
            let offers = self.offered.get(value).into_iter().flatten().map(|at| (*at, &self.sources[*at]));
            let best =
                offers.filter(|(_, source)| source.kind.fits(kind, value)).min_by_key(|(_, source)| {
                    let is_vague = !source.kind.clone().narrowed().agrees(kind);
                    (source.step, is_vague, source.within.is_some(), source.path.matches('/').count())
                });
            // A tool of one word, such as `complete`, does not say what its `id` is the id of.
            let is_bare = |kind: &Kind| kind.sign == Sign::Keyed && kind.subject.is_none();
            let says_nothing = is_bare(kind) && to != URL && split_key(&step.tool.name).len() == 1;
            let mut offers =
                self.offered.get(value).into_iter().flatten().map(|at| (*at, &self.sources[*at]));
            let Some((at, _)) = best.or_else(|| offers.rfind(|(_, it)| says_nothing && is_bare(&it.kind)))
            else {
                // What a tool sent to another may be what it had just made.
                if step.part_of.is_none() {
                    self.sent.add(value, kind);
                }
                continue;
            };
            linked = (to, range.clone());
            let position = *positions.entry((to, at)).or_insert_with(|| {
                let source = &mut self.sources[at];
                source.links.push((index, links.len()));
                source.used_as.get_or_insert_with(|| kind.clone());
                let (on, [from, to, value]) =
                    (!unlinked.contains(to), [&source.path, to, value].map(String::clone));
                links.push(Link {
                    from_step: source.step,
                    from,
                    to,
                    value,
                    on,
                    source: at,
                    ranges: Vec::new(),
                });
                links.len() - 1
            });
            links[position].ranges.push(range.clone());
        }
        links
    }

    fn read(&mut self, index: usize, step: &Step, path: &str, text: &str) {
        let is_wanted = |word: &str| self.wanted.contains(word);
        if !is_wanted(text)
            && !word_ranges(text).any(|word| is_wanted(&text[word]))
            && !placeholder::occurs_in(text)
        {
            return;
        }
        for (value, Id { range, kind }) in ids_and_secrets(Spot { tool: &step.tool.name, path }, text) {
            // Under a name that we do not know, what a read-only tool gives is more likely a fact than an id.
            let is_fact = kind.sign == Sign::Possible
                && kind.subject.is_some()
                && range.len() == text.len()
                && step.only_reads;
            if is_fact || !self.wanted.contains(&*value) || self.sent.has(&value, &kind) {
                continue;
            }
            let within = (range.len() < text.len()).then_some(range.start);
            let offers = self.offered.entry(value.clone()).or_default();
            let is_as_good =
                |known: &Source| known.kind == kind && (known.within.is_none() || within.is_some());
            if !offers.iter().any(|at| is_as_good(&self.sources[*at])) {
                offers.push(self.sources.len());
                let (path, links) = (path.to_owned(), Vec::new());
                self.sources.push(Source { step: index, path, value, kind, within, used_as: None, links });
            }
        }
    }
}

/// Each with its value, which for a secret is its plain placeholder.
fn ids_and_secrets<'t>(spot: Spot, text: &'t str) -> impl Iterator<Item = (String, Id)> + use<'t> {
    let secrets = placeholder::find(text).map(|found| {
        let kind = Kind { sign: Sign::Generated, ..Kind::default() };
        (placeholder::write(found.name, Spelling::Plain), Id { range: found.range, kind })
    });
    ids::find(spot, text).into_iter().map(|id| (text[id.range.clone()].to_owned(), id)).chain(secrets)
}

pub(super) fn uses(step: &Step, call: &Call) -> Vec<Use> {
    let (mut uses, tool) = (Vec::new(), &*step.tool.name);
    json::rewrite(call.input.as_ref().map_or("", |input| input.text()), |path, scalar| {
        let text = match scalar {
            Scalar::String(text) => text,
            Scalar::Bare(text) if ids::is_number(text) => text,
            _ => return None,
        };
        let path = &json::pointer::of(path);
        let as_use = |(value, id): (String, Id)| Use {
            to: path.clone(),
            range: id.range,
            value,
            kind: id.kind.narrowed(),
        };
        // A number in a sentence is sent as it is, unless something says that it is an id.
        let is_plain = |used: &Use| used.kind == Kind::default() && ids::is_number(&used.value);
        uses.extend(ids_and_secrets(Spot { tool, path }, text).map(as_use).filter(|used| !is_plain(used)));
        None
    });
    // Every part of a path or query may be an id, and a host is none.
    let url = if step.changes_page { &*step.url } else { "" };
    let start = url.match_indices('/').nth(2).map_or(url.len(), |(at, _)| at);
    let found = ids_and_secrets(Spot { tool: "", path: "" }, url).filter(|(_, id)| id.range.start > start);
    let mut found: Vec<_> = found.collect();
    for (value, id) in found.iter_mut().filter(|(value, _)| value.len() >= MIN_UNIQUE_LENGTH) {
        id.kind.sign = id.kind.sign.max(if ids::looks_made(value) { Sign::Keyed } else { Sign::Possible });
    }
    let words = word_ranges(url).filter(|word| word.start > start && word.len() > MIN_UNIQUE_LENGTH);
    let words: Vec<_> =
        words.filter(|word| !found.iter().any(|(_, id)| id.range.contains(&word.start))).collect();
    found.extend(
        words.into_iter().map(|range| (url[range.clone()].to_owned(), Id { range, kind: Kind::default() })),
    );
    uses.extend(found.into_iter().map(|(value, Id { range, kind })| Use {
        to: URL.to_owned(),
        range,
        value,
        kind,
    }));
    uses
}
