//! Finds WebMCP in source text: where tools are made, and where obsolete API is used.
//!
//! There is no parser for each of HTML, JavaScript, TypeScript, JSX, Vue and Svelte. A lexer that forgives
//! anything marks the words of interest outside comments, and the matcher reads the text around each.

mod lexer;
mod matcher;
#[cfg(test)]
mod tests;

use serde::Serialize;

use self::lexer::Lexer;
use crate::pace::pause;
use crate::text::Lines;
use crate::text::stack::SourceLocation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// JavaScript or TypeScript, with or without JSX.
    Script,
    /// HTML, or a Vue or Svelte component.
    Markup,
}

impl Syntax {
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" => Some(Self::Script),
            "html" | "htm" | "vue" | "svelte" => Some(Self::Markup),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Use {
    pub kind: UseKind,
    /// The tool's or the event's name, where the source spells it out.
    pub name: Option<String>,
    pub source: SourceLocation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum UseKind {
    RegisterTool,
    Form,
    /// Not as a fallback, and likewise `UnregisterTool`.
    NavigatorModelContext,
    ProvideContext,
    ClearContext,
    UnregisterTool,
    ParamTitle,
    MisplacedListener,
}

impl UseKind {
    pub fn makes_a_tool(self) -> bool {
        matches!(self, Self::RegisterTool | Self::Form | Self::ProvideContext)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::RegisterTool => "registerTool",
            Self::Form => "form",
            Self::NavigatorModelContext => "navigator.modelContext",
            Self::ProvideContext => "provideContext",
            Self::ClearContext => "clearContext",
            Self::UnregisterTool => "unregisterTool",
            Self::ParamTitle => "toolparamtitle",
            Self::MisplacedListener => "listener",
        }
    }
}

/// How much is read between pauses, in bytes. A bundle can have megabytes.
const SLICE: usize = 50_000;

pub async fn scan(text: &str, syntax: Syntax, url: &str) -> Vec<Use> {
    let mut lexer = Lexer::new(text, syntax);
    while !lexer.advance(SLICE) {
        pause().await;
    }
    let found = matcher::uses(text, &lexer.marks);
    if found.is_empty() {
        return Vec::new();
    }
    let lines = Lines::new(text);
    let located = |(at, kind, name)| Use { kind, name, source: lines.location(url, at) };
    let mut uses: Vec<_> = found.into_iter().map(located).collect();
    // A test for the old name and the use that it guards are one mistake.
    uses.dedup_by(|next, one| {
        (one.kind, one.source.line) == (next.kind, next.source.line)
            && one.kind == UseKind::NavigatorModelContext
    });
    uses
}

/// Whether a resource of an open page is the page's own, and not an extension's or the browser's.
pub fn is_page_source(url: &str) -> bool {
    ["http:", "https:", "file:"].iter().any(|scheme| url.starts_with(scheme))
}
