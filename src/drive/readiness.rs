//! Whether a page is ready: there, whole, loaded and at rest.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Activity, Tick, waits};
use crate::Millis;
use crate::recording::{Access, Document, DocumentId, Recording};
use crate::text::without_query;
use crate::tool::is_valid_name;

#[derive(Clone, Debug, Default)]
pub struct Readiness {
    /// How long the page may take to come, with its scripts and frames.
    timeout: Millis,
    /// The least time to wait once it has.
    least: Millis,
    before: Before,
    began: Option<Millis>,
    /// The top-level document, and when it was first seen.
    arrived: Option<(DocumentId, Millis)>,
    /// The revision and the hash of the tools at the last look, and when that hash changed.
    tools: (u64, u64, Millis),
    /// When it was last seen to announce tools, which it may have done for longer than a page is given to rest.
    announced: Millis,
    /// The documents whose load has been waited for in vain.
    never_loaded: HashSet<DocumentId>,
}

/// What was in the tab when the wait began.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Before {
    #[default]
    Nothing,
    /// A page that is taken as ready, unless another replaces it. Which one is known from the first look.
    Page(Option<DocumentId>),
    /// This page, on which a call has just ended.
    Call(DocumentId),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rest {
    /// Look again at the next event, or at this time.
    NotYet(Millis),
    /// A long task sends no events. Ping the page, waiting until this time at most, and look again.
    Ping(Millis),
    Ready,
    /// It is all there, and never came to rest.
    Busy,
    /// It was still waiting for these URLs at the timeout.
    Incomplete(Vec<String>),
    /// No page came in time.
    Absent,
}

impl Readiness {
    /// For a page that is being opened.
    pub fn of_load(timeout: Millis, least: Millis) -> Self {
        Self { timeout, least, ..Self::default() }
    }

    /// For the page as it is, which is waited for only if it is on its way to another.
    pub(crate) fn of_present_page() -> Self {
        Self { timeout: waits::NAVIGATION, before: Before::Page(None), ..Self::default() }
    }

    /// For what a call on the page `top` led to.
    pub(crate) fn after_call(top: DocumentId) -> Self {
        Self { before: Before::Call(top), ..Self::of_present_page() }
    }

    /// Whether the tools have all come. `activity` is absent where the host cannot see requests and timers.
    pub fn check(&mut self, recording: &Recording, activity: Option<&Activity>, now: Millis) -> Rest {
        let is_first_look = self.began.is_none();
        let deadline = *self.began.get_or_insert(now) + self.timeout;
        let changed = self.tools_changed(recording, is_first_look, now);
        self.announced = if recording.announces_tools() { deadline } else { self.announced.min(now) };
        let or_else = |until, verdict| if now < until { Rest::NotYet(until) } else { verdict };
        // The command line starts each tab on a blank page, and sees a navigation as a request.
        let is_there = |top: &&Document| match activity {
            Some(activity) => activity.parsed.is_some() && !top.url.starts_with("about:blank"),
            None => !recording.is_navigating(),
        };
        if is_first_look && self.before == Before::Page(None) {
            self.before = Before::Page(recording.top().filter(|top| top.has_answered()).map(|top| top.id));
        }
        let Some(top) = recording.top().filter(|top| top.has_answered()).filter(is_there) else {
            return or_else(deadline, Rest::Absent);
        };
        self.arrived.take_if(|(known, _)| *known != top.id);
        let first_seen = self.arrived.get_or_insert((top.id, now)).1;
        let arrived = activity.and_then(|activity| activity.parsed).unwrap_or(first_seen);
        let (restless, least) = (arrived.max(self.announced) + waits::RESTLESS, arrived + self.least);
        match self.before {
            _ if recording.announces_tools() => {}
            Before::Page(Some(page)) if page == top.id => return Rest::Ready,
            Before::Call(page) if page == top.id => {
                return or_else(restless.min(changed + waits::QUIET), Rest::Ready);
            }
            _ => {}
        }
        let missing = missing_parts(recording, activity);
        if !missing.is_empty() {
            return or_else(deadline.max(least), Rest::Incomplete(missing));
        }
        let has_tools = recording.tools().next().is_some();
        let quiet = if has_tools && activity.is_some() { waits::QUIET } else { waits::LONG_QUIET };
        let ping = activity.and_then(|activity| activity.ping);
        let long_task =
            ping.filter(|(sent, answered)| answered - sent >= waits::PING).map(|(_, end)| end + waits::QUIET);
        let still = (changed + quiet).max(long_task.unwrap_or_default());
        let busy = activity.and_then(|activity| activity.busy_until(has_tools.then_some(changed)));
        let at_rest = still.max(busy.map_or(least, |busy| least.max(busy + quiet)));
        match has_all_loaded(recording, activity) {
            _ if now < least => Rest::NotYet(least),
            true if now >= restless && now >= still => Rest::Ready,
            true if now < at_rest => or_else(at_rest.min(restless), Rest::Busy),
            true if activity.is_some() && ping.is_none_or(|(sent, _)| sent < at_rest) => Rest::Ping(restless),
            true => Rest::Ready,
            false => or_else(restless, Rest::Busy),
        }
    }

