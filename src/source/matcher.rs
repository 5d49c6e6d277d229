//! Decides what each marked word is doing, from the text on either side of it.

use std::collections::HashSet;

use super::UseKind;
use super::lexer::{Mark, Setting, is_word_byte};
use crate::tool::is_valid_name;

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
            return self.before.strip_suffix('.').map(object_before).or_else(|| self.destructured_from());
        }
        match self.after.strip_prefix("in").filter(|rest| !starts_with_word(rest)) {
            Some(rest) => Some(first_word(
                rest.trim_start().trim_start_matches("window.").trim_start_matches("globalThis."),
            )),
            None => self.before.strip_suffix('[').map(object_before),
        }
    }

    /// The object in `const { word } = object`.
    fn destructured_from(&self) -> Option<&'a str> {
        let (others, rest) = self.after.split_once('}').filter(|_| self.before.ends_with(['{', ',']))?;
        let object = rest.trim_start().strip_prefix('=').filter(|_| !others.contains(['{', ';', '(']))?;
        Some(first_word(object.trim_start_matches([' ', '(']).trim_start_matches("window.")))
    }

    /// The member that is read from the word, and what follows that.
    fn member(&self) -> (&'a str, &'a str) {
        let Some(rest) = self.after.trim_start_matches(['?', '!']).strip_prefix('.') else {
            return ("", self.after);
        };
        let (member, rest) = rest.split_at(first_word(rest).len());
        (member, rest.trim_start())
    }

    /// Whether it is in the text of a JSX element, or in a type. The lexer takes both for code.
    fn is_only_mentioned(&self) -> bool {
        const BEFORE_A_VALUE: &str =
            "return typeof await void else in of if case yield throw delete do new default instanceof";
        let is_chain = |c: char| c.is_ascii() && is_word_byte(c as u8) || matches!(c, '.' | '?');
        let lead = self.before.trim_end_matches(is_chain).trim_end_matches(' ');
        let word = last_word(lead);
        let follows_word = !word.is_empty() && !BEFORE_A_VALUE.split(' ').any(|keyword| keyword == word);
        let tag = lead
            .strip_suffix('>')
            .filter(|tag| !tag.ends_with(['=', ' ']))
            .and_then(|it| it.rsplit_once('<'));
        let follows_tag = tag.is_some_and(|(_, tag)| !first_word(tag).eq_ignore_ascii_case("script"));
        self.mark.setting == Setting::Code
            && self.before.ends_with('.')
            && (follows_word || follows_tag || lead.ends_with("<typeof"))
    }

    /// What follows the opening bracket, when the word is called. TypeScript may put types before it.
    fn arguments(&self) -> Option<&'a str> {
        let after = self.after.trim_start_matches("?.").trim_start_matches('!');
        let after =
            after.strip_prefix('<').and_then(|types| Some(&types[types.find(">(")? + 1..])).unwrap_or(after);
        after.strip_prefix('(').filter(|_| self.mark.setting == Setting::Code).map(str::trim_start)
    }

    /// TypeScript makes authors cast first, as in `const nav = navigator as X`, so the first three letters do too.
    fn is_context_of(&self, object: &str) -> bool {
        self.mark.word == "modelContext" && self.owner().is_some_and(|it| it == object || it == &object[..3])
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

fn names_an_attribute(text: &str) -> bool {
    text.contains("tooldescription") || text.contains("toolparamdescription")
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
    let (object, mut depth, mut resume) = (arguments.strip_prefix('{')?, 0, 0);
    for (index, c) in object.char_indices() {
        if index < resume {
            continue;
        }
        let next = &object[index + c.len_utf8()..];
        let end = match c {
            '/' if next.starts_with('/') => next.find(['\n', '\r']),
            '/' if next.starts_with('*') => next.find("*/"),
            '"' | '\'' | '`' if next.strip_prefix("name").is_some_and(|rest| rest.starts_with(c)) => None,
            '"' | '\'' | '`' => {
                next.match_indices(c).map(|(at, _)| at).find(|at| !next[..*at].ends_with('\\'))
            }
            _ => None,
        };
        resume = end.map_or(0, |end| index + end + 2);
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
    let sites = marks.iter().map(|mark| Site::new(text, *mark));
    let sites: Vec<_> = sites.filter(|site| !site.is_only_mentioned()).collect();
    let contexts = || sites.iter().filter(|site| site.mark.word == "modelContext");
    let has_context = contexts().next().is_some();
    let aliases = contexts().filter_map(assigned_to).collect();
    let heard =
        sites.iter().filter_map(listener).filter(|(_, global)| !global).map(|(event, _)| event).collect();
    let file = File { text, sites, aliases, heard, has_context };
    (0..file.sites.len()).filter_map(|index| file.judge(index)).collect()
}

/// The variable in `const context: Type = document.modelContext`.
fn assigned_to<'a>(site: &Site<'a>) -> Option<&'a str> {
    let (target, _) = site.before.rsplit([';', '{', '}']).next()?.rsplit_once('=')?;
    let target = target.trim_end().rsplit(['\n', '\r']).next()?;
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
            Setting::Attribute => site.after.trim_start_matches(']').strip_prefix('='),
            // TypeScript's JSX does not know the attributes, so authors spread an object of them.
            Setting::Code => site.after.strip_prefix(':').filter(|value| {
                literal(value).is_some() && [site.before, value].iter().any(|side| names_an_attribute(side))
            }),
            Setting::String => {
                site.after.strip_prefix(',').filter(|_| site.before.ends_with("setAttribute("))
            }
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
            // The value of Vue's `:toolname` and of Angular's `[attr.toolname]` is code.
            ("toolname", _) => {
                let bare = |text: &str| {
                    let name = text.split([' ', '>', '\t', '\r', '\n']).next()?;
                    (site.mark.setting == Setting::Attribute && is_valid_name(name)).then(|| name.to_owned())
                };
                let name = literal(value?).or_else(|| bare(value?));
                found(UseKind::Form, name.filter(|_| !site.before.ends_with([':', '.', '['])))
            }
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
        let (member, rest) = site.member();
        let is_call = |rest: &str| rest.trim_start_matches("?.").starts_with(['(', '<']);
        // The method has the finding, and a polyfill that assigns to the name is not using it.
        let assigns = site.after.starts_with('=') && !site.after.starts_with("==");
        if assigns || matches!(member, "provideContext" | "clearContext") {
            return false;
        }
        // `document.modelContext.registerTool()` relies on the new name, and does not choose between the two.
        let is_choice = |new: &&Site| new.is_context_of("document") && !is_call(new.member().1);
        let is_fallback = self.earlier(index).filter(is_choice).any(|new| {
            let object = |c: char| c.is_alphabetic() || matches!(c, '.' | '(');
            let otherwise =
                ["else", "return", " : "].iter().any(|word| self.between(new, site).contains(word));
            !is_call(rest) || otherwise || new.before.trim_end_matches(object).ends_with('!')
        });
        let later = self.sites[index..].iter().take_while(|new| new.mark.at < site.mark.at + NEAR);
        // The old name may come first. Then its last mention is a use, or one side of an `||`: a bare test
        // would shut the new name out.
        let mut last_old = site;
        let mut later =
            later.inspect(|it| last_old = if it.is_context_of("navigator") { it } else { last_old });
        let has_fallback = later.find(is_choice).is_some_and(|new| {
            let rest = last_old.member().1;
            let is_alternative =
                ["||", "??"].iter().any(|or| rest.trim_start_matches([')', ' ']).starts_with(or));
            let otherwise = ["else", "return"].iter().any(|word| self.between(last_old, new).contains(word));
            if is_call(rest) { otherwise } else { is_alternative || !rest.starts_with(')') }
        });
        !is_fallback && !has_fallback
    }
}
