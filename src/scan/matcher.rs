//! Decides what each marked word is doing, from the text on either side of it.

use std::collections::HashSet;

use super::UseKind;
use super::lexer::{Mark, Setting, is_word_byte};

/// How far a guard, an assignment or a tool's name may be from the word that it goes with, in bytes.
const NEAR: usize = 600;

pub type Found = (usize, UseKind, Option<String>);

/// A mark with its surroundings. The quotes of a string belong to neither side.
struct Site<'a> {
    mark: Mark,
    before: &'a str,
    after: &'a str,
}

impl<'a> Site<'a> {
    fn new(text: &'a str, mark: Mark) -> Self {
        let quote = usize::from(mark.setting == Setting::String);
        let (start, end) = (mark.at.saturating_sub(quote), text.len().min(mark.at + mark.word.len() + quote));
        let from = (start.saturating_sub(NEAR)..start).find(|at| text.is_char_boundary(*at)).unwrap_or(start);
        let to = (end..=text.len().min(end + NEAR)).rfind(|at| text.is_char_boundary(*at)).unwrap_or(end);
        let side = |from, to| text.get(from..to).unwrap_or_default();
        Self { mark, before: side(from, start).trim_end(), after: side(end, to).trim_start() }
    }

    /// The object that the word is read from or looked for in.
    fn owner(&self) -> Option<&'a str> {
        if self.mark.setting == Setting::Code {
            return self.before.strip_suffix('.').map(object_before);
        }
        match self.after.strip_prefix("in").filter(|rest| !starts_with_word(rest)) {
            Some(rest) => Some(first_word(
                rest.trim_start().trim_start_matches("window.").trim_start_matches("globalThis."),
            )),
            None => self.before.strip_suffix('[').map(object_before),
        }
    }

    /// What follows the opening bracket, when the word is called. TypeScript may put types before it.
    fn arguments(&self) -> Option<&'a str> {
        let after = self.after.trim_start_matches("?.").trim_start_matches('!');
        let after =
            after.strip_prefix('<').and_then(|types| Some(&types[types.find(">(")? + 1..])).unwrap_or(after);
        after.strip_prefix('(').filter(|_| self.mark.setting == Setting::Code).map(str::trim_start)
    }

    fn is_context_of(&self, object: &str) -> bool {
        self.mark.word == "modelContext" && self.owner() == Some(object)
    }
}

/// The last name of `a.b`, `a?`, `a!` or `(a as any)`.
fn object_before(text: &str) -> &str {
    let text = text.trim_end().trim_end_matches(['.', '?', '!']).trim_end();
    let mut depth = 0;
    let opens = |c: char| {
        depth += i32::from(c == ')') - i32::from(c == '(');
        depth == 0
    };
    let inner = text.ends_with(')').then(|| text.rfind(opens)).flatten().map(|start| &text[start + 1..]);
    last_word(inner.and_then(|inner| inner.split_once(" as ")).map_or(text, |(object, _)| object.trim_end()))
}

fn last_word(text: &str) -> &str {
    &text[text.len() - text.bytes().rev().take_while(|byte| is_word_byte(*byte)).count()..]
}

fn first_word(text: &str) -> &str {
    &text[..text.bytes().take_while(|byte| is_word_byte(*byte)).count()]
}

fn starts_with_word(text: &str) -> bool {
    !first_word(text).is_empty()
}

/// The string that `text` starts with, unless it is put together at run time.
fn literal(text: &str) -> Option<String> {
    let text = text.trim_start().trim_start_matches(['{', '\\']);
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\'' | '`'))?;
    let (inside, _) = text[1..].split_once(quote)?;
    (!inside.contains('{')).then(|| inside.trim_end_matches('\\').to_owned())
}

/// The `name` of the object that `arguments` starts with, leaving aside those of objects inside it.
fn tool_name(arguments: &str) -> Option<String> {
    let (object, mut depth) = (arguments.strip_prefix('{')?, 0);
    for (index, c) in object.char_indices() {
        depth += i32::from(c == '{') - i32::from(c == '}');
        if depth < 0 {
            break;
        }
        if let Some(rest) = object[index..].strip_prefix("name").filter(|_| depth == 0)
            && last_word(&object[..index]).is_empty()
            && let Some(value) = rest.trim_start_matches(['"', '\'', ' ']).strip_prefix(':')
        {
            return literal(value);
        }
    }
    None
}

struct File<'a> {
    text: &'a str,
    sites: Vec<Site<'a>>,
    /// The variables that were given a model context.
    aliases: HashSet<&'a str>,
    /// The events that something other than the window or the document listens for.
    heard: HashSet<&'static str>,
    has_context: bool,
}

pub fn uses(text: &str, marks: &[Mark]) -> Vec<Found> {
    let sites: Vec<_> = marks.iter().map(|mark| Site::new(text, *mark)).collect();
    let contexts = || sites.iter().filter(|site| site.mark.word == "modelContext");
    let has_context = contexts().next().is_some();
    let aliases = contexts().filter_map(assigned_to).collect();
    let heard =
        sites.iter().filter_map(listener).filter(|(_, global)| !global).map(|(event, _)| event).collect();
    let file = File { text, sites, aliases, heard, has_context };
    (0..marks.len()).filter_map(|index| file.judge(index)).collect()
}