    /// For a caller that knows its tool, and so needs no quiet: whether `document` or the page around it has
    /// yet to load. A form is a tool before its submit handler is there.
    pub(crate) fn is_loading(&mut self, document: &Document, deadline: Millis, tick: &Tick) -> bool {
        let loading = tick.recording.top().into_iter().chain([document]).filter(|it| !has_loaded(it));
        let waits = tick.now < deadline && loading.clone().any(|it| !self.never_loaded.contains(&it.id));
        self.never_loaded.extend(loading.filter(|_| !waits).map(|it| it.id));
        waits
    }

    /// When the tools last grew or shrank. One that is only registered again is no news.
    fn tools_changed(&mut self, recording: &Recording, is_first_look: bool, now: Millis) -> Millis {
        let (revision, hash, changed) = &mut self.tools;
        if std::mem::replace(revision, recording.revisions().tools) != *revision || is_first_look {
            let mut hasher = DefaultHasher::new();
            for document in recording.live_documents() {
                let forms = document.forms.iter().filter(|form| form.tool_name.is_some());
                let fields: usize =
                    forms.flat_map(|form| &form.controls).map(|it| 1 + it.options.len()).sum();
                (
                    document.id,
                    document.refusals.len(),
                    fields,
                    has_loaded(document),
                    document.announces_tools,
                )
                    .hash(&mut hasher);
                document.tools.keys().for_each(|name| name.hash(&mut hasher));
            }
            if std::mem::replace(hash, hasher.finish()) != *hash || is_first_look {
                *changed = now;
            }
        }
        *changed
    }
}

/// The frames that have not reported their tools, and the scripts and frames that are on their way.
fn missing_parts(recording: &Recording, activity: Option<&Activity>) -> Vec<String> {
    let silent = recording.live_documents().filter(|it| !it.has_answered()).map(|it| without_query(&it.url));
    let requests = activity.into_iter().flat_map(|activity| activity.requests.values());
    let announced =
        recording.announces_tools().then_some("the tools that it announced by waitForToolsUntil()");
    silent
        .chain(requests.filter_map(|request| request.part.as_deref()))
        .chain(announced)
        .map(str::to_owned)
        .collect()
}

fn has_all_loaded(recording: &Recording, activity: Option<&Activity>) -> bool {
    let frames = recording.documents().iter().filter(|document| !document.is_top()).count();
    let needs_no_load =
        |it: &Document| it.is_top() && activity.is_some_and(|activity| !activity.listens_for_load);
    recording.live_documents().all(|it| (has_loaded(it) || needs_no_load(it)) && !awaits_form(it))
        && activity.is_none_or(|activity| frames >= activity.frames.len())
}

fn has_loaded(document: &Document) -> bool {
    document.listed && document.loaded || document.is_out_of_reach()
}

/// The listing that has a form's tool can come well after the `load` event.
fn awaits_form(document: &Document) -> bool {
    let is_settled = |name: &String| {
        document.tools.contains_key(name) || document.refusals.iter().any(|it| it.tool.name == *name)
    };
    let mut declared =
        document.forms.iter().filter(|form| form.tool_description.is_some()).flat_map(|form| &form.tool_name);
    document.access == Access::Native && declared.any(|name| is_valid_name(name) && !is_settled(name))
}
