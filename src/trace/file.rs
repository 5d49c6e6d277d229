//! A trace as text, and back.

use serde::Deserialize;
use serde_json::error::Category;
use serde_json::value::RawValue;

use super::format::EventKind;
use super::{FORMAT, Trace, VERSION};
use crate::evals::{self, EvalsError};
use crate::json::{PayloadError, compact, compact_items, lay_out, syntax_fault};
use crate::pace::at_once;
use crate::secrets::placeholder::{self, Spelling};

/// The size of the largest trace that is read or written.
pub(crate) const MAX_BYTES: usize = 200_000_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TraceError {
    #[error("the file is empty")]
    Empty,
    #[error("the file is cut off: its JSON ends too early, on line {0}")]
    CutOff(usize),
    #[error("the file is not JSON: {0}")]
    NotJson(String),
    #[error("the file is JSON, but not a trace: it has no \"format\": \"{FORMAT}\"")]
    OtherJson,
    #[error(
        "the trace is version {0}, newer than this inspector, which reads version {VERSION}: update the inspector"
    )]
    Newer(u64),
    #[error("the trace is damaged: {0}")]
    Damaged(String),
    #[error("the trace is {} MB, and the limit is {} MB: export fewer calls", .0.div_ceil(1_000_000), MAX_BYTES / 1_000_000)]
    TooLarge(usize),
    #[error("call {0} cannot be an expected call: its input is unusable, as {1}")]
    Input(usize, PayloadError),
    #[error(transparent)]
    Evals(#[from] EvalsError),
}

/// What every version has.
#[derive(Deserialize)]
struct Header<'a> {
    format: Option<String>,
    #[serde(borrow)]
    version: Option<&'a RawValue>,
}

/// Refuses a file by its size, so that it need not be read.
pub fn check_size(bytes: usize) -> Result<(), TraceError> {
    if bytes > MAX_BYTES { Err(TraceError::TooLarge(bytes)) } else { Ok(()) }
}

impl Trace {
    pub fn parse(text: &str) -> Result<Self, TraceError> {
        check_size(text.len())?;
        match serde_json::from_str::<Self>(text) {
            Ok(mut trace) if trace.format == FORMAT && trace.version == VERSION => {
                trace.check_references().map_err(TraceError::Damaged)?;
                trace.read_notes(text);
                Ok(trace)
            }
            Ok(trace) => Err(diagnose(text, format!("there is no version {}", trace.version))),
            Err(error) => Err(diagnose(text, error.to_string())),
        }
    }

    /// A trace, or an evals.json as steps.
    pub fn parse_steps(text: &str) -> Result<Self, TraceError> {
        match Self::parse(text) {
            Err(TraceError::OtherJson) if text.contains("\"expectedCall\"") => {
                Ok(Self::of_evals(&evals::parse(text)?))
            }
            parsed => parsed,
        }
    }

    pub fn to_json(&self) -> Result<String, TraceError> {
        at_once(self.write())
    }

    pub async fn write(&self) -> Result<String, TraceError> {
        let head = self.head();
        let head = head.strip_suffix(r#""calls":[],"events":[]}"#).expect("these two come last");
        let calls = compact_items(self.calls.iter()).await;
        let events = compact_items(self.events.iter()).await;
        let text = lay_out(&format!(r#"{head}"calls":[{calls}],"events":[{events}]}}"#)).await + "\n";
        check_size(text.len()).map(|()| text)
    }

    /// Its JSON with no calls or events, which are too many to write in one go.
    pub(super) fn head(&self) -> String {
        compact(&Self {
            notes: self.notes.clone(),
            format: self.format.clone(),
            version: self.version,
            generator: self.generator.clone(),
            started: self.started.clone(),
            secrets: self.secrets.clone(),
            checks: self.checks.clone(),
            pages: self.pages.clone(),
            tools: self.tools.clone(),
            calls: Vec::new(),
            events: Vec::new(),
        })
    }

    /// After this, positions and tool ids can be looked up without a check.
    fn check_references(&self) -> Result<(), String> {
        // humantime passes over some offsets instead of applying them.
        let has_offset =
            self.started.trim_end_matches("+00:00").get(19..).is_some_and(|end| end.contains(['+', '-']));
        if has_offset || humantime::parse_rfc3339_weak(&self.started).is_err() {
            return Err("/started is not a time in UTC such as 2027-01-31T09:30:00Z".to_owned());
        }
        let check = |list: &str,
                     index: usize,
                     page: Option<usize>,
                     pages: usize,
                     tools: &mut dyn Iterator<Item = &String>| {
            if let Some(page) = page.filter(|page| *page >= pages) {
                return Err(format!(
                    "/{list}/{index} refers to page {page}, which /pages does not have before it"
                ));
            }
            let unknown = tools.filter(|id| !self.tools.contains_key(*id)).take(1).last();
            unknown.map_or(Ok(()), |id| {
                Err(format!("/{list}/{index} refers to the tool {id:?}, which is not in /tools"))
            })
        };
        for (index, page) in self.pages.iter().enumerate() {
            let refused = page.not_registered.iter().map(|refusal| &refusal.tool);
            check("pages", index, page.parent, index, &mut page.tools.iter().chain(refused))?;
        }
        for (index, call) in self.calls.iter().enumerate() {
            check("calls", index, Some(call.page), self.pages.len(), &mut [&call.tool].into_iter())?;
        }
        for (index, event) in self.events.iter().enumerate() {
            let tool = match &event.kind {
                EventKind::Activated { tool }
                | EventKind::Cancelled { tool }
                | EventKind::Added { tool }
                | EventKind::Removed { tool } => Some(tool),
                EventKind::Refused(refusal) => Some(&refusal.tool),
                EventKind::Navigated { .. } | EventKind::Dropped { .. } => None,
            };
            check("events", index, Some(event.page), self.pages.len(), &mut tool.into_iter())?;
        }
        let is_name = |name: &str| placeholder::whole(&placeholder::write(name, Spelling::Plain)).is_some();
        if let Some(index) = self.secrets.iter().position(|removal| !is_name(&removal.name)) {
            return Err(format!("/secrets/{index}/name may have only A to Z, digits and _"));
        }
        for (index, check) in self.checks.iter().enumerate() {
            if !check.path.starts_with('/') {
                return Err(format!("/checks/{index}/path must be a JSON Pointer such as /result/id"));
            }
            check.regex().map_err(|why| format!("/checks/{index}: {why}"))?;
        }
        Ok(())
    }
}

/// Why `text` is not a trace of ours, from the most basic fault to the most particular.
fn diagnose(text: &str, fault: String) -> TraceError {
    if let Err(error) = serde_json::from_str::<&RawValue>(text) {
        return match error.classify() {
            _ if text.trim().is_empty() => TraceError::Empty,
            Category::Eof => TraceError::CutOff(error.line()),
            _ => TraceError::NotJson(syntax_fault(text, &error)),
        };
    }
    match serde_json::from_str::<Header>(text) {
        Ok(header) if header.format.as_deref() == Some(FORMAT) => {
            match header.version.and_then(|version| version.get().parse().ok()) {
                Some(version) if version > VERSION => TraceError::Newer(version),
                _ => TraceError::Damaged(fault),
            }
        }
        _ => TraceError::OtherJson,
    }
}