/// The variable in `const context: Type = document.modelContext`.
fn assigned_to<'a>(site: &Site<'a>) -> Option<&'a str> {
    let (target, _) = site.before.rsplit([';', '{', '}']).next()?.rsplit_once('=')?;
    let target = target.lines().last()?;
    Some(last_word(target.split(':').next()?.trim_end())).filter(|name| !name.is_empty())
}

/// The event that is listened for here, and whether on the window or the document.
fn listener(site: &Site) -> Option<(&'static str, bool)> {
    let is_global = |object| matches!(object, "window" | "document" | "globalThis" | "self");
    match (site.mark.word, site.mark.setting) {
        (event @ ("toolactivated" | "toolcancel"), Setting::String) => {
            let call = site.before.strip_suffix('(').map(|call| call.trim_end().trim_end_matches("?."));
            match call.and_then(|call| call.strip_suffix("addEventListener")) {
                Some(rest) => {
                    Some((event, rest.strip_suffix('.').is_none_or(|it| is_global(object_before(it)))))
                }
                None if call.is_some_and(|call| call.ends_with("removeEventListener")) => None,
                // A list of names, or a helper: it may well be heard in the right place.
                None => Some((event, false)),
            }
        }
        (handler @ ("ontoolactivated" | "ontoolcancel"), Setting::Code) if site.after.starts_with('=') => {
            Some((&handler[2..], site.owner().is_some_and(is_global)))
        }
        _ => None,
    }
}

impl File<'_> {
    fn judge(&self, index: usize) -> Option<Found> {
        let site = &self.sites[index];
        let found = |kind, name| Some((site.mark.at, kind, name));
        let on_context = site.owner().is_some_and(|owner| {
            owner.to_ascii_lowercase().contains("modelcontext") || self.aliases.contains(owner)
        });
        let value = match site.mark.setting {
            Setting::Attribute => site.after.strip_prefix('='),
            _ => site.after.strip_prefix(',').filter(|_| site.before.ends_with("setAttribute(")),
        };
        match (site.mark.word, site.arguments()) {
            ("registerTool" | "useWebMCP", Some(arguments)) => {
                // An MCP server's `registerTool` takes the name first.
                let plausible =
                    arguments.starts_with('{') || self.has_context && literal(arguments).is_none();
                let is_call = site.owner().is_some()
                    || site.mark.word == "useWebMCP" && last_word(site.before) != "function";
                (on_context || is_call && plausible)
                    .then(|| found(UseKind::RegisterTool, tool_name(arguments)))?
            }
            ("provideContext", Some(_)) if on_context => found(UseKind::ProvideContext, None),
            ("clearContext", Some(_)) if on_context => found(UseKind::ClearContext, None),
            ("unregisterTool", Some(_)) if on_context && !self.is_tested_first(index) => {
                found(UseKind::UnregisterTool, None)
            }
            ("modelContext", _) if site.is_context_of("navigator") && self.stands_alone(index) => {
                found(UseKind::NavigatorModelContext, None)
            }
            // After a colon it is Vue's `:toolname`, whose value is code.
            ("toolname", _) => found(UseKind::Form, literal(value?).filter(|_| !site.before.ends_with(':'))),
            ("toolparamtitle", _) => value.and(found(UseKind::ParamTitle, None)),
            _ => match listener(site)? {
                (event, true) if !self.heard.contains(event) => {
                    found(UseKind::MisplacedListener, Some(event.into()))
                }
                _ => None,
            },
        }
    }

    /// The marks shortly before this one, the nearest first.
    fn earlier(&self, index: usize) -> impl Iterator<Item = &Site<'_>> {
        let at = self.sites[index].mark.at;
        self.sites[..index].iter().rev().take_while(move |site| site.mark.at + NEAR > at)
    }

    fn between(&self, one: &Site, later: &Site) -> &str {
        self.text.get(one.mark.at + one.mark.word.len()..later.mark.at).unwrap_or_default()
    }

    /// `unregisterTool?.()`, or a call after a test for the method.
    fn is_tested_first(&self, index: usize) -> bool {
        let is_test = |site: &Site| site.mark.word == "unregisterTool" && site.arguments().is_none();
        self.sites[index].after.starts_with("?.") || self.earlier(index).any(is_test)
    }

    /// Whether `navigator.modelContext` is here as the only way in.
    fn stands_alone(&self, index: usize) -> bool {
        let site = &self.sites[index];
        let member =
            first_word(site.after.trim_start_matches(['?', '!']).strip_prefix('.').unwrap_or_default());
        // The method has the finding, and a polyfill that assigns to the name is not using it.
        let assigns = site.after.starts_with('=') && !site.after.starts_with("==");
        if assigns || matches!(member, "provideContext" | "clearContext") {
            return false;
        }
        // `document.modelContext.registerTool()` relies on the new name, and does not choose between the two.
        let is_choice = |new: &&Site| {
            new.is_context_of("document") && !new.after.trim_start_matches(['?', '!']).starts_with('.')
        };
        let is_fallback = self.earlier(index).filter(is_choice).any(|new| {
            let object = |c: char| c.is_alphabetic() || matches!(c, '.' | '(');
            let otherwise =
                ["else", "return", " : "].iter().any(|word| self.between(new, site).contains(word));
            member.is_empty() || otherwise || new.before.trim_end_matches(object).ends_with('!')
        });
        let mut later = self.sites[index + 1..].iter().take_while(|new| new.mark.at < site.mark.at + NEAR);
        let has_fallback =
            member.is_empty() && !site.after.starts_with(')') && later.any(|new| is_choice(&new));
        !is_fallback && !has_fallback
    }
}
