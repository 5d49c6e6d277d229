//! Finds WebMCP in source text: where tools are made, and where obsolete API is used.
//!
//! There is no parser for each of HTML, JavaScript, TypeScript, JSX, Vue and Svelte. A lexer that forgives
//! anything marks the words of interest outside comments, and the matcher reads the text around each.

mod lexer;
mod lines;
mod matcher;
#[cfg(test)]
mod tests;

use serde::Serialize;

use self::lexer::Lexer;
pub use self::lines::Lines;
use crate::lint::{Check, Finding, Place, run};
use crate::stack::SourceLocation;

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

impl Use {
    pub fn findings(&self) -> Vec<Finding> {
        run(&Place { source: Some(self.source.clone()), ..Place::default() }, |check, report| {
            if let Check::Source(check) = check {
                check(self, report);
            }
        })
    }

    /// As [`Use::findings`], for a page that is open: its forms are checked in the DOM, not in its source.
    pub fn findings_in_page(&self) -> Vec<Finding> {
        if self.kind == UseKind::ParamTitle { Vec::new() } else { self.findings() }
    }
}

/// Scans one file, a slice at a time if need be: a bundle can have megabytes.
pub struct Scanner<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, syntax: Syntax) -> Self {
        Self { text, lexer: Lexer::new(text, syntax) }
    }

    /// Reads about `bytes` more. Returns whether it has reached the end.
    pub fn advance(&mut self, bytes: usize) -> bool {
        self.lexer.advance(bytes)
    }

    pub fn finish(mut self, url: &str) -> Vec<Use> {
        self.advance(usize::MAX);
        let found = matcher::uses(self.text, &self.lexer.marks);
        if found.is_empty() {
            return Vec::new();
        }
        let lines = Lines::new(self.text);
        let located = |(at, kind, name)| Use { kind, name, source: lines.location(url, at) };
        let mut uses: Vec<_> = found.into_iter().map(located).collect();
        // A test for the old name and the use that it guards are one mistake.
        uses.dedup_by(|next, one| {
            (one.kind, one.source.line) == (next.kind, next.source.line)
                && one.kind == UseKind::NavigatorModelContext
        });
        uses
    }
}

pub fn scan(text: &str, syntax: Syntax, url: &str) -> Vec<Use> {
    Scanner::new(text, syntax).finish(url)
}

/// Whether a resource of an open page is the page's own, and not an extension's or the browser's.
pub fn is_page_source(url: &str) -> bool {
    ["http:", "https:", "file:"].iter().any(|scheme| url.starts_with(scheme))
}

pub fn without_query(url: &str) -> &str {
    url.split(['?', '#']).next().unwrap_or_default()
}
